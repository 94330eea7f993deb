package guard_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/flowtest"
	"github.com/sparseflow/sparseflow/internal/engine/guard"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/tool"
)

// Intervals know nothing of nil, errors, memory or helpers, so each mark shows the engine's work.
func TestMarks(t *testing.T) {
	files, err := filepath.Glob("testdata/*.go")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		for _, solver := range []sparseflow.SolverName{sparseflow.Sparse, sparseflow.Dense} {
			t.Run(filepath.Base(file)+"/"+string(solver), func(t *testing.T) {
				flowtest.Run(t, tool.Value("interval", "", interval.Analysis{}), file, flowtest.Engine(sparseflow.Options{Solver: solver}))
			})
		}
	}
}

func TestAStubOfTheStandardLibraryMayReturn(t *testing.T) {
	pkg, err := source.Build(`package p; func intrinsic() int { panic("the compiler replaces this") }`)
	require.NoError(t, err)
	stub := pkg.Funcs[slices.IndexFunc(pkg.Funcs, func(fn *ir.Func) bool { return fn.Role == ir.Declared })]
	assert.True(t, guard.FindHalts(stub, nil, false).Always)
	pkg.Source.Standard = true
	assert.False(t, guard.FindHalts(stub, nil, false).Always)
}
