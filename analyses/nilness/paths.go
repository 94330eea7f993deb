package nilness

// This file answers questions about the ways through one function.

import (
	"slices"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
)

// maxBlocks keeps the cost linear. A nil that travels further is no evidence.
const maxBlocks = 256

type paths struct {
	flow.Result[Fact]
	dominators *graph.Dominators[ir.BlockID] // once it is needed
	lastCommon ir.BlockID                    // the last block that every successful call runs
}

func (p *paths) tree() *graph.Dominators[ir.BlockID] {
	if p.dominators == nil {
		p.dominators, p.lastCommon = new(graph.Dominators[ir.BlockID]), ir.NoBlock
		p.dominators.Compute(p.Func, ir.Entry)
		for _, b := range p.dominators.Preorder() {
			if last := p.last(b); last.Op() != ir.OpReturn || p.isFailure(last) || p.isRecovery(b) {
				continue
			}
			if p.lastCommon == ir.NoBlock {
				p.lastCommon = b
			}
			for !p.dominators.Dominates(p.lastCommon, b) {
				p.lastCommon = p.dominators.Idom(p.lastCommon)
			}
		}
	}
	return p.dominators
}

// isOnMainPath reports whether every call that returns no error runs an instruction.
func (p *paths) isOnMainPath(in ir.Instr) bool {
	if in.Block() == ir.Entry {
		return true
	}
	tree := p.tree()
	return p.lastCommon != ir.NoBlock && tree.Dominates(in.Block(), p.lastCommon)
}

// branchesAbove returns the branches that every way to a block passes.
func (p *paths) branchesAbove(b ir.BlockID) (branches []ir.Instr) {
	for steps := 0; b != ir.Entry && p.tree().Reached(b) && steps < maxBlocks; steps++ {
		b = p.tree().Idom(b)
		if p.last(b).Op() == ir.OpIf {
			branches = append(branches, p.last(b))
		}
	}
	return branches
}

func (p *paths) last(b ir.BlockID) ir.Instr { return p.Func.Instr(p.Func.Last(b)) }

func (p *paths) isRecovery(b ir.BlockID) bool {
	return p.last(ir.Entry).Op() == ir.OpCatch && p.Func.Succs(ir.Entry)[1] == b
}

// isFailure reports whether a return surely gives an error.
func (p *paths) isFailure(ret ir.Instr) bool {
	last := len(ret.Args()) - 1
	return last >= 0 && ir.IsError(ret.Arg(last).Type()) && !constants.Contains(p.Fact(ret.Args()[last]).Value, ir.Constant{Kind: ir.KindInterface})
}

// passesNilOn reports whether a return follows from finding nil in a parameter
// or a field, as in a getter. Whether that happens is up to the caller.
func (p *paths) passesNilOn(ret ir.Instr) bool {
	return !p.isFailure(ret) && slices.ContainsFunc(p.branchesTo(ret.Block(), 2), func(branch ir.Instr) bool {
		test := branch.Arg(0)
		if !test.Op().IsComparison() || !test.Arg(0).Kind().IsNilable() {
			return false
		}
		op := subjectOf(test).Origin().Op()
		return op == ir.OpParam || op == ir.OpLoad || op == ir.OpField
	})
}

// branchesTo returns the branches that lead to a block, through at most some jumps.
func (p *paths) branchesTo(b ir.BlockID, jumps int) (branches []ir.Instr) {
	for _, pred := range p.Func.Preds(b) {
		if last := p.last(pred); last.Op() == ir.OpIf {
			branches = append(branches, last)
		} else if jumps > 0 {
			branches = append(branches, p.branchesTo(pred, jumps-1)...)
		}
	}
	return branches
}

// between returns the blocks on the ways from one to another that do not come back
// to the first, nor find that op has succeeded. It returns none if they are too long.
func (p *paths) between(from, to ir.BlockID, op ir.Instr) []ir.BlockID {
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
	mayFail := func(a, b ir.BlockID) bool { return p.Executable[a] && onSuccess(p.last(a), op) != b }
	before := reach(to, from, p.Func.Preds, func(b, pred ir.BlockID) bool { return mayFail(pred, b) })
	if !slices.Contains(before, from) {
		return nil
	}
	return reach(from, to, p.Func.Succs, func(b, succ ir.BlockID) bool { return mayFail(b, succ) && slices.Contains(before, succ) })
}

// onSuccess returns where a branch leads if op has succeeded, or NoBlock if it tests something else.
func onSuccess(branch, op ir.Instr) ir.BlockID {
	if branch.Op() != ir.OpIf {
		return ir.NoBlock
	}
	switch test := branch.Arg(0).Origin(); {
	case isStatusOf(test, op):
		return branch.Succs()[0]
	case test.Op().IsComparison() && test.Arg(1).Op() == ir.OpConst && ir.IsError(test.Arg(0).Type()) && isStatusOf(test.Arg(0), op):
		return onNil(branch, test)
	}
	return ir.NoBlock
}

// guardsTest reports whether a test is the first half of "p != nil && p.ok".
func (p *paths) guardsTest(test ir.Instr) bool {
	branch := p.last(test.Block())
	if branch.Op() != ir.OpIf {
		return false
	}
	next := p.last(branch.Succs()[0])
	return next.Op() == ir.OpIf && next.Arg(0).Position().Line == test.Position().Line
}

// onNil returns where a branch on a comparison with nil leads if the value is nil.
func onNil(branch, test ir.Instr) ir.BlockID {
	if test.Op() == ir.OpEq {
		return branch.Succs()[0]
	}
	return branch.Succs()[1]
}

// written returns the value that the block of in has put at an address before in,
// if no call can have changed it.
func written(address, in ir.Instr) (ir.Instr, bool) {
	for range maxBlocks {
		if in.Prev() == ir.NoValue {
			break
		}
		switch in = in.Func().Instr(in.Prev()); {
		case in.Op() == ir.OpStore && isSameAddress(in.Arg(0), address):
			return in.Arg(1), true
		case in.Op() == ir.OpAlloc && len(in.Args()) > 0 && in == address.Origin():
			return in.Arg(0), true
		case in.Op() == ir.OpComposite && isFieldOfNew(address, in):
			for i := range in.Args() {
				if in.Key(i) == address.Index() {
					return in.Arg(i), true
				}
			}
		case in.Op().IsCall() && in.Mode() != ir.Defer:
			return ir.Instr{}, false
		}
	}
	return ir.Instr{}, false
}

func isSameAddress(a, b ir.Instr) bool {
	a, b = a.Origin(), b.Origin()
	return a == b || a.Op() == ir.OpFieldAddr && b.Op() == ir.OpFieldAddr && a.Index() == b.Index() && isSameAddress(a.Arg(0), b.Arg(0))
}

func isFieldOfNew(address, composite ir.Instr) bool {
	if address.Op() != ir.OpFieldAddr {
		return false
	}
	made := address.Arg(0).Origin()
	return made.Op() == ir.OpAlloc && slices.Contains(made.Args(), composite.Value())
}

// A fate is what becomes of the error or the ok of an operation.
type fate uint8

const (
	dropped fate = iota
	inMemory
	inVariable
)

// fateOf looks at the assignment that lowering puts right after an operation.
func fateOf(op ir.Instr) fate {
	status := ir.NoValue
	for in, steps := op, 0; in.Next() != ir.NoValue && steps < maxBlocks; steps++ {
		switch in = in.Func().Instr(in.Next()); {
		case status == ir.NoValue && isStatusOf(in, op):
			status = in.Value()
		case !slices.Contains(in.Args(), status):
		case in.Op() == ir.OpSet, in.Op() == ir.OpIf, in.Op() == ir.OpReturn:
			return inVariable
		default:
			return inMemory
		}
	}
	return dropped
}
