package explain_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/explain"
)

// texts returns every step about a program.
func texts(t *testing.T, prog *sparseflow.Program) (all []string) {
	explainer, err := explain.New(t.Context(), prog, interval.Analysis{}, sparseflow.Options{})
	require.NoError(t, err)
	for fn := range prog.Funcs() {
		for in := range fn.Instrs() {
			step, err := explainer.Why(t.Context(), in)
			require.NoError(t, err)
			all = append(all, step.Text("is"))
			for _, reason := range step.Because {
				all = append(all, reason.Text("is"))
			}
		}
	}
	return all
}

func TestTemporariesAreNamed(t *testing.T) {
	const prelude = `package main
type T struct{ n int }
func (*T) next(int) {}
var global, a, b, c = 0, len(s) > 0, len(s) > 1, len(s) > 2
var s = []int{1, 2, 3}
func seq(yield func(int) bool) { yield(len(s)) }
func F(x, y int) int {
`
	for _, test := range []struct{ body, want string }{
		{"var u, t T; func() { global = u.n; t.next(1) }()", "passed to t.next"},
		{"var t T; func() { func() { t.n++ }() }()", "t.n + 1"},
		{"f := new(T).next; f(x)", "passed to (*main.T).next"},
		{"func(int, int) {}(1, x)", "parameter 2 is"},
		{"for i := range s { x += i }", "assigned the index of range s"},
		{"for range y { x++ }", "the condition the index < y"},
		{"for v := range seq { if v > x { return v } }", "assigned what the iterator yields"},
		{"ok := x < y && a; println(ok)", "assigned x < y && a"},
		{"ok := !(x < y) || a; println(ok)", "assigned !(x < y) || a"},
		{"ok := !a && (b || c); println(ok)", "assigned !a && (b || c)"},
		{"ok := (a || b) && c; println(ok)", "assigned … && c"},
		{"ok := a && b && c; println(ok)", "assigned … && c"},
		{"ok := (a && b) == c; println(ok)", "assigned (a && b) == c"},
	} {
		all := strings.Join(texts(t, program(t, prelude+test.body+"\nreturn x\n}")), "\n")
		assert.Contains(t, all, test.want, test.body)
		assert.NotContains(t, all, "temporary", test.body)
	}
}

func TestNoStepSpeaksOfTemporaries(t *testing.T) {
	check := func(prog *sparseflow.Program) {
		for _, text := range texts(t, prog) {
			require.NotContains(t, text, "temporary")
		}
	}
	generated(t, check)
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{}, "compress/flate", "maps")
	require.NoError(t, err)
	check(prog)
}
