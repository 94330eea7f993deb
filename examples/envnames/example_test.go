package envnames_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/examples/envnames"
)

func Example() {
	ctx := context.Background()
	prog, err := sparseflow.Load(ctx, sparseflow.Config{}, "../../testdata/samples/settings")
	if err != nil {
		log.Fatal(err)
	}
	var analysis envnames.Analysis
	if _, err := sparseflow.Analyze(ctx, prog, &analysis, sparseflow.Options{}); err != nil {
		log.Fatal(err)
	}
	for _, read := range analysis.Reads {
		if read.Names.All {
			fmt.Println("line", read.Position.Line, "may read any variable")
		} else {
			fmt.Println("line", read.Position.Line, "reads", read.Names.Listed)
		}
	}
	// Output:
	// line 16 reads [APP_DB_HOST APP_DB_PORT]
	// line 18 reads [APP_LOG_LEVEL]
	// line 21 may read any variable
}
