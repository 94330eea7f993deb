// Package marked compares findings with the comments in test programs.
package marked

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/internal/testkit/marks"
	"github.com/sparseflow/sparseflow/ir"
)

// Check fails unless the findings are just those that the targets' comments expect.
// One comment, such as "// taint: sql", stands for all of its kind on its line.
func Check(t *testing.T, pkgs []*ir.Package, findings []taint.Finding) {
	t.Helper()
	var got []marks.Finding
	for _, f := range findings {
		line := marks.LineOf(f.Position)
		if !slices.ContainsFunc(got, func(other marks.Finding) bool { return other.Line == line && other.Rule == f.Rule }) {
			got = append(got, marks.Finding{Line: line, Rule: f.Rule, Message: f.Message, Trace: Trace(f)})
		}
	}
	require.Positive(t, marks.CheckFindings(t, marks.Read(t, pkgs), "taint", got))
}

// Trace prints the steps of a finding, each with its line.
func Trace(f taint.Finding) string {
	var text strings.Builder
	for _, step := range f.Trace {
		fmt.Fprintf(&text, "%s:%d: %s\n", step.Func, step.Position.Line, step.Message)
	}
	return text.String()
}
