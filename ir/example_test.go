package ir_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/ir"
)

// This finds each comparison, and follows its operands to their definitions.
func Example() {
	prog, err := sparseflow.Load(context.Background(), sparseflow.Config{}, "../testdata/samples/clamp")
	if err != nil {
		log.Fatal(err)
	}
	for _, fn := range prog.Packages[0].Funcs {
		if fn.Name() != "main.clamp" {
			continue
		}
		for _, part := range ir.NewTree(fn).Walk() {
			if in, ok := part.(ir.Instr); ok && in.Op() == ir.OpLt {
				fmt.Println(in)
				for _, operand := range in.Args() {
					fmt.Println(" ", fn.Instr(operand))
				}
			}
		}
	}
	// Output:
	// v3 = lt v1, v2 : bool
	//   v1 = get x.0 : int
	//   v2 = const 0 : int
}
