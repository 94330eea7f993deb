package ssa_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/testkit/golden"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/ssa"
)

func TestGolden(t *testing.T) {
	var converter ssa.Converter
	golden.Run(t, func(t *testing.T, _ string, pkg *ir.Package) string {
		fn := pkg.Funcs[0]
		require.NoError(t, converter.Convert(fn))
		require.NoError(t, converter.Check(fn))
		return fn.String()
	})
}
