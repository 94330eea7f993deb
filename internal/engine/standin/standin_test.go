package standin_test

import (
	"go/types"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/internal/engine/standin"
	"github.com/sparseflow/sparseflow/ir"
)

func TestShapesAreThoseOfTheRealFunctions(t *testing.T) {
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{}, "cmp", "iter", "maps", "slices", "strings", "sync")
	require.NoError(t, err)
	shape := func(sig *types.Signature) []any {
		return []any{sig.TypeParams().Len(), sig.Params().Len(), sig.Results().Len(), sig.Variadic()}
	}
	checked := 0
	for fn := range prog.Funcs() {
		if fn.Role == ir.Declared && standin.For(fn.Object) != nil {
			assert.Equal(t, shape(fn.Sig), shape(standin.For(fn.Object).Sig), fn.Name())
			checked++
		}
	}
	assert.Positive(t, checked)
}
