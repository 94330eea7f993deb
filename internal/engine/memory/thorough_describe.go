package memory

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/modref"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// Description adds flows to a model, such as those through functions without a
// body. It is valid during [Options.Describe].
type Description struct{ m *thorough }

func (d *Description) define(e Equation) Term {
	d.m.described = append(d.m.described, e)
	return Term{kind: termDescribed, id: int32(len(d.m.described) - 1)}
}

// Origin returns the instruction that computes a value, looking through copies
// and through the parameters of instances that have one caller.
func (d *Description) Origin(of Site) Site { return d.m.origin(of) }

// Leaf returns the fact of leaf k of a value.
func (d *Description) Leaf(of Site, k int) Term {
	return d.m.leaves.of(of, k, d.m.prog.Layout(of).Leaves[k].Layout)
}

// Cell returns the fact of leaf k of what a pointer addresses, just before the instruction at.
func (d *Description) Cell(p Site, k int, at ir.Value) Term {
	return Term{kind: termCell, instance: p.Instance, id: int32(p.Value), leaf: int32(k), at: int32(at)}
}

// Stored returns all that the leaf at l ever holds.
func (d *Description) Stored(l pointer.Loc) Term { return d.m.locations.stored(l, nil) }

// StoredAt is Stored as the instruction read, which may be Everywhere, can see it.
func (d *Description) StoredAt(l pointer.Loc, read Site) Term {
	if read == Everywhere {
		return d.Stored(l)
	}
	return Term{kind: termStoredAt, instance: read.Instance, at: int32(read.Value), id: int32(l)}
}

// Beyond returns all that can ever be reached from a leaf with the given layout that holds set.
// Without a layout, each member is taken as what it is.
func (d *Description) Beyond(set pointer.Set, layout *pointer.Layout) Term {
	if layout == nil {
		return Term{kind: termReachable, id: int32(set)}
	}
	return reachable(set, layout)
}

// Behind returns all the memory that can be reached from a value. What it points
// to directly is taken as it is just before the instruction at, and the rest as
// it is at any time.
func (d *Description) Behind(of Site, at ir.Value) Term {
	return Term{kind: termBehind, instance: of.Instance, id: int32(of.Value), at: int32(at)}
}

// Join returns the join of the terms, as the instruction at uses them.
func (d *Description) Join(at Site, terms ...Term) Term {
	e := join(terms...)
	e.At = at
	return d.define(e)
}

// Through returns Transfer(via, operands), which is bottom unless the block of
// at is executable. Via need not be part of the program.
func (d *Description) Through(at Site, via ir.Instr, operands ...Term) Term {
	return d.define(Equation{Form: Transfer, At: at, Instr: via, Inputs: join(operands...).Inputs})
}

// Watch has solvers compute t even if nothing uses it.
func (d *Description) Watch(t Term) { d.m.watched = append(d.m.watched, t) }

// Feed joins from into leaf k of a value, which must not be a phi.
func (d *Description) Feed(to Site, k int, from Term) {
	d.m.fed[to] = append(d.m.fed[to], feed{k, from})
}

// Write says that a call may write from into the leaf at l.
func (d *Description) Write(call Site, l pointer.Loc, from Term) {
	if from.kind != termDescribed {
		from = d.define(join(from))
	}
	object := d.m.prog.Object(l)
	own := object.Instance == call.Instance && slices.ContainsFunc(d.m.Instr(call).Args(), func(arg ir.Value) bool {
		return d.m.prog.Allocation(analysed.At(call.Instance, arg)) == object.Site.Value()
	})
	d.m.writes = append(d.m.writes, modref.Write{Loc: l, At: call, Leaf: from.id, Own: own, Extra: true})
}

// Reset says that a call surely replaces all that its operand p points to.
func (d *Description) Reset(call Site, p ir.Value) {
	of, nothing := analysed.At(call.Instance, p), d.define(join())
	if elem := d.m.prog.Layout(of).Elem(); elem != nil {
		d.m.reset[call] = p
		for _, base := range analysed.Inside(d.m.prog.Pointers.Locs(d.m.prog.PointsTo(of))) {
			for _, leaf := range elem.Leaves {
				d.Write(call, base+leaf.Offset, nothing)
			}
		}
	}
}

// Holds says that the leaf at l may hold from at any time. In an opaque object,
// a store that surely replaces it still counts.
func (d *Description) Holds(l pointer.Loc, from Term) { d.m.held[l] = append(d.m.held[l], from) }

func (m *thorough) resets(call Site, c Cell) bool {
	p, described := m.reset[call]
	if !described || m.Instr(call).Mode() != ir.Now {
		return false
	}
	_, within := m.ssa.Within(c.id, call.With(p), m.prog.Layout(call.With(p)).Elem())
	return within
}

func (m *thorough) cellEquation(t Term) Equation {
	if c, exists := m.cells.at(t.site(), int(t.leaf)); exists {
		return join(m.cells.before(c, ir.Value(t.at)))
	}
	return join()
}

// behindEquation defines the memory that can be reached from a value at a point.
func (m *thorough) behindEquation(t Term) Equation {
	of, e := t.site(), join()
	e.At = analysed.At(t.instance, ir.Value(t.at))
	for op := m.Instr(of).Op(); op == ir.OpBox || analysed.IsCopy(op); op = m.Instr(of).Op() {
		if of = m.prog.Operand(of, 0); op == ir.OpBox {
			for k, leaf := range m.prog.Layout(of).Leaves {
				e.add(m.leaves.of(of, k, leaf.Layout), Everywhere)
			}
		}
	}
	beyond := func(value, gate Site) {
		for k, leaf := range m.prog.Layout(value).Leaves {
			if deeper := reachable(m.prog.Pointers.LeafPointsTo(value.Instance, value.Value, k), leaf.Layout); deeper.kind != termNothing {
				e.add(deeper, gate)
			}
		}
	}
	if stores, known := m.storesFor(m.origin(of)); known {
		for _, store := range stores {
			beyond(m.prog.Operand(store, 2), store)
		}
		return e
	}
	layout := m.prog.Layout(of)
	if layout.Elem() == nil || layout.Kind == ir.KindArray || len(m.prog.Pointers.Locs(m.prog.PointsTo(of))) > maxOrdered {
		beyond(of, Everywhere)
		return e
	}
	for k, leaf := range layout.Elem().Leaves {
		if layout.Kind == ir.KindPointer {
			e.add(Term{kind: termCell, instance: of.Instance, id: int32(of.Value), leaf: int32(k), at: t.at}, Everywhere)
		} else {
			e.add(m.contentsAt(e.At, m.prog.PointsTo(of), leaf), Everywhere)
		}
		for _, base := range analysed.Inside(m.prog.Pointers.Locs(m.prog.PointsTo(of))) {
			if deeper := reachable(m.prog.Pointers.Contents(base+leaf.Offset), leaf.Layout); deeper.kind != termNothing {
				e.add(deeper, Everywhere)
			}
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

func (m *thorough) reachableEquation(t Term) Equation {
	e := join()
	for _, base := range analysed.Inside(m.prog.Pointers.Locs(pointer.Set(t.id))) {
		layout := t.layout
		if object := m.prog.Object(base); layout == nil && object.Base == base { // a box or a closure
			layout = object.Layout
		} else if layout == nil {
			layout = m.prog.Pointers.LayoutAt(base)
		}
		if layout == nil {
			continue
		}
		for _, leaf := range layout.Leaves {
			e.add(m.locations.stored(base+leaf.Offset, leaf.Layout), Everywhere)
			if deeper := reachable(m.prog.Pointers.Contents(base+leaf.Offset), leaf.Layout); deeper.kind != termNothing {
				e.add(deeper, Everywhere)
			}
		}
	}
	return e
}
