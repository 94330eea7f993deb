package memory

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// This file defines what a location may hold at any time.

func (m *Model) stored(l pointer.Loc, layout *pointer.Layout) Term {
	if !m.thorough && (m.isOpen(l) || m.isLinkerString(l)) {
		return unknown(layout)
	}
	return Term{kind: termStored, id: int32(l)}
}

// isLinkerString reports whether -ldflags -X can set l, in place of its initialiser.
func (m *Model) isLinkerString(l pointer.Loc) bool {
	object := m.object(l)
	return object.Kind == pointer.Global && object.Layout.Kind == ir.KindString
}

// contents returns all that a leaf may hold at any of the locations of a set.
func (m *Model) contents(set pointer.Set, leaf pointer.Leaf) Term {
	switch targets := m.pts.Locs(set); {
	case len(targets) == 0, !m.thorough && (hasOutside(targets) || len(targets) > maxTargets):
		return unknown(leaf.Layout)
	case len(targets) == 1 && !hasOutside(targets):
		return m.stored(targets[0]+leaf.Offset, leaf.Layout)
	}
	return Term{kind: termContents, id: int32(set), leaf: int32(leaf.Offset), layout: leaf.Layout}
}

func (m *Model) contentsEquation(t Term) Equation {
	e := join()
	for _, base := range m.pts.Locs(pointer.Set(t.id)) {
		one := unknown(t.layout)
		if base != pointer.Outside {
			one = m.stored(base+pointer.Loc(t.leaf), t.layout)
		}
		if m.absorbs(one) {
			return join(one)
		}
		e.add(one, Everywhere)
	}
	return e
}

// pointee returns leaf k of whatever a pointer, slice or channel may ever hold.
func (m *Model) pointee(read, of Site, k int) (Term, bool) {
	elem := m.layout(of).Elem()
	if elem == nil || k >= len(elem.Leaves) {
		return Term{}, false
	}
	return m.contentsAt(read, m.pointsTo(of), elem.Leaves[k]), true
}

// entry returns leaf k of the keys (part 0) or the values (part 1) of a map.
func (m *Model) entry(read, of Site, part, k int) (Term, bool) {
	layout := m.layout(of)
	if !isMap(layout) {
		return Term{}, false
	}
	first, _ := layout.Elem().Field(part)
	return m.pointee(read, of, first+k)
}

// elements returns leaf k of what is copied out of a slice or a string.
func (m *Model) elements(read, of Site, k int, layout *pointer.Layout) Term {
	t, flows := m.pointee(read, of, k)
	switch {
	case flows && m.pointsTo(of) == 0: // always nil
		return Term{}
	case flows:
		return t
	case m.thorough:
		return valueTerm(termValue, of)
	}
	return unknown(layout)
}

// boxed returns leaf k of what an interface holds when its dynamic type is that of whole.
func (m *Model) boxed(of Site, whole *pointer.Layout, k int) Term {
	set := m.pointsTo(of)
	if boxes := m.pts.Locs(set); !m.thorough && (hasOutside(boxes) || len(boxes) > maxTargets) {
		return unknown(whole.Leaves[k].Layout)
	}
	return Term{kind: termBoxed, id: int32(set), leaf: int32(k), layout: whole}
}

func (m *Model) boxedEquation(t Term) Equation {
	e, leaf := join(), t.layout.Leaves[t.leaf]
	boxes := m.pts.Locs(pointer.Set(t.id))
	foreign := hasOutside(boxes)
	for _, base := range inside(boxes) {
		box := m.object(base)
		foreign = foreign || box.Opaque
		if box.Layout == t.layout {
			e.add(m.stored(base+leaf.Offset, leaf.Layout), Everywhere)
		}
	}
	if foreign || len(e.Inputs) == 0 {
		e.add(unknown(leaf.Layout), Everywhere)
	}
	return e
}

// leafAt returns the first of an object's leaves that lies at or after l.
func leafAt(object *pointer.Object, l pointer.Loc) int {
	k, _ := slices.BinarySearchFunc(object.Layout.Leaves, l-object.Base, func(leaf pointer.Leaf, offset pointer.Loc) int {
		return cmp.Compare(leaf.Offset, offset)
	})
	return k
}

// storedEquation joins all that l may hold when the instruction read runs, which may be Everywhere.
func (m *Model) storedEquation(l pointer.Loc, read Site) Equation {
	object := m.object(l)
	k := leafAt(object, l)
	layout := object.Layout.Leaves[k].Layout
	e := join(m.held[l]...)
	if m.isOpen(l) || m.isLinkerString(l) || object.Opaque {
		e.add(unknown(layout), Everywhere)
	}
	writes, seesFirst := m.visibleWrites(l, read)
	switch {
	case !seesFirst, object.Opaque, object.Kind == pointer.Func:
	case object.Kind != pointer.Global:
		made := Site{object.Instance, object.Site.Value()}
		for _, first := range m.initial(object, k, layout).Inputs {
			e.add(first.Term, made)
		}
	case m.locs[object.Base]&initialised == 0:
		e.add(zero(layout), Everywhere)
	}
	for _, w := range writes {
		e.add(m.writtenValue(w, layout), w.at)
	}
	return e
}

// initial defines leaf k of an object when it is made.
func (m *Model) initial(object *pointer.Object, k int, layout *pointer.Layout) Equation {
	in := object.Site
	at := Site{object.Instance, in.Value()}
	switch op := in.Op(); {
	case object.Kind == pointer.Map, object.Kind == pointer.Chan:
		if op != ir.OpMakeMap && op != ir.OpMakeChan {
			break
		}
		return join()
	case op == ir.OpAlloc:
		return join(m.allocated(at, k, layout))
	case object.Kind == pointer.Box:
		return join(m.leaf(m.operand(at, 0), k, layout))
	case op == ir.OpClosure:
		if fields, is := object.Layout.Type.(*types.Struct); is {
			binding, rest := fieldOf(object.Layout, fields, k)
			return join(m.leaf(m.operand(at, binding), rest, layout))
		}
	case op == ir.OpMakeSlice:
		return join(zero(layout))
	case op == ir.OpComposite:
		if e, flows := m.element(at, in, k, layout); flows {
			return e
		}
	case op == ir.OpBuiltin && in.Builtin() == ir.BuiltinAppend:
		return join(m.elements(at, m.operand(at, 0), k, layout), zero(layout))
	}
	return join(m.opaque(at, layout))
}

// allocated returns leaf k of the variable that an OpAlloc has just made.
func (m *Model) allocated(at Site, k int, layout *pointer.Layout) Term {
	if len(m.Instr(at).Args()) == 0 {
		return zero(layout)
	}
	return m.leaf(m.operand(at, 0), k, layout)
}
