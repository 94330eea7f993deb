package guard

import (
	"iter"
	"slices"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// A fact says that a formula holds of all the values of a class.
type fact struct {
	class class
	// assumed is the variable for which an ir.OpAssume says the same, or NoVar.
	assumed ir.VarID
	formula Formula
	// from is the first value that the fact holds for, among those that it dominates.
	from ir.Value
}

// facts all hold.
type facts []fact

// about returns all that they say of a class.
func (all facts) about(c class) Formula {
	var parts []Formula
	for _, f := range all {
		if f.class == c && f.from == 0 { // it is not known for whom these are wanted
			parts = append(parts, f.formula)
		}
	}
	return bounded(allOf(parts))
}

// assumedFor returns the variable for which all the facts about a class are
// assumptions already, or NoVar.
func (all facts) assumedFor(c class) ir.VarID {
	first := slices.IndexFunc(all, func(f fact) bool { return f.class == c })
	if first < 0 || slices.ContainsFunc(all, func(f fact) bool { return f.class == c && f.assumed != all[first].assumed }) {
		return ir.NoVar
	}
	return all[first].assumed
}

// either returns what holds if one of the alternatives does.
func either(alternatives []facts) (common facts) {
	if len(alternatives) == 0 {
		return nil
	}
	if len(alternatives) == 1 {
		return alternatives[0]
	}
	for i, first := range alternatives[0] {
		if slices.ContainsFunc(alternatives[0][:i], func(f fact) bool { return f.class == first.class }) {
			continue
		}
		var parts Any
		assumed := first.assumed
		for _, alternative := range alternatives {
			part := alternative.about(first.class)
			if part == nil {
				parts = nil
				break
			}
			if alternative.assumedFor(first.class) != assumed {
				assumed = ir.NoVar
			}
			parts = append(parts, part)
		}
		if formula := anyOf(parts); formula != nil {
			common = append(common, fact{class: first.class, assumed: assumed, formula: formula})
		}
	}
	return common
}

// anyOf returns the disjunction of parts. It says nothing if one is the opposite of another.
func anyOf(parts Any) Formula {
	for i, part := range parts {
		if slices.ContainsFunc(parts[:i], func(other Formula) bool { return areOpposite(part, other) }) {
			return nil
		}
	}
	switch len(parts) {
	case 0:
		return nil
	case 1:
		return bounded(parts[0])
	}
	return bounded(parts)
}

func areOpposite(f, g Formula) bool {
	a, _ := f.(*Compare)
	b, _ := g.(*Compare)
	return a == isTrue && b == isFalse || a == isFalse && b == isTrue ||
		a != nil && b != nil && a.Bound == b.Bound && a.Relation == b.Relation.Negate()
}

// A time counts the facts that have been pushed.
type time int32

// scope is the stack of the facts that hold at a point of the walk.
type scope struct {
	stack  []entry
	newest []int32 // by class: one more than its last place in the stack, or 0
	now    time
}

type entry struct {
	fact
	pushed time
	older  int32 // what newest was before
}

func (s *scope) reset() { s.stack, s.newest, s.now = s.stack[:0], s.newest[:0], 0 }

func (s *scope) height() int { return len(s.stack) }

func (s *scope) push(all facts) {
	for _, f := range all {
		if missing := int(f.class) + 1 - len(s.newest); missing > 0 {
			s.newest = append(s.newest, make([]int32, missing)...)
		}
		s.now++
		s.stack = append(s.stack, entry{f, s.now, s.newest[f.class]})
		s.newest[f.class] = int32(len(s.stack))
	}
}

func (s *scope) popTo(height int) {
	for _, e := range slices.Backward(s.stack[height:]) {
		s.newest[e.class] = e.older
	}
	s.stack = s.stack[:height]
}

// has reports whether any fact is about a class.
func (s *scope) has(c class) bool { return c != noClass && int(c) < len(s.newest) && s.newest[c] != 0 }

// about yields the newest facts about a class, newest first.
func (s *scope) about(c class) iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		if !s.has(c) {
			return
		}
		for at, seen := s.newest[c], 0; at != 0 && seen < maxFactsSeen && yield(&s.stack[at-1]); seen++ {
			at = s.stack[at-1].older
		}
	}
}

// newSince returns what was learned about a class after some time, less what the
// assumptions about a variable say, for use by an instruction.
func (s *scope) newSince(c class, since time, variable ir.VarID, user ir.Value) Formula {
	var parts []Formula
	for e := range s.about(c) {
		if e.pushed <= since {
			break
		}
		if len(parts) == maxFactsPerUse {
			// The read that the oldest of them tested has the earlier facts in it.
			if test, isTest := parts[len(parts)-1].(*Test); isTest && test.Guard.Result == flow.InRange {
				parts = append(parts, &Compare{ir.OpEq, test.Operands[test.Guard.Operand]})
			}
			break
		}
		if (variable == ir.NoVar || e.assumed != variable) && e.from <= user {
			parts = append(parts, e.formula)
		}
	}
	slices.Reverse(parts)
	return allOf(parts)
}

// above returns the facts above a height. Of many it keeps the oldest, which
// tell the branches apart, and the newest.
func (s *scope) above(height int) facts {
	entries := s.stack[height:]
	kept := make(facts, 0, min(len(entries), maxFactsSeen))
	if len(entries) > maxFactsSeen {
		for _, e := range entries[:maxFactsSeen/2] {
			kept = append(kept, e.fact)
		}
		entries = entries[len(entries)-maxFactsSeen/2:]
	}
	for _, e := range entries {
		kept = append(kept, e.fact)
	}
	return kept
}
