package frameworks

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/analyses/taint/internal/marked"
)

func TestFrameworks(t *testing.T) {
	dirs, err := filepath.Glob("testdata/*")
	require.NoError(t, err)
	for i := range dirs {
		dirs[i] = "./" + filepath.ToSlash(dirs[i])
	}
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{}, dirs...)
	require.NoError(t, err)

	t.Run("findings", func(t *testing.T) {
		result, err := taint.Analyze(t.Context(), prog.Packages, taint.Options{})
		require.NoError(t, err)
		marked.Check(t, prog.Packages, result.Findings)
	})

	// Read as a user's file, a model has its names and places checked.
	t.Run("names", func(t *testing.T) {
		models := taint.Models{}
		for _, name := range []string{"../builtin/routers.yaml", "../builtin/databases.yaml"} {
			data, err := os.ReadFile(name)
			require.NoError(t, err)
			models, err = models.With(name, data)
			require.NoError(t, err)
		}
		result, err := taint.Analyze(t.Context(), prog.Packages, taint.Options{Models: models})
		require.NoError(t, err)
		assert.Empty(t, result.Unmatched)
	})
}
