package knownbits_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/examples/knownbits"
)

func Example() {
	ctx := context.Background()
	prog, err := sparseflow.Load(ctx, sparseflow.Config{}, "../../testdata/samples/constants")
	if err != nil {
		log.Fatal(err)
	}
	result, err := sparseflow.Analyze(ctx, prog, knownbits.Analysis{}, sparseflow.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, fact := range result.Facts {
		if fact.Name == "level" {
			fmt.Println("line", fact.Position.Line, fact.Text)
		}
	}
	// Output:
	// line 19 11111010
	// line 20 00000100
}
