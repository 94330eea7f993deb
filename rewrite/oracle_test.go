package rewrite_test

import (
	"context"
	"fmt"
	"slices"

	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/sign"
	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
	"github.com/sparseflow/sparseflow/rewrite"
	"github.com/sparseflow/sparseflow/sparse"
	"github.com/sparseflow/sparseflow/ssa"
)

// watched is a builder, with all that should stay current under its edits.
type watched struct {
	*rewrite.Builder
	fn     *ir.Func
	counts rewrite.Counts
	mirror mirror
	solved []func(require.TestingT)
}

func watch(t require.TestingT, fn *ir.Func) *watched {
	b, err := rewrite.NewBuilder(ir.StartOf(fn))
	require.NoError(t, err)
	w := &watched{Builder: b, fn: fn, mirror: mirrorOf(fn), solved: []func(require.TestingT){
		equalsFreshSolve(constprop.Analysis{}, fn, flow.Options{}),
		equalsFreshSolve(sign.Analysis{}, fn, flow.Options{}),
		equalsFreshSolve(constprop.Analysis{}, fn, flow.Options{AllEdges: true}),
	}}
	fn.Listen(&w.counts)
	fn.Listen(w.mirror)
	w.check(t)
	return w
}

func (w *watched) check(t require.TestingT) {
	fn := w.fn
	if err := ssa.Verify(fn); err != nil {
		require.NoError(t, err, fn.String())
	}
	require.Equal(t, mirrorOf(fn), w.mirror, "an edit bypassed the listeners")

	rebuilt := defuse.FromSSA(fn)
	for v := range ir.Value(fn.NumValues()) {
		var want, got []ir.Value
		for use := range rebuilt.Users(defuse.NodeID(v)) {
			want = append(want, ir.Value(use.User))
		}
		for use := range w.Edges().Uses(v) {
			if got = append(got, use.User); fn.Instr(use.User).Args()[use.Operand] != v {
				require.Failf(t, "wrong operand", "%v is no use of v%d", use, v)
			}
		}
		slices.Sort(want)
		if slices.Sort(got); !slices.Equal(want, got) {
			require.Equal(t, want, got, "the users of v%d", v)
		}
	}
	for _, check := range w.solved {
		check(t)
	}
}

func equalsFreshSolve[T any](a flow.Analysis[T], fn *ir.Func, opts flow.Options) func(require.TestingT) {
	incremental, solver := sparse.NewIncremental(a, fn, opts), sparse.New(a, opts)
	return func(t require.TestingT) {
		got, err := incremental.Result(context.Background())
		require.NoError(t, err)
		want, err := solver.Solve(context.Background(), fn)
		require.NoError(t, err)
		require.Equal(t, want.Executable, got.Executable)
		require.Len(t, got.Facts, len(want.Facts))
		for v := range ir.Value(len(want.Facts)) {
			if !a.Equal(want.Fact(v), got.Fact(v)) {
				require.Failf(t, "a stale fact", "%s is %s, not %s, in\n%s", fn.Instr(v), want.Text(v), got.Text(v), fn)
			}
		}
	}
}

// requireFreshTree checks a tree that has followed edits against a new one.
func requireFreshTree(t require.TestingT, fn *ir.Func, tree *ir.Tree) {
	describe := func(tree *ir.Tree) map[ir.BlockID][2][]ir.BlockID {
		blocks := map[ir.BlockID][2][]ir.BlockID{}
		for b := range fn.Blocks() {
			var dominators, headers []ir.BlockID
			for a := range fn.Blocks() {
				if tree.Dominates(a, b) {
					dominators = append(dominators, a)
				}
			}
			for loop, found := tree.LoopOf(b); found; loop, found = loop.Parent() {
				require.True(t, loop.Contains(b))
				require.Equal(t, headers == nil, slices.Contains(loop.Blocks(), b))
				headers = append(headers, loop.Header())
			}
			blocks[b] = [2][]ir.BlockID{dominators, headers}
		}
		return blocks
	}
	require.Equal(t, describe(ir.NewTree(fn)), describe(tree))
}

// A mirror is a function as a listener knows it: the text of each block, edge
// and operation, by name.
type mirror map[string]string

func mirrorOf(fn *ir.Func) mirror {
	m := mirror{}
	for b := range fn.Blocks() {
		m.Notify(ir.Edit{Func: fn, Value: ir.NoValue, Block: b, To: ir.NoBlock})
		for _, succ := range fn.Succs(b) {
			m.Notify(ir.Edit{Func: fn, Value: ir.NoValue, Block: b, To: succ})
		}
		for in := range fn.Code(b) {
			m.Notify(ir.Edit{Func: fn, Value: in.Value(), Block: b, To: ir.NoBlock})
		}
	}
	return m
}

func (m mirror) Notify(e ir.Edit) {
	name, text := "", ""
	if e.Value == ir.NoValue {
		name = e.Subject()
	} else {
		in := e.Instr()
		// The block is there to be read both before an erasure and after an insertion.
		name, text = fmt.Sprint(e.Value, in.Block()), fmt.Sprint(in.Draft())
	}
	switch e.Action {
	case ir.Erase:
		delete(m, name)
	case ir.Insert, ir.Update:
		m[name] = text
	}
}

// requirePostFixpoint checks that no rule would raise a fact or reach a block.
func requirePostFixpoint[T any](t require.TestingT, r flow.Result[T]) {
	fn, a := r.Func, r.Analysis
	takes := func(from, to ir.BlockID) bool {
		branch := fn.Instr(fn.Last(from))
		if !r.Executable[from] || branch.Op() != ir.OpIf {
			return r.Executable[from]
		}
		cond := r.Fact(branch.Args()[0])
		mayBeTrue, mayBeFalse := a.(flow.Decider[T]).Decide(cond)
		return !a.Equal(cond, a.Bottom()) && (mayBeTrue && to == fn.Succs(from)[0] || mayBeFalse && to == fn.Succs(from)[1])
	}
	require.True(t, r.Executable[ir.Entry])
	for in := range fn.Instrs() {
		b, rule := in.Block(), flow.RuleOf(in)
		for _, succ := range in.Succs() {
			require.True(t, r.Executable[succ] || !takes(b, succ), "%s", in)
		}
		var args []T
		for i, arg := range in.Args() {
			if in.Op() != ir.OpPhi || takes(fn.Preds(b)[i], b) {
				args = append(args, r.Fact(arg))
			}
		}
		next := a.Bottom()
		switch {
		case !r.Executable[b]:
		case rule == flow.RuleJoin:
			for _, arg := range args {
				next = a.Join(next, arg)
			}
		case slices.ContainsFunc(args, func(arg T) bool { return a.Equal(arg, a.Bottom()) }):
		case rule == flow.RuleTransfer:
			next = a.Transfer(in, args)
		case rule == flow.RuleRefine:
			next = a.(flow.Refiner[T]).Refine(in, args[0], args[1])
		}
		if !lattice.Leq(a, next, r.Fact(in.Value())) {
			require.Failf(t, "not a fixpoint", "%s is %s, but its operands give %v", in, r.Text(in.Value()), next)
		}
	}
}
