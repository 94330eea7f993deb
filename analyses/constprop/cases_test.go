package constprop_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/flowtest"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/tool"
)

var eachFunc = sparseflow.Options{Scope: sparseflow.FuncScope}

func TestCorners(t *testing.T) {
	flowtest.Run(t, tool.Value("const", "", constprop.Analysis{}), "testdata/corners.go", flowtest.Engine(eachFunc))
}

func TestDoublingAStringStops(t *testing.T) {
	pkg, err := source.Build("package main\nfunc main() {\ns := \"ab\"\n" + strings.Repeat("s += s\n", 64) + "println(s)\n}")
	require.NoError(t, err)
	result, err := sparseflow.Analyze(t.Context(), &sparseflow.Program{Packages: []*ir.Package{pkg}}, constprop.Analysis{}, eachFunc)
	require.NoError(t, err)
	found := map[int]string{}
	for _, f := range result.Facts {
		found[f.Position.Line] = f.Text
	}
	assert.Equal(t, `"abab"`, found[5])
	assert.NotContains(t, found, 68)
}
