package state_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/examples/sealed"
	"github.com/sparseflow/sparseflow/state"
)

// Package sealed has the protocol, which is one method.
func Example() {
	prog, err := sparseflow.Load(context.Background(), sparseflow.Config{}, "../examples/sealed/testdata/backup.go")
	if err != nil {
		log.Fatal(err)
	}
	report, err := state.Analyze(context.Background(), prog.Packages, sealed.Protocol{}, state.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, object := range report.Objects {
		for _, end := range object.Ends {
			fmt.Printf("%s on line %d, %s on line %d\n", object.State, object.Start.Position().Line, end.State, end.At.Position().Line)
		}
	}
	// Output:
	// open on line 15, misused on line 16
	// open on line 21, open on line 23
}
