package sparseflow_test

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/sign"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/testkit/marks"
)

// TestCases checks the marks in testdata/cases/values, which its README
// explains. No claim may be wrong in any group, and in the complete groups
// every required mark must be found.
func TestCases(t *testing.T) {
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{Dir: "testdata/cases/values"}, "./...")
	require.NoError(t, err)
	all := readMarks(t, prog)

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
			for _, m := range all {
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

func readMarks(t *testing.T, prog *sparseflow.Program) (all []mark) {
	t.Helper()
	printed := regexp.MustCompile(`println\((\w+)\)`)
	for _, found := range marks.Read(t, prog.Packages) {
		if found.Key == "const" || found.Key == "sign" || found.Key == "dead" {
			m := mark{probe{line: line{found.File, found.Number}}, found.Key, cmp.Or(found.Text, found.Key)}
			if name := printed.FindStringSubmatch(found.Code); name != nil {
				m.name = name[1]
			}
			all = append(all, m)
		}
	}
	return all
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
