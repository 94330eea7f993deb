package guard

import (
	"cmp"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/arith"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// This file decides, with no help from a lattice, which returns and which
// operands of a phi cannot be the ones that passed a test. So an analysis of
// integers gets the value that goes with a nil error, though it knows nothing of nil.

// An outcome is how a value compared with a constant.
type outcome struct {
	relation ir.Op
	constant ir.Constant
}

// notNil stands for any value but nil.
func notNil(kind ir.Kind) ir.Constant { return ir.Constant{Kind: kind, Bits: 1} }

// admits reports whether a value may have the outcome.
func (o outcome) admits(value ir.Constant) bool {
	switch kind := value.Kind; {
	case kind != o.constant.Kind:
		return true
	case kind == ir.KindString:
		return arith.Holds(o.relation, cmp.Compare(value.Text, o.constant.Text))
	case kind.IsInteger(), kind == ir.KindBool, kind.IsNilable():
		return arith.Holds(o.relation, arith.Compare(value, o.constant))
	}
	return true
}

// implies reports whether every value with the outcome o also has the other.
func (o outcome) implies(other outcome) bool {
	switch kind := o.constant.Kind; {
	case kind != other.constant.Kind:
		return false
	case o == other:
		return true
	case o.relation == ir.OpEq:
		return other.admits(o.constant)
	case kind == ir.KindBool:
		return other.admits(ir.Bool(!o.constant.Bool()))
	case !kind.IsInteger() || o.relation == ir.OpNe:
		return false
	}
	// What o admits is a ray. It is enough that the other admits its first
	// value, and does not end or have a hole in the direction of the ray.
	first, up := o.constant, o.relation == ir.OpGt || o.relation == ir.OpGe
	if o.relation == ir.OpGt {
		first = ir.Int(first.Kind, first.Int()+1)
	} else if o.relation == ir.OpLt {
		first = ir.Int(first.Kind, first.Int()-1)
	}
	order := arith.Compare(first, other.constant)
	return other.relation != ir.OpEq && other.admits(first) &&
		(up && order >= 0 && other.relation != ir.OpLe || !up && order <= 0 && other.relation != ir.OpGe)
}

// valueOf returns the value that in has at the current point of the walk, if it
// is a constant or [notNil].
func (p *prover) valueOf(in ir.Instr) (ir.Constant, bool) {
	c, known := p.ownValueOf(in)
	for reloads := 0; !known && reloads < maxReloads; reloads++ {
		stored, found := p.storedValue(p.numbers.origin(in))
		if !found {
			break
		}
		in = stored
		c, known = p.ownValueOf(in)
	}
	return c, known
}

// ownValueOf is valueOf, but does not ask what was stored for a load.
func (p *prover) ownValueOf(in ir.Instr) (ir.Constant, bool) {
	if c, known := p.fixedValueOf(in); known {
		return c, true
	}
	for e := range p.scope.about(p.numbers.classOf(in)) {
		compare, compares := e.formula.(*Compare)
		if !compares {
			continue
		}
		switch c, isConstant := compare.Bound.Const(); {
		case isConstant && compare.Relation == ir.OpEq:
			return c, true
		case isConstant && compare.Relation == ir.OpNe && c.IsNil():
			return notNil(c.Kind), true
		}
	}
	return ir.Constant{}, false
}

// fixedValueOf is valueOf for what holds wherever in is.
func (p *prover) fixedValueOf(in ir.Instr) (ir.Constant, bool) {
	origin, kind := p.numbers.origin(in), in.Kind()
	if MakesNonNil(origin, nil) {
		return notNil(kind), true
	}
	switch origin.Op() {
	case ir.OpConst:
		return origin.Const(), true
	case ir.OpLoad:
		return notNil(kind), kind.IsNilable() && p.env.NeverNil(origin)
	case ir.OpPhi:
		return p.agreedValueOf(origin)
	case ir.OpExtract:
		return p.fixedResult(origin.Arg(0), origin.Index(), kind)
	}
	return p.fixedResult(origin, 0, kind)
}

// MakesNonNil reports whether an instruction never yields nil, by its operation
// or by the contract of what it calls. That may be nil.
func MakesNonNil(in ir.Instr, contract *model.Contract) bool {
	switch in.Op() {
	case ir.OpAlloc, ir.OpGlobal, ir.OpFunc, ir.OpClosure, ir.OpMakeSlice, ir.OpMakeMap, ir.OpMakeChan, ir.OpComposite:
		return in.Kind().IsNilable()
	case ir.OpBox: // a value of a type parameter may be a nil interface
		return in.Kind().IsNilable() && in.Arg(0).Kind() != ir.KindGeneric
	}
	return contract != nil && in.Kind().IsNilable() && slices.ContainsFunc(contract.Ensures, func(c model.Claim) bool {
		return c.If == nil && c.Then.X == model.Term{Kind: model.Result} && c.Then.Relation == ir.OpNe && c.Then.Y.Kind == model.Constant
	})
}

// agreedValueOf returns the value that all the operands of a phi were found to have.
func (p *prover) agreedValueOf(phi ir.Instr) (agreed ir.Constant, known bool) {
	preds := p.fn.Preds(phi.Block())
	if len(preds) > maxChoices {
		return agreed, false
	}
	for k, pred := range preds {
		if !p.graph.isLive(pred, phi.Block()) {
			continue
		}
		c, found := p.merges.operands[phiOperand{phi.Value(), k}]
		if !found || known && c != agreed {
			return agreed, false
		}
		agreed, known = c, true
	}
	return agreed, known
}

func (p *prover) fixedResult(call ir.Instr, index int, kind ir.Kind) (ir.Constant, bool) {
	if isCallNow(call) {
		if summary, _ := p.env.Callee(call); summary != nil && index < len(summary.fixed) {
			return summary.fixed[index], summary.fixed[index].Kind == kind
		}
	}
	return ir.Constant{}, false
}
