package output_test

import (
	"bytes"
	"errors"
	"go/token"
	"path/filepath"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/internal/ui/output"
)

func sampleReport(t *testing.T) *check.Result {
	inside, err := filepath.Abs("a dir/x#1.go")
	require.NoError(t, err)
	sink := check.Place{
		Position: token.Position{Filename: inside, Line: 4, Column: len("\tf(\"é😀\x1b\", ") + 1},
		Func:     "p.f", Message: "T{0} reaches a query", Source: "\tf(\"é😀\x1b\", q)",
	}
	source := check.Place{Position: token.Position{Filename: filepath.Join(t.TempDir(), "b.go"), Line: 2}, Message: "it enters"}
	return &check.Result{
		Rules: check.Rules(taint.Models{}),
		Findings: []check.Finding{
			{Rule: "taint/sql", Place: sink, Trace: []check.Place{source, {Message: "nowhere"}, sink}, Fingerprint: "a:1"},
			{Rule: check.Condition, Place: source, Fingerprint: "b:1"},
		},
		Notes: []check.Note{{Position: source.Position, Message: "gave up"}},
	}
}

// validated checks the output against the SARIF schema, which the library embeds.
func validated(t *testing.T, report *check.Result, failure error) *sarif.Report {
	var out bytes.Buffer
	require.NoError(t, output.SARIF(&out, report, "v1.0.0", failure))
	log, err := sarif.FromBytes(out.Bytes())
	require.NoError(t, err)
	require.NoError(t, log.Validate())
	var again bytes.Buffer
	require.NoError(t, log.PrettyWrite(&again))
	require.JSONEq(t, out.String(), again.String(), "what was validated is what was written")
	return log
}

func TestSARIF(t *testing.T) {
	log := validated(t, sampleReport(t), nil)
	run := log.Runs[0]
	require.Len(t, run.Results, 2)
	for _, r := range run.Results {
		assert.Equal(t, r.RuleID, run.Tool.Driver.Rules[r.RuleIndex].ID)
	}
	flow := run.Results[0]
	at, steps := flow.Locations[0].PhysicalLocation, flow.CodeFlows[0].ThreadFlows[0].Locations
	assert.Equal(t, "T{{0}} reaches a query", *flow.Message.Text)
	assert.Equal(t, "a%20dir/x%231.go", *at.ArtifactLocation.URI)
	assert.Equal(t, 12, *at.Region.StartColumn, "in UTF-16 code units")
	assert.Equal(t, map[string]string{"sparseflow/v1": "a:1"}, flow.PartialFingerprints)
	require.Len(t, steps, 3)
	assert.Regexp(t, "^file:///", *steps[0].Location.PhysicalLocation.ArtifactLocation.URI)
	assert.True(t, *run.Invocations[0].ExecutionSuccessful)

	flow.Level = "dire"
	assert.Error(t, log.Validate(), "the schema is in force")
}

func TestSARIFOfAFailedRun(t *testing.T) {
	run := validated(t, &check.Result{Rules: check.Rules(taint.Models{})}, errors.New("a.go:1: syntax error")).Runs[0]
	assert.NotNil(t, run.Results)
	assert.False(t, *run.Invocations[0].ExecutionSuccessful)
}

func TestSourceLinesStayText(t *testing.T) {
	var out strings.Builder
	output.FindingsText(&out, sampleReport(t), nil)
	assert.Contains(t, out.String(), "\n    f(\"é😀 \", q)\n             ^\n")
	assert.NotContains(t, out.String(), "\x1b")
}
