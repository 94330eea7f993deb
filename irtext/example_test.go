package irtext_test

import (
	"fmt"
	"go/token"
	"log"

	"github.com/sparseflow/sparseflow/irtext"
)

// The parser adds the reads, the constants, the types and what the branch proves.
// SSA construction then adds the phi.
func Example() {
	pkgs, err := irtext.Parse(token.NewFileSet(), "abs.ir", []byte(`
func abs(x int) int
    if x < 0, flip, done
flip:
    x = neg x
done:
    return x
`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(pkgs[0].Funcs[0])
	// Output:
	// func main.abs(x int) int
	// b0:
	//     x.0 = param #0 : int
	//     v1 = get x.0 : int
	//     v2 = const 0 : int
	//     v3 = lt v1, v2 : bool
	//     if v3, b1, b3
	// b1: <- b0
	//     x.11 = assume v1 < v2 : int
	//     v5 = get x.11 : int
	//     v6 = neg v5 : int
	//     x.7 = set v6 : int
	//     jump b2
	// b2: <- b3 b1
	//     x.14 = phi b3:x.12, b1:x.7 : int
	//     v9 = get x.14 : int
	//     return v9
	// b3: <- b0
	//     x.12 = assume v1 >= v2 : int
	//     jump b2
}
