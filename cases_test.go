package sparseflow_test

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/sign"
	"github.com/sparseflow/sparseflow/flow"
)

// TestCases checks the marks in testdata/cases/values, which its README
// explains. No claim may be wrong in any group, and in the complete groups
// every required mark must be found.
func TestCases(t *testing.T) {
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{Dir: "testdata/cases/values"}, "./...")
	require.NoError(t, err)
	marks := readMarks(t, prog)

	for _, row := range []struct {
		kind     string // of the marks
		analyze  analyzer
		options  sparseflow.Options
		complete string // the groups, as a regular expression
		required int
	}{
		{"const", analyzerOf(constprop.Analysis{}), sparseflow.Options{}, "scalar|memory|calls", 126},
		{"const", analyzerOf(constprop.Analysis{}), sparseflow.Options{Solver: sparseflow.Dense}, "scalar|memory|calls", 126},
		{"const", analyzerOf(constprop.Analysis{}), sparseflow.Options{Solver: sparseflow.DefUse}, "memory|calls", 46},
		{"const", analyzerOf(constprop.Analysis{}), sparseflow.Options{Scope: sparseflow.FuncScope}, "scalar", 80},
		{"const", analyzerOf(constprop.Analysis{}), sparseflow.Options{Scope: sparseflow.FuncScope, Solver: sparseflow.Dense}, "scalar", 80},
		{"const", analyzerOf(constprop.Analysis{}), sparseflow.Options{Scope: sparseflow.FuncScope, Solver: sparseflow.DefUse}, "none", 0},
		{"sign", analyzerOf(sign.New()), sparseflow.Options{Scope: sparseflow.FuncScope}, "scalar", 31},
		{"sign", analyzerOf(sign.Analysis{}), sparseflow.Options{Scope: sparseflow.FuncScope}, "none", 0},
	} {
		t.Run(fmt.Sprint(row.kind, "/", row.options.Scope, "/", row.options.Solver), func(t *testing.T) {
			claims := row.analyze(t, prog, row.options)
			complete := regexp.MustCompile(`values.(` + row.complete + `)\b`)
			required := 0
			for _, m := range marks {
				got, dead := claims.facts[m.probe], claims.dead[m.line]
				must, found, wrong := m.judge(row.kind, got, dead)
				assert.False(t, wrong, "%v: wrong: want %s, got %q, dead %t", m.line, m.text, got, dead)
				if must && complete.MatchString(m.file) {
					required++
					assert.True(t, found, "%v: missed: want %s, got %q", m.line, m.text, got)
				}
			}
			assert.Equal(t, row.required, required)
		})
	}
}

type line struct {
	file   string
	number int
}

type probe struct {
	line
	name string
}

type mark struct {
	probe
	kind, text string
}

func (m mark) judge(kind, got string, dead bool) (must, found, wrong bool) {
	switch {
	case m.kind == "dead":
		return kind == "const", dead, false
	case dead || m.kind != kind:
		return false, false, dead
	case kind == "const":
		truth, optional := strings.CutSuffix(m.text, " or unknown")
		return !optional && truth != "unknown", got == truth, got != "" && got != truth
	}
	truth, optional := strings.CutSuffix(m.text, " or wider")
	got = cmp.Or(got, "-0+")
	return !optional, got == truth, strings.Trim(truth, got) != ""
}

func readMarks(t *testing.T, prog *sparseflow.Program) (marks []mark) {
	t.Helper()
	marked, printed := regexp.MustCompile(`// (const|sign|dead)(?:: (.+))?$`), regexp.MustCompile(`println\((\w+)\)`)
	for _, pkg := range prog.Packages {
		for _, file := range pkg.Source.Files {
			text, err := os.ReadFile(file.Name)
			require.NoError(t, err)
			for i, source := range regexp.MustCompile(`\r?\n`).Split(string(text), -1) {
				if found := marked.FindStringSubmatch(source); found != nil {
					m := mark{probe{line: line{file.Name, i + 1}}, found[1], cmp.Or(found[2], found[1])}
					if name := printed.FindStringSubmatch(source); name != nil {
						m.name = name[1]
					}
					marks = append(marks, m)
				}
			}
		}
	}
	return marks
}

type claims struct {
	facts map[probe]string
	dead  map[line]bool
}

type analyzer func(*testing.T, *sparseflow.Program, sparseflow.Options) claims

func analyzerOf[T any](a flow.Analysis[T]) analyzer {
	return func(t *testing.T, prog *sparseflow.Program, opts sparseflow.Options) claims {
		t.Helper()
		result, err := sparseflow.Analyze(t.Context(), prog, a, opts)
		require.NoError(t, err)
		c := claims{map[probe]string{}, map[line]bool{}}
		for _, f := range result.Facts {
			c.facts[probe{line{f.Position.Filename, f.Position.Line}, f.Name}] = f.Text
		}
		for _, r := range result.Unreachable {
			for n := r.Start.Line; n <= r.End.Line; n++ {
				c.dead[line{r.Start.Filename, n}] = true
			}
		}
		return c
	}
}
