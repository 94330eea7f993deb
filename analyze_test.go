package sparseflow_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
)

func loadText(t *testing.T, text string) *sparseflow.Program {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.go"), []byte(text), 0o600))
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{Dir: dir}, "a.go")
	require.NoError(t, err)
	return prog
}

func TestClosuresInDeadCode(t *testing.T) {
	prog := loadText(t, `package p
func f() {
	if false {
		func() {
			x := 1
			if x == 2 {
				println(x)
			}
		}()
	}
}`)
	result, err := sparseflow.Analyze(t.Context(), prog, constprop.Analysis{}, sparseflow.Options{})
	require.NoError(t, err)
	assert.Empty(t, result.Facts)
	require.Len(t, result.Unreachable, 1)
	assert.Equal(t, [2]int{4, 9}, [2]int{result.Unreachable[0].Start.Line, result.Unreachable[0].End.Line})
}

func TestAnalyzeStopsWhenCancelled(t *testing.T) {
	prog := loadText(t, "package p")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := sparseflow.Analyze(ctx, prog, constprop.Analysis{}, sparseflow.Options{})
	require.ErrorIs(t, err, context.Canceled)
}

func TestEmbeddedDataIsUsedButNotShown(t *testing.T) {
	prog := loadText(t, `package p
func f() int { data := "`+strings.Repeat("x", 64<<10+1)+`"; n := len(data); return n }`)
	result, err := sparseflow.Analyze(t.Context(), prog, constprop.Analysis{}, sparseflow.Options{})
	require.NoError(t, err)
	require.Len(t, result.Facts, 1)
	assert.Equal(t, "65537", result.Facts[0].Text)
}
