// Package dense is the classic solver of Kildall ("A unified approach to global
// program optimization", 1973): a fact for every top-level variable at the
// start of every block, carried along the control-flow graph.
//
// It runs the same analyses as package sparse and, unless they widen, finds the
// same facts. It makes no use of SSA form, so it serves to check the sparse
// solver and to measure it. Its cost is blocks times variables.
package dense

import (
	"cmp"
	"context"
	"slices"
	"unsafe"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/internal/engine/reuse"
	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/ir"
)

// Solver is the dense [flow.Solver]. It reuses its memory.
type Solver[T any] struct {
	// Observer, if not nil, hears of each step.
	Observer func(flow.Event[T])

	eval rules.Evaluator[T]
	opts flow.Options
	fn   *ir.Func
	dfs  graph.DFS[ir.BlockID]

	slots   []int32 // by variable: its place in a state, or none
	width   int     // of a state
	entries []T     // the state at the start of each block
	arrived []T     // while narrowing, what each block's predecessors have sent
	state   []T     // within the block being run

	facts      []T // by Value
	values     []valueState
	watchers   []watcher
	executable []bool
	blocks     []blockState
	args       []T
	pending    int // dirty blocks
	steps      int
	widened    bool
	err        error
}

const none = -1

type valueState struct {
	history rules.History
	watcher int32 // the first in its list, counting from 1
	live    bool  // its fact is above bottom
}

// A watcher is a block that uses an intermediate value of another block. Such a
// value is in no variable, so no state shows that it changed.
type watcher struct {
	block ir.BlockID
	next  int32
}

type blockState struct {
	history rules.History // of its state as a whole
	rank    int32         // in reverse postorder
	dirty   bool
	visited bool
	arrived bool
}

// New returns a solver for a.
func New[T any](a flow.Analysis[T], opts flow.Options) *Solver[T] {
	return &Solver[T]{eval: rules.New(a, opts), opts: opts}
}

// Solve analyses a function, in SSA form or not, that has not been edited. The
// result is valid until the solver's next run.
func (s *Solver[T]) Solve(ctx context.Context, fn *ir.Func) (_ flow.Result[T], err error) {
	if err := s.eval.Ready(fn); err != nil {
		return flow.Result[T]{}, err
	}
	if err := cmp.Or(ctx.Err(), fn.RequireUnedited()); err != nil {
		return flow.Result[T]{}, err
	}
	if !fn.HasBody() {
		return flow.Result[T]{Func: fn, Analysis: s.eval.Analysis}, nil
	}
	defer func() {
		if value := recover(); value != nil {
			err = rules.Panicked(fn, value)
		}
	}()
	if err := s.reset(fn); err != nil {
		return flow.Result[T]{}, err
	}
	s.ascend(ctx)
	if s.widened && s.eval.Narrows() {
		s.descend(ctx)
	}
	if s.err != nil {
		return flow.Result[T]{}, s.err
	}
	return flow.Result[T]{Func: fn, Analysis: s.eval.Analysis, Facts: s.facts, Executable: s.executable, Work: s.eval.Work}, nil
}

func (s *Solver[T]) reset(fn *ir.Func) error {
	s.fn, s.width, s.pending, s.widened, s.err = fn, 0, 0, false, nil
	s.slots = reuse.Filled(s.slots, len(fn.Vars()), none)
	for v, variable := range fn.Vars() {
		if !variable.AddrTaken && !variable.Outer {
			s.slots[v] = int32(s.width)
			s.width++
		}
	}
	bytes := int64(fn.Len()) * int64(s.width) * int64(unsafe.Sizeof(s.eval.Bottom))
	if s.eval.Narrows() {
		bytes *= 2
	}
	if err := rules.CheckSize(s.opts, fn, "a fact for each variable in each block", bytes); err != nil {
		return err
	}

	s.eval.Start()
	s.entries = s.table(s.entries)
	s.state = reuse.Filled(s.state, s.width, s.eval.Bottom)
	s.facts = reuse.Filled(s.facts, fn.NumValues(), s.eval.Bottom)
	s.values, s.watchers = reuse.Zeroed(s.values, fn.NumValues()), s.watchers[:0]
	s.executable, s.blocks = reuse.Zeroed(s.executable, fn.Len()), reuse.Zeroed(s.blocks, fn.Len())
	s.dfs.Compute(fn, ir.Entry)
	order := s.dfs.Postorder()
	for i, b := range order {
		s.blocks[b].rank = int32(len(order) - i)
		s.eval.Work.Edges += len(fn.Succs(b))
	}
	s.eval.Work.Values = len(order)*s.width + fn.NumValues()
	return nil
}

// table returns room for a state for each block. The contents are stale: a
// state is first written when its block is reached.
func (s *Solver[T]) table(old []T) []T {
	size := s.fn.Len() * s.width
	return slices.Grow(old[:0], size)[:size]
}

func (s *Solver[T]) row(table []T, b ir.BlockID) []T { return table[int(b)*s.width:][:s.width] }

// stopped reports whether the run has failed or been cancelled.
func (s *Solver[T]) stopped(ctx context.Context) bool {
	if s.steps++; s.steps%rules.PollEvery == 0 && s.err == nil {
		s.err = ctx.Err()
	}
	return s.err != nil
}

// observe is only a test, so that it is inlined.
func (s *Solver[T]) observe(kind flow.EventKind, b ir.BlockID, v ir.Value) {
	if s.Observer != nil {
		s.tell(kind, b, v)
	}
}

func (s *Solver[T]) tell(kind flow.EventKind, b ir.BlockID, v ir.Value) {
	event := flow.Event[T]{Kind: kind, Block: int32(b), Node: int32(v), Work: s.eval.Work}
	if v != ir.NoValue {
		event.Fact = s.facts[v]
	}
	s.Observer(event)
}
