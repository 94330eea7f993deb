package check_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/check"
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

	var got, want []string
	for _, f := range report.Findings {
		got = append(got, fmt.Sprintf("%s:%d %s", f.Position.Filename, f.Position.Line, f.Rule))
		assert.NotEmpty(t, f.Trace, f.Position)
	}
	for _, file := range prog.Files() {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for i, line := range strings.Split(string(text), "\n") {
			if _, rule, marked := strings.Cut(line, "// bug: "); marked {
				want = append(want, fmt.Sprintf("%s:%d %s", file, i+1, strings.TrimSpace(rule)))
			}
		}
	}
	require.NotEmpty(t, want)
	assert.Equal(t, want, got)
}
