package kit

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/explain"
	"github.com/sparseflow/sparseflow/internal/ui/output"
)

// Passing returns the traces that have a step on a line, each from its end back
// to its start. If there is none, the error says so in the words of absent.
func Passing(prog *sparseflow.Program, traces [][]check.Place, at token.Position, absent string) (ends []*explain.Step, _ error) {
	file, err := prog.FileNamed(at.Filename)
	if err != nil {
		return nil, err
	}
	for _, trace := range traces {
		if !slices.ContainsFunc(trace, func(p check.Place) bool { return p.Position.Filename == file && p.Position.Line == at.Line }) {
			continue
		}
		var sofar []*explain.Step
		for _, place := range trace {
			sofar = []*explain.Step{{Position: place.Position, Reason: output.StepMessage(place), Because: sofar}}
		}
		ends = append(ends, sofar...)
	}
	if len(ends) == 0 {
		return nil, fmt.Errorf("%s: %s", at, absent)
	}
	return ends, nil
}
