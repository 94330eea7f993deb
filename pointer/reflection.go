package pointer

import (
	"go/types"

	"github.com/bits-and-blooms/bitset"

	"github.com/sparseflow/sparseflow/pointer/internal/layout"
)

// exposure is the set of the types that outside code knows of.
type exposure struct {
	known   bitset.BitSet // by the ID of a Layout
	pending []*Layout     // those that reflection has yet to follow

	// wholeProgram is set if all Go code has a body. Outside code is then
	// assembly, C and unsafe, which get a value's bits but not its type.
	wholeProgram bool
}

func (e *exposure) add(l *Layout) {
	if !e.known.Test(l.ID) {
		e.known.Set(l.ID)
		e.pending = append(e.pending, l)
	}
}

// addStatic adds the static type of a value that crosses to or from outside
// code, since Go code there can put the value in an interface. A whole program
// does that only in sight, so the boxes that escape tell of all types but the
// open ones, which have no box.
func (e *exposure) addStatic(l *Layout) {
	if !e.wholeProgram || l.Open {
		e.add(l)
	}
}

// reflection works out what outside code can do with the types that it knows.
//
// Given a value of
//
//	type Tree struct{ labels []Label }
//
// it can ask for the type of the field and then for that of the element, make a
// Label, and call its exported methods, though no Label has ever escaped. The
// signatures of those methods lead to more types.
type reflection struct {
	outside *outside
	types   []*Layout // the exposed types that may have methods

	// Outside code cannot name an unexported method. One is entered only once
	// our own code calls a method of that name on an interface from outside.
	callable map[methodKey]bool
	waiting  map[methodKey][]*types.Func // the exposed methods that are not callable yet
}

func newReflection(o *outside) *reflection {
	return &reflection{outside: o, callable: map[methodKey]bool{}, waiting: map[methodKey][]*types.Func{}}
}

func (r *reflection) expose(t types.Type) { r.outside.exposed.add(r.outside.heap.layouts.Of(t)) }

// follow acts on the types that were exposed since the last call.
func (r *reflection) follow() {
	for e := r.outside.exposed; len(e.pending) > 0; {
		l := e.pending[len(e.pending)-1]
		e.pending = e.pending[:len(e.pending)-1]
		r.followType(l)
	}
}

func (r *reflection) followType(l *Layout) {
	layout.EachComponent(l.Type, r.expose)
	switch t := l.Type.(type) {
	case *types.TypeParam:
		r.expose(t.Constraint())
	case *types.Struct:
		r.types = append(r.types, l)
	case *types.Named:
		switch {
		case !r.outside.functions.isLoaded(t.Obj().Pkg()):
			// It leads only to types of ours that are exported, or are its arguments.
		case l.Open && t != t.Origin():
			r.expose(t.Origin())
		default:
			layout.EachComponent(t.Underlying(), r.expose)
			r.types = append(r.types, l)
			for m := range t.Methods() {
				r.exposeMethod(m)
			}
		}
	}
}

func (r *reflection) exposeMethod(m *types.Func) {
	if key := keyOfMethod(nil, m); m.Exported() || r.callable[key] {
		r.outside.enterDeclared(m)
		layout.EachComponent(m.Type(), r.expose)
	} else {
		r.waiting[key] = append(r.waiting[key], m)
	}
}

// makeCallable lets outside code call each exposed method of m's name.
func (r *reflection) makeCallable(m *types.Func) {
	if key := keyOfMethod(nil, m); !m.Exported() && !r.callable[key] {
		r.callable[key] = true
		for _, concrete := range r.waiting[key] {
			r.exposeMethod(concrete)
		}
	}
}
