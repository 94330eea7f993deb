package envnames_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/examples/envnames"
	"github.com/sparseflow/sparseflow/flowtest"
)

func TestSound(t *testing.T) { flowtest.Check(t, new(envnames.Analysis)) }

func TestDependenciesChangeNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("it analyses much of the standard library")
	}
	var without, with envnames.Analysis
	for deps, analysis := range map[bool]*envnames.Analysis{false: &without, true: &with} {
		prog, err := sparseflow.Load(t.Context(), sparseflow.Config{Deps: deps}, "../../testdata/samples/settings")
		require.NoError(t, err)
		_, err = sparseflow.Analyze(t.Context(), prog, analysis, sparseflow.Options{})
		require.NoError(t, err)
	}
	require.Len(t, without.Reads, 3)
	assert.Equal(t, without.Reads, with.Reads)
}
