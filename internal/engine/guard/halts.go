package guard

import (
	"cmp"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// Halts says where the runs of a function stop short of a return.
type Halts struct {
	// Calls holds the calls that never return, at most one for a block, by block.
	Calls []ir.Instr
	// Always says that no call of the function itself returns.
	Always bool

	// noRecovery is the block after a recovery, if none can happen. Otherwise it
	// is the entry, to which no edge leads.
	noRecovery ir.BlockID
}

// FindHalts follows the control flow of a function up to the calls that never
// return. MayRecover says whether a call that it defers may stop a panic.
func FindHalts(fn *ir.Func, neverReturns func(call ir.Instr) bool, mayRecover bool) Halts {
	if !fn.HasBody() || isStub(fn) {
		return Halts{}
	}
	halts := Halts{Always: true}
	reached := make([]bool, fn.Len())
	for work := append(make([]ir.BlockID, 0, 16), ir.Entry); len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		for _, succ := range halts.follow(fn, b, neverReturns, mayRecover) {
			if !reached[succ] {
				reached[succ], work = true, append(work, succ)
			}
		}
	}
	slices.SortFunc(halts.Calls, func(a, b ir.Instr) int { return cmp.Compare(a.Block(), b.Block()) })
	return halts
}

// In returns the call that a block stops at, or NoValue.
func (h *Halts) In(b ir.BlockID) ir.Value {
	at, found := slices.BinarySearchFunc(h.Calls, b, func(call ir.Instr, b ir.BlockID) int { return cmp.Compare(call.Block(), b) })
	if !found {
		return ir.NoValue
	}
	return h.Calls[at].Value()
}

// follow notes how a block ends, and returns the blocks that may come after it.
func (h *Halts) follow(fn *ir.Func, b ir.BlockID, neverReturns func(ir.Instr) bool, mayRecover bool) []ir.BlockID {
	for in := range fn.Code(b) {
		switch {
		case isCallNow(in) && neverReturns(in):
			h.Calls = append(h.Calls, in)
			return nil
		case in.Op() == ir.OpReturn:
			h.Always = false
		case in.Op() == ir.OpCatch && !mayRecover:
			h.noRecovery = in.Succs()[1]
			return in.Succs()[:1]
		}
	}
	return fn.Succs(b)
}

// isCallNow reports whether in calls a function that is not built in, and waits for it.
func isCallNow(in ir.Instr) bool {
	return in.Op().IsCall() && in.Op() != ir.OpBuiltin && in.Mode() == ir.Now
}

// isStub reports whether a body may only stand in for what the compiler puts in
// its place. The standard library writes those as one panic with a constant.
func isStub(fn *ir.Func) bool {
	last := fn.Instr(fn.Last(ir.Entry))
	return fn.Pkg.Source.Standard && last.Op() == ir.OpPanic && last.Arg(0).Op() == ir.OpBox && last.Arg(0).Arg(0).Op() == ir.OpConst
}
