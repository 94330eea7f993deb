package memory

import (
	"go/types"

	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/modref"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// locations defines what a location may hold at any time: its first value, and
// each write that can run. This is the flow-insensitive view of memory.
type locations struct {
	*phases
	leaves *leaves
}

// stored returns all that the leaf at l ever holds.
func (x *locations) stored(l pointer.Loc, layout *pointer.Layout) Term {
	if x.isSetUnseen(l) {
		return unknown(layout)
	}
	return Term{kind: termStored, id: int32(l)}
}

// isSetUnseen reports whether l is open, or a string that -ldflags -X can set in place of its initialiser.
func (x *locations) isSetUnseen(l pointer.Loc) bool {
	object := x.prog.Object(l)
	return x.modref.IsOpen(l) || object.Kind == pointer.Global && object.Layout.Kind == ir.KindString
}

// isVague reports whether a set says too little for its members to be worth joining.
func (x *locations) isVague(targets []pointer.Loc) bool {
	return analysed.HasOutside(targets) || len(targets) > modref.MaxTargets
}

// contents returns all that a leaf may hold at any of the members of a set.
func (x *locations) contents(set pointer.Set, leaf pointer.Leaf) Term {
	switch targets := x.prog.Pointers.Locs(set); {
	case len(targets) == 0, x.isVague(targets):
		return unknown(leaf.Layout)
	case len(targets) == 1 && !analysed.HasOutside(targets):
		return x.stored(targets[0]+leaf.Offset, leaf.Layout)
	}
	return Term{kind: termContents, id: int32(set), leaf: int32(leaf.Offset), layout: leaf.Layout}
}

func (x *locations) contentsEquation(t Term) Equation {
	e := join()
	for _, base := range x.prog.Pointers.Locs(pointer.Set(t.id)) {
		one := unknown(t.layout)
		if base != pointer.Outside {
			one = x.stored(base+pointer.Loc(t.leaf), t.layout)
		}
		if x.absorbs(one) {
			return join(one)
		}
		e.add(one, Everywhere)
	}
	return e
}

// pointee returns leaf k of whatever a pointer, slice or channel may hold when the instruction read runs.
func (x *locations) pointee(read, of Site, k int) (Term, bool) {
	elem := x.prog.Layout(of).Elem()
	if elem == nil || k >= len(elem.Leaves) {
		return Term{}, false
	}
	return x.contents(x.prog.PointsTo(of), elem.Leaves[k]), true
}

// The parts of a map's entries.
const (
	mapKey = iota
	mapValue
)

// entry returns leaf k of the keys or the values of a map.
func (x *locations) entry(read, of Site, part, k int) (Term, bool) {
	layout := x.prog.Layout(of)
	if layout.Kind != ir.KindMap {
		return Term{}, false
	}
	first, _ := layout.Elem().Field(part)
	return x.pointee(read, of, first+k)
}

// elements returns leaf k of what is copied out of a slice or a string.
func (x *locations) elements(read, of Site, k int, layout *pointer.Layout) Term {
	t, flows := x.pointee(read, of, k)
	switch {
	case flows && x.prog.PointsTo(of) == 0: // always nil
		return Term{}
	case flows:
		return t
	}
	return unknown(layout)
}

// boxed returns leaf k of what an interface holds when its dynamic type is that of whole.
func (x *locations) boxed(of Site, whole *pointer.Layout, k int) Term {
	if x.isVague(x.prog.Targets(of)) {
		return unknown(whole.Leaves[k].Layout)
	}
	return Term{kind: termBoxed, id: int32(x.prog.PointsTo(of)), leaf: int32(k), layout: whole}
}

func (x *locations) boxedEquation(t Term) Equation {
	e, leaf := join(), t.layout.Leaves[t.leaf]
	boxes := x.prog.Pointers.Locs(pointer.Set(t.id))
	foreign := analysed.HasOutside(boxes)
	for _, base := range analysed.Inside(boxes) {
		box := x.prog.Object(base)
		if box.Layout == t.layout {
			e.add(x.stored(base+leaf.Offset, leaf.Layout), Everywhere)
		}
	}
	if foreign || len(e.Inputs) == 0 {
		e.add(unknown(leaf.Layout), Everywhere)
	}
	return e
}

// storedEquation joins what some writes put in l and, if withFirst is set, its first value.
func (x *locations) storedEquation(l pointer.Loc, writes []modref.Write, withFirst bool) Equation {
	object := x.prog.Object(l)
	k := analysed.LeafAt(object, l)
	layout := object.Layout.Leaves[k].Layout
	e := join()
	if x.isSetUnseen(l) {
		e.add(unknown(layout), Everywhere)
	}
	switch {
	case !withFirst, object.Kind == pointer.Func:
	case object.Kind != pointer.Global:
		made := analysed.At(object.Instance, object.Site.Value())
		for _, first := range x.initial(object, k, layout).Inputs {
			e.add(first.Term, made)
		}
	case !x.initialised[object.Base]:
		e.add(zero(layout), Everywhere)
	}
	for _, w := range writes {
		e.add(x.written(w, layout), w.At)
	}
	return e
}

// initial defines leaf k of an object when it is made.
func (x *locations) initial(object *pointer.Object, k int, layout *pointer.Layout) Equation {
	in := object.Site
	at := analysed.At(object.Instance, in.Value())
	switch op := in.Op(); {
	case object.Kind == pointer.Map, object.Kind == pointer.Chan:
		if op == ir.OpMakeMap || op == ir.OpMakeChan {
			return join()
		}
	case op == ir.OpAlloc:
		return join(x.leaves.allocated(at, k, layout))
	case object.Kind == pointer.Box:
		return join(x.leaves.storedOperand(at, 0, k, layout))
	case op == ir.OpClosure:
		if _, hasBindings := object.Layout.Type.(*types.Struct); hasBindings {
			binding, leaf := analysed.FieldOf(object.Layout, k)
			return join(x.leaves.storedOperand(at, binding, leaf, layout))
		}
	case op == ir.OpMakeSlice:
		return join(zero(layout))
	case op == ir.OpComposite:
		if e, flows := x.leaves.composite(at, k, layout); flows {
			return e
		}
	case op == ir.OpBuiltin && in.Builtin() == ir.BuiltinAppend:
		return join(x.elements(at, x.prog.Operand(at, 0), k, layout), zero(layout))
	}
	return join(unknown(layout))
}

// written returns what w puts in its location, whose layout is given.
func (x *locations) written(w modref.Write, layout *pointer.Layout) Term {
	in, k := x.prog.Instr(w.At), int(w.Leaf)
	switch {
	case in.Op() == ir.OpMapStore:
		if keys, _ := x.prog.Layout(x.prog.Operand(w.At, 0)).Elem().Field(mapValue); k >= keys {
			return x.leaves.storedOperand(w.At, 2, k-keys, layout)
		}
	case in.Op() == ir.OpBuiltin && in.Builtin() == ir.BuiltinClear:
		return zero(layout)
	case in.Op() != ir.OpBuiltin && in.Op().IsCall():
		return unknown(layout)
	case in.Op() == ir.OpBuiltin:
		return x.elements(w.At, x.prog.Operand(w.At, 1), k, layout)
	}
	return x.leaves.storedOperand(w.At, 1, k, layout)
}
