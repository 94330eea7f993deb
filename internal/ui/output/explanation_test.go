package output

import (
	"go/token"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/explain"
)

func TestLongExplanationKeepsItsCause(t *testing.T) {
	step := &explain.Step{Position: token.Position{Line: 7}, Reason: "the cause"}
	for range 999 {
		step = &explain.Step{Reason: "a link", Because: []*explain.Step{step}}
	}
	want := strings.Repeat("a link\n", maxSteps) + "... and 800 more steps, which --format=json lists. Some end in:\n7: the cause\n"
	assert.Equal(t, want, string(ExplanationText(step, nil, "=", false)))
}

func TestDimmed(t *testing.T) {
	var dead sparseflow.Range
	dead.Start.Line, dead.Start.Column, dead.End.Line, dead.End.Column = 1, 8, 1, 11
	assert.Equal(t, "if x { \x1b[2mf()\x1b[0m } //  [31m", dimmed("if x { f() } // \x1b[31m\r", 1, []sparseflow.Range{dead}, true))
}
