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
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
)

func run(t *testing.T, dir, pattern string, env ...string) *check.Result {
	t.Helper()
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{Dir: dir, Env: env}, pattern)
	require.NoError(t, err)
	rules, err := check.Select(check.Rules(taint.Models{}), nil, []string{check.TaintGroup, check.UnusedIgnore})
	require.NoError(t, err)
	report, err := check.Run(t.Context(), prog, check.Options{Rules: rules})
	require.NoError(t, err)
	return report
}

func runText(t *testing.T, text string) *check.Result {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.go"), []byte(text), 0o600))
	return run(t, dir, "a.go")
}

func TestValueRules(t *testing.T) {
	files, err := filepath.Glob("testdata/values/*.go")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, arch := range []string{"amd64", "386"} {
		report := run(t, "testdata", "./values", "GOOS=linux", "GOARCH="+arch)
		assert.Equal(t, 2, report.Ignored)
		for _, file := range files {
			got := map[int]string{}
			for _, f := range report.Findings {
				if filepath.Base(f.Position.Filename) == filepath.Base(file) {
					got[f.Position.Line] += f.Rule + " " + f.Message
				}
			}
			text, err := os.ReadFile(file)
			require.NoError(t, err)
			for i, line := range strings.Split(string(text), "\n") {
				_, want, marked := strings.Cut(strings.TrimSpace(line), "// want: ")
				rule, message, _ := strings.Cut(want, " ")
				if found := got[i+1]; marked != (found != "") || !strings.HasPrefix(found, rule) || !strings.Contains(found, message) {
					t.Errorf("%s:%d on %s: got %q, want %q", file, i+1, arch, found, want)
				}
			}
		}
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
