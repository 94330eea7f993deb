package rewrite_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/rewrite"
	"github.com/sparseflow/sparseflow/sparse"
)

func funcNamed(pkg *ir.Package, name string) *ir.Func {
	return pkg.Funcs[slices.IndexFunc(pkg.Funcs, func(fn *ir.Func) bool { return fn.Name() == name })]
}

// find returns the first operation of a kind.
func find(fn *ir.Func, op ir.Op) ir.Value {
	for in := range fn.Instrs() {
		if in.Op() == op {
			return in.Value()
		}
	}
	return ir.NoValue
}

func TestMisuseChangesNothing(t *testing.T) {
	fn, two := doubling()
	other, _ := doubling()
	w := watch(t, fn)
	mul, phi, branch := find(fn, ir.OpMul), find(fn, ir.OpPhi), find(fn, ir.OpIf)
	clone := func(v ir.Value) ir.Value { return w.Make().Clone(v) }
	at := func(p ir.Point, v ir.Value) error {
		w.Point = p
		return w.Insert(v)
	}
	listing := fn.String()
	for _, misuse := range []struct {
		want string
		err  error
	}{
		{"still used", w.Erase(two)},
		{"still used", w.Erase(two, mul)},
		{"named twice", w.Erase(two, two)},
		{"needs its terminator", w.Erase(branch)},
		{"in no block", w.Erase(clone(two))},
		{"no such operation", w.Erase(ir.NoValue)},
		{"no such operation", w.Insert(1000)},
		{"in b2 already", w.Insert(two)},
		{"one terminator", w.Insert(clone(branch))},
		{"not computed on every path", at(ir.StartOf(fn), clone(mul))},
		{"not computed on every path", at(ir.Before(fn.Instr(two)), clone(mul))},
		{"phis come first", at(ir.Before(fn.Instr(phi)), clone(two))},
		{"phis come first", at(ir.Before(fn.Instr(branch)), clone(phi))},
		{"past the terminator", at(ir.After(fn.Instr(branch)), clone(two))},
		{"no block of the function", at(ir.StartOf(other), clone(two))},
		{"is not attached", at(ir.EndOf(fn), w.Make().Emit(ir.OpNeg, ir.IntType, clone(two)))},
		{"1 operands", at(ir.EndOf(fn), w.Make().Emit(ir.OpAdd, ir.IntType, phi))},
		{"other than Emit", at(ir.EndOf(fn), w.Make().Emit(ir.OpConst, ir.IntType))},
		{"other than Emit", at(ir.EndOf(fn), w.Make().Emit(ir.OpCall, ir.IntType))},
		{"a value of its type", at(ir.EndOf(fn), w.Make().Const(ir.IntType, ir.String("2")))},
		{"a value of its type", at(ir.EndOf(fn), w.Make().Const(ir.BoolType, ir.Int(ir.KindInt64, 2)))},
		{"not defined on bool", w.Update(find(fn, ir.OpLt), func(d *ir.Draft) { d.Op = ir.OpSub })},
		{"cannot take the result", at(ir.EndOf(fn), w.Make().Emit(ir.OpOK, ir.BoolType, phi))},
		{"not computed on every path", w.Replace(two, clone(two))},
		{"not computed on every path", w.ReplaceUses(phi, two)},
		{"has type bool", w.Replace(two, find(fn, ir.OpLt))},
		{"replace itself", w.Replace(two, two)},
		{"not one of its successors", w.Replace(branch, w.Make().Jump(ir.Entry))},
		{"must be distinct", w.Replace(branch, w.Make().If(find(fn, ir.OpLt), 2, 2))},
		{"not of type int", w.Update(two, func(d *ir.Draft) { d.Const = ir.String("2") })},
		{"not computed on every path", w.Update(mul, func(d *ir.Draft) { d.Op, d.Args[0] = ir.OpSub, mul })},
		{"is not attached", w.Update(mul, func(d *ir.Draft) { d.Args[0] = 1000 })},
		{"needs Replace", w.Update(mul, func(d *ir.Draft) { d.Op = ir.OpCall })},
		{"gives a boolean", w.Update(mul, func(d *ir.Draft) { d.Op = ir.OpLt })},
		{"still leads to it", w.EraseBlocks(2)},
		{"it is the entry", w.EraseBlocks(ir.Entry)},
	} {
		assert.ErrorContains(t, misuse.err, misuse.want)
	}
	w.Close()
	require.ErrorIs(t, w.Erase(), rewrite.ErrClosed)
	require.ErrorIs(t, w.Insert(clone(two)), rewrite.ErrClosed)
	assert.Equal(t, listing, fn.String())
	assert.Zero(t, w.counts)
	assert.False(t, fn.Edited())

	pkg, err := source.Lower("package main\nfunc main() {}")
	require.NoError(t, err)
	_, err = rewrite.NewBuilder(ir.StartOf(funcNamed(pkg, "main.main")))
	require.ErrorContains(t, err, "SSA form")
}

func TestAFunctionWithoutABodyIsRefused(t *testing.T) {
	fn, _ := doubling()
	fn.Discard()
	for _, at := range []ir.Point{ir.StartOf(fn), ir.EndOf(fn)} {
		_, err := rewrite.NewBuilder(at)
		require.ErrorContains(t, err, "with a body")
	}
}

func TestEachPosition(t *testing.T) {
	fn, two := doubling()
	w := watch(t, fn)
	loop, body := w.Tree().Loops()[0], fn.Block(2)
	beforeLoop, err := ir.BeforeLoop(loop)
	require.NoError(t, err)
	for _, position := range []struct {
		made ir.Point
		set  func()
		next string
	}{
		{ir.Before(fn.Instr(two)), func() { w.SetBefore(two) }, "v8 = const 2 : int"},
		{ir.After(fn.Instr(two)), func() { w.SetAfter(two) }, "v9 = get x.15 : int"},
		{ir.StartOf(body), func() { w.SetStartOf(body) }, "v8 = const 2 : int"},
		{ir.EndOf(fn.Block(1)), func() { w.SetEndOf(fn.Block(1)) }, "if v6, b2, b3"},
		{ir.StartOf(loop), func() { w.SetStartOf(loop) }, "v4 = get x.15 : int"},
		{ir.EndOf(loop), func() { w.SetEndOf(loop) }, "jump b1"},
		{ir.StartOf(fn), func() { w.SetStartOf(fn) }, "v1 = const 1 : int"},
		{ir.EndOf(fn), func() { w.SetEndOf(fn) }, "return v13"},
		{beforeLoop, func() { require.NoError(t, w.SetBeforeLoop(loop)) }, "jump b1"},
	} {
		position.set()
		assert.Equal(t, position.made, w.Point)
		assert.Equal(t, position.next, fn.Instr(w.Next()).String())
	}
	assert.Equal(t, ir.Entry, w.Block())
	w.SetEndOf(loop)
	assert.Equal(t, body.ID, w.Block())
}

// Thousands of insertions at one place exhaust any gap between two labels.
func TestOrderSurvivesCrowding(t *testing.T) {
	fn, two := doubling()
	w := watch(t, fn)
	last := two
	for range 3000 {
		w.SetAfter(last)
		first, second := w.Make().Emit(ir.OpNeg, ir.IntType, last), w.Make().Emit(ir.OpCom, ir.IntType, last)
		require.NoError(t, w.Insert(first))
		require.NoError(t, w.Insert(second))
		require.Error(t, w.Update(first, func(d *ir.Draft) { d.Args[0] = second }))
		require.NoError(t, w.Update(second, func(d *ir.Draft) { d.Args[0] = first }))
		last = first
	}
	w.check(t)
}

func TestDiscardIsHeard(t *testing.T) {
	fn, _ := doubling()
	heard := mirrorOf(fn)
	fn.Listen(heard)
	fn.Discard()
	assert.Empty(t, heard)
}

// The work is counted, not timed. In one long loop, all depends on all.
func TestLocalEditTakesLocalWork(t *testing.T) {
	inner := strings.Repeat("for i := 0; i < 10; i++ { println(i) }\n", 1000)
	fn := funcNamed(build(t, "package main\nfunc f(n int) { for range n {\n"+inner+"for j := 77; j < n; j++ {}\n"+inner+"} }"), "main.f")
	w, current := watch(t, fn), sparse.NewIncremental(constprop.Analysis{}, fn, flow.Options{})
	first, err := current.Result(t.Context())
	require.NoError(t, err)
	require.Greater(t, first.Work.Transfers, 10_000)

	for in := range fn.Instrs() {
		if in.Op() == ir.OpConst && in.Const().Int() == 77 {
			require.NoError(t, w.Update(in.Value(), func(d *ir.Draft) { d.Const.Bits++ }))
		}
	}
	second, err := current.Result(t.Context())
	require.NoError(t, err)
	assert.Positive(t, second.Work.Transfers)
	assert.Less(t, second.Work.Transfers, 30)
	w.check(t)
}

func TestAnInnerLoopThatEndsSoonerTakesLocalWork(t *testing.T) {
	inner := strings.Repeat("for i := 0; i < 10; i++ { println(i) }\n", 1000)
	fn := funcNamed(build(t, "package main\nfunc f(n int) { for range n {\nfor j := 0; j != 7; j++ {}\n"+inner+"} }"), "main.f")
	w, current := watch(t, fn), sparse.NewIncremental(constprop.Analysis{}, fn, flow.Options{})
	_, err := current.Result(t.Context())
	require.NoError(t, err)

	branch := fn.Instr(fn.Last(fn.Instr(find(fn, ir.OpNe)).Block()))
	w.SetBefore(branch.Value())
	require.NoError(t, w.Replace(branch.Value(), w.Make().Jump(branch.Succs()[1])))
	result, err := current.Result(t.Context())
	require.NoError(t, err)
	assert.Positive(t, result.Work.Transfers)
	assert.Less(t, result.Work.Transfers, 30)
	w.check(t)
}

// The key of a string is not negative, which a transfer function sees three operations back.
func TestResultsFollowWhatAnIteratorRangesOver(t *testing.T) {
	fn := funcNamed(build(t, "package main\nfunc f(s string, m map[int]rune) { for k := range s { println(k) } }"), "main.f")
	w, m := watch(t, fn), fn.Instr(find(fn, ir.OpParam)).Next()
	require.NoError(t, w.Update(find(fn, ir.OpRange), func(d *ir.Draft) { d.Args[0] = m }))
	w.check(t)
}

func TestTreeFollowsSwappedSuccessors(t *testing.T) {
	fn := funcNamed(build(t, "package main\nfunc f(c bool) { if c { goto b }; a: println(1); b: println(2); goto a }"), "main.f")
	w, branch := watch(t, fn), fn.Instr(find(fn, ir.OpIf))
	loop := w.Tree().Loops()[0]
	require.ErrorIs(t, w.SetBeforeLoop(loop), ir.ErrNoPreheader)
	require.NoError(t, w.Replace(branch.Value(), w.Make().If(branch.Args()[0], branch.Succs()[1], branch.Succs()[0])))
	assert.NotEqual(t, loop.Header(), w.Tree().Loops()[0].Header())
	requireFreshTree(t, fn, w.Tree())
}
