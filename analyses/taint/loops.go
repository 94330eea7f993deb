package taint

import (
	"slices"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// This file says what a loop over all of a string or a slice proves.

// everyElement returns what holds when a loop's condition fails: the same of the
// whole as each trip proves of its element, or of what it puts in that place.
func (c *checker) everyElement(cond site, eachTrip proofs) (ps proofs) {
	if in := c.instr(cond); in.Op() == ir.OpNext && in.Arg(0).Op() == ir.OpRange {
		return c.everyRune(cond, eachTrip)
	}
	if c.instr(cond).Op() != ir.OpLt || c.instr(c.local(c.operand(cond, 1))).Op() != ir.OpLen {
		return nil
	}
	counter, slice := c.local(c.operand(cond, 0)), c.operand(c.local(c.operand(cond, 1)), 0)
	if !c.countsFromZero(counter) {
		return nil
	}
	// One array stands for all the entries of a map from unseen code.
	if from := c.instr(c.local(slice)); from.Op() == ir.OpLookup && !from.Arg(0).Op().IsCall() {
		return nil
	}
	current := element{of: c.subject(c.node(slice)), index: c.subject(c.node(counter))}
	// Nor can the part of an array that was cut off be told from the rest.
	if at := c.producer(current.of); at.Instance != pointer.NoInstance && c.instr(at).Op() == ir.OpSlice && c.instr(at).Kind() == ir.KindSlice && len(c.instr(at).Args()) > 1 {
		return nil
	}
	for _, known := range eachTrip {
		kinds := c.kindsOf(known.safety)
		switch at, inProgram := c.graph.Site(max(known.subject, 0)); {
		case known.subject == anything || !inProgram:
		case c.instr(at).Op() == ir.OpStore && c.node(at) == known.subject:
			if address := c.operand(at, 0); c.subject(c.node(c.operand(address, 0))) == current.of && c.local(c.operand(address, 1)) == counter {
				ps = ps.and(c.replaced(at, known.safety)).and(proofs{{current.of, known.safety}})
			}
		case !slices.Contains(c.reads[current], known.subject):
		case c.layout(slice).Kind == ir.KindString:
			ps = ps.and(c.prove(slice, kinds))
		default:
			if contents, single := c.onlyOperand(known.subject); single {
				ps = ps.and(proofs{{current.of, safety(kinds)}, {c.subject(contents), safety(kinds)}})
			}
		}
	}
	return ps
}

// countsFromZero reports whether a phi takes each of the values 0, 1, 2 and so on.
func (c *checker) countsFromZero(counter site) bool {
	is := func(value site, n uint64) bool {
		constant, isConstant := c.constant(value)
		return isConstant && constant.Bits == n
	}
	if c.instr(counter).Op() != ir.OpPhi || !is(c.operand(counter, 0), 0) {
		return false
	}
	for k := 1; k < len(c.instr(counter).Args()); k++ {
		next := c.local(c.operand(counter, k))
		if c.instr(next).Op() != ir.OpAdd || !is(c.operand(next, 1), 1) {
			return false
		}
		if c.subject(c.node(c.operand(next, 0))) != c.subject(c.node(counter)) {
			return false
		}
	}
	return true
}

func (c *checker) everyRune(next site, eachTrip proofs) proofs {
	text := c.operand(c.operand(next, 0), 0)
	for _, known := range eachTrip {
		if known.subject != anything && c.producer(known.subject) == next && c.layout(text).Kind == ir.KindString {
			return c.prove(text, c.kindsOf(known.safety))
		}
	}
	return nil
}

// stored returns how safe the text is that an instruction puts in an element, as a proof about that store.
func (c *checker) stored(at site, here proofs) proofs {
	in := c.instr(at)
	if in.Op() != ir.OpStore || in.Arg(0).Op() != ir.OpIndexAddr || in.Arg(1).Kind() != ir.KindString ||
		c.instr(c.local(c.operand(c.operand(at, 0), 1))).Op() != ir.OpPhi {
		return nil
	}
	value := c.node(c.operand(at, 1))
	return proofs{{c.node(at), safety(^c.marksOf(value).harm() | c.kindsOf(here.about(c.subject(value))))}}
}

// replaced returns that the arrays which a store writes are as safe as what it
// stores, unless a later instruction puts harm there.
func (c *checker) replaced(store site, s safety) (ps proofs) {
	g := c.graph
	for u := g.Nodes[c.node(c.operand(store, 1))].FirstUse; u != defuse.None; u = g.Uses[u].NextUse {
		if via, _ := g.Via(g.Uses[u]); via != store {
			continue
		}
		contents := proof{g.Uses[u].User, s}
		for input := range g.Operands(contents.subject) {
			if via, gated := g.Via(input); gated && (via.Instance != store.Instance || via.Value > store.Value) {
				contents.safety &^= safety(c.marksOf(input.Def).harm())
			}
		}
		ps = ps.and(proofs{contents})
	}
	return ps
}
