package guard

import (
	"go/types"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/sample"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// This file applies what is known of a callee, from its body or from a model, to one call.

// afterCall returns what holds once a call has returned.
func (p *prover) afterCall(call ir.Instr) facts {
	summary, contract := p.env.Callee(call)
	if summary == nil && contract == nil {
		return nil
	}
	return p.from(call, func() {
		if summary != nil {
			p.applyClaims(call, summary.always)
		}
		if contract != nil {
			p.applyContract(call, contract, p.holdsOfArgument(call))
		}
	})
}

// returned derives what follows from the outcome of a result.
func (p *prover) returned(call ir.Instr, result int, o outcome) {
	if p.successes && isSuccess(call, result, o) {
		for _, other := range p.resultsOf(call) {
			if other.Index() != result && isScalar(other.Kind()) {
				p.add(p.numbers.classOf(other), Success{call})
			}
		}
	}
	summary, contract := p.env.Callee(call)
	if contract != nil {
		p.applyContract(call, contract, func(premise *model.Condition) bool {
			if premise == nil || premise.X != (model.Term{Kind: model.Result, Index: result}) {
				return false
			}
			c, isConstant := premise.Y.As(o.constant.Kind)
			return isConstant && o.implies(outcome{premise.Relation, c})
		})
	}
	if summary == nil {
		return
	}
	for _, c := range summary.cases {
		if c.result != result || !o.implies(c.outcome) {
			continue
		}
		p.applyClaims(call, c.claims)
		for _, other := range p.resultsOf(call) {
			if choices, narrowed := c.choices[other.Index()]; narrowed && isScalar(other.Kind()) {
				p.add(p.numbers.classOf(other), &Select{other, choices})
			}
		}
	}
}

// isSuccess reports whether an outcome makes the last of several results nil or true.
func isSuccess(call ir.Instr, result int, o outcome) bool {
	results, several := call.Type().(*types.Tuple)
	return several && result == results.Len()-1 && o.relation == ir.OpEq && (o.constant.IsNil() || o.constant == ir.Bool(true))
}

// resultsOf returns the instructions that take the results of a call with several.
// Lowering puts them right after it.
func (p *prover) resultsOf(call ir.Instr) (results []ir.Instr) {
	for in := p.fn.Instr(call.Next()); in.Op() == ir.OpExtract && in.Arg(0) == call; in = p.fn.Instr(in.Next()) {
		results = append(results, in)
	}
	return results
}

// argumentOf returns the operand of a call that becomes a parameter unchanged.
func argumentOf(call ir.Instr, parameter int) (ir.Instr, bool) {
	if call.Op() == ir.OpCallValue {
		parameter++
	}
	if parameter >= len(call.Args()) || parameter == 0 && call.Op() == ir.OpInvoke {
		return ir.Instr{}, false
	}
	return call.Arg(parameter), true
}

func (p *prover) applyClaims(call ir.Instr, claims []claim) {
	var instantiate func(Operand) Operand
	instantiate = func(o Operand) Operand {
		switch o.Kind {
		case Length:
			return lengthOf(o.Instr, instantiate(*o.Of))
		case parameter:
			if arg, passed := argumentOf(call, int(o.index)); passed && isScalar(arg.Kind()) {
				return p.sideOf(arg).operand
			}
			return Operand{Kind: Unknown, Instr: o.Instr}
		}
		return o
	}
	for _, c := range claims {
		arg, passed := argumentOf(call, c.about.parameter)
		if !passed || !isScalar(arg.Kind()) {
			continue
		}
		x, formula := p.sideOf(arg), translate(c.formula, instantiate)
		compare, _ := formula.(*Compare)
		switch {
		case c.about.length && x.class != noClass:
			p.add(p.numbers.length(x.class), formula)
		case compare != nil && compare.Bound.Kind == Constant: // as in must(err) or assert(n > 0), it may tell of more
			p.bound(x, compare.Relation, side{class: noClass, kind: x.kind, operand: compare.Bound})
		default:
			p.add(x.class, formula)
		}
	}
}

// holdsOfArgument decides the premises that need no result: none at all, or one
// about an argument whose value is known.
func (p *prover) holdsOfArgument(call ir.Instr) func(*model.Condition) bool {
	return func(premise *model.Condition) bool {
		if premise == nil {
			return true
		}
		arg, passed := argumentOf(call, premise.X.Index)
		if !passed || premise.X.Kind != model.Param {
			return false
		}
		value, known := p.fixedValueOf(arg)
		if premise.X.Len {
			value, known = ir.Int(p.intKind(), int64(len(value.Text))), known && value.Kind == ir.KindString
		}
		c, isConstant := premise.Y.As(value.Kind)
		return known && isConstant && outcome{premise.Relation, c}.admits(value)
	}
}

// applyContract derives the claims of a model whose premises hold.
func (p *prover) applyContract(call ir.Instr, contract *model.Contract, holds func(premise *model.Condition) bool) {
	for _, claim := range contract.Ensures {
		if !holds(claim.If) {
			continue
		}
		then := claim.Then
		x, found := p.termSide(call, then.X)
		if !found {
			continue
		}
		y, found := p.termSide(call, then.Y)
		if c, isConstant := then.Y.As(x.kind); isConstant {
			y, found = termSide{side: constantSide(c)}, true
		}
		// Two results that each waited for the other's fact would never get one.
		if !found || then.X.Kind == model.Result && then.Y.Kind == model.Result {
			continue
		}
		p.relate(x.side, then.Relation, y.side)
		p.guardLength(x, then.Relation, y.side)
		p.guardLength(y, then.Relation.Swap(), x.side)
	}
}

// A termSide is a term of a model at one call.
type termSide struct {
	side
	of side // the string or the slice, if it is a length
}

func (p *prover) termSide(call ir.Instr, term model.Term) (s termSide, found bool) {
	var in ir.Instr
	switch {
	case term.Kind == model.Param:
		in, found = argumentOf(call, term.Index)
	case term.Kind == model.Result && call.Kind() != ir.KindTuple:
		in, found = call, true
	case term.Kind == model.Result:
		for _, result := range p.resultsOf(call) {
			if result.Index() == term.Index {
				in, found = result, true
			}
		}
	}
	if !found || term.Len && !hasFixedLength(in.Kind()) {
		return s, false
	}
	s.side = p.sideOf(in)
	if term.Len {
		s.of = s.side
		s.side = side{class: noClass, kind: p.intKind(), operand: lengthOf(sample.Len(p.intKind(), in.Kind()), s.of.operand)}
		if s.of.class != noClass {
			s.class = p.numbers.length(s.of.class)
		}
	}
	return s, true
}

// guardLength tells an analysis that understands lengths of a bound on one.
func (p *prover) guardLength(x termSide, relation ir.Op, y side) {
	if x.operand.Kind == Length && p.understands != nil && p.understands(x.operand.Instr) {
		p.guardOperands(flow.Guard{Test: x.operand.Instr, Relation: relation}, []side{x.of}, y)
	}
}

func (p *prover) intKind() ir.Kind { return p.fn.Pkg.Kind(ir.TypeID(types.Int)) }
