//go:build unix

package verify_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/examples/parity"
	"github.com/sparseflow/sparseflow/verify"
)

func Example() {
	ctx, analysis := context.Background(), parity.Analysis{}
	program, err := sparseflow.Load(ctx, sparseflow.Config{Dir: "testdata"}, "./exits")
	if err != nil {
		log.Fatal(err)
	}
	result, err := sparseflow.Analyze(ctx, program, analysis, sparseflow.Options{})
	if err != nil {
		log.Fatal(err)
	}
	report, err := verify.Run(ctx, program, verify.Options{Skip: "Fails"}, verify.Facts("parity", analysis, result))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v %v\n", report.Tallies, report.Err())
	// Output: [{Name:parity Facts:12 Exercised:9 Broken:0 Unchecked:0}] <nil>
}
