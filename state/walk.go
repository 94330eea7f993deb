package state

// This file is the solver. It is property simulation (Das, Lerner and Seigle,
// "ESP", 2002): where ways meet, those that agree about the object are merged,
// and keep only the facts that they share. Those that disagree stay apart.
//
//	f, err := os.Open(name)  // open, in f; err == nil
//	if err != nil { return } // cannot be taken
//	if early { f.Close() }   // closed; early      open; !early
//	if verbose { log() }     // each splits in two, and is merged again
//	if !early { f.Close() }  // closed             closed
//
// So the cost grows with the states of one object, not with the paths of the
// function, and a test is remembered just when the state depends on it.

import (
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/state/internal/access"
	"github.com/sparseflow/sparseflow/state/internal/belief"
)

// A walk follows one object through one function.
type walk struct {
	*body
	program *program
	// given says that the object is an input, so it lasts when no name is left.
	given bool
	first State // of an input
	// reached, if not nil, hears of each way that gets to a call.
	reached func(*site, way)
	ends    []end
}

// An end is a way that is done with the object.
type end struct {
	way
	at ir.Instr
}

// An entry is a way at the start of a block, or after one of its instructions.
type entry struct {
	way
	block ir.BlockID
	after ir.Instr
}

// The limits that keep the cost of a walk linear. Past either, the state is unknown.
const (
	maxWays   = 32 // that are kept apart at one point
	maxVisits = 64 // of each block, on average
)

func solveSparsely(w *walk, entries []entry) {
	type slot struct {
		way
		block  ir.BlockID
		queued bool
	}
	slots := map[ir.BlockID][]*slot{}
	var queue []*slot // the first in reverse postorder comes last
	visits := maxVisits * len(w.Order)
	arrive := func(block ir.BlockID, arriving way) {
		same := func(s *slot) bool { return s.sameAs(arriving) }
		if visits < 0 || len(slots[block]) >= maxWays && !slices.ContainsFunc(slots[block], same) {
			arriving = arriving.giveUp()
		}
		at := slices.IndexFunc(slots[block], same)
		if at < 0 {
			at, slots[block] = len(slots[block]), append(slots[block], &slot{way: arriving, block: block})
		} else if !slots[block][at].absorb(arriving) {
			return
		}
		if s := slots[block][at]; !s.queued {
			place, _ := slices.BinarySearchFunc(queue, s, func(a, b *slot) int { return w.rank[b.block] - w.rank[a.block] })
			s.queued, queue = true, slices.Insert(queue, place, s)
		}
	}
	for _, e := range entries {
		code := w.code[e.block]
		w.run(e.way, e.block, code[slices.Index(code, e.after)+1:], arrive)
	}
	for len(queue) > 0 {
		s := queue[len(queue)-1]
		queue, s.queued = queue[:len(queue)-1], false
		visits--
		w.run(s.way, s.block, w.code[s.block], arrive)
	}
}

// run takes a way through the rest of a block, and on to its successors.
func (w *walk) run(start way, block ir.BlockID, code []ir.Instr, arrive func(ir.BlockID, way)) {
	ways, halt := []way{start}, w.halts.In(block)
	for _, in := range code {
		if in.Value() == halt {
			return
		}
		if !in.Op().IsCall() && in.Op() != ir.OpRunDefers {
			for i := range ways {
				ways[i] = w.step(ways[i], in)
			}
			continue
		}
		ways = each(ways, func(before way) []way { return w.call(before, in) })
	}
	last := w.Func.Instr(w.Func.Last(block))
	for _, at := range ways {
		switch succs := w.Func.Succs(block); last.Op() {
		case ir.OpReturn:
			w.finish(w.leave(at), last)
		case ir.OpJump, ir.OpCatch: // a panic is no way out
			w.cross(at, last, succs[0], arrive)
		case ir.OpIf:
			for i, succ := range succs {
				if taken, possible := w.branch(at, last, i == 0); possible {
					w.cross(taken, last, succ, arrive)
				}
			}
		}
	}
}

// each applies next to some ways, and merges those that it gives.
func each(ways []way, next func(way) []way) (all []way) {
	if len(ways) == 1 {
		return next(ways[0])
	}
	for _, before := range ways {
		for _, after := range next(before) {
			if len(all) >= maxWays {
				after = after.giveUp()
			}
			if at := slices.IndexFunc(all, after.sameAs); at >= 0 {
				all[at].absorb(after)
			} else {
				all = append(all, after)
			}
		}
	}
	return all
}

func (w *walk) finish(done way, at ir.Instr) {
	recent := w.ends[max(len(w.ends)-maxWays, 0):] // a repeat further back does no harm
	for i, e := range recent {
		if e.at == at && e.sameAs(done) {
			recent[i].absorb(done)
			return
		}
	}
	w.ends = append(w.ends, end{done, at})
}

func (w *walk) judge(at way) belief.Judge {
	return belief.Judge{Names: w.Names, Facts: at.facts, Holders: at.holders}
}

// assume returns the way on which a fact holds, unless there is none.
func (w *walk) assume(at way, f belief.Fact) (_ way, possible bool) {
	f = belief.Normal(w.Names, f)
	holds, trust := w.judge(at).Decide(f.Test)
	switch {
	case f.Trust == belief.Opaque:
	case trust == belief.Opaque:
		at.doubtful = at.state != Unknown
		return at, true
	case trust != belief.Unknown && holds == f.Holds:
		return at, true
	case trust == belief.Sure && f.Trust == belief.Sure:
		return at, false
	case trust != belief.Unknown:
		at.doubtful = at.doubtful || len(at.holders) > 0
		at.facts = at.facts.Without(func(old belief.Fact) bool { return old.X == f.X })
	}
	at.facts = at.facts.With(w.qualified(f))
	return at, true
}

// qualified lowers the trust in a fact about memory that other code may write.
func (w *walk) qualified(f belief.Fact) belief.Fact {
	for _, p := range []access.Place{f.X, f.Y} {
		alloc, isLocal := w.Variable(p)
		if isLocal && w.IsForeign(alloc) || !isLocal && (p.Root == access.Global || p.Root != access.Constant && p.Path.Derefs() > 0) {
			f.Trust = min(f.Trust, belief.Likely)
		}
	}
	return f
}

func (w *walk) branch(at way, test ir.Instr, outcome bool) (_ way, possible bool) {
	f := belief.Normal(w.Names, belief.Fact{Test: belief.Is(w.Of(test.Arg(0)), access.True), Holds: outcome, Trust: belief.Sure})
	switch _, trust := w.judge(at).Decide(f.Test); {
	case trust == belief.Likely && w.expectsChange(test):
		cell, _ := w.Source(f.X)
		at.facts, at.branch = at.facts.Forget(f.X).Forget(cell), test
	case trust < belief.Likely:
		at.branch = test
	}
	if at, possible = w.assume(at, f); possible && w.Op(f.X) == ir.OpLoad && isFresh(w.Instr(f.X), test) {
		f.X, _ = w.Source(f.X)
		return w.assume(at, f)
	}
	return at, possible
}

// isFresh reports whether memory still holds what a load gave, when a branch tests that.
func isFresh(load, test ir.Instr) bool {
	for in := load; in != test; in = in.Func().Instr(in.Next()) {
		if in.Op().IsTerminator() || in.Op() == ir.OpStore || in.Op().IsCall() && in.Op() != ir.OpBuiltin {
			return false
		}
	}
	return true
}

// cross takes a way along an edge: the phis get their operands, and what goes out of scope is dropped.
func (w *walk) cross(before way, from ir.Instr, to ir.BlockID, arrive func(ir.BlockID, way)) {
	loops := w.rank[to] <= w.rank[from.Block()]
	ends := func(p access.Place) bool { return !w.inScope(p, to) && (loops || !w.isDeferred(p)) }
	after := before.drop(ends)
	after.facts = after.facts.Without(func(f belief.Fact) bool {
		return ends(f.X) || ends(f.Y) || w.isDead(f.X, to) || w.isDead(f.Y, to)
	})
	if loops && slices.ContainsFunc(before.defers, func(d deferral) bool { return d.holds }) && slices.ContainsFunc(before.holders, ends) {
		after = after.giveUp() // the deferred call has it, under a name that the next trip reuses
	}
	edge := slices.Index(w.Func.Preds(to), from.Block())
	for phi := range w.Func.Phis(to) {
		if operand := phi.Arg(edge); w.IsRoot(phi) {
			after = after.hold(access.Of(phi), w.paths(before, operand)...)
			after.facts = after.facts.With(w.judge(before).Copy(w.Of(operand), access.Of(phi), phi.Kind())...)
		}
	}
	if len(before.holders) > 0 && len(after.holders) == 0 && after.state != Unknown && !w.given {
		w.finish(after, from)
		return
	}
	arrive(to, after)
}
