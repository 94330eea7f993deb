package mid

import "example.com/vetted/kinds/lib"

func Sizes() lib.Sizes   { return lib.Sizes{} }
func Low(n uint32) uint8 { return lib.Low(n) }

func Enter() *lib.Door  { return lib.Open() }
func Leave(d *lib.Door) { d.Shut() }
func Look(d *lib.Door)  {}

func Tell(s string)         { lib.Show(s) }
func Key() string           { return lib.Secret() }
func Pair(n int) (int, int) { return lib.Pair(n) }
func Any(n int) int         { return lib.Any(n) }
func Whole(n uint32) bool   { return lib.Whole(n) }
