package secrets_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyzers"
	"github.com/sparseflow/sparseflow/examples/secrets"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/label"
)

var analyzer = analyzers.Labels("secrets", "report secrets in logs", secrets.Analysis{},
	func(pass *analysis.Pass, flow label.Flow[bool]) {
		pass.Reportf(flow.Trace[flow.At].Pos, "$%s is logged", flow.Seed.Text)
	})

func TestOnePackageAtATime(t *testing.T) {
	if testing.Short() {
		t.Skip("the driver checks the standard library from source")
	}
	dir, err := filepath.Abs("testdata/app")
	require.NoError(t, err)
	analysistest.Run(t, dir, analyzer, "./...")
}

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
