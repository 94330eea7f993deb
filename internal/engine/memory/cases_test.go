package memory_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/flowtest"
	"github.com/sparseflow/sparseflow/internal/testkit/release"
	"github.com/sparseflow/sparseflow/tool"
)

var constants = tool.Value("const", "", constprop.Analysis{})

func TestCases(t *testing.T) {
	files, err := filepath.Glob("testdata/*.go")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		for _, solver := range sparseflow.Solvers() {
			t.Run(filepath.Base(file)+"/"+string(solver), func(t *testing.T) {
				text, err := os.ReadFile(file)
				require.NoError(t, err)
				release.SkipIfNewer(t, string(text))
				flowtest.Run(t, constants, file, flowtest.Engine(sparseflow.Options{Solver: solver}))
			})
		}
	}
}

func TestContractsHoldWithTheLibraryLoaded(t *testing.T) {
	if testing.Short() {
		t.Skip("it analyses much of the standard library")
	}
	withDeps := flowtest.Build(sparseflow.Config{Deps: true})
	flowtest.Run(t, constants, "testdata/library.go", withDeps)
	flowtest.Run(t, constants, "testdata/library_errors.go", withDeps)
}
