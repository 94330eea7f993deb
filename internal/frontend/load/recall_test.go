package load

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
)

const dependent = `
-- go.mod --
module m

go 1.26

require dep v1.0.0

replace dep => ./dep
-- main.go --
package main

import "dep"

var stolen int

func main() { println(dep.N, dep.Shared) }
-- dep/go.mod --
module dep

go 1.26
-- dep/dep.go --
package dep

import (
	"dep/low"
	_ "unsafe"
)

const N = low.N + 100

//go:linkname Shared main.stolen
var Shared, hidden int
-- dep/low/low.go --
package low

const N = 11
`

// outcome is the code and the errors of a load, with what it knows of the imports.
func outcome(t *testing.T, cfg Config, cacheDir string) string {
	cfg.Env = append([]string{"SPARSEFLOW_CACHE=" + cacheDir}, cfg.Env...)
	pkgs, err := Load(t.Context(), cfg, ".")
	var text strings.Builder
	fmt.Fprintln(&text, err)
	for _, pkg := range pkgs {
		fmt.Fprintln(&text, pkg.Source.Linked, len(pkg.Source.LinkedVars), pkg.Source.IncompleteImports, pkg.Funcs)
		for _, imported := range pkg.Types.Imports() {
			for _, name := range imported.Scope().Names() {
				pos := imported.Scope().Lookup(name).Pos()
				fmt.Fprintln(&text, name, pos, pkg.Position(pos))
			}
		}
	}
	return text.String()
}

// agreed returns the outcome, which must be the same with the cache off, as it was left, and warm.
func agreed(t *testing.T, cfg Config, cacheDir string) string {
	t.Helper()
	want := outcome(t, cfg, "off")
	assert.Equal(t, want, outcome(t, cfg, cacheDir))
	assert.Equal(t, want, outcome(t, cfg, cacheDir))
	return want
}

// editUnseen keeps the size and the time of the file.
func editUnseen(t *testing.T, name, old, text string) {
	t.Helper()
	info, err := os.Stat(name)
	require.NoError(t, err)
	was, err := os.ReadFile(name)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(name, []byte(strings.Replace(string(was), old, text, 1)), 0o600))
	require.NoError(t, os.Chtimes(name, info.ModTime(), info.ModTime()))
}

func TestCacheFollowsEdits(t *testing.T) {
	seeded.Long(t)
	cfg, cacheDir := writeFiles(t, dependent), t.TempDir()
	first := agreed(t, cfg, cacheDir)
	assert.Contains(t, first, "const 111")
	assert.Contains(t, first, "map[stolen:true] 2")
	assert.Contains(t, first, "dep.go:11:13")

	editUnseen(t, filepath.Join(cfg.Dir, "dep/low/low.go"), "11", "22")
	assert.Contains(t, agreed(t, cfg, cacheDir), "const 122")

	_, _, err := cfg.goCommand(t.Context(), "mod", "vendor")
	require.NoError(t, err)
	assert.Contains(t, agreed(t, cfg, cacheDir), "vendor")
	editUnseen(t, filepath.Join(cfg.Dir, "vendor/dep/low/low.go"), "22", "33")
	assert.Contains(t, agreed(t, cfg, cacheDir), "const 133")
}

func TestCacheFollowsSettings(t *testing.T) {
	seeded.Long(t)
	cfg, cacheDir := writeFiles(t, dependent), t.TempDir()
	edit(t, cfg, "dep/low/low.go", "package low\n\nconst N = int(^uint(0)>>31&2) + 0b0\n")
	edit(t, cfg, "other.txt", "package low\n\nconst N = 7\n")
	edit(t, cfg, "overlay.json", `{"Replace": {"dep/low/low.go": "other.txt"}}`)
	for _, c := range [][2]string{
		{"GOARCH=amd64", "const 102"},
		{"GOARCH=arm", "const 100"},
		{"GOFLAGS=-overlay=overlay.json", "const 107"},
		{"GOFLAGS=-gcflags=dep/low=-lang=go1.12", "requires go1.13"},
	} {
		cfg.Env = []string{"GOOS=linux", "GOARCH=amd64", c[0]}
		assert.Contains(t, agreed(t, cfg, cacheDir), c[1])
	}
}

func TestCacheKeepsErrors(t *testing.T) {
	cfg, cacheDir := writeFiles(t, dependent), t.TempDir()
	edit(t, cfg, "more.go", "package main\n\nimport \"dep\"\n\nfunc f() { _ = dep.hidden }\n")
	assert.Contains(t, agreed(t, cfg, cacheDir), "not exported")
	edit(t, cfg, "dep/low/more.go", "package low\n\nvar broken missing\n")
	assert.Contains(t, agreed(t, cfg, cacheDir), "more.go:3:12: undefined: missing")
}

// Only a file of the module cache can show that the cache is read at all.
func TestInstalledFilesGoBySizeAndTime(t *testing.T) {
	cfg, cacheDir := writeFiles(t, dependent), t.TempDir()
	dir, err := filepath.EvalSymlinks(cfg.Dir)
	require.NoError(t, err)
	cfg.Dir, cfg.Env = dir, []string{"GOMODCACHE=" + filepath.Join(dir, "dep"), "GODEBUG=goindex=0"}
	low := filepath.Join(dir, "dep/low/low.go")
	assert.Contains(t, outcome(t, cfg, cacheDir), "const 111")
	editUnseen(t, low, "11", "22")
	assert.Contains(t, outcome(t, cfg, cacheDir), "const 111")
	require.NoError(t, os.Chtimes(low, time.Time{}, time.Now().Add(time.Minute)))
	assert.Contains(t, outcome(t, cfg, cacheDir), "const 122")
}

func TestCacheTroubleChangesNothing(t *testing.T) {
	seeded.Long(t)
	cfg, cacheDir := writeFiles(t, dependent), t.TempDir()
	want := outcome(t, cfg, "off")
	var runs sync.WaitGroup
	for range 3 {
		runs.Go(func() { assert.Equal(t, want, outcome(t, cfg, cacheDir)) })
	}
	runs.Wait()

	entries, err := filepath.Glob(filepath.Join(cacheDir, "*", "*-d"))
	require.NoError(t, err)
	require.Len(t, entries, 2)
	for _, entry := range entries {
		editUnseen(t, entry, "dep", "pod")
		assert.Equal(t, want, outcome(t, cfg, cacheDir))
	}
	assert.Equal(t, want, outcome(t, cfg, entries[0]), "not a directory")
}
