package lock_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/lock"
	"github.com/sparseflow/sparseflow/state"
)

func Example() {
	prog, err := sparseflow.Load(context.Background(), sparseflow.Config{Dir: "../../check/testdata/resources"}, "./user", "./store")
	if err != nil {
		log.Fatal(err)
	}
	findings, _, err := lock.Analyze(context.Background(), prog.Packages, state.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range findings {
		fmt.Printf("line %d: %s\n", f.At.Position().Line, f.Message)
	}
	// Output:
	// line 36: deadlock: this takes a lock that is already held
}
