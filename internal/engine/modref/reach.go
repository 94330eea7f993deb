package modref

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/modref/access"
	"github.com/sparseflow/sparseflow/internal/engine/modref/reach"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// Reach describes all the code that a call may run.
type Reach = reach.Reach

// What a [Reach] may do besides its listed writes.
const (
	Synchronises = reach.Synchronises
	WritesOpen   = reach.WritesOpen
	Dispatches   = reach.Dispatches
)

// RunsCode reports whether other code may run, or be seen to have run, during an instruction.
func RunsCode(in ir.Instr) bool {
	switch in.Op() {
	case ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		return in.Mode() != ir.Defer
	case ir.OpRunDefers:
		return true
	}
	return access.Communicates(in)
}

// effectsOf returns what an instruction does, leaving out its stores and the callees that we see.
func (x *Index) effectsOf(at analysed.Site, in ir.Instr) reach.Effects {
	switch {
	case access.Communicates(in):
		return Synchronises | WritesOpen
	case access.Polls(in):
		return reach.Polls
	case in.Op().IsCall():
		library, _ := x.prog.Library(at)
		effects := x.effectsOfLibrary(library, in.Mode())
		if in.Op() == ir.OpInvoke {
			effects |= Dispatches
		}
		return effects
	}
	return 0
}

func (x *Index) effectsOfLibrary(call pointer.LibraryCall, mode ir.Mode) (effects reach.Effects) {
	if call.Outside {
		return reach.AllEffects
	}
	if call.Synchronizes {
		effects |= Synchronises | WritesOpen
	}
	if len(call.Callbacks) > 0 {
		effects |= Dispatches
	}
	written := x.prog.Pointers.Locs(call.Writes)
	if len(written) > 0 && mode != ir.Now || slices.ContainsFunc(written, x.prog.Pointers.Escaped) {
		effects |= WritesOpen
	}
	return effects
}

// ReachOf returns what an instruction may run, be that now, deferred or on another goroutine.
func (x *Index) ReachOf(at analysed.Site) Reach {
	in := x.prog.Instr(at)
	if in.Op() == ir.OpRunDefers {
		return x.deferredReach(at.Instance)
	}
	parts := make([]Reach, 0, 4)
	for _, callee := range x.prog.Started(at) {
		parts = append(parts, x.reaches[x.calls.Rank(callee)])
	}
	return reach.Union(parts...).With(x.effectsOf(at, in))
}

// KnowsDefers reports whether all that an instance defers is the reach of its deferred calls.
func (x *Index) KnowsDefers(i pointer.InstanceID) bool {
	return !x.calls.Defers(i).Partial && !x.defersOp[i]
}

func (x *Index) deferredReach(i pointer.InstanceID) Reach {
	if !x.KnowsDefers(i) {
		return reach.Everything()
	}
	r, known := x.deferred[i]
	if !known {
		var parts []Reach
		for _, call := range x.calls.Defers(i).Calls {
			parts = append(parts, x.ReachOf(analysed.At(i, call)))
		}
		r = reach.Union(parts...)
		x.deferred[i] = r
	}
	return r
}

// MayWrite reports whether the code that r describes has a listed write that
// may hit a variable at l which existed before that code started.
func (x *Index) MayWrite(r Reach, l pointer.Loc) bool {
	if !x.Is(l, WrittenByOthers) {
		return false
	}
	ranks, known := x.ranks[l]
	if !known {
		for _, w := range x.WritesTo(l) {
			if !w.Own {
				ranks = append(ranks, x.calls.Rank(w.At.Instance))
			}
		}
		x.ranks[l] = ranks
	}
	return r.MayRunAny(ranks)
}
