package memory

import (
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// Description adds flows to a model, such as those through functions without a
// body. It is valid during [Options.Describe].
type Description struct{ m *Model }

func (d *Description) define(e Equation) Term {
	d.m.described = append(d.m.described, e)
	return Term{kind: termDescribed, id: int32(len(d.m.described) - 1)}
}

// Join returns the join of the terms.
func (d *Description) Join(terms ...Term) Term {
	if len(terms) == 1 {
		return terms[0]
	}
	return d.define(join(terms...))
}

// Value returns the fact of a value, joined over its leaves.
func (d *Description) Value(i pointer.InstanceID, v ir.Value) Term {
	var terms []Term
	for k, leaf := range d.m.layout(Site{i, v}).Leaves {
		terms = append(terms, d.m.leaf(Site{i, v}, k, leaf.Layout))
	}
	return d.Join(terms...)
}

// Computed returns what Transfer gives for an instruction, whatever else flows to it.
func (d *Description) Computed(i pointer.InstanceID, v ir.Value) Term {
	return valueTerm(termComputed, Site{i, v})
}

// Result returns what an instance returns as its result index, joined over its leaves.
func (d *Description) Result(i pointer.InstanceID, index int) Term {
	e := join()
	for at, in := range d.m.code(i) {
		if in.Op() == ir.OpReturn {
			e.add(d.Value(i, in.Args()[index]), at)
		}
	}
	return d.define(e)
}

// Reachable returns the join of a value and of all the memory that can be
// reached from it. What it points to directly is taken as it is just before the
// instruction at, and the rest as it is at any time.
func (d *Description) Reachable(i pointer.InstanceID, v, at ir.Value) Term {
	return d.Join(d.Value(i, v), Term{kind: termBehind, instance: i, id: int32(v), at: int32(at)})
}

// Through returns Transfer(via, operands), which is bottom unless the block of
// at is executable. Via need not be part of the program. Solvers compute the
// term even if nothing uses it.
func (d *Description) Through(i pointer.InstanceID, at ir.Value, via ir.Instr, operands ...Term) Term {
	t := d.define(Equation{Form: Transfer, At: Site{i, at}, Instr: via, Inputs: join(operands...).Inputs})
	d.m.watched = append(d.m.watched, t)
	return t
}

// Feed joins from into every leaf of a value, which must not be a phi.
func (d *Description) Feed(i pointer.InstanceID, v ir.Value, from Term) {
	d.m.fed[Site{i, v}] = append(d.m.fed[Site{i, v}], from)
}

// Write says that the call at may write from into the leaf at loc.
func (d *Description) Write(i pointer.InstanceID, at ir.Value, loc pointer.Loc, from Term) {
	if from.kind != termDescribed {
		from = d.define(join(from))
	}
	object := d.m.object(loc)
	own := object.Instance == i && slices.ContainsFunc(d.m.Instr(Site{i, at}).Args(), func(arg ir.Value) bool {
		return d.m.allocation(Site{i, arg}) == object.Site.Value()
	})
	d.m.writes.all = append(d.m.writes.all, write{loc, Site{i, at}, ^from.id, own})
}

// Holds joins from into what the leaf at loc holds at times that cannot be told.
// That is all times, but for a variable that is followed from its declaration.
func (d *Description) Holds(loc pointer.Loc, from Term) {
	d.m.held[loc] = append(d.m.held[loc], from)
}

// behindEquation defines the memory that can be reached from a value at a point.
func (m *Model) behindEquation(t Term) Equation {
	of, e := t.site(), join()
	for op := m.Instr(of).Op(); op == ir.OpBox || isCopy(op); op = m.Instr(of).Op() {
		if of = m.operand(of, 0); op == ir.OpBox {
			for k, leaf := range m.layout(of).Leaves {
				e.add(m.leaf(of, k, leaf.Layout), Everywhere)
			}
		}
	}
	layout := m.layout(of)
	if m.Instr(of).Kind() != ir.KindPointer || layout.Elem() == nil {
		for k, leaf := range layout.Leaves {
			e.add(reachable(m.pts.LeafPointsTo(of.Instance, of.Value, k), leaf.Layout), Everywhere)
		}
		return e
	}
	for k := range layout.Elem().Leaves {
		c, exists := m.cellAt(of, k)
		if !exists {
			continue
		}
		e.add(m.before(c, ir.Value(t.at)), Everywhere)
		p := m.placeOf(c)
		for _, base := range p.bases {
			e.add(reachable(m.pts.Contents(base+p.offset), c.layout), Everywhere)
		}
	}
	return e
}

// reachable returns all that can ever be reached from a leaf with the given layout that holds set.
func reachable(set pointer.Set, layout *pointer.Layout) Term {
	if set == 0 {
		return Term{}
	}
	return Term{kind: termReachable, id: int32(set), layout: layout.Elem()}
}

func (m *Model) reachableEquation(t Term) Equation {
	e := join()
	for _, base := range inside(m.pts.Locs(pointer.Set(t.id))) {
		layout := t.layout
		if layout == nil { // a box or a closure
			layout = m.object(base).Layout
		}
		if layout == nil {
			continue
		}
		for _, leaf := range layout.Leaves {
			e.add(m.stored(base+leaf.Offset, leaf.Layout), Everywhere)
			if deeper := reachable(m.pts.Contents(base+leaf.Offset), leaf.Layout); deeper.kind != termNothing {
				e.add(deeper, Everywhere)
			}
		}
	}
	return e
}
