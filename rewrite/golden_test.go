package rewrite_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/testkit/golden"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/rewrite"
	"github.com/sparseflow/sparseflow/ssa"
)

// A section is named by its passes, and holds the first function after them.
func TestGolden(t *testing.T) {
	golden.Run(t, func(t *testing.T, section string, pkg *ir.Package) string {
		for _, fn := range pkg.Funcs {
			require.NoError(t, ssa.Convert(fn))
		}
		memory, err := rewrite.AnalyzeMemory(t.Context(), []*ir.Package{pkg}, rewrite.MemoryOptions{})
		require.NoError(t, err)
		for name := range strings.FieldsSeq(section) {
			known := rewrite.Passes()
			run(t, pkg, memory, known[slices.IndexFunc(known, func(pass rewrite.Pass) bool { return pass.String() == name })])
		}
		return pkg.Funcs[0].String()
	})
}
