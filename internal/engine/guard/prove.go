package guard

import (
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// prover derives facts from the outcome of a test. From "!(len(s) < n)" being
// true it gets that the comparison is false, that len(s) >= n and n <= len(s),
// and, for an analysis that understands lengths, a test on s.
type prover struct {
	fn          *ir.Func
	env         Env
	understands func(ir.Instr) bool
	successes   bool
	graph       *flowGraph
	numbers     *numbering
	scope       *scope
	merges      *merges

	here   ir.BlockID
	steps  int
	proved facts
}

// A side is one of the two values in a comparison.
type side struct {
	class   class // noClass for a constant
	kind    ir.Kind
	operand Operand
	origin  ir.Instr // what computes it, unless that is a sample or nothing
}

func (p *prover) sideOf(in ir.Instr) side {
	origin := p.numbers.origin(in)
	if origin.Op() == ir.OpConst {
		return side{noClass, in.Kind(), local(origin), origin}
	}
	return side{p.numbers.classOf(in), in.Kind(), local(in), origin}
}

func constantSide(c ir.Constant) side {
	return side{class: noClass, kind: c.Kind, operand: constant(c)}
}

// from starts a proof at an instruction, and returns what derive adds to it.
func (p *prover) from(at ir.Instr, derive func()) facts {
	p.here, p.steps = at.Block(), 0
	return p.apart(derive)
}

// apart returns what derive proves, and leaves it out of the current proof.
func (p *prover) apart(derive func()) facts {
	outer := p.proved
	p.proved = nil
	derive()
	inner := p.proved
	p.proved = outer
	return inner
}

func (p *prover) add(c class, f Formula) {
	if f != nil && c != noClass {
		p.proved = append(p.proved, fact{class: c, assumed: ir.NoVar, formula: f})
	}
}

// onEdge returns what a branch proves on one of its edges.
func (p *prover) onEdge(branch ir.Instr, truth bool) facts {
	return p.from(branch, func() { p.condition(p.sideOf(branch.Arg(0)), truth) })
}

// inRange returns what holds of the operands of an index or slice expression,
// once its statement is over.
func (p *prover) inRange(in ir.Instr) facts {
	if p.understands == nil || !p.understands(in) || in.CheckedBefore() == ir.NoValue {
		return nil
	}
	proved := p.from(in, func() {
		p.guardOperands(flow.Guard{Test: in, Result: flow.InRange, Relation: ir.OpEq}, p.sidesOf(in), side{class: noClass, kind: ir.KindBool, operand: isTrue.Bound})
	})
	for i := range proved {
		proved[i].from = in.CheckedBefore()
	}
	return proved
}

func (p *prover) sidesOf(test ir.Instr) (sides []side) {
	for _, in := range flow.Operands(test) {
		sides = append(sides, p.sideOf(in))
	}
	return sides
}

// spend reports whether the proof may take another step.
func (p *prover) spend() bool {
	p.steps++
	return p.steps <= maxSteps
}

// condition derives what follows from a boolean having a value.
func (p *prover) condition(x side, truth bool) {
	if x.class == noClass || !p.spend() {
		return
	}
	if in := x.origin; in.Func() != nil && in.Op() == ir.OpNot {
		p.condition(p.sideOf(in.Arg(0)), !truth)
		return
	}
	p.add(x.class, is(truth))
	p.add(p.numbers.opposites[x.class], is(!truth))
	p.testedAgain(x.class, truth)
	switch in := x.origin; {
	case in.Func() == nil:
	case in.Op().IsComparison() && truth:
		p.relate(p.sideOf(in.Arg(0)), in.Op(), p.sideOf(in.Arg(1)))
	case in.Op().IsComparison():
		p.relate(p.sideOf(in.Arg(0)), in.Op().Negate(), p.sideOf(in.Arg(1)))
	default:
		if in.Op() == ir.OpOK {
			p.commaOK(in.Arg(0), truth)
		}
		p.lookBehind(x, ir.OpEq, side{class: noClass, kind: ir.KindBool, operand: is(truth).Bound})
	}
}

// relate derives what follows from "x relation y". Equal floats can differ, and a
// false "<" may mean NaN, so whatever may hold a float is left alone.
func (p *prover) relate(x side, relation ir.Op, y side) {
	switch kind := x.kind; {
	case kind != y.kind, kind == ir.KindInterface && x.class != noClass && y.class != noClass:
	case kind.IsInteger(), kind == ir.KindBool, kind == ir.KindString, kind.IsNilable():
		p.bound(x, relation, y)
		p.bound(y, relation.Swap(), x)
	}
}

// bound derives what "x relation y" says about x.
func (p *prover) bound(x side, relation ir.Op, y side) {
	if c, isConstant := y.operand.Const(); isConstant && x.kind == ir.KindBool {
		p.condition(x, c.Bool() == (relation == ir.OpEq))
	} else if x.class != noClass && p.spend() {
		p.add(x.class, &Compare{relation, y.operand})
		p.lookBehind(x, relation, y)
	}
}

// lookBehind derives what a bound on x says about the values that x came from.
func (p *prover) lookBehind(x side, relation ir.Op, y side) {
	test, result := x.origin, 0
	switch {
	case test.Func() == nil:
		return
	case test.Op() == ir.OpExtract && test.Arg(0).Op().IsCall():
		test, result = test.Arg(0), test.Index()
	case test.Op() == ir.OpOK:
		test, result = test.Arg(0), 1
	}
	if c, isConstant := y.operand.Const(); isConstant && test.Op() == ir.OpPhi {
		p.flag(test, outcome{relation, c})
	} else if isConstant && isCallNow(test) {
		p.returned(test, result, outcome{relation, c})
	} else if stored, found := p.storedValue(x.origin); found {
		p.bound(p.sideOf(stored), relation, y)
	}
	if test.Op() != ir.OpPhi && p.understands != nil && p.understands(test) {
		p.guardOperands(flow.Guard{Test: test, Result: result, Relation: relation}, p.sidesOf(test), y)
	}
}

// storedValue returns what a load reads back, if in is one. An err is in memory
// as soon as a deferred closure looks at it.
func (p *prover) storedValue(in ir.Instr) (ir.Instr, bool) {
	if in.Op() == ir.OpLoad {
		if stored := p.env.Stored(in); stored != ir.NoValue {
			return p.fn.Instr(stored), true
		}
	}
	return in, false
}

// guardOperands puts a guard on each operand of its test.
func (p *prover) guardOperands(guard flow.Guard, sides []side, bound side) {
	operands := make([]Operand, len(sides))
	for i, s := range sides {
		operands[i] = s.operand
	}
	for i, s := range sides {
		if isScalar(s.kind) {
			guard.Operand, guard.Bound = i, bound.operand.Instr
			p.add(s.class, &Test{guard, operands, bound.operand})
		}
	}
}

// commaOK derives what the ok of an assertion, a lookup or a receive says about
// its value and its operand.
func (p *prover) commaOK(in ir.Instr, ok bool) {
	if p.successes && ok && in.Op() != ir.OpSelect && isScalar(in.Kind()) {
		p.add(p.numbers.classOf(in), Success{in})
	}
	switch kind := in.Kind(); {
	case in.Op() == ir.OpSelect:
	case !ok && isScalar(kind):
		p.relate(p.sideOf(in), ir.OpEq, constantSide(ir.Constant{Kind: kind}))
	case ok && in.Arg(0).Kind().IsNilable():
		p.relate(p.sideOf(in.Arg(0)), ir.OpNe, constantSide(ir.Constant{Kind: in.Arg(0).Kind()}))
		if in.Op() == ir.OpTypeAssert && kind == ir.KindInterface {
			p.relate(p.sideOf(in), ir.OpNe, constantSide(ir.Constant{Kind: kind}))
		}
	}
}
