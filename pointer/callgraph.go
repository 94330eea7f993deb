package pointer

import (
	"go/types"
	"iter"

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
// each escaped function or method of its type, and outside code. In a whole
// program, it reaches fewer if it is known where the value was assigned.
func (r *Result) Calls() iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		g := newCallGraph(r)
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
	calls      *calls
	candidates *candidates
	origins    *origins // nil unless the program is whole

	callees []Callee
	round   int
	listed  map[Callee]int // the round in which it last was
	visited map[visit]int
}

// visit is a wrapper that has been looked through, or candidates that have been added.
type visit struct {
	wrapper InstanceID
	key     candidateKey
}

func newCallGraph(r *Result) *callGraph {
	g := &callGraph{calls: r.calls, candidates: newCandidates(r.calls), listed: map[Callee]int{}, visited: map[visit]int{}}
	if r.calls.outside.exposed.wholeProgram {
		g.origins = newOrigins(r, g.candidates)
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
	case call.Op() == ir.OpCall && len(s.callees) == 0:
		g.addDeclared(calledObject(call))
	case s.unknown && g.origins == nil:
		g.addCandidates(id, origin{anyOf: g.calls.layoutAt(id, call.Arg(0))})
	case s.unknown:
		for _, from := range g.origins.of(id) {
			g.addCandidates(id, from)
		}
	}
}

func (g *callGraph) addCandidates(id siteID, from origin) {
	key := g.candidates.keyOf(id, from)
	if !g.firstVisit(visit{NoInstance, key}) {
		return
	}
	if from.anyOf != nil {
		g.add(Callee{})
	}
	for _, c := range g.candidates.of(key) {
		if c.instance == NoInstance {
			g.addDeclared(c.object)
		} else {
			g.addInstance(c.instance)
		}
	}
}

func (g *callGraph) addInstance(id InstanceID) {
	in := &g.calls.instances.all[id]
	if in.Func.Role != ir.Wrapper {
		g.add(Callee{in.Func, in.Func.Object})
	} else if g.firstVisit(visit{wrapper: id}) {
		for s := in.firstSite; s < in.endSite; s++ {
			g.addSite(s)
		}
	}
}
