package sparse_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/sparse"
)

func Example() {
	ctx := context.Background()
	prog, err := sparseflow.Load(ctx, sparseflow.Config{}, "../testdata/api/fee.go")
	if err != nil {
		log.Fatal(err)
	}
	solver := sparse.New(constprop.Analysis{}, flow.Options{})
	for fn := range prog.Funcs() {
		result, err := solver.Solve(ctx, fn)
		if err != nil {
			log.Fatal(err)
		}
		for read, text := range result.Known() {
			fmt.Printf("line %d: %s is %s\n", read.Position().Line, read.VarName(), text)
		}
		for _, dead := range result.Unreachable() {
			fmt.Printf("line %d is unreachable\n", fn.Pkg.Position(dead.Pos).Line)
		}
	}
	// Output:
	// line 7: rate is 20
	// line 11: rate is 20
	// line 8 is unreachable
}
