package rewrite_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/interp"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/rewrite"
)

// The load comes first in the header, so only what the loop writes can hold it back.
const aliasProgram = `package main
type pair struct{ a, b int }
type nest struct{ x pair; arr [2]pair }
var g nest
var kept *nest
func same(p *nest) *nest { return p }
func set(p *int, to int) { *p = to }
func setG(i int) { g.x.a, g.arr[1].b = i, i }
func setDeep(i int) { setG(i) }
func main() { var outer nest; _ = outer; f(%s, true) }
func f(p, q *nest, c bool) {
	var v nest
	_ = v
	%s
	for i := 1; ; i++ {
		println(%s)
		%s
		if i == 3 { break }
	}
}`

// drawAliasProgram reads and writes by two routes that often lead to one
// object. General programs seldom have a load that moves, let alone wrongly.
func drawAliasProgram(t *rapid.T) string {
	oneOf := func(texts ...string) string { return rapid.SampledFrom(texts).Draw(t, "text") }
	object, setup := oneOf("v", "g", "(*p)"), ""
	route := func(name string) string {
		at := oneOf(object, object, object, "(*q)", "g")
		step := oneOf("", "", "# := &@", "# := same(&@)", "# := new(nest); if c { # = &@ }", "kept = &@; # := kept")
		if step == "" {
			return at
		}
		setup += strings.NewReplacer("#", name, "@", at).Replace(step) + "; _ = " + name + "\n"
		return "(*" + name + ")"
	}
	read := route("from") + oneOf(".x.a", ".arr[1].b", ".arr[1:][0].b", ".x == pair{}")
	write := strings.ReplaceAll(oneOf(
		"@.x.a = i", "@.x.b = i", "@.arr[1].b = i", "@.x = pair{i, i}", "@ = nest{pair{i, i}, [2]pair{1: {i, i}}}",
		"set(&@.x.a, i)", "func() { @.x.a = i }()", "setDeep(i)",
		"copy(@.arr[1:], []pair{{i, i}})", "_ = append(@.arr[:1], pair{i, i})",
	), "@", route("to"))
	return fmt.Sprintf(aliasProgram, oneOf("&outer, &outer", "&g, &g", "&outer, &g"), setup, read, write)
}

func TestHoistedLoadsReadTheSame(t *testing.T) {
	hoisted := 0
	seeded.Check(t, 1500, func(t *rapid.T) {
		pkg, err := source.Build(drawAliasProgram(t))
		require.NoError(t, err)
		want, err := interp.Run(pkg, interp.Config{})
		require.NoError(t, err)
		memory, err := rewrite.AnalyzeMemory(t.Context(), []*ir.Package{pkg}, rewrite.MemoryOptions{})
		require.NoError(t, err)

		fn := funcNamed(pkg, "main.f")
		fn.Listen(ir.ListenerFunc(func(e ir.Edit) {
			if e.Action == ir.Replace && e.Instr().Op() == ir.OpLoad {
				hoisted++
			}
		}))
		b, err := rewrite.NewBuilder(ir.StartOf(fn))
		require.NoError(t, err)
		b.Memory = memory
		require.NoError(t, b.Run(t.Context(), rewrite.LICM))
		got, err := interp.Run(pkg, interp.Config{})
		require.NoError(t, err)
		require.Equal(t, want, got)
	})
	require.Positive(t, hoisted)
}
