package memory

import (
	"cmp"
	"slices"

	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// A call can write a location if it can reach an instance that stores there.
// Sets of written locations would cost locations times functions. So instances
// are ranked in postorder of the call graph, where what a call reaches is a few
// runs of ranks (Agrawal, Borgida and Jagadish, "Efficient Management of
// Transitive Relationships", 1989), to be matched against a location's writers.

// behaviour is what code may do besides its plain stores.
type behaviour uint8

const (
	synchronises behaviour = 1 << iota // it may come to see what other goroutines wrote
	writesOpen                         // it may write memory that outside code can reach
	dispatches                         // it may call a method that it does not name

	anything = synchronises | writesOpen | dispatches
)

const maxRuns = 16

// run is the ranks from lo to hi.
type run struct{ lo, hi int32 }

// reach describes all the code that a call may run.
type reach struct {
	does behaviour
	runs []run // sorted and disjoint, after tidy
}

func (r *reach) add(other reach) {
	r.does |= other.does
	r.runs = append(r.runs, other.runs...)
}

// tidy merges runs that touch, and then closes the narrowest gaps until few are left.
func (r *reach) tidy() {
	slices.SortFunc(r.runs, func(a, b run) int { return cmp.Compare(a.lo, b.lo) })
	for gap := int32(1); gap == 1 || len(r.runs) > maxRuns; gap *= 2 {
		kept := r.runs[:0]
		for _, next := range r.runs {
			if last := len(kept) - 1; last >= 0 && next.lo-kept[last].hi <= gap {
				kept[last].hi = max(kept[last].hi, next.hi)
			} else {
				kept = append(kept, next)
			}
		}
		r.runs = kept
	}
}

type callGraph struct {
	nodes      []callNode
	components graph.Components[pointer.InstanceID]
	reaches    []reach // by rank
}

type callNode struct {
	callees    []pointer.InstanceID
	callers    []Site
	defers     []ir.Value
	rank       int32
	recovered  ir.BlockID // where it resumes after a recovery
	does       behaviour  // by itself
	recovers   bool       // its body, or that of a loop in it, calls recover
	concurrent bool       // it may run on a goroutine other than the first
	once       answer
	oddDefers  bool // a loop body defers calls for it, or it defers a built-in function that writes
}

type answer uint8

const (
	undecided answer = iota
	yes
	no
)

func (g *callGraph) Len() int                                        { return len(g.nodes) }
func (g *callGraph) Succs(i pointer.InstanceID) []pointer.InstanceID { return g.nodes[i].callees }

// Preds is never needed for components.
func (g *callGraph) Preds(pointer.InstanceID) []pointer.InstanceID { return nil }

func (m *Model) findCalls() {
	g := &m.calls
	g.nodes = make([]callNode, len(m.instances))
	deferredFor, recovering := map[*ir.Func]bool{}, map[*ir.Func]bool{}
	for i := range pointer.InstanceID(len(g.nodes)) {
		node := &g.nodes[i]
		node.recovered = ir.NoBlock
		node.concurrent = node.concurrent || m.instances[i].FromOutside
		for at, in := range m.code(i) {
			node.does |= m.behaviour(at, in)
			if in.Op() == ir.OpCatch {
				node.recovered = in.Func().Succs(in.Block())[1]
			}
			if in.Op() == ir.OpBuiltin && in.Builtin() == ir.BuiltinRecover {
				recovering[outermost(in.Func())] = true
			}
			if in.Op().IsCall() && in.Mode() == ir.Defer {
				node.defers = append(node.defers, at.Value)
			}
			callees, _ := m.callees(at)
			node.callees = append(node.callees, callees...)
			for _, callee := range callees {
				g.nodes[callee].callers = append(g.nodes[callee].callers, at)
				g.nodes[callee].concurrent = g.nodes[callee].concurrent || in.Mode() == ir.Go
			}
		}
		for fn := m.instances[i].Func; len(node.defers) > 0 && fn.Role == ir.RangeBody; fn = fn.Parent {
			deferredFor[fn.Parent] = true
		}
	}
	g.components.Compute(g)
	for c := range g.components.Len() { // callers first
		members := g.components.Nodes(c)
		concurrent := slices.ContainsFunc(members, func(i pointer.InstanceID) bool { return g.nodes[i].concurrent })
		for _, i := range members {
			node := &g.nodes[i]
			node.rank, node.concurrent = int32(g.components.Len()-1-c), concurrent
			node.oddDefers, node.recovers = deferredFor[m.instances[i].Func], recovering[m.instances[i].Func]
			for _, callee := range node.callees {
				g.nodes[callee].concurrent = g.nodes[callee].concurrent || concurrent
			}
		}
	}
}

// outermost returns the function whose loop body fn is, or else fn.
func outermost(fn *ir.Func) *ir.Func {
	for fn.Role == ir.RangeBody {
		fn = fn.Parent
	}
	return fn
}

// callees is that of the pointer analysis, for any instruction.
func (m *Model) callees(at Site) (callees []pointer.InstanceID, outside bool) {
	if op := m.Instr(at).Op(); !op.IsCall() || op == ir.OpBuiltin {
		return nil, false
	}
	return m.pts.Callees(at.Instance, at.Value)
}

// behaviour returns what an instruction does, leaving out its stores and the callees that we see.
func (m *Model) behaviour(at Site, in ir.Instr) behaviour {
	switch in.Op() {
	case ir.OpSend, ir.OpRecv, ir.OpSelect:
		return synchronises | writesOpen
	case ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		if _, outside := m.callees(at); outside {
			return anything
		}
		if in.Op() == ir.OpInvoke {
			return dispatches
		}
	}
	return 0
}

// summariseCalls finds what each instance reaches, callees first.
func (m *Model) summariseCalls() {
	g := &m.calls
	g.reaches = make([]reach, g.components.Len())
	addedTo := make([]int32, len(g.reaches)) // one more than the rank that last took it in
	var all reach
	for rank := range int32(len(g.reaches)) {
		all = reach{runs: append(all.runs[:0], run{rank, rank})}
		for _, i := range g.components.Nodes(len(g.reaches) - 1 - int(rank)) {
			all.does |= g.nodes[i].does
			for _, callee := range g.nodes[i].callees {
				if r := g.nodes[callee].rank; addedTo[r] != rank+1 {
					addedTo[r] = rank + 1
					all.add(g.reaches[r])
				}
			}
		}
		all.tidy()
		g.reaches[rank] = reach{all.does, slices.Clone(all.runs)}
	}
}

// reachOf returns what an instruction may run, whenever that is.
func (m *Model) reachOf(at Site) reach {
	in := m.Instr(at)
	if in.Op() == ir.OpRunDefers {
		return m.deferredReach(at.Instance)
	}
	r := reach{does: m.behaviour(at, in)}
	callees, _ := m.callees(at)
	if len(callees) == 1 {
		only := m.calls.reaches[m.calls.nodes[callees[0]].rank]
		return reach{r.does | only.does, only.runs}
	}
	for _, callee := range callees {
		r.add(m.calls.reaches[m.calls.nodes[callee].rank])
	}
	r.tidy()
	return r
}

func (m *Model) deferredReach(i pointer.InstanceID) reach {
	if m.calls.nodes[i].oddDefers {
		return reach{anything, []run{{0, int32(len(m.calls.reaches))}}}
	}
	f := m.frame(i)
	if f.deferred == nil {
		f.deferred = new(reach)
		for _, call := range m.calls.nodes[i].defers {
			f.deferred.add(m.reachOf(Site{i, call}))
		}
		f.deferred.tidy()
	}
	return *f.deferred
}
