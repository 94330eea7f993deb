package taint_test

import (
	"bytes"
	"encoding/json"
	"go/build"
	"go/types"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/analyses/taint/internal/marked"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/model"
)

func load(t *testing.T, dir string, patterns ...string) []*ir.Package {
	t.Helper()
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{Dir: dir}, patterns...)
	require.NoError(t, err)
	return prog.Packages
}

func analyze(t *testing.T, pkgs []*ir.Package, cfg taint.Options) *taint.Result {
	t.Helper()
	result, err := taint.Analyze(t.Context(), pkgs, cfg)
	require.NoError(t, err)
	return result
}

func TestBasicCases(t *testing.T) {
	pkgs := load(t, "../../testdata/cases/taint", "./...")
	result := analyze(t, pkgs, taint.Options{})
	marked.Check(t, pkgs, result.Findings)
	assert.Empty(t, result.Gaps)
}

func TestHarderCases(t *testing.T) {
	seeded.Long(t)
	pkgs := load(t, "testdata/harder", "./...")
	first := analyze(t, pkgs, taint.Options{})
	marked.Check(t, pkgs, first.Findings)

	t.Run("traces run from a source to the sink", func(t *testing.T) {
		for _, f := range first.Findings {
			require.GreaterOrEqual(t, len(f.Trace), 2)
			assert.Equal(t, "request data enters as the parameter r", f.Trace[0].Message)
			assert.Equal(t, f.Position, f.Trace[len(f.Trace)-1].Position)
		}
	})

	t.Run("every run gives the same bytes", func(t *testing.T) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
		want, err := json.Marshal([]any{first.Findings, first.Gaps})
		require.NoError(t, err)
		for run := range 20 {
			runtime.GOMAXPROCS(1 + run%5)
			result := analyze(t, pkgs, taint.Options{})
			got, err := json.Marshal([]any{result.Findings, result.Gaps})
			require.NoError(t, err)
			require.Equal(t, string(want), string(got))
		}
	})
}

func TestLargerCases(t *testing.T) {
	seeded.Long(t)
	for _, dir := range []string{"services", "probes", "realistic"} {
		t.Run(dir, func(t *testing.T) {
			pkgs := load(t, "testdata/"+dir, "./...")
			marked.Check(t, pkgs, analyze(t, pkgs, taint.Options{}).Findings)
		})
	}
}

func TestReleasedModelsKeepTheirMeaning(t *testing.T) {
	pkgs := load(t, "testdata/released", "./...")
	models, err := taint.ReadModels("testdata/released/" + model.FileName)
	require.NoError(t, err)
	marked.Check(t, pkgs, analyze(t, pkgs, taint.Options{Models: models}).Findings)
}

func TestUnknownContextsAndFunctions(t *testing.T) {
	_, err := taint.Models{}.With("f.yaml", []byte("version: 1\nsinks: [{kind: path, function: a.B, context: folder}]"))
	assert.EqualError(t, err, `f.yaml:2: unknown context "folder": the kind path has directory`)
	_, err = taint.Models{}.With("f.yaml", []byte("version: 1\npropagation: [{function: a.B, from: 0, to: result, like: a.C}]"))
	assert.ErrorContains(t, err, `f.yaml:2: unknown function "a.C": the choices are encoding/json.Marshal,`)
}

func TestUsersModels(t *testing.T) {
	pkgs := load(t, "testdata/custom", "./...")
	data, err := os.ReadFile("testdata/custom/" + model.FileName)
	require.NoError(t, err)
	models, err := taint.Models{}.With(model.FileName, data)
	require.NoError(t, err)
	result := analyze(t, pkgs, taint.Options{Models: models})
	marked.Check(t, pkgs, result.Findings)
	assert.Empty(t, result.Unmatched)
	assert.Equal(t, "the environment reaches an LDAP filter in (*directory.Conn).SearchAll", result.Findings[0].Message)

	models, err = models.With("typos", []byte(`version: 1
sanitizers:
  - function:
      - custom/directory.Escape
      - custom/directory.Escpe
sinks:
  - {kind: ldap, function: custom/directory.Export, args: fiel}
  - {kind: ldap, function: custom/directory.Export, args: 2}
sources:
  - field: custom/directory.Message.Text
  - parameter: nobody
`))
	require.NoError(t, err)
	var lines []int
	for _, origin := range analyze(t, pkgs, taint.Options{Models: models}).Unmatched {
		lines = append(lines, origin.Line)
	}
	assert.Equal(t, []int{5, 7, 8, 10, 11}, lines)
}

// Read as a user's file, a model has its names and places checked.
func TestStandardModelsMatch(t *testing.T) {
	pkgs := load(t, "testdata/imports", ".")
	absent := `github\.com/`
	if !slices.Contains(build.Default.ReleaseTags, "go1.27") {
		absent += `|- uuid\.|encoding/json/v2`
	}
	for _, name := range []string{"builtin/http.yaml", "builtin/sources.yaml", "builtin/std.yaml"} {
		data, err := os.ReadFile(name)
		require.NoError(t, err)
		models, err := taint.Models{}.With(name, data)
		require.NoError(t, err)
		for _, origin := range analyze(t, pkgs, taint.Options{Models: models}).Unmatched {
			assert.Regexp(t, absent, string(bytes.Split(data, []byte("\n"))[origin.Line-1]), origin)
		}
	}
}

// onePackageAtATime does as go vet does, and passes on the summaries as bytes.
func onePackageAtATime(t *testing.T, pkgs []*ir.Package, models taint.Models) (findings []taint.Finding) {
	t.Helper()
	encoded := map[*types.Package][]byte{}
	for _, pkg := range pkgs {
		opts := taint.Options{Models: models, Summarize: true}
		for _, imported := range pkg.Types.Imports() {
			if summaries := new(label.Summaries); encoded[imported] != nil {
				require.NoError(t, summaries.UnmarshalBinary(encoded[imported]))
				opts.Imported = append(opts.Imported, summaries)
			}
		}
		result := analyze(t, []*ir.Package{pkg}, opts)
		data, err := result.Summaries.MarshalBinary()
		require.NoError(t, err)
		encoded[pkg.Types], findings = data, append(findings, result.Findings...)
	}
	return findings
}

func TestSummaries(t *testing.T) {
	pkgs := load(t, "testdata/layers", "./...")
	findings := onePackageAtATime(t, pkgs, taint.Models{})
	marked.Check(t, pkgs, findings)
	assert.Equal(t, `main.handle:13: request data enters as the parameter r
main.handle:14: passes through (*http.Request).FormValue
main.handle:15: is passed to mid.Search as where
layers/mid.Search:5: is passed to (*lib.Store).Find
(*layers/lib.Store).Find:20: is read from lib.Query.Where
(*layers/lib.Store).Find:20: reaches an SQL query in (*sql.DB).Query
`, marked.Trace(findings[0]))
}

func TestSummariesFindTheSameSinks(t *testing.T) {
	seeded.Long(t)
	sinks := func(findings []taint.Finding) map[string]bool {
		all := map[string]bool{}
		for _, f := range findings {
			all[f.Trace[len(f.Trace)-1].Position.String()+" "+f.Rule] = true
		}
		return all
	}
	for _, dir := range []string{"../../testdata/cases/taint", "testdata/harder", "testdata/services", "testdata/probes"} {
		pkgs := load(t, dir, "./...")
		assert.Equal(t, sinks(analyze(t, pkgs, taint.Options{}).Findings), sinks(onePackageAtATime(t, pkgs, taint.Models{})), dir)
	}
}
