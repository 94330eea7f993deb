package sparse

import (
	"context"
	"slices"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/ir"
)

// Incremental is a result for one function that stays current under edits. It
// listens to the function, and solves again only what the edits can affect.
//
// With a lattice of finite height its result is that of [Solve]. With widening
// it is sound, but it does not narrow, so it may be less precise. So it may be
// for a [flow.CallModeler] or a [flow.Seeder], whose methods it does not call.
type Incremental[T any] struct {
	eval rules.Evaluator[T]
	fn   *ir.Func
	uses defuse.Live
	stop func()

	facts      []T // by Value: the last step of each history
	executable []bool
	values     []valueHistory[T]
	blocks     []blockHistory
	spare      []step[T] // room for first steps
	args       []T

	solved       bool // the histories are right, but for the edits below
	editedValues []ir.Value
	editedBlocks []ir.BlockID
	agenda
	err error
}

// NewIncremental starts to listen to fn, which must be in SSA form. The first
// call of Result solves all of it.
func NewIncremental[T any](a flow.Analysis[T], fn *ir.Func, opts flow.Options) *Incremental[T] {
	s := &Incremental[T]{eval: rules.New(a, opts), fn: fn}
	s.stop = fn.Listen(ir.ListenerFunc(s.note))
	return s
}

// Close stops listening. Any later Result solves the whole function.
func (s *Incremental[T]) Close() {
	if s.stop != nil {
		s.stop()
	}
	s.stop, s.solved = nil, false
}

// note only records an edit: the function may be midway through a larger one.
func (s *Incremental[T]) note(e ir.Edit) {
	if !s.solved || e.Action == ir.Replace {
		return
	}
	s.uses.Notify(e)
	if e.Value == ir.NoValue || e.Instr().Op().IsTerminator() {
		s.editedBlocks = append(s.editedBlocks, e.Block)
	}
	if e.To != ir.NoBlock {
		s.editedBlocks = append(s.editedBlocks, e.To)
	}
	if e.Value == ir.NoValue {
		return
	}
	s.editedValues = append(s.editedValues, e.Value)
	if e.Action == ir.Erase { // it may come back elsewhere, with its users
		for use := range s.uses.Uses(e.Value) {
			s.editedValues = append(s.editedValues, use.User)
		}
	}
}

// Result returns the facts about the function as it is now, which must be
// valid. They hold until the next edit, and their Work is what this call took.
func (s *Incremental[T]) Result(ctx context.Context) (_ flow.Result[T], err error) {
	if err := rules.RequireSSA(s.fn); err != nil || !s.fn.HasBody() {
		return flow.Result[T]{Func: s.fn, Analysis: s.eval.Analysis}, err
	}
	if err := ctx.Err(); err != nil {
		return flow.Result[T]{}, err
	}
	defer func() {
		if value := recover(); value != nil {
			err = rules.Panicked(s.fn, value)
		}
		s.solved = err == nil && s.stop != nil
	}()
	s.eval.Start()
	s.agenda.reset()
	if s.err = nil; !s.solved || !s.takeEdits() {
		s.restart()
	}
	s.editedValues, s.editedBlocks = s.editedValues[:0], s.editedBlocks[:0]
	if s.replay(ctx); s.err != nil {
		return flow.Result[T]{}, s.err
	}
	return flow.Result[T]{Func: s.fn, Analysis: s.eval.Analysis, Facts: s.facts, Executable: s.executable, Work: s.eval.Work}, nil
}

// orderGap leaves room in the order of blocks for those that edits add.
const orderGap = 8

// restart forgets everything, and orders the blocks and operations afresh.
func (s *Incremental[T]) restart() {
	fn := s.fn
	s.uses.Reset(fn)
	s.facts, s.values, s.executable, s.blocks = s.facts[:0], s.values[:0], s.executable[:0], s.blocks[:0]
	s.cover()
	s.spare = make([]step[T], fn.NumValues())

	var components graph.Components[ir.BlockID]
	components.Compute(fn)
	for b := range ir.BlockID(fn.Len()) {
		s.blocks[b].stage = int32(components.Of(b))
		position := int32(0)
		for in := range fn.Code(b) {
			position++
			s.values[in.Value()].position = position
		}
	}
	var dfs graph.DFS[ir.BlockID]
	dfs.Compute(fn, ir.Entry)
	for i, b := range dfs.Postorder() {
		s.blocks[b].order = int32(orderGap * (fn.Len() - i))
	}
	s.scheduleBlock(ir.Entry, 0)
}

// cover extends the tables to all the values and blocks.
func (s *Incremental[T]) cover() {
	added := s.fn.NumValues() - len(s.values)
	s.facts, s.values = slices.Grow(s.facts, added), append(s.values, make([]valueHistory[T], added)...)
	for range added {
		s.facts = append(s.facts, s.eval.Bottom)
	}
	for len(s.blocks) < s.fn.Len() {
		s.blocks = append(s.blocks, blockHistory{reached: never, taken: [2]round{never, never}})
		s.executable = append(s.executable, false)
	}
}

// takeEdits schedules what was edited. It fails if a new edge runs against the
// order of the stages, as one that closes a new outermost loop does.
func (s *Incremental[T]) takeEdits() bool {
	fn, firstNew := s.fn, ir.BlockID(len(s.blocks))
	s.cover()
	for b := firstNew; b < ir.BlockID(fn.Len()); b++ {
		for _, pred := range fn.Preds(b) {
			s.blocks[b].stage = max(s.blocks[b].stage, s.blocks[pred].stage)
			s.blocks[b].order = max(s.blocks[b].order, s.blocks[pred].order+1)
		}
	}
	slices.Sort(s.editedBlocks)
	s.editedBlocks = slices.Compact(s.editedBlocks)
	for _, b := range s.editedBlocks {
		if slices.ContainsFunc(fn.Succs(b), func(succ ir.BlockID) bool { return s.blocks[succ].stage < s.blocks[b].stage }) {
			return false
		}
	}

	for _, v := range s.editedValues {
		in, value := fn.Instr(v), &s.values[v]
		if in.Block() == ir.NoBlock || in.Kind() == ir.KindVoid {
			value.steps, s.facts[v] = value.steps[:0], s.eval.Bottom
		}
		if in.Block() != ir.NoBlock {
			if value.position == 0 && in.Prev() != ir.NoValue {
				value.position = s.values[in.Prev()].position
			}
			s.scheduleValue(in, 0)
			s.scheduleOnlookers(in)
		}
	}
	for _, b := range s.editedBlocks {
		if fn.Removed(b) {
			s.blocks[b].follow(nil)
			s.blocks[b].reached, s.executable[b] = never, false
			continue
		}
		s.blocks[b].follow(fn.Succs(b))
		s.scheduleEntry(b, 0)
		s.scheduleValue(fn.Instr(fn.Last(b)), 0)
		for _, succ := range fn.Succs(b) {
			s.scheduleEntry(succ, 0)
		}
	}
	return true
}

// scheduleOnlookers schedules the transfers that may look at an edited operation
// itself: what they find there can change while its fact does not.
func (s *Incremental[T]) scheduleOnlookers(edited ir.Instr) {
	if edited.Op() == ir.OpPhi {
		return
	}
	for use := range s.uses.Uses(edited.Value()) {
		if user := s.fn.Instr(use.User); flow.RuleOf(user) != flow.RuleJoin {
			s.scheduleValue(user, 0)
			if user.Op() == ir.OpNext && edited.Op() != ir.OpNext {
				s.scheduleOnlookers(user)
			}
		}
	}
}
