package flow_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/flowtest"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
	"github.com/sparseflow/sparseflow/sparse"
)

// analyse runs a on the body of f(n int), whose first line is line 1.
func analyse[T any](t *testing.T, a flow.Analysis[T], opts flow.Options, body string) flow.Result[T] {
	pkg, err := source.Build("package main; func f(n int) { " + body + "\n}")
	require.NoError(t, err)
	fn := pkg.Funcs[slices.IndexFunc(pkg.Funcs, func(fn *ir.Func) bool { return fn.Name() == "main.f" })]
	result, err := sparse.New(a, opts).Solve(t.Context(), fn)
	require.NoError(t, err)
	return result
}

func TestUnreachableSpansWholeStatements(t *testing.T) {
	for body, want := range map[string][]string{
		"println(n)":              nil,
		"return\nn++\nprintln(n)": {"2-3"},
		"if false {\nif n > 0 {\nn++\n}\nfor {\n}\n}\nn++": {"2-6"},
		"if true {\nreturn\nn++\n}\nn--":                   {"3-3", "5-5"},
		"switch 3 {\ncase 1:\nn++\ncase 2:\nn--\n}":        {"3-3", "5-5"},
		"goto live\nn++\nlive:\nn++\nreturn\nn++":          {"2-2", "6-6"},
		"for {\n}\nf := func() {\nn++\n}\nf()":             {"3-6"},
		"for range 0 {\nn++\n}\nn++":                       {"2-2"},
	} {
		result := analyse(t, constprop.Analysis{}, flow.Options{}, body)
		var got []string
		dead := result.Unreachable()
		for _, r := range dead {
			got = append(got, fmt.Sprintf("%d-%d", result.Func.Pkg.Position(r.Pos).Line, result.Func.Pkg.Position(r.End).Line))
			assert.True(t, dead.Contains(r.Pos) && dead.Contains(r.End-1))
			assert.False(t, dead.Contains(r.Pos-1) || dead.Contains(r.End))
		}
		assert.Equal(t, want, got, body)
	}
}

const deadAssignment = "x, off := 1, false\nif off {\nx = 2\n}\nprintln(x)"

func TestComparingResults(t *testing.T) {
	pruned := analyse(t, constprop.Analysis{}, flow.Options{}, deadAssignment)
	all, err := sparse.New(constprop.Analysis{}, flow.Options{AllEdges: true}).Solve(t.Context(), pruned.Func)
	require.NoError(t, err)

	assert.Empty(t, flow.Differences(pruned, pruned.Clone()))
	assert.Empty(t, flow.LessPrecise(pruned, all))
	assert.Len(t, flow.LessPrecise(all, pruned), 2)
	differences := flow.Differences(pruned, all)
	require.Len(t, differences, 2)
	assert.Regexp(t, `^main\.go:[23]:.*: unreachable against reachable$`, differences[0].String())
	assert.Regexp(t, `^main\.go:5:9: x .* in main\.f: 1 against ⊤$`, differences[1].String())
}

// origin knows on which line a value was spelled out, and decides no branch.
type origin struct{ lattice.Flat[int] }

func (o origin) Transfer(in ir.Instr, _ []lattice.FlatFact[int]) lattice.FlatFact[int] {
	if in.Op() == ir.OpConst {
		return o.Of(in.Position().Line)
	}
	return o.Top()
}

func known[T any](r flow.Result[T]) (facts []string) {
	for read, text := range r.Known() {
		facts = append(facts, read.VarName()+": "+text)
	}
	return facts
}

func TestAProductBorrowsDeadBranches(t *testing.T) {
	assert.Equal(t, []string{"off: 1"}, known(analyse(t, origin{}, flow.Options{}, deadAssignment)))

	product := flow.Product[constprop.Fact, lattice.FlatFact[int]]{First: constprop.Analysis{}, Second: origin{}}
	assert.Equal(t, []string{"off: false, 1", "x: 1, 1"}, known(analyse(t, product.Analysis(), flow.Options{}, deadAssignment)))
	assert.NotImplements(t, (*lattice.Widener[lattice.Pair[constprop.Fact, lattice.FlatFact[int]]])(nil), product.Analysis())
}

func TestAProductReducesAndWidens(t *testing.T) {
	product := flow.Product[constprop.Fact, interval.Interval]{First: constprop.Analysis{}, Second: interval.Analysis{}}
	flowtest.Check(t, product.Analysis(), flowtest.Programs(300))

	product.Reduce = func(kind ir.Kind, c constprop.Fact, i interval.Interval) (constprop.Fact, interval.Interval) {
		if i == interval.Between(7, 7) {
			c = constprop.Of(ir.Int(kind, 7))
		}
		return c, i
	}
	product.Format = func(fact lattice.Pair[constprop.Fact, interval.Interval], kind ir.Kind) string {
		return flow.Format(product.First, fact.First, kind)
	}
	assert.Equal(t, []string{"n: 7"}, known(analyse(t, product.Analysis(), flow.Options{}, "if n > 6 && n < 8 {\nprintln(n)\n}")))
}
