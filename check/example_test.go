package check_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/check"
)

func Example() {
	ctx := context.Background()
	prog, err := sparseflow.Load(ctx, sparseflow.Config{}, "../testdata/samples/bugs")
	if err != nil {
		log.Fatal(err)
	}
	rules, err := check.Select(check.Rules(taint.Models{}), []string{check.ValueGroup}, nil)
	if err != nil {
		log.Fatal(err)
	}
	report, err := check.Run(ctx, prog, check.Options{Rules: rules})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range report.Findings {
		fmt.Println(f.Position.Line, f.Rule, f.Message)
	}
	// Output:
	// 10 value/divzero division by zero: count is always 0 here
	// 20 value/condition err != nil is always false
}
