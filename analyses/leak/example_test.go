package leak_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/leak"
	"github.com/sparseflow/sparseflow/state"
)

func Example() {
	prog, err := sparseflow.Load(context.Background(), sparseflow.Config{Dir: "../../check/testdata/resources"}, "./user", "./store")
	if err != nil {
		log.Fatal(err)
	}
	findings, _, err := leak.Analyze(context.Background(), prog.Packages, state.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range findings {
		fmt.Printf("line %d: %s\n", f.At.Position().Line, f.Message)
	}
	// Output:
	// line 10: this file is never released
	// line 27: this file is never released
}
