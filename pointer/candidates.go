package pointer

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer/internal/layout"
)

// origin says what an interface or a function value from outside may be. One of
// its fields is set.
type origin struct {
	dynamic  *Layout   // an interface with this dynamic type
	function *callable // this function
	anyOf    *Layout   // anything of this static type that outside code can have
}

// candidate is code that a call of a value from outside may reach: an instance,
// or else a declared function in any of the instances that outside code calls.
type candidate struct {
	instance InstanceID
	object   *types.Func
}

// candidates finds what the calls of values from outside may reach. Solving has
// no need of that, since it lets outside code call them all.
type candidates struct {
	calls   *calls
	layouts *layout.Table

	exposed       map[methodKey][]*Layout // by name: the exposed types with such a method
	lent          map[lentKey][]InstanceID
	lentFunctions map[*types.Package][]*callable // by the package that may call them
	known         map[candidateKey][]candidate
}

// lentKey names the calls of a method that one package makes.
type lentKey struct {
	caller *types.Package
	name   string
}

// candidateKey is all that the candidates of a call depend on.
type candidateKey struct {
	from    origin
	operand *Layout
	method  *types.Func    // nil for a function value
	library *types.Package // the caller's, if it may call something that is lent
}

func newCandidates(c *calls) *candidates {
	cs := &candidates{
		calls: c, layouts: c.heap.layouts,
		exposed: map[methodKey][]*Layout{}, lent: map[lentKey][]InstanceID{}, known: map[candidateKey][]candidate{},
		lentFunctions: map[*types.Package][]*callable{},
	}
	for _, t := range c.reflection.types {
		if t.Kind == ir.KindInterface {
			continue
		}
		t = cs.addressOf(t) // it has all the methods of t
		for selection := range cs.layouts.MethodSet(t).Methods() {
			m, _ := selection.Obj().(*types.Func)
			cs.exposed[keyOfMethod(nil, m)] = append(cs.exposed[keyOfMethod(nil, m)], t)
		}
	}
	// Only a library and its dependencies get hold of what it is lent.
	for _, t := range c.library.loans.allTerms {
		if len(t.called)+len(t.functions) == 0 {
			continue
		}
		for _, pkg := range withImports(t.library) {
			cs.lentFunctions[pkg] = append(cs.lentFunctions[pkg], t.functions...)
			for _, i := range t.called {
				key := lentKey{pkg, c.instances.all[i].Func.Object.Name()}
				cs.lent[key] = append(cs.lent[key], i)
			}
		}
	}
	return cs
}

func (cs *candidates) addressOf(t *Layout) *Layout { return cs.layouts.Of(types.NewPointer(t.Type)) }

// withImports returns a package and all that it depends on, but for the runtime.
// What that calls, such as a finalizer, has been kept.
func withImports(pkg *types.Package) []*types.Package {
	all, seen := []*types.Package{pkg}, map[*types.Package]bool{}
	for i := 0; i < len(all); i++ {
		for _, imported := range all[i].Imports() {
			if !seen[imported] && imported.Path() != "runtime" {
				seen[imported] = true
				all = append(all, imported)
			}
		}
	}
	return all
}

// keyOf returns the key of a site whose first operand has some origin.
func (cs *candidates) keyOf(id siteID, from origin) candidateKey {
	call := cs.calls.instr(id)
	key := candidateKey{from: from, operand: cs.calls.layoutAt(id, call.Arg(0))}
	caller := call.Func().Pkg.Types
	isLent := cs.lentFunctions[caller] != nil
	if call.Op() == ir.OpInvoke {
		key.method = calledObject(call)
		isLent = cs.lent[lentKey{caller, key.method.Name()}] != nil
	}
	if isLent {
		key.library = caller
	}
	return key
}

// of returns the candidates of a call, perhaps with repeats.
func (cs *candidates) of(key candidateKey) []candidate {
	found, known := cs.known[key]
	if known {
		return found
	}
	switch from := key.from; {
	case from.function != nil:
		found = cs.function(from.function.function)
	case key.method == nil:
		found = cs.functions(slices.Concat(cs.calls.outside.funcs, cs.lentFunctions[key.library]), key.operand)
	case from.dynamic != nil:
		found = cs.methods([]*Layout{from.dynamic}, key.operand, key.operand, key.method)
	default:
		found = cs.methods(cs.exposed[keyOfMethod(nil, key.method)], key.operand, from.anyOf, key.method)
		for _, i := range cs.lent[lentKey{key.library, key.method.Name()}] {
			receiver := cs.calls.instances.all[i].sig.params[0].Layout
			if cs.layouts.Implements(receiver, key.operand) || cs.layouts.Implements(cs.addressOf(receiver), key.operand) {
				found = append(found, candidate{instance: i})
			}
		}
	}
	cs.known[key] = found
	return found
}

// function returns the candidates for a function, if it has escaped or is lent.
func (cs *candidates) function(f function) (found []candidate) {
	if f.body == nil {
		return []candidate{{NoInstance, f.object}}
	}
	for _, i := range cs.calls.instances.byFunc[f.body] {
		if in := &cs.calls.instances.all[i]; (in.entered || in.CalledBack) && in.env == f.env {
			found = append(found, candidate{instance: i})
		}
	}
	return found
}

// methods returns the method of each of some types that implements iface, and
// also static if that is an interface. Where the method is promoted from an
// embedded interface, it may be that of any exposed type which implements that.
func (cs *candidates) methods(among []*Layout, iface, static *Layout, abstract *types.Func) (found []candidate) {
	seen := map[*Layout]bool{}
	var add func(among []*Layout, iface, static *Layout)
	add = func(among []*Layout, iface, static *Layout) {
		for _, t := range among {
			if !cs.layouts.Implements(t, iface) || static.Kind == ir.KindInterface && !cs.layouts.Implements(t, static) {
				continue
			}
			m, _ := cs.layouts.MethodSet(t).Lookup(abstract.Pkg(), abstract.Name()).Obj().(*types.Func)
			if receiver := cs.layouts.Of(m.Signature().Recv().Type()); receiver.Kind != ir.KindInterface {
				if cs.mayRun(m.Origin()) {
					found = append(found, candidate{NoInstance, m.Origin()})
				}
			} else if !seen[receiver] {
				seen[receiver] = true
				add(cs.exposed[keyOfMethod(nil, abstract)], receiver, receiver)
			}
		}
	}
	add(among, iface, static)
	return found
}

func (cs *candidates) mayRun(f *types.Func) bool {
	body := cs.calls.functions.bodies[f]
	return body == nil || len(cs.calls.instances.byFunc[body]) > 0
}

// functions returns those of some functions that a value of type t may be.
func (cs *candidates) functions(among []*callable, t *Layout) (found []candidate) {
	want, _ := ir.CoreType(t.Type).(*types.Signature)
	for _, c := range among {
		sig, _ := ir.CoreType(c.typ.Type).(*types.Signature)
		if want == nil || cs.mayBeAlike(sig.Params(), want.Params()) && cs.mayBeAlike(sig.Results(), want.Results()) {
			found = append(found, cs.function(c.function)...)
		}
	}
	return found
}

// mayBeAlike reports whether two lists of types are identical, tags aside, or
// may become so when their type parameters are bound.
func (cs *candidates) mayBeAlike(xs, ys *types.Tuple) bool {
	if xs.Len() != ys.Len() {
		return false
	}
	for i := range xs.Len() {
		x, y := cs.layouts.Of(xs.At(i).Type()), cs.layouts.Of(ys.At(i).Type())
		if x.Open || y.Open {
			if x.Kind != y.Kind && x.Kind != ir.KindGeneric && y.Kind != ir.KindGeneric {
				return false
			}
		} else if !types.IdenticalIgnoreTags(x.Type, y.Type) {
			return false
		}
	}
	return true
}
