package constprop_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
)

func Example() {
	ctx := context.Background()
	prog, err := sparseflow.Load(ctx, sparseflow.Config{}, "../../testdata/api/fee.go")
	if err != nil {
		log.Fatal(err)
	}
	result, err := sparseflow.Analyze(ctx, prog, constprop.Analysis{}, sparseflow.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, fact := range result.Facts {
		if c, ok := fact.Value.Constant(); ok {
			fmt.Printf("line %d: %s is %d\n", fact.Position.Line, fact.Name, c.Int())
		}
	}
	// Output:
	// line 7: rate is 20
	// line 11: rate is 20
}
