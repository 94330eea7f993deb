package load

import (
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/ir"
)

const layers = `
-- go.mod --
module m

go 1.21
-- top/top.go --
package top

import "m/mid"

func F() int { return mid.F() }
-- mid/mid.go --
package mid

import "m/low"

func F() int { return twice(low.N) }

func twice(n int) int { return 2 * n }
-- low/low.go --
package low

const N = 1
`

func edit(t *testing.T, cfg Config, name, text string) {
	t.Helper()
	require.NoError(t, os.WriteFile(filepath.Join(cfg.Dir, name), []byte(text), 0o600))
}

// firstImport loads one target.
func firstImport(t *testing.T, cfg Config, pattern string) (ir.Library, *types.Package) {
	t.Helper()
	pkgs, err := Load(t.Context(), cfg, pattern)
	require.NoError(t, err)
	require.Len(t, pkgs, 1)
	return pkgs[0].Source.Library, pkgs[0].Types.Imports()[0]
}

func TestLibraryCode(t *testing.T) {
	cfg := writeFiles(t, layers)
	lib, mid := firstImport(t, cfg, "./top")
	var got [4]*ir.Package
	var asking sync.WaitGroup
	for i := range got {
		asking.Go(func() { got[i], _ = lib.Code(mid) })
	}
	asking.Wait()
	code, err := lib.Code(got[0].Types)
	require.NoError(t, err)
	assert.True(t, got == [4]*ir.Package{code, code, code, code})
	assert.Same(t, mid.Imports()[0], code.Types.Imports()[0])

	i := slices.IndexFunc(code.Funcs, func(f *ir.Func) bool { return f.Name() == "m/mid.twice" })
	require.True(t, code.Funcs[i].HasBody())
	assert.Equal(t, filepath.Join(code.Source.Dir, "mid.go")+":7:6", code.Position(code.Funcs[i].Object.Pos()).String())

	edit(t, cfg, "low/low.go", "package low\n\nconst N = 2\n")
	_, err = lib.Code(mid.Imports()[0])
	require.ErrorContains(t, err, "changed")
	_, err = lib.Code(types.NewPackage("other", "other"))
	require.ErrorContains(t, err, "not part of the program")
}

func TestLibraryKey(t *testing.T) {
	cfg := writeFiles(t, layers)
	seen := map[[32]byte]bool{}
	isNew := func() bool {
		lib, mid := firstImport(t, cfg, "./top")
		key, known := lib.(*library).key(mid)
		require.True(t, known)
		defer func() { seen[key] = true }()
		return !seen[key]
	}
	isNew()
	edit(t, cfg, "top/more.go", "package top\n")
	assert.False(t, isNew(), "an importer")
	edit(t, cfg, "low/low.go", "package low\n\nconst N = 2\n")
	assert.True(t, isNew(), "an import")
	edit(t, cfg, "mid/mid.s", "DATA ·v(SB)/8, $1\n")
	assert.True(t, isNew(), "assembly")
	edit(t, cfg, "top/more.go", "package top\nimport _ \"unsafe\"\n//go:linkname t m/mid.twice\nfunc t(int) int\n")
	edit(t, cfg, "top/a.go", "package top\nimport _ \"m/mid\"\n")
	assert.True(t, isNew(), "a link into it")
	cfg.Env = []string{"GOFLAGS=-gcflags=all=-d=loopvar=1"}
	assert.True(t, isNew(), "the meaning of loops")
}
