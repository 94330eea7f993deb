package dense_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/dense"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/sparse"
)

func Example() {
	ctx := context.Background()
	prog, err := sparseflow.Load(ctx, sparseflow.Config{}, "../testdata/api/fee.go")
	if err != nil {
		log.Fatal(err)
	}
	for fn := range prog.Funcs() {
		byState, denseErr := dense.New(constprop.Analysis{}, flow.Options{}).Solve(ctx, fn)
		bySSA, sparseErr := sparse.Solve(ctx, constprop.Analysis{}, fn)
		if denseErr != nil || sparseErr != nil {
			log.Fatal(denseErr, sparseErr)
		}
		if fn != fn.Pkg.Init {
			fmt.Println(fn.Object.Name(), "has", len(flow.Differences(byState, bySSA)), "differences")
		}
	}
	// Output: fee has 0 differences
}
