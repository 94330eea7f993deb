package secrets_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/examples/secrets"
	"github.com/sparseflow/sparseflow/flowtest"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/label"
)

func TestApp(t *testing.T) { flowtest.Run(t, secrets.Tool, "testdata/app") }

func TestWhateverElseIsLoaded(t *testing.T) {
	seeded.Long(t)
	for _, patterns := range [][]string{{".", "./config", "./audit"}, {"./..."}, {"."}} {
		prog, err := sparseflow.Load(t.Context(), sparseflow.Config{Dir: "testdata/app", Deps: len(patterns[0]) == 1 && len(patterns) == 1}, patterns...)
		require.NoError(t, err)
		result, err := label.Analyze(t.Context(), prog.Packages, secrets.Analysis{}, label.Options{})
		require.NoError(t, err)
		var leaked []string
		for _, flow := range result.Flows {
			leaked = append(leaked, flow.Seed.Text)
		}
		assert.ElementsMatch(t, []string{"DB_PASSWORD", "API_TOKEN"}, leaked, patterns)
	}
}
