package pointer

import (
	"go/types"
	"iter"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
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
		g := r.a.newCallGraph()
		for id := range InstanceID(len(r.a.instances)) {
			in := &r.a.instances[id]
			instances := r.a.instancesOf[in.Func]
			if in.Func.Role == ir.Wrapper || instances[0] != id {
				continue
			}
			// Every instance of a function has the same sites in the same order.
			for k := range in.endSite - in.firstSite {
				g.reset()
				for _, i := range instances {
					g.addSite(r.a.instances[i].firstSite + k)
				}
				for _, callee := range g.callees {
					if !yield(Edge{r.a.instrAt(in.firstSite + k), callee}) {
						return
					}
				}
			}
		}
	}
}

// callGraph gathers the callees of one call after another.
type callGraph struct {
	*analysis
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

func (a *analysis) newCallGraph() *callGraph {
	g := &callGraph{
		analysis: a, byName: map[methodKey][]*Layout{}, byType: map[*Layout][]function{}, byMethod: map[methodKey][]*types.Func{},
		listed: map[Callee]int{}, visited: map[visit]int{},
	}
	for _, t := range a.exposure {
		if t.Kind == ir.KindInterface {
			continue
		}
		t = a.layouts.of(types.NewPointer(t.Type)) // it has all the methods of t
		for selection := range a.methodSet(t).Methods() {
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
	g.add(Callee{g.bodies[object.Origin()], object.Origin()})
}

func (g *callGraph) addSite(id siteID) {
	s, call := &g.sites[id], g.instrAt(id)
	for _, callee := range s.callees {
		g.addInstance(callee)
	}
	for _, object := range g.bodiless[id] {
		g.addDeclared(object)
	}
	switch {
	case call.Op() == ir.OpCall && s.outside:
		object, _ := call.Object().(*types.Func)
		g.addDeclared(object)
	case s.unknown:
		g.add(Callee{})
		operand := g.layoutOf(&g.instances[s.caller], call.Arg(0))
		if call.Op() == ir.OpInvoke {
			method, _ := call.Object().(*types.Func)
			g.addExposed(operand, method)
			break
		}
		for _, f := range g.handedOfType(operand) {
			if f.fn == nil {
				g.addDeclared(f.object)
			} else {
				g.addInstance(g.contextOf(f))
			}
		}
	}
}

// contextOf returns an instance of f that outside code calls.
func (g *callGraph) contextOf(f function) InstanceID {
	instances := g.instancesOf[f.fn]
	return instances[slices.IndexFunc(instances, func(i InstanceID) bool { return g.instances[i].FromOutside && g.instances[i].env == f.env })]
}

func (g *callGraph) addInstance(id InstanceID) {
	in := &g.instances[id]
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
			if g.implements(t, iface) {
				m, _ := g.methodSet(t).Lookup(method.Pkg(), method.Name()).Obj().(*types.Func)
				methods = append(methods, m)
			}
		}
		g.byMethod[key] = methods
	}
	for _, m := range methods {
		if recv := g.layouts.of(m.Signature().Recv().Type()); recv.Kind == ir.KindInterface {
			g.addExposed(recv, m) // promoted from an embedded interface
		} else {
			g.addDeclared(m)
		}
	}
}

func (g *callGraph) handedOfType(t *Layout) []function {
	funcs, known := g.byType[t]
	if known {
		return funcs
	}
	want, _ := ir.CoreType(t.Type).(*types.Signature)
	for _, c := range g.handed {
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
		x, y := g.layouts.of(xs.At(i).Type()), g.layouts.of(ys.At(i).Type())
		if x.open || y.open {
			if x.Kind != y.Kind && x.Kind != ir.KindGeneric && y.Kind != ir.KindGeneric {
				return false
			}
		} else if !types.IdenticalIgnoreTags(x.Type, y.Type) {
			return false
		}
	}
	return true
}
