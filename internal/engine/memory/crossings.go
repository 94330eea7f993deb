package memory

import "github.com/sparseflow/sparseflow/flow"

// crossings names the facts that have left the call which computed them. The nil
// *crossings is for analyses that do not care, and leaves every term as it is.
type crossings struct {
	all []crossed
	ids map[crossed]int32
}

type crossed struct {
	flow.Crossing
	term Term
}

func newCrossings(wanted bool) *crossings {
	if !wanted {
		return nil
	}
	return &crossings{ids: map[crossed]int32{}}
}

// across returns the term for t on the other side of a crossing.
func (x *crossings) across(at flow.Crossing, t Term) Term {
	if x == nil {
		return t
	}
	c := crossed{at, t}
	id, known := x.ids[c]
	if !known {
		id = int32(len(x.all))
		x.all, x.ids[c] = append(x.all, c), id
	}
	return Term{kind: termCrossed, id: id}
}

func (x *crossings) equation(t Term) Equation {
	c := x.all[t.id]
	e := join(c.term)
	e.Form, e.Crossing = Cross, &c.Crossing
	return e
}
