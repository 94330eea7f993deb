package secrets_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/examples/secrets"
	"github.com/sparseflow/sparseflow/label"
)

func Example() {
	ctx := context.Background()
	prog, err := sparseflow.Load(ctx, sparseflow.Config{Dir: "testdata/app"}, "./...")
	if err != nil {
		log.Fatal(err)
	}
	result, err := label.Analyze(ctx, prog.Packages, secrets.Analysis{}, label.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, flow := range result.Flows {
		for _, step := range flow.Trace {
			fmt.Printf("%s:%d: %s\n", filepath.Base(step.Position.Filename), step.Position.Line, step.Message)
		}
	}
	// Output:
	// config.go:8: $DB_PASSWORD is read
	// main.go:12: comes back from config.Load
	// main.go:14: is passed to (*config.Config).URL
	// config.go:11: is read from config.Config.Password
	// main.go:14: comes back from (*config.Config).URL
	// main.go:14: is passed to audit.Record as what
	// audit.go:5: is logged by log.Println
	// config.go:13: $API_TOKEN is read
	// main.go:16: is passed to audit.Each
	// audit.go:9: is passed to a function literal as s
	// main.go:17: is logged by log.Print
}
