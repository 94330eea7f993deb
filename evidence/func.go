package evidence

import (
	"iter"
	"slices"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/internal/engine/guard"
	"github.com/sparseflow/sparseflow/ir"
)

// maxBlocks keeps the cost linear. A value that travels further is no evidence.
const maxBlocks = 256

// A Func answers questions about the ways through one function. It computes what
// it needs when it is first asked.
type Func struct {
	program    *Program
	fn         *ir.Func
	executable []bool
	allows     func(ir.Instr, ir.Constant) bool

	dominators *graph.Dominators[ir.BlockID]
	lastCommon ir.BlockID // the last block that every successful call runs
	halts      *guard.Halts
	used       []bool
	cells      *cells
}

// Of returns all the ways through a function, which is then taken to have no unseen callers.
func Of(fn *ir.Func) *Func {
	return &Func{fn: fn, executable: slices.Repeat([]bool{true}, fn.Len()), allows: func(ir.Instr, ir.Constant) bool { return true }}
}

// In returns the ways that some facts leave open.
func In[T any](p *Program, r flow.Result[T]) *Func {
	matcher := flow.OptionalOf(r.Analysis).Matcher
	return &Func{program: p, fn: r.Func, executable: r.Executable, allows: func(in ir.Instr, c ir.Constant) bool {
		return matcher == nil || matcher.Contains(r.Fact(in.Value()), c)
	}}
}

func (f *Func) last(b ir.BlockID) ir.Instr { return f.fn.Instr(f.fn.Last(b)) }

// IsOpen is [Program.IsOpen] for this function.
func (f *Func) IsOpen() bool { return f.program != nil && f.program.IsOpen(f.fn) }

// Dominates reports whether every way to b passes a.
func (f *Func) Dominates(a, b ir.BlockID) bool { return f.tree().Dominates(a, b) }

func (f *Func) tree() *graph.Dominators[ir.BlockID] {
	if f.dominators != nil {
		return f.dominators
	}
	f.dominators, f.lastCommon = new(graph.Dominators[ir.BlockID]), ir.NoBlock
	f.dominators.Compute(f.fn, ir.Entry)
	for _, b := range f.dominators.Preorder() {
		if last := f.last(b); last.Op() != ir.OpReturn || f.IsRecovery(b) || f.Fails(last) {
			continue
		}
		if f.lastCommon == ir.NoBlock {
			f.lastCommon = b
		}
		for !f.dominators.Dominates(f.lastCommon, b) {
			f.lastCommon = f.dominators.Idom(f.lastCommon)
		}
	}
	return f.dominators
}

// IsRecovery reports whether a block is where the function returns after a panic.
func (f *Func) IsRecovery(b ir.BlockID) bool {
	return f.last(ir.Entry).Op() == ir.OpCatch && f.fn.Succs(ir.Entry)[1] == b
}

// IsOnMainPath reports whether every call that returns no error runs an instruction.
func (f *Func) IsOnMainPath(in ir.Instr) bool {
	if in.Block() == ir.Entry {
		return true
	}
	tree := f.tree()
	return f.lastCommon != ir.NoBlock && tree.Dominates(in.Block(), f.lastCommon)
}

// above yields b and then the blocks that every way to it passes, the nearest first.
func (f *Func) above(b ir.BlockID) iter.Seq[ir.BlockID] {
	return func(yield func(ir.BlockID) bool) {
		for steps := 0; yield(b) && b != ir.Entry && f.tree().Reached(b) && steps < maxBlocks; steps++ {
			b = f.tree().Idom(b)
		}
	}
}

// Conditions yields each condition that has had one outcome on every way to a block, the nearest first.
func (f *Func) Conditions(b ir.BlockID) iter.Seq2[ir.Instr, bool] {
	return func(yield func(ir.Instr, bool) bool) {
		for b := range f.above(b) {
			if preds := f.fn.Preds(b); len(preds) == 1 {
				if branch := f.last(preds[0]); branch.Op() == ir.OpIf && !yield(branch.Arg(0), branch.Succs()[0] == b) {
					return
				}
			}
		}
	}
}

// branchesAbove returns the branches that every way to a block passes, with any outcome.
func (f *Func) branchesAbove(start ir.BlockID) (branches []ir.Instr) {
	for b := range f.above(start) {
		if b != start && f.last(b).Op() == ir.OpIf {
			branches = append(branches, f.last(b))
		}
	}
	return branches
}

// Triggers returns the conditions of the branches that lead straight to a block.
func (f *Func) Triggers(b ir.BlockID) []ir.Instr { return f.triggers(b, 2) }

func (f *Func) triggers(b ir.BlockID, jumps int) (conditions []ir.Instr) {
	for _, pred := range f.fn.Preds(b) {
		if last := f.last(pred); last.Op() == ir.OpIf {
			conditions = append(conditions, last.Arg(0))
		} else if jumps > 0 {
			conditions = append(conditions, f.triggers(pred, jumps-1)...)
		}
	}
	return conditions
}

// mayFailAlong reports whether control may go from a to b without finding that op has succeeded.
func (f *Func) mayFailAlong(a, b ir.BlockID, op ir.Instr) bool {
	if f.halts == nil {
		f.halts = new(guard.Halts)
		if f.program != nil {
			*f.halts = guard.FindHalts(f.fn, f.program.exits.NeverReturns, true)
		}
	}
	return f.executable[a] && f.halts.In(a) == ir.NoValue && onSuccess(f.last(a), op) != b
}

// between returns the blocks on the ways from one to another that do not come back
// to the first, nor find that op has succeeded. It returns none if they are too long.
func (f *Func) between(from, to ir.BlockID, op ir.Instr) []ir.BlockID {
	reach := func(start, end ir.BlockID, next func(ir.BlockID) []ir.BlockID, follows func(a, b ir.BlockID) bool) []ir.BlockID {
		blocks := []ir.BlockID{start}
		for i := 0; i < len(blocks) && len(blocks) <= maxBlocks; i++ {
			for _, b := range next(blocks[i]) {
				if blocks[i] != end && !slices.Contains(blocks, b) && follows(blocks[i], b) {
					blocks = append(blocks, b)
				}
			}
		}
		return blocks
	}
	before := reach(to, from, f.fn.Preds, func(b, pred ir.BlockID) bool { return f.mayFailAlong(pred, b, op) })
	if !slices.Contains(before, from) {
		return nil
	}
	return reach(from, to, f.fn.Succs, func(b, succ ir.BlockID) bool { return f.mayFailAlong(b, succ, op) && slices.Contains(before, succ) })
}
