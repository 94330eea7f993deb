package check_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/flowtest"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
)

func run(t *testing.T, dir, pattern string, env ...string) *check.Result {
	t.Helper()
	_, report := loadAndRun(t, dir, pattern, env...)
	return report
}

func loadAndRun(t *testing.T, dir, pattern string, env ...string) (*sparseflow.Program, *check.Result) {
	t.Helper()
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{Dir: dir, Env: env}, pattern)
	require.NoError(t, err)
	rules, err := check.Select(check.Rules(taint.Models{}), nil, []string{check.TaintGroup, check.UnusedIgnore})
	require.NoError(t, err)
	report, err := check.Run(t.Context(), prog, check.Options{Rules: rules})
	require.NoError(t, err)
	return prog, report
}

func runText(t *testing.T, text string) *check.Result {
	t.Helper()
	return run(t, writeText(t, text), "a.go")
}

func writeText(t *testing.T, text string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.go"), []byte(text), 0o600))
	return dir
}

func TestValueRules(t *testing.T) {
	for _, arch := range []string{"amd64", "386"} {
		t.Run(arch, func(t *testing.T) {
			prog, report := loadAndRun(t, "testdata", "./values", "GOOS=linux", "GOARCH="+arch)
			assert.Equal(t, 2, report.Ignored)
			flowtest.Findings(t, prog, check.ValueGroup, report.Findings)
		})
	}
}

func TestMalformedIgnore(t *testing.T) {
	for comment, cause := range map[string]string{
		"//sparseflow:ignore":                          "RULE reason",
		"// sparseflow:ignore value/condition because": "RULE reason",
		"/*sparseflow:ignore value/condition why*/":    "RULE reason",
		"//sparseflow:ignore value/condition":          "give a reason",
		"//sparseflow:ignore condition because":        `unknown rule "condition"`,
	} {
		report := runText(t, "package p\n"+comment+"\nfunc F(u uint) bool { return u < 0 }\n")
		require.Len(t, report.Findings, 2, comment)
		assert.Equal(t, check.Ignore, report.Findings[0].Rule)
		assert.True(t, report.Findings[0].Pos.IsValid())
		assert.Contains(t, report.Findings[0].Message, cause)
	}
}

func TestCommentsForAnotherTool(t *testing.T) {
	prog, _ := loadAndRun(t, writeText(t, `package p
func F(u uint) {
	println(u) //sparseflow:ignore secrets/logged it is public
	println(u < 0) //sparseflow:ignore secrets/logged,value/condition both are wanted
	println(u < 0) //sparseflow:ignore secrets/logged // bug: value/condition
	println(u) //sparseflow:ignore value/logged a slip // bug: ignore unknown rule
	println(u) //sparseflow:ignore secrets a group // bug: ignore TOOL/RULE
	println(u) //sparseflow:ignore value/nil stale // bug: ignore/unused
}`), "a.go")
	report, err := check.Run(t.Context(), prog, check.Options{})
	require.NoError(t, err)
	flowtest.Findings(t, prog, check.ValueGroup, report.Findings)
}

const twice = `package p

func F(u uint) {
	println(u < 0)
	println(u < 0)
	//sparseflow:ignore value/condition wanted
	println(u < 0)
}
`

func TestFingerprintsOutliveEdits(t *testing.T) {
	prints := func(text string) (all []string) {
		for _, f := range runText(t, text).Findings {
			assert.Equal(t, "println(u < 0)", strings.TrimLeft(f.Source, "\t "))
			all = append(all, f.Fingerprint)
		}
		return all
	}
	before := prints(twice)
	require.Len(t, before, 2)
	assert.NotEqual(t, before[0], before[1])
	assert.Equal(t, before, prints(strings.NewReplacer("func F", "func G() {}\n\nfunc F", "\t", "  ").Replace(twice)))
	assert.Equal(t, before, prints("\uFEFF"+strings.ReplaceAll(twice, "\n", "\r\n")))
	assert.Equal(t, before, prints(strings.Replace(twice, "func F", "//line other.y:100\nfunc F", 1)))
}

func TestSameAtAnyParallelism(t *testing.T) {
	seeded.Long(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := run(t, "testdata", "./...")
	runtime.GOMAXPROCS(8)
	assert.Equal(t, want, run(t, "testdata", "./..."))
}
