package explain

import (
	"context"
	"fmt"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/internal/ui/caption"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/sparse"
)

// maxBecause is how many steps one step lists.
const maxBecause = 8

// A graph is a solved def-use graph that can explain its facts. It serves one goroutine.
type graph[T any] struct {
	analysis    flow.Analysis[T]
	bottom, top T
	graph       *defuse.Graph
	solution    sparse.Solution[T]
	world       *world // nil at function scope

	changes []change[T] // in order: an index is a time
	latest  []time      // by node

	steps   map[key]*Step
	pending []task
	losses  map[defuse.NodeID]loss
}

// A time counts changes from 1.
type time int32

type change[T any] struct {
	fact     T
	previous time // of the same node, or 0
}

// A ref names a step.
type ref struct {
	node  defuse.NodeID
	via   memory.Site   // the store, call or return that node's value passes through, or Everywhere
	load  defuse.NodeID // the nearest read of memory that made us ask, or None
	when  time          // unless 0, the step is about a fact that the node only had then
	kind  ir.Kind       // of the value; a node for memory has none of its own
	halts bool          // the step is about a call's never returning, and not about its result
}

// A key tells steps apart. Reads that are spelled alike share the steps behind
// them, or n reads of a variable with n stores would take n² steps.
type key struct {
	ref
	name string
}

type task struct {
	ref
	step *Step
}

func solve[T any](ctx context.Context, a flow.Analysis[T], edges *defuse.Graph, w *world, opts flow.Options) (_ *graph[T], err error) {
	g := &graph[T]{
		analysis: a, graph: edges, world: w,
		changes: make([]change[T], 1, 1+len(edges.Nodes)), latest: make([]time, len(edges.Nodes)),
		steps: map[key]*Step{}, losses: map[defuse.NodeID]loss{},
	}
	solver := sparse.New(a, opts)
	solver.Observer = g.note
	if g.solution, err = solver.SolveGraph(ctx, edges); err != nil {
		return nil, err
	}
	g.bottom, g.top = a.Bottom(), a.Top()
	g.changes[0].fact = g.bottom
	return g, nil
}

func (g *graph[T]) note(e flow.Event[T]) {
	if e.Kind != flow.Evaluated {
		return
	}
	if last := g.latest[e.Node]; last == 0 || !g.analysis.Equal(g.changes[last].fact, e.Fact) {
		g.latest[e.Node] = time(len(g.changes))
		g.changes = append(g.changes, change[T]{e.Fact, last})
	}
}

// instances returns the copies of fn that may run.
func (g *graph[T]) instances(fn *ir.Func) (live []defuse.Instance) {
	if g.world == nil {
		if g.graph.Instances[0].Func != fn {
			return nil
		}
		return g.graph.Instances
	}
	for _, i := range g.world.pts.InstancesOf(fn) {
		if instance := g.graph.Instances[i]; g.solution.Executable[instance.Block(ir.Entry)] {
			live = append(live, instance)
		}
	}
	return live
}

// results returns a result for each copy of fn that may run: a generic function
// has one for each list of type arguments. Do not modify them.
func (g *graph[T]) results(fn *ir.Func) (results []flow.Result[T]) {
	for _, instance := range g.instances(fn) {
		results = append(results, g.solution.Result(instance))
	}
	return results
}

// why explains the fact of an instruction, or why it never runs. It returns nil
// if its function has no instance that runs.
func (g *graph[T]) why(in ir.Instr) *Step {
	instances := g.instances(in.Func())
	if len(instances) == 0 {
		return nil
	}
	defer g.finish()
	if len(instances) == 1 {
		return g.step(g.refTo(instances[0].Node(in.Value())))
	}
	var each []ref
	fact := g.bottom
	for _, instance := range instances {
		n := instance.Node(in.Value())
		fact, each = g.analysis.Join(fact, g.solution.Facts[n]), append(each, g.refTo(n))
	}
	step := &Step{At: in, Reason: fmt.Sprintf("taken over %d instances of %s", len(each), funcName(in.Func()))}
	if !g.isBottom(fact) {
		step.Subject, step.Fact = spelling(in), g.format(fact, in.Kind())
	}
	g.link(step, each)
	return step
}

func (g *graph[T]) refTo(n defuse.NodeID) ref {
	return ref{node: n, via: memory.Everywhere, load: defuse.None, kind: g.graph.Instr(n).Kind()}
}

// step returns the step for r, which stays empty until finish.
func (g *graph[T]) step(r ref) *Step {
	k := key{ref: r}
	if r.load != defuse.None && (r.via != memory.Everywhere || !g.isSample(r.node)) {
		k.load, k.name = defuse.None, spelling(g.graph.Instr(r.load))
	}
	step := g.steps[k]
	if step == nil {
		step = new(Step)
		g.steps[k], g.pending = step, append(g.pending, task{r, step})
	}
	return step
}

func (g *graph[T]) finish() {
	for len(g.pending) > 0 {
		t := g.pending[len(g.pending)-1]
		g.pending = g.pending[:len(g.pending)-1]
		var because []ref
		*t.step, because = g.describe(t.ref)
		g.link(t.step, because)
	}
}

func (g *graph[T]) link(step *Step, because []ref) {
	step.Position = step.At.Position()
	for _, r := range because[:min(len(because), maxBecause)] {
		step.Because = append(step.Because, g.step(r))
	}
	if more := len(because) - maxBecause; more > 0 {
		step.Because = append(step.Because, &Step{Reason: fmt.Sprintf("and %d more", more)})
	}
}

func (g *graph[T]) isBottom(fact T) bool { return g.analysis.Equal(fact, g.bottom) }

func (g *graph[T]) format(fact T, kind ir.Kind) string { return caption.Fact(g.analysis, fact, kind) }

// isUnknown reports whether a fact says no more than the type does.
func (g *graph[T]) isUnknown(fact T, kind ir.Kind) bool {
	return g.analysis.Equal(fact, g.top) || !g.isBottom(fact) && g.format(fact, kind) == ""
}

// factAt returns the fact that n had just before a time, or in the end for time 0.
func (g *graph[T]) factAt(n defuse.NodeID, when time) T {
	t := g.latest[n]
	for when != 0 && t >= when {
		t = g.changes[t].previous
	}
	return g.changes[t].fact
}

// lostAt returns the time since which n has been unknown, or 0 if it is not.
func (g *graph[T]) lostAt(n defuse.NodeID, kind ir.Kind) (lost time) {
	for t := g.latest[n]; t != 0 && g.isUnknown(g.changes[t].fact, kind); t = g.changes[t].previous {
		lost = t
	}
	return lost
}
