package check_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/flowtest"
)

func TestResourceRules(t *testing.T) {
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{Dir: "testdata"}, "./resources/...")
	require.NoError(t, err)
	var opts check.Options
	opts.Taint.Models, err = taint.ReadModels("testdata/resources/models.yaml")
	require.NoError(t, err)
	opts.Rules, err = check.Select(check.Rules(opts.Taint.Models), []string{check.ResourceGroup}, nil)
	require.NoError(t, err)
	report, err := check.Run(t.Context(), prog, opts)
	require.NoError(t, err)

	flowtest.Findings(t, prog, check.ResourceGroup, report.Findings)
	for _, f := range report.Findings {
		assert.NotEmpty(t, f.Trace, f.Position)
	}
}
