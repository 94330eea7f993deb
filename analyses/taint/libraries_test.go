package taint_test

import (
	"encoding/json"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/analyses/taint/internal/marked"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
)

func TestLibrariesByTheirBodies(t *testing.T) {
	pkgs := load(t, "testdata/libraries", ".")
	marked.Check(t, pkgs, analyze(t, pkgs, taint.Options{}).Findings)
}

// counting counts the packages that are built.
type counting struct {
	ir.Library
	built atomic.Int32
}

func (c *counting) Code(pkg *types.Package) (*ir.Package, error) {
	if !strings.HasSuffix(pkg.Path(), "broken") {
		c.built.Add(1)
	}
	return c.Library.Code(pkg)
}

func TestCacheOfLibraries(t *testing.T) {
	seeded.Long(t)
	dir, cache := t.TempDir(), t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/libraries")))
	run := func(cache string, models taint.Models) (findings string, built int) {
		prog, err := sparseflow.Load(t.Context(), sparseflow.Config{Dir: dir, Env: []string{"SPARSEFLOW_CACHE=" + cache}}, ".")
		require.NoError(t, err)
		library := &counting{Library: prog.Packages[0].Source.Library}
		prog.Packages[0].Source.Library = library
		data, err := json.Marshal(analyze(t, prog.Packages, taint.Options{Models: models}))
		require.NoError(t, err)
		return string(data), int(library.built.Load())
	}
	want, all := run("off", taint.Models{})
	require.Positive(t, all)
	for _, wantBuilt := range []int{all, 0} {
		got, built := run(cache, taint.Models{})
		assert.Equal(t, want, got)
		assert.Equal(t, wantBuilt, built)
	}

	models, err := taint.Models{}.With("models", []byte("version: 1\nsanitizers: [{function: dep.invalid/lib/orm/driver.One}]\n"))
	require.NoError(t, err)
	got, _ := run(cache, models)
	assert.NotContains(t, got, "taint/sql", "other models")

	text := "package driver\nfunc One(db any, query string, args []any) string { return \"\" }\n"
	require.NoError(t, os.WriteFile(filepath.Join(dir, "lib/orm/driver/driver.go"), []byte(text), 0o600))
	got, built := run(cache, taint.Models{})
	assert.NotContains(t, got, "taint/sql", "an edit")
	assert.Equal(t, 2, built, "the package and its importer")
}
