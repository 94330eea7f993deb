package demandedbits_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/backward"
	"github.com/sparseflow/sparseflow/examples/demandedbits"
	"github.com/sparseflow/sparseflow/ir"
)

func Example() {
	ctx := context.Background()
	prog, err := sparseflow.Load(ctx, sparseflow.Config{}, "testdata/colour.go")
	if err != nil {
		log.Fatal(err)
	}
	result, err := backward.Analyze(ctx, prog.Packages, demandedbits.Analysis{}, backward.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for fn := range prog.Funcs() {
		for in := range fn.Instrs() {
			if in.Op() == ir.OpParam {
				fmt.Printf("%s of %s: %08x\n", in.VarName(), fn.Object.Name(), result.Need(in).Within(in.Kind()))
			}
		}
	}
	// Output:
	// pixel of channel: 0000ff00
	// pixel of Green: 0000ff00
	// flags of Green: 00000003
}
