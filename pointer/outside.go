package pointer

import (
	"go/types"

	"github.com/bits-and-blooms/bitset"

	"github.com/sparseflow/sparseflow/ir"
)

// outside is what the code that we cannot see has got hold of.
//
// Since Outside stands for every escaped location, a set that holds it need
// not list them. That keeps the sets of a real program small, most of all in a
// library, where nearly all escapes.
type outside struct {
	escaped  bitset.BitSet // by Loc
	escapes  int32         // how often escaped has changed
	trimmed  []trimmed     // by Set
	handed   []*callable   // the function values that have escaped
	exposure []*Layout     // the exposed types that may have methods

	newlyExposed []*Layout
	// untyped is set if all the Go code that handles our values has a body: see [analysis.show].
	untyped bool
	// incomplete is set if some package does not compile, so that a type may
	// have methods that we do not know of.
	incomplete bool

	// An unexported method is entered only once our own code calls it on an
	// interface from outside.
	openMethods   map[methodKey]bool
	closedMethods map[methodKey][]*types.Func

	// A field that has escaped alone takes its object along once unsafe code
	// gets a pointer from outside that may point to it.
	punned      map[shape]bool
	loneFields  map[shape][]Loc
	fieldShapes []shape // the keys of loneFields, in a fixed order
}

type trimmed struct {
	set     Set
	escapes int32
}

// shape is what two types share if a pointer to one converts to a pointer to the other.
type shape struct {
	kind ir.Kind
	size int32
}

var anyShape = shape{ir.KindGeneric, 1}

func shapeOf(l *Layout) shape { return shape{l.slots[0].layout.Kind, l.Size} }

// toOutside hands a value to outside code.
func (a *analysis) toOutside(value node, l *Layout) {
	a.show(l)
	a.flow(world, value, l.pointers)
}

// fromOutside makes outside code the source of a value.
func (a *analysis) fromOutside(value node, l *Layout, origin family) {
	if a.Optimistic {
		a.invent(value, l, origin)
		return
	}
	a.show(l)
	a.flow(value, world, l.pointers)
}

// letEscape has l escape in the next wave, when no node is being visited.
func (a *analysis) letEscape(l Loc) { a.include(world, a.sets.singleton(l)) }

func (a *analysis) escapeAll(set Set) {
	for _, l := range a.sets.locs(set) {
		if !a.escaped.Test(uint(l)) {
			a.escape(l)
		}
	}
}

func (a *analysis) escape(l Loc) {
	a.escapes++
	a.escaped.Set(uint(l))
	o := a.objectAt(l)
	if o.Kind == Closure || o.Kind == Func {
		a.handOver(l)
		return
	}
	layout, contents := a.slotAt(l).layout, a.cells[l].contents
	for part := range uint(layout.Size) {
		a.escaped.Set(uint(l) + part)
	}
	switch {
	case a.Optimistic:
		a.lend(l, layout)
	case o.Kind == Box:
		a.expose(o.Layout)
		a.toOutside(contents, o.Layout)
	default:
		if l != o.Base {
			a.escapeAlone(l, layout)
		}
		for i := range layout.pointers {
			a.mergeIntoWorld(contents.plus(i))
		}
	}
}

func (a *analysis) handOver(l Loc) {
	if code := a.objectAt(l).code; code != nil {
		a.handed = append(a.handed, code)
		a.enter(code.function, a.closureAt(l), 0)
	}
}

// enter lets outside code call f, and supply its parameters from skip on.
func (a *analysis) enter(f function, closure ObjectID, skip int) InstanceID {
	if f.fn == nil {
		return NoInstance
	}
	id := a.instanceFor(f, noSite, closure)
	a.enterInstance(id, skip)
	return id
}

func (a *analysis) enterInstance(id InstanceID, skip int) {
	if a.instances[id].FromOutside {
		return
	}
	a.instances[id].FromOutside = true
	in := a.instances[id]
	for instr := range in.Func.Code(ir.Entry) {
		if instr.Op() == ir.OpParam && instr.Index() >= skip {
			param := in.shape.params[instr.Index()]
			a.fromOutside(in.params.plus(param.pointer), param.layout, family{instance: id, site: instr.Value()})
		}
	}
	for _, param := range in.shape.params {
		a.show(param.layout)
	}
	a.toOutside(in.results, in.shape.results)
}

// withoutEscaped drops the members that Outside stands for.
func (a *analysis) withoutEscaped(set Set) Set {
	if set <= onlyOutside {
		return set
	}
	if int(set) >= len(a.trimmed) {
		a.trimmed = append(a.trimmed, make([]trimmed, len(a.sets.spans)-len(a.trimmed))...)
	}
	t := &a.trimmed[set]
	if t.escapes == 0 {
		t.set = set
	}
	if t.escapes != a.escapes {
		*t = trimmed{a.sets.filter(t.set, func(l Loc) bool { return l == Outside || !a.escaped.Test(uint(l)) }), a.escapes}
	}
	return t.set
}

// pun lets the whole objects escape, since arithmetic reaches all of them.
func (a *analysis) pun(set Set, pointee *Layout) {
	for _, l := range a.sets.locs(set) {
		if l == Outside {
			a.punFields(shapeOf(pointee))
		} else {
			a.escapeWhole(l)
		}
	}
}

func (a *analysis) punFields(s shape) {
	if a.punned[s] {
		return
	}
	a.punned[s] = true
	for _, other := range a.fieldShapes {
		if s == other || s == anyShape {
			for _, l := range a.loneFields[other] {
				a.escapeWhole(l)
			}
		}
	}
}

func (a *analysis) escapeWhole(l Loc) {
	o := a.objectAt(l)
	a.letEscape(o.Base)
	a.show(o.Layout)
}

func (a *analysis) escapeAlone(l Loc, layout *Layout) {
	for _, part := range layout.slots {
		s := shapeOf(part.layout)
		if a.punned[s] || a.punned[anyShape] {
			a.escapeWhole(l)
			return
		}
		if a.loneFields[s] == nil {
			a.fieldShapes = append(a.fieldShapes, s)
		}
		a.loneFields[s] = append(a.loneFields[s], l)
	}
}

// show notes that a value of some static type crosses to or from outside code.
// Go code there can put it in an interface. Assembly, C and unsafe get only its
// bits, so in a whole program reflection learns of types from boxes alone. An
// open type has no box.
func (a *analysis) show(l *Layout) {
	if !a.untyped || l.open {
		a.expose(l)
	}
}

// expose tells outside code of a type. By reflection it can then make a value
// of that type or of any type that it leads to, and call the exported methods.
func (a *analysis) expose(l *Layout) {
	if !l.exposed && !a.Optimistic {
		l.exposed = true
		a.newlyExposed = append(a.newlyExposed, l)
	}
}

// followExposure acts on the types that were exposed since the last call.
func (a *analysis) followExposure() {
	exposeType := func(t types.Type) { a.expose(a.layouts.of(t)) }
	for len(a.newlyExposed) > 0 {
		l := a.newlyExposed[len(a.newlyExposed)-1]
		a.newlyExposed = a.newlyExposed[:len(a.newlyExposed)-1]
		eachComponent(l.Type, exposeType)
		switch t := l.Type.(type) {
		case *types.TypeParam:
			exposeType(t.Constraint())
		case *types.Struct:
			a.exposure = append(a.exposure, l)
		case *types.Named:
			switch {
			case a.packages[t.Obj().Pkg()] == nil:
				// It leads only to types of ours that are exported, or are its arguments.
			case l.open && t != t.Origin():
				exposeType(t.Origin())
			default:
				eachComponent(t.Underlying(), exposeType)
				a.exposure = append(a.exposure, l)
				for m := range t.Methods() {
					a.exposeMethod(m)
				}
			}
		}
	}
}

func (a *analysis) exposeMethod(m *types.Func) {
	if key := keyOfMethod(nil, m); m.Exported() || a.openMethods[key] {
		a.enter(a.declared(m, nil, nil), 0, 0)
		eachComponent(m.Type(), func(t types.Type) { a.expose(a.layouts.of(t)) })
	} else {
		a.closedMethods[key] = append(a.closedMethods[key], m)
	}
}

// openMethod lets outside code call each exposed method of m's name.
func (a *analysis) openMethod(m *types.Func) {
	if key := keyOfMethod(nil, m); !m.Exported() && !a.openMethods[key] {
		a.openMethods[key] = true
		for _, concrete := range a.closedMethods[key] {
			a.exposeMethod(concrete)
		}
	}
}
