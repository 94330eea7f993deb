package guard

import (
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// This file learns from a test which way control took into an earlier block. In
//
//	n, ok := 0, false
//	if s != "" {
//		n, ok = 8, true
//	}
//	if ok { use(n, s) }
//
// ok is a phi whose first operand is false, so the last branch rules out that
// edge. What held on the other one holds again: s is not empty. And n, a phi of
// the same block, has its second operand. Testing s != "" again would do as well.

// flag derives what follows from the outcome of a phi.
func (p *prover) flag(phi ir.Instr, o outcome) {
	ways, ruledOut := p.waysInto(phi.Block(), func(k int) bool {
		c, known := p.merges.operands[phiOperand{phi.Value(), k}]
		if origin := p.numbers.origin(phi.Arg(k)); origin.Op() == ir.OpConst {
			c, known = origin.Const(), true
		}
		return !known || o.admits(c)
	})
	for i, w := range ways {
		if w.seen { // a back edge brings the values of an earlier trip
			ways[i].derived = p.apart(func() { p.bound(p.sideOf(phi.Arg(w.k)), o.relation, constantSide(o.constant)) })
		}
	}
	p.cameBy(phi.Block(), ways, ruledOut, phi.Value())
}

// testedAgain derives what follows if a condition chose the way into an earlier block.
func (p *prover) testedAgain(condition class, truth bool) {
	b, decided := p.merges.decided[condition]
	if decided && p.graph.dominators.Dominates(b, p.here) {
		ways, ruledOut := p.waysInto(b, func(k int) bool { return !p.merges.arrival(b, k).says(condition, !truth) })
		p.cameBy(b, ways, ruledOut, ir.NoValue)
	}
}

// A way is an edge into a block.
type way struct {
	k int // its place among the predecessors
	arrival
	derived facts // what the later test adds
}

// waysInto returns the possible edges into a block, and whether any other is live.
func (p *prover) waysInto(b ir.BlockID, possible func(k int) bool) (ways []way, ruledOut bool) {
	preds := p.fn.Preds(b)
	if len(preds) > maxChoices {
		return nil, false
	}
	for k, pred := range preds {
		switch {
		case !p.graph.isLive(pred, b):
		case possible(k):
			ways = append(ways, way{k: k, arrival: *p.merges.arrival(b, k)})
		default:
			ruledOut = true
		}
	}
	return ways, ruledOut
}

// cameBy derives what holds if a block was last entered by one of some ways, and
// narrows each of its phis, but for the one that was tested, to those operands.
func (p *prover) cameBy(b ir.BlockID, ways []way, ruledOut bool, tested ir.Value) {
	held := make([]facts, len(ways))
	for i, w := range ways {
		held[i] = w.derived
		if ruledOut {
			held[i] = slices.Concat(w.facts, w.derived)
		}
	}
	for _, f := range either(held) {
		f.assumed = ir.NoVar // the assumptions ended where the ways met
		p.proved = append(p.proved, f)
	}
	siblings := 0
	for phi := range p.fn.Phis(b) {
		siblings++
		if siblings > maxSiblings {
			return
		}
		if phi.Value() == tested || p.numbers.origin(phi) != phi || !isScalar(phi.Kind()) {
			continue
		}
		choices, narrows := make([]Choice, len(ways)), ruledOut
		for i, w := range ways {
			operand := phi.Arg(w.k)
			choices[i] = Choice{p.fn.Instr(p.fn.Last(p.fn.Preds(b)[w.k])), operand, w.derived.about(p.numbers.knownClassOf(operand))}
			narrows = narrows || choices[i].Formula != nil
		}
		if narrows {
			p.add(p.numbers.classOf(phi), &Select{phi, choices})
		}
	}
}
