package memory_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/internal/testkit/marks"
)

func TestCases(t *testing.T) {
	files, err := filepath.Glob("testdata/*.go")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		for _, solver := range sparseflow.Solvers() {
			t.Run(filepath.Base(file)+"/"+string(solver), func(t *testing.T) {
				marks.CheckProgram(t, constprop.Analysis{}, solver, file)
			})
		}
	}
}

func TestContractsHoldWithTheLibraryLoaded(t *testing.T) {
	if testing.Short() {
		t.Skip("it analyses much of the standard library")
	}
	marks.CheckWithDeps(t, constprop.Analysis{}, "testdata/library.go")
	marks.CheckWithDeps(t, constprop.Analysis{}, "testdata/library_errors.go")
}
