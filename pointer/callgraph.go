package pointer

import (
	"go/types"
	"iter"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer/internal/layout"
)

// Callee is a function that a call may reach. With neither field, it is outside
// code of which not even the name is known.
type Callee struct {
	Func   *ir.Func    // nil if it has no body
	Object *types.Func // nil for a function literal
}

// Name returns the qualified name, or "outside".
func (c Callee) Name() string {
	switch {
	case c.Func != nil:
		return c.Func.Name()
	case c.Object != nil:
		return ir.ObjectName(c.Object)
	}
	return "outside"
}

// Edge says that a call may reach a function.
type Edge struct {
	Site   ir.Instr // its Func is the caller
	Callee Callee
}

// Calls yields the call graph in the terms of the source, each edge once and in
// a fixed order. The instances of a function are one, and a call of a wrapper
// is a call of the method behind it. A call of a value from outside reaches
// each escaped function or method of its type, and outside code.
func (r *Result) Calls() iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		g := newCallGraph(r.calls)
		for id := range InstanceID(len(r.instances.all)) {
			in := &r.instances.all[id]
			instances := r.instances.byFunc[in.Func]
			if in.Func.Role == ir.Wrapper || instances[0] != id {
				continue
			}
			// Every instance of a function has the same sites in the same order.
			for k := range in.endSite - in.firstSite {
				g.reset()
				for _, i := range instances {
					g.addSite(r.instances.all[i].firstSite + k)
				}
				for _, callee := range g.callees {
					if !yield(Edge{r.calls.instr(in.firstSite + k), callee}) {
						return
					}
				}
			}
		}
	}
}

// callGraph gathers the callees of one call after another.
type callGraph struct {
	calls     *calls
	instances *instances
	layouts   *layout.Table

	byName   map[methodKey][]*Layout // the exposed types with a method
	byType   map[*Layout][]function  // the escaped functions that a value may be
	byMethod map[methodKey][]*types.Func

	callees []Callee
	round   int
	listed  map[Callee]int // the round in which it last was
	visited map[visit]int
}

// visit is a wrapper or an interface method that has been looked through.
type visit struct {
	wrapper InstanceID
	method  methodKey
}

func newCallGraph(c *calls) *callGraph {
	g := &callGraph{
		calls: c, instances: c.instances, layouts: c.heap.layouts,
		byName: map[methodKey][]*Layout{}, byType: map[*Layout][]function{}, byMethod: map[methodKey][]*types.Func{},
		listed: map[Callee]int{}, visited: map[visit]int{},
	}
	for _, t := range c.reflection.types {
		if t.Kind == ir.KindInterface {
			continue
		}
		t = g.layouts.Of(types.NewPointer(t.Type)) // it has all the methods of t
		for selection := range g.layouts.MethodSet(t).Methods() {
			m, _ := selection.Obj().(*types.Func)
			g.byName[keyOfMethod(nil, m)] = append(g.byName[keyOfMethod(nil, m)], t)
		}
	}
	return g
}

func (g *callGraph) reset() {
	g.callees = g.callees[:0]
	g.round++
}

func (g *callGraph) add(c Callee) {
	if g.listed[c] != g.round {
		g.listed[c] = g.round
		g.callees = append(g.callees, c)
	}
}

func (g *callGraph) firstVisit(v visit) bool {
	first := g.visited[v] != g.round
	g.visited[v] = g.round
	return first
}

func (g *callGraph) addDeclared(object *types.Func) {
	g.add(Callee{g.calls.functions.bodies[object.Origin()], object.Origin()})
}

func (g *callGraph) addSite(id siteID) {
	s, call := &g.calls.sites[id], g.calls.instr(id)
	for _, callee := range s.callees {
		g.addInstance(callee)
	}
	for _, object := range g.calls.bodiless[id] {
		g.addDeclared(object)
	}
	switch {
	case call.Op() == ir.OpCall && s.outside:
		g.addDeclared(calledObject(call))
	case s.unknown:
		g.add(Callee{})
		operand := g.calls.layoutAt(id, call.Arg(0))
		if call.Op() == ir.OpInvoke {
			g.addExposed(operand, calledObject(call))
			break
		}
		for _, f := range g.escapedOfType(operand) {
			if f.body == nil {
				g.addDeclared(f.object)
			} else {
				g.addInstance(g.enteredInstance(f))
			}
		}
	}
}

// enteredInstance returns an instance of f that outside code calls.
func (g *callGraph) enteredInstance(f function) InstanceID {
	instances := g.instances.byFunc[f.body]
	return instances[slices.IndexFunc(instances, func(i InstanceID) bool { return g.instances.all[i].FromOutside && g.instances.all[i].env == f.env })]
}

func (g *callGraph) addInstance(id InstanceID) {
	in := &g.instances.all[id]
	if in.Func.Role != ir.Wrapper {
		g.add(Callee{in.Func, in.Func.Object})
	} else if g.firstVisit(visit{wrapper: id}) {
		for s := in.firstSite; s < in.endSite; s++ {
			g.addSite(s)
		}
	}
}

// addExposed adds the method of each exposed type that implements iface.
func (g *callGraph) addExposed(iface *Layout, method *types.Func) {
	key := keyOfMethod(iface, method)
	if !g.firstVisit(visit{NoInstance, key}) {
		return
	}
	methods, known := g.byMethod[key]
	if !known {
		for _, t := range g.byName[keyOfMethod(nil, method)] {
			if g.layouts.Implements(t, iface) {
				m, _ := g.layouts.MethodSet(t).Lookup(method.Pkg(), method.Name()).Obj().(*types.Func)
				methods = append(methods, m)
			}
		}
		g.byMethod[key] = methods
	}
	for _, m := range methods {
		if recv := g.layouts.Of(m.Signature().Recv().Type()); recv.Kind == ir.KindInterface {
			g.addExposed(recv, m) // promoted from an embedded interface
		} else {
			g.addDeclared(m)
		}
	}
}

// escapedOfType returns the escaped functions that a value of type t may be.
func (g *callGraph) escapedOfType(t *Layout) []function {
	funcs, known := g.byType[t]
	if known {
		return funcs
	}
	want, _ := ir.CoreType(t.Type).(*types.Signature)
	for _, c := range g.calls.outside.funcs {
		sig, _ := ir.CoreType(c.typ.Type).(*types.Signature)
		if want == nil || g.mayBeAlike(sig.Params(), want.Params()) && g.mayBeAlike(sig.Results(), want.Results()) {
			funcs = append(funcs, c.function)
		}
	}
	g.byType[t] = funcs
	return funcs
}

// mayBeAlike reports whether two lists of types are identical, tags aside, or
// may become so when their type parameters are bound.
func (g *callGraph) mayBeAlike(xs, ys *types.Tuple) bool {
	if xs.Len() != ys.Len() {
		return false
	}
	for i := range xs.Len() {
		x, y := g.layouts.Of(xs.At(i).Type()), g.layouts.Of(ys.At(i).Type())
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
