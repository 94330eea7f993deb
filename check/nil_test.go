package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/flowtest"
)

func TestNilCases(t *testing.T) {
	prog, report := loadAndRun(t, "testdata", "./nils/...")
	flowtest.Findings(t, prog, check.ValueGroup, slices.DeleteFunc(report.Findings, func(f check.Finding) bool {
		return f.Rule != check.Nil && (f.Rule != check.Condition || !strings.Contains(f.Position.Filename, "typed_nil"))
	}))
}

func TestNilTraceStartsWhereTheNilArose(t *testing.T) {
	found := runText(t, `package p

func find(key string) *int {
	if key == "" {
		return nil
	}
	return new(int)
}

func read(p *int) int { return *p }

func F(key string) int {
	p := find(key)
	return read(p)
}
`).Findings
	require.Len(t, found, 1)
	var steps []string
	for _, step := range append(found[0].Trace, found[0].Place) {
		steps = append(steps, fmt.Sprint(step.Position.Line, ": ", step.Message))
	}
	assert.Equal(t, []string{"5: nil is returned", "13: find is called", "14: it is passed to read", "10: nil dereference: p may be nil here"}, steps)
}
