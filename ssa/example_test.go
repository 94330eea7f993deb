package ssa_test

import (
	"fmt"
	"log"

	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/ssa"
)

// The address of a is taken, so it stays in memory; n gets a phi.
func Example() {
	pkg, err := source.Lower(`package main
func f(p **int) int {
	a, n := 10, 0
	if *p = &a; a > 0 {
		n = 1
	}
	return n
}`)
	if err != nil {
		log.Fatal(err)
	}
	f := pkg.Funcs[0]
	if err := ssa.Convert(f); err != nil {
		log.Fatal(err)
	}
	fmt.Print(f)
	// Output:
	// func main.f(p **int) int
	// b0:
	//     p.0 = param #0 : **int
	//     v1 = const 10 : int
	//     v2 = const 0 : int
	//     v3 = alloc v1 : *int  @a
	//     n.4 = set v2 : int
	//     v5 = get p.0 : **int
	//     v6 = copy v3 : *int
	//     store v5, v6
	//     v8 = load v3 : int  @a
	//     v9 = const 0 : int
	//     v10 = gt v8, v9 : bool
	//     if v10, b1, b2
	// b1: <- b0
	//     v12 = const 1 : int
	//     n.13 = set v12 : int
	//     jump b2
	// b2: <- b0 b1
	//     n.17 = phi b0:n.4, b1:n.13 : int
	//     v15 = get n.17 : int
	//     return v15
}
