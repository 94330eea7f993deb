package nilness_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/nilness"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/flowtest"
	"github.com/sparseflow/sparseflow/ir"
)

// The findings are tested in package check, on check/testdata/nils.
func TestSound(t *testing.T) { flowtest.Check(t, nilness.Analysis{}) }

func Example() {
	ctx := context.Background()
	prog, err := sparseflow.Load(ctx, sparseflow.Config{Dir: "testdata"}, "find.go")
	if err != nil {
		log.Fatal(err)
	}
	solution, err := sparseflow.SolveProgram(ctx, prog, nilness.Analysis{}, sparseflow.Options{})
	if err != nil {
		log.Fatal(err)
	}
	finder := nilness.NewFinder(prog.Packages, func(fn *ir.Func) flow.Result[nilness.Fact] {
		facts, _ := solution.Solve(ctx, fn) // SolveProgram has reported any error
		return facts
	}, nilness.Options{})
	for fn := range prog.Funcs() {
		for _, f := range finder.Findings(fn) {
			for _, step := range f.Trace {
				fmt.Printf("line %d: %s\n", step.Position.Line, step.Message)
			}
			fmt.Printf("line %d: %s\n", f.At.Position().Line, f.Message)
		}
	}
	// Output:
	// line 7: nil is returned
	// line 13: find is called
	// line 14: nil dereference: n may be nil here
}
