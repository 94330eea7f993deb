package pointer

import (
	"github.com/bits-and-blooms/bitset"

	"github.com/sparseflow/sparseflow/ir"
)

// liveBlocks finds the blocks that no constant condition cuts off. Much of the
// standard library would otherwise escape under "if race.Enabled".
type liveBlocks struct {
	marked bitset.BitSet
	queue  []ir.BlockID
}

func (l *liveBlocks) has(b ir.BlockID) bool { return l.marked.Test(uint(b)) }

func (l *liveBlocks) compute(fn *ir.Func) {
	l.marked.ClearAll().Set(uint(ir.Entry))
	l.queue = append(l.queue[:0], ir.Entry)
	for i := 0; i < len(l.queue); i++ {
		for _, b := range takenSuccs(fn, l.queue[i]) {
			if !l.has(b) {
				l.marked.Set(uint(b))
				l.queue = append(l.queue, b)
			}
		}
	}
}

// takenSuccs returns the successors of b that its condition allows.
func takenSuccs(fn *ir.Func, b ir.BlockID) []ir.BlockID {
	succs, last := fn.Succs(b), fn.Instr(fn.Last(b))
	if last.Op() != ir.OpIf {
		return succs
	}
	switch holds, constant := constantCondition(last.Arg(0)); {
	case !constant:
		return succs
	case holds:
		return succs[:1]
	}
	return succs[1:2]
}

// constantCondition evaluates a constant, or a case of "switch runtime.GOOS".
func constantCondition(cond ir.Instr) (holds, constant bool) {
	if cond.Op() == ir.OpConst {
		return cond.Const().Bool(), true
	}
	if cond.Op() != ir.OpEq || cond.Arg(0).Op() != ir.OpConst || cond.Arg(1).Op() != ir.OpConst {
		return false, false
	}
	x, y := cond.Arg(0).Const(), cond.Arg(1).Const()
	return x == y, x.Kind == y.Kind && (x.Kind == ir.KindString || x.Kind.IsInteger())
}
