package analyzers_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/sparseflow/sparseflow/analyzers"
)

// The package user knows the package store only by its facts, which the driver
// encodes and decodes as a check.
func TestResourcesAcrossPackages(t *testing.T) {
	if testing.Short() {
		t.Skip("it type-checks the standard library")
	}
	require.NoError(t, analyzers.Taint.Flags.Set("config", "../check/testdata/resources/models.yaml"))
	t.Cleanup(func() { require.NoError(t, analyzers.Taint.Flags.Set("config", "")) })
	pkgs, err := packages.Load(&packages.Config{Dir: "../check/testdata", Mode: packages.LoadAllSyntax | packages.NeedModule}, "./resources/user")
	require.NoError(t, err)
	graph, err := checker.Analyze([]*analysis.Analyzer{analyzers.Leak, analyzers.Lock}, pkgs, &checker.Options{SanityCheck: true})
	require.NoError(t, err)

	var got, want []string
	for _, action := range graph.Roots {
		require.NoError(t, action.Err)
		for _, d := range action.Diagnostics {
			got = append(got, fmt.Sprint(pkgs[0].Fset.Position(d.Pos).Line, " ", d.Category))
		}
	}
	text, err := os.ReadFile(pkgs[0].GoFiles[0])
	require.NoError(t, err)
	for i, line := range strings.Split(string(text), "\n") {
		if _, rule, marked := strings.Cut(line, "// bug: "); marked {
			want = append(want, fmt.Sprint(i+1, " ", strings.TrimSpace(rule)))
		}
	}
	require.NotEmpty(t, want)
	assert.ElementsMatch(t, want, got)
}
