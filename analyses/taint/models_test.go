package taint_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/taint"
)

func TestConfigHasEitherExtension(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{".sparseflow.yml", ".sparseflow.yaml"} {
		file := filepath.Join(root, name)
		require.NoError(t, os.WriteFile(file, nil, 0o600))
		assert.Equal(t, file, taint.FindModels(filepath.Join(root, "sub")))
	}
}
