package taint_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/taint"
)

func Example() {
	ctx := context.Background()
	prog, err := sparseflow.Load(ctx, sparseflow.Config{Dir: "../../testdata/samples/shop"}, "./...")
	if err != nil {
		log.Fatal(err)
	}
	result, err := taint.Analyze(ctx, prog.Packages, taint.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range result.Findings {
		fmt.Println(finding.Rule)
		for _, step := range finding.Trace {
			fmt.Printf("%s:%d: %s\n", filepath.Base(step.Position.Filename), step.Position.Line, step.Message)
		}
	}
	// Output:
	// taint/sql
	// api.go:12: request data enters as the parameter r
	// api.go:15: passes through (*http.Request).FormValue
	// api.go:18: is passed to (*catalog.Catalog).Search
	// catalog.go:22: is read from catalog.Query.Brand
	// catalog.go:23: is passed to (store.SQL).Products as where
	// store.go:9: is concatenated
	// store.go:9: reaches an SQL query in (*sql.DB).Query
}
