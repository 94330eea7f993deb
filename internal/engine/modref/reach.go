package modref

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/calls"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// Effects is what code may do besides its listed writes.
type Effects uint8

// The effects.
const (
	Synchronises Effects = 1 << iota // it may come to see what other goroutines wrote
	WritesOpen                       // it may write open locations
	Dispatches                       // it may call a method that it does not name

	allEffects = Synchronises | WritesOpen | Dispatches
)

// Reach describes all the code that a call may run.
type Reach struct {
	effects Effects
	ranks   calls.Ranks
}

// May reports whether the code may have one of some effects.
func (r Reach) May(effects Effects) bool { return r.effects&effects != 0 }

func (r *Reach) add(other Reach) {
	r.effects |= other.effects
	r.ranks = append(r.ranks, other.ranks...)
}

func (r Reach) normalised() Reach { return Reach{r.effects, r.ranks.Normalised()} }

// RunsCode reports whether other code may run, or be seen to have run, during an instruction.
func RunsCode(in ir.Instr) bool {
	switch in.Op() {
	case ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		return in.Mode() != ir.Defer
	case ir.OpRunDefers, ir.OpSend, ir.OpRecv, ir.OpSelect:
		return true
	}
	return false
}

// effectsOf returns what an instruction does, leaving out its stores and the callees that we see.
func (x *Index) effectsOf(at analysed.Site, in ir.Instr) Effects {
	switch in.Op() {
	case ir.OpSend, ir.OpRecv, ir.OpSelect:
		return Synchronises | WritesOpen
	case ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		if _, outside := x.prog.Callees(at); outside {
			return allEffects
		}
		if in.Op() == ir.OpInvoke {
			return Dispatches
		}
	}
	return 0
}

// summariseCalls finds what each rank reaches, callees first.
func (x *Index) summariseCalls() {
	x.reaches = make([]Reach, x.calls.NumRanks())
	addedTo := make([]calls.Rank, len(x.reaches)) // one more than the rank that last took it in
	var all Reach
	for rank := range x.calls.NumRanks() {
		all = Reach{ranks: append(all.ranks[:0], calls.Interval{Lo: rank, Hi: rank})}
		for _, i := range x.calls.Members(rank) {
			all.effects |= x.own[i]
			for _, callee := range x.calls.Callees(i) {
				if r := x.calls.Rank(callee); addedTo[r] != rank+1 {
					addedTo[r] = rank + 1
					all.add(x.reaches[r])
				}
			}
		}
		all = all.normalised()
		x.reaches[rank] = Reach{all.effects, slices.Clone(all.ranks)}
	}
}

// ReachOf returns what an instruction may run, be that now, deferred or on another goroutine.
func (x *Index) ReachOf(at analysed.Site) Reach {
	in := x.prog.Instr(at)
	if in.Op() == ir.OpRunDefers {
		return x.deferredReach(at.Instance)
	}
	r := Reach{effects: x.effectsOf(at, in)}
	callees, _ := x.prog.Callees(at)
	if len(callees) == 1 {
		only := x.reaches[x.calls.Rank(callees[0])]
		return Reach{r.effects | only.effects, only.ranks}
	}
	for _, callee := range callees {
		r.add(x.reaches[x.calls.Rank(callee)])
	}
	return r.normalised()
}

// KnowsDefers reports whether all that an instance defers is the reach of its deferred calls.
func (x *Index) KnowsDefers(i pointer.InstanceID) bool {
	return !x.calls.Defers(i).Partial && !x.defersOp[i]
}

func (x *Index) deferredReach(i pointer.InstanceID) Reach {
	if !x.KnowsDefers(i) {
		return Reach{allEffects, calls.Ranks{{Lo: 0, Hi: x.calls.NumRanks()}}}
	}
	r, known := x.deferred[i]
	if !known {
		for _, call := range x.calls.Defers(i).Calls {
			r.add(x.ReachOf(analysed.At(i, call)))
		}
		r = r.normalised()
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
	return r.ranks.ContainsAny(ranks)
}
