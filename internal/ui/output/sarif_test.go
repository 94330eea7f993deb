package output_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"go/token"
	"path/filepath"
	"regexp"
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
		End:      token.Position{Filename: inside, Line: 4, Column: len("\tf(\"é😀\x1b\", q") + 1},
		Func:     "p.f", Message: "T{0} reaches a query", Source: "\tf(\"é😀\x1b\", q)",
	}
	source := check.Place{Position: token.Position{Filename: filepath.Join(t.TempDir(), "b.go"), Line: 2}, Message: "it enters"}
	return &check.Result{
		Rules: check.Rules(taint.Models{}),
		Findings: []check.Finding{
			{Rule: "taint/sql", Place: sink, Severity: check.High, Confidence: check.Medium, CWE: 89, Trace: []check.Place{source, {Message: "nowhere"}, sink}, Fingerprint: "a:1"},
			{Rule: check.Condition, Place: source, Severity: check.Low, Fingerprint: "b:1"},
		},
		Notes: []check.Note{{Position: source.Position, Message: "gave up"}},
	}
}

// validated checks the output against the SARIF schema, which the library embeds.
func validated(t *testing.T, report *check.Result, failure error) *sarif.Report {
	var out bytes.Buffer
	require.NoError(t, output.SARIF(&out, report, "sparseflow", "v1.0.0", failure))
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
	assert.Equal(t, "a%20dir/x%231.go", strings.TrimPrefix(*at.ArtifactLocation.URI, "internal/ui/output/"))
	assert.Equal(t, 12, *at.Region.StartColumn, "in UTF-16 code units")
	assert.Equal(t, []int{4, 13}, []int{*at.Region.EndLine, *at.Region.EndColumn})
	assert.Equal(t, map[string]string{"sparseflow/v1": "a:1", "primaryLocationLineHash": "a:1"}, flow.PartialFingerprints)
	assert.Equal(t, []string{"error", "note"}, []string{flow.Level, run.Results[1].Level})
	require.Len(t, steps, 2)
	assert.Regexp(t, "^file:///", *steps[0].Location.PhysicalLocation.ArtifactLocation.URI)
	assert.True(t, *run.Invocations[0].ExecutionSuccessful)

	flow.Level = "dire"
	assert.Error(t, log.Validate(), "the schema is in force")
}

func TestSARIFRules(t *testing.T) {
	var out bytes.Buffer
	require.NoError(t, output.SARIF(&out, sampleReport(t), "sparseflow", "v1.0.0", nil))
	assert.NotContains(t, out.String(), `"id": -1`)
	type message struct{ Text, Markdown string }
	var log struct {
		Runs []struct {
			Tool struct {
				Driver struct {
					Rules []struct {
						ID                    string
						FullDescription, Help message
						Properties            json.RawMessage
					}
				}
			}
		}
	}
	require.NoError(t, json.Unmarshal(out.Bytes(), &log))
	properties := map[string]string{}
	for _, rule := range log.Runs[0].Tool.Driver.Rules {
		properties[rule.ID] = string(rule.Properties)
		assert.True(t, rule.FullDescription.Text != "" && len(rule.FullDescription.Text) <= 1000, rule.ID)
		assert.Contains(t, rule.Help.Markdown, "## Fix")
		assert.Contains(t, rule.Help.Text, "\nFix:\n")
	}
	assert.JSONEq(t, `{"tags": ["security", "external/cwe/cwe-089"], "precision": "high", "security-severity": "8.0"}`, properties["taint/sql"])
	assert.JSONEq(t, `{"tags": ["correctness", "external/cwe/cwe-369"], "precision": "high", "problem.severity": "error"}`, properties[check.DivZero])
}

func TestLongTracesAreCut(t *testing.T) {
	var f check.Finding
	for line := range 14 {
		f.Trace = append(f.Trace, check.Place{Position: token.Position{Filename: "a.go", Line: line + 1}, Message: "moves"})
	}
	f.WayIn, f.Trace[8].Guess = f.Trace[3], true
	steps := func(whole bool) string {
		var out strings.Builder
		output.FindingsText(&out, &check.Result{Findings: []check.Finding{f}}, whole, nil)
		return strings.Join(regexp.MustCompile(`\d+\.|\d+ steps|a guess|--trace`).FindAllString(out.String(), -1), " ")
	}
	assert.Equal(t, "1. 2. 3. 4. 4 steps 9. a guess 3 steps 13. 14. --trace", steps(false))
	assert.Equal(t, "1. 2. 3. 4. 5. 6. 7. 8. 9. a guess 10. 11. 12. 13. 14.", steps(true))
}

func TestNotesAboutLimitsShareALine(t *testing.T) {
	report := &check.Result{Notes: []check.Note{{Message: "a", Limit: true}, {Message: "b"}, {Message: "c", Limit: true}}}
	var short, all strings.Builder
	output.Notes(&short, report, false)
	output.Notes(&all, report, true)
	assert.Regexp(t, "^note: b\nnote: .* 2 limits.*--notes.*\n$", short.String())
	assert.Equal(t, "note: a\nnote: b\nnote: c\n", all.String())
}

func TestSARIFOfAFailedRun(t *testing.T) {
	run := validated(t, &check.Result{Rules: check.Rules(taint.Models{})}, errors.New("a.go:1: syntax error")).Runs[0]
	assert.NotNil(t, run.Results)
	assert.False(t, *run.Invocations[0].ExecutionSuccessful)
}

func TestSourceLinesStayText(t *testing.T) {
	var out strings.Builder
	output.FindingsText(&out, sampleReport(t), false, nil)
	assert.Contains(t, out.String(), "\n    f(\"é😀 \", q)\n             ^ high severity, medium confidence, CWE-89\n")
	assert.NotContains(t, out.String(), "\x1b")
}
