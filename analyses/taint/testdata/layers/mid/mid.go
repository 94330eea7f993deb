package mid

import "layers/lib"

func Search(where, arg string) { lib.NewStore("t").Find(lib.Query{Where: where, Arg: arg}) }
