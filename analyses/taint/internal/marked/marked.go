// Package marked compares findings with the comments in test programs.
package marked

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/ir"
)

// A line ends in "// taint: KIND" if data reaches a sink there. Where the
// analysis is known to be wrong, "(missed)" or "(false alarm: KIND)" says so.
var mark = regexp.MustCompile(`// (?:taint: ([a-z]+)|clean \(false alarm: ([a-z]+)\))$`)

// Check fails unless the findings are just those that the targets' comments expect.
func Check(t *testing.T, pkgs []*ir.Package, findings []taint.Finding) {
	t.Helper()
	var want, got []string
	for _, pkg := range pkgs {
		for _, file := range pkg.Source.Files {
			text, err := os.ReadFile(file.Name)
			require.NoError(t, err)
			for i, line := range strings.Split(string(text), "\n") {
				if m := mark.FindStringSubmatch(strings.TrimSpace(line)); m != nil {
					want = append(want, fmt.Sprintf("%s:%d: taint/%s", file.Name, i+1, m[1]+m[2]))
				}
			}
		}
	}
	require.NotEmpty(t, want)
	for _, f := range findings {
		line := fmt.Sprintf("%s:%d: %s", f.Position.Filename, f.Position.Line, f.Rule)
		if got = append(got, line); !slices.Contains(want, line) {
			t.Errorf("%s: false alarm\n%s", line, Trace(f))
		}
	}
	for _, line := range want {
		if !slices.Contains(got, line) {
			t.Errorf("%s: missed", line)
		}
	}
}

// Trace prints the steps of a finding, each with its line.
func Trace(f taint.Finding) string {
	var text strings.Builder
	for _, step := range f.Trace {
		fmt.Fprintf(&text, "%s:%d: %s\n", step.Func, step.Position.Line, step.Message)
	}
	return text.String()
}
