package flow_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/sparse"
)

func ExampleProduct() {
	ctx := context.Background()
	prog, err := sparseflow.Load(ctx, sparseflow.Config{}, "../testdata/api/fee.go")
	if err != nil {
		log.Fatal(err)
	}
	both := flow.Product[constprop.Fact, interval.Interval]{First: constprop.Analysis{}, Second: interval.Analysis{}}
	analysis := both.Analysis()
	for fn := range prog.Funcs() {
		result, err := sparse.Solve(ctx, analysis, fn)
		if err != nil {
			log.Fatal(err)
		}
		for read, text := range result.Known() {
			fmt.Printf("line %d: %s is %s\n", read.Position().Line, read.VarName(), text)
		}
	}
	// Output:
	// line 7: rate is 20, [20, 20]
	// line 11: rate is 20, [20, 20]
}
