package sparseflow_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
)

func Example() {
	ctx := context.Background()
	prog, err := sparseflow.Load(ctx, sparseflow.Config{}, "./testdata/samples/constants")
	if err != nil {
		log.Fatal(err)
	}
	result, err := sparseflow.Analyze(ctx, prog, constprop.Analysis{}, sparseflow.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, fact := range result.Facts {
		if fact.Position.Line == 20 {
			fmt.Println(fact.Name, "=", fact.Text)
		}
	}
	for _, dead := range result.Unreachable {
		fmt.Println("lines", dead.Start.Line, "to", dead.End.Line, "never run")
	}
	// Output:
	// retries = 3
	// timeout = 30
	// level = 4
	// lines 10 to 11 never run
	// lines 15 to 15 never run
}
