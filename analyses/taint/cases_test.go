package taint_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/analyses/taint/internal/marked"
	"github.com/sparseflow/sparseflow/ir"
)

func load(t *testing.T, dir string) []*ir.Package {
	t.Helper()
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{Dir: dir}, "./...")
	require.NoError(t, err)
	return prog.Packages
}

func analyze(t *testing.T, pkgs []*ir.Package, cfg taint.Config) *taint.Result {
	t.Helper()
	result, err := taint.Analyze(t.Context(), pkgs, cfg)
	require.NoError(t, err)
	return result
}

func TestCases(t *testing.T) {
	for name, dir := range map[string]string{"basic": "../../testdata/cases/taint", "harder": "testdata/harder"} {
		t.Run(name, func(t *testing.T) {
			pkgs := load(t, dir)
			marked.Check(t, pkgs, analyze(t, pkgs, taint.Config{}).Findings)
		})
	}
}
