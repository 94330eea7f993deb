package guard

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/sample"
	"github.com/sparseflow/sparseflow/ir"
)

// A Summary is what the body of a function proves for its callers. That of
//
//	func valid(n int) (bool, int) {
//		if n < 0 || n > 9 {
//			return false, 0
//		}
//		return true, 10
//	}
//
// says that if the first result is true, then n >= 0 and n <= 9, and the second
// result comes from the last return.
type Summary struct {
	always []claim
	cases  []summaryCase
	fixed  []ir.Constant // by result: its only value, or notNil; of KindVoid if it has none
}

// A summaryCase is what holds when a boolean or an error that is returned has some outcome.
type summaryCase struct {
	result  int
	outcome outcome
	claims  []claim
	choices map[int][]Choice // by the other results that it narrows
}

// A claim is a fact about a parameter or its length.
type claim struct {
	about   place
	formula Formula
}

type place struct {
	parameter int
	length    bool
}

// exits gathers what holds at each return of a function.
type exits struct {
	prover  *prover
	places  []placed
	returns []exit
	common  []entry // the facts about the places that hold at every return
	tooMany bool
}

type placed struct {
	class class
	place
}

type exit struct {
	ir.Instr
	held   facts         // about the places
	values []ir.Constant // by result, as in Summary.fixed
	proved [][2]facts    // by result, and by which of its outcomes it has
}

func (e *exits) reset(p *prover) {
	*e = exits{prover: p, places: e.places[:0], returns: e.returns[:0]}
	for in := range p.fn.Code(ir.Entry) {
		if in.Op() != ir.OpParam || !isScalar(in.Kind()) {
			continue
		}
		c := p.numbers.classOf(in)
		e.places = append(e.places, placed{c, place{in.Index(), false}})
		if hasFixedLength(in.Kind()) {
			e.places = append(e.places, placed{p.numbers.length(c), place{in.Index(), true}})
		}
	}
}

// outcomesOf returns the two outcomes of a result that callers test: a boolean or an error.
func outcomesOf(kind ir.Kind) (outcomes [2]outcome, tested bool) {
	zero := ir.Constant{Kind: kind}
	return [2]outcome{{ir.OpEq, zero}, {ir.OpNe, zero}}, kind == ir.KindBool || kind == ir.KindInterface
}

func (e *exits) add(ret ir.Instr) {
	p := e.prover
	if len(e.returns) == maxChoices {
		e.tooMany = true
		return
	}
	x := exit{Instr: ret, values: make([]ir.Constant, len(ret.Args())), proved: make([][2]facts, len(ret.Args()))}
	var held []entry
	for _, at := range e.places {
		for entry := range p.scope.about(at.class) {
			held, x.held = append(held, *entry), append(x.held, entry.fact)
		}
	}
	if len(e.returns) == 0 {
		e.common = held
	}
	e.common = slices.DeleteFunc(e.common, func(old entry) bool {
		return !slices.ContainsFunc(held, func(now entry) bool { return now.pushed == old.pushed })
	})
	for i := range ret.Args() {
		result := ret.Arg(i)
		if !isScalar(result.Kind()) {
			continue
		}
		value, known := p.valueOf(result)
		if known {
			x.values[i] = value
		} else if outcomes, tested := outcomesOf(result.Kind()); tested {
			for j, o := range outcomes {
				x.proved[i][j] = p.from(ret, func() { p.bound(p.sideOf(result), o.relation, constantSide(o.constant)) })
			}
		}
	}
	e.returns = append(e.returns, x)
}

func (e *exits) summary() *Summary {
	if e.tooMany || len(e.returns) == 0 {
		return nil
	}
	s := &Summary{fixed: slices.Clone(e.returns[0].values)}
	for _, x := range e.returns {
		for i, value := range x.values {
			if value != s.fixed[i] {
				s.fixed[i] = ir.Constant{}
			}
		}
	}
	var common facts
	for _, entry := range e.common {
		common = append(common, entry.fact)
	}
	s.always = e.claims([]facts{common})
	for i := range s.fixed {
		outcomes, tested := outcomesOf(e.returns[0].Arg(i).Kind())
		for j := 0; tested && j < len(outcomes); j++ {
			if c := e.caseOf(i, j, outcomes[j]); len(c.claims)+len(c.choices) > 0 {
				s.cases = append(s.cases, c)
			}
		}
	}
	if len(s.always)+len(s.cases) == 0 && !slices.ContainsFunc(s.fixed, func(c ir.Constant) bool { return c.Kind != ir.KindVoid }) {
		return nil
	}
	return s
}

// caseOf works out what holds when a result has the outcome j of its two.
func (e *exits) caseOf(result, j int, o outcome) summaryCase {
	var possible []exit
	for _, x := range e.returns {
		if o.admits(x.values[result]) {
			possible = append(possible, x)
		}
	}
	held := make([]facts, len(possible))
	for i, x := range possible {
		held[i] = x.proved[result][j]
		if len(possible) < len(e.returns) {
			held[i] = slices.Concat(x.held, held[i])
		}
	}
	c := summaryCase{result: result, outcome: o, claims: e.claims(held)}
	for other := range e.returns[0].Args() {
		if other == result || !isScalar(e.returns[0].Arg(other).Kind()) {
			continue
		}
		choices, narrows := []Choice{}, len(possible) < len(e.returns)
		for _, x := range possible {
			formula := x.proved[result][j].about(e.prover.numbers.knownClassOf(x.Arg(other)))
			choices, narrows = append(choices, Choice{x.Instr, x.Arg(other), formula}), narrows || formula != nil
		}
		if narrows {
			if c.choices == nil {
				c.choices = map[int][]Choice{}
			}
			c.choices[other] = choices
		}
	}
	return c
}

// claims returns what holds of the places if one of the alternatives does.
func (e *exits) claims(alternatives []facts) (claims []claim) {
	for _, at := range e.places {
		var parts Any
		for _, alternative := range alternatives {
			part := translate(alternative.about(at.class), e.export)
			if part == nil {
				parts = nil
				break
			}
			parts = append(parts, part)
		}
		if formula := anyOf(parts); formula != nil {
			claims = append(claims, claim{at.place, formula})
		}
	}
	return claims
}

// export puts an operand in the terms of the parameters.
func (e *exits) export(o Operand) Operand {
	if o.Kind == Length {
		return lengthOf(o.Instr, e.export(*o.Of))
	}
	if o.Kind != Local {
		return o
	}
	origin := e.prover.numbers.origin(o.Instr)
	if origin.Op() == ir.OpConst {
		return Operand{Kind: Constant, Instr: origin}
	}
	for _, at := range e.places {
		if at.class != e.prover.numbers.classOf(origin) {
			continue
		}
		argument := Operand{Kind: parameter, Instr: origin, index: int32(at.parameter)}
		if at.length {
			return lengthOf(sample.Len(origin.Kind(), origin.Arg(0).Kind()), argument)
		}
		return argument
	}
	return Operand{Kind: Unknown, Instr: origin}
}

func lengthOf(length ir.Instr, of Operand) Operand {
	if of.Kind == Unknown {
		return Operand{Kind: Unknown, Instr: length}
	}
	return Operand{Kind: Length, Instr: length, Of: &of}
}
