package sealed_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/examples/sealed"
	"github.com/sparseflow/sparseflow/flowtest"
)

func TestAgainstRuns(t *testing.T) {
	coverage := flowtest.CheckStates(t, sealed.Protocol{}, flowtest.Vocabulary{
		Decls: `type Archive struct{ n int }
			func NewArchive() (*Archive, error) { return new(Archive), nil }
			func (a *Archive) Add() {}
			func (a *Archive) Seal() {}`,
		Type: "*Archive", Make: "NewArchive()", Calls: []string{"%s.Add()", "%s.Seal()"},
	}, flowtest.Programs(100))
	assert.Greater(t, coverage.Known, coverage.Objects/2)
	assert.Positive(t, coverage.Misused)
}

func TestBackUp(t *testing.T) { flowtest.Run(t, sealed.Tool, "testdata") }

func Example() {
	prog, err := sparseflow.Load(context.Background(), sparseflow.Config{}, "testdata/backup.go")
	if err != nil {
		log.Fatal(err)
	}
	rules, err := sealed.Tool.Rules(sparseflow.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := check.Run(context.Background(), prog, check.Options{Custom: rules, Rules: rules.Alone()})
	if err != nil {
		log.Fatal(err)
	}
	for _, fault := range result.Findings {
		fmt.Printf("line %d: %s\n", fault.Position.Line, fault.Message)
		for _, step := range fault.Trace {
			fmt.Printf("  line %d: %s\n", step.Position.Line, step.Message)
		}
	}
	// Output:
	// line 16: added to after it was sealed
	//   line 15: it is open here
	//   line 17: it is passed to main.finish
	//   line 11: it is sealed here
	//   line 16: it is misused here
	// line 21: not sealed
	//   line 21: it is open here
	//   line 23: the function returns here
}
