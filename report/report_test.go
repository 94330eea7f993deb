package report_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/examples/parity"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/report"
)

func Example() {
	ctx := context.Background()
	prog, err := sparseflow.Load(ctx, sparseflow.Config{}, "./testdata/page")
	if err != nil {
		log.Fatal(err)
	}
	page, err := report.New(ctx, prog, parity.Analysis{}, report.Options{Name: "parity"})
	if err != nil {
		log.Fatal(err)
	}
	var html bytes.Buffer
	if err := page.Write(&html); err != nil { // or page.Save("parity.html")
		log.Fatal(err)
	}
	fmt.Printf("%.15s\n", &html)
	// Output: <!doctype html>
}

func newPage[T any](t *testing.T, a flow.Analysis[T], opts report.Options, target string) *report.Page {
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{}, target)
	require.NoError(t, err)
	page, err := report.New(t.Context(), prog, a, opts)
	require.NoError(t, err)
	return page
}

func TestPageIsReproducible(t *testing.T) {
	var first, second bytes.Buffer
	require.NoError(t, newPage(t, parity.Analysis{}, report.Options{}, "text/tabwriter").Write(&first))
	require.NoError(t, newPage(t, parity.Analysis{}, report.Options{}, "text/tabwriter").Write(&second))
	assert.True(t, bytes.Equal(first.Bytes(), second.Bytes()))
}

func TestSave(t *testing.T) {
	page, dir := newPage(t, parity.Analysis{}, report.Options{}, "./testdata/page"), t.TempDir()
	name := filepath.Join(dir, "out.html")
	require.NoError(t, os.WriteFile(name, []byte("old"), 0o600))
	require.NoError(t, page.Save(name))
	saved, err := os.ReadFile(name)
	require.NoError(t, err)
	assert.True(t, bytes.HasSuffix(bytes.TrimSpace(saved), []byte("</html>")))

	assert.ErrorContains(t, page.Save(dir), "not a regular file")
	assert.ErrorIs(t, page.Save(filepath.Join(dir, "missing", "out.html")), os.ErrNotExist)
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, left, 1)
}

func TestCancelled(t *testing.T) {
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{}, "./testdata/page")
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	page, err := report.New(ctx, prog, parity.Analysis{}, report.Options{Options: sparseflow.Options{Scope: sparseflow.FuncScope}})
	assert.ErrorIs(t, err, context.Canceled)
	assert.Nil(t, page)
}
