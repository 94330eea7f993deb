// Package calls holds the call graph of a program's instances, and what follows
// from its shape: which instances may run concurrently or only once, and how
// each can return.
package calls

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/modref/reach"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// Graph is the call graph. It leaves out the calls that outside code makes.
// What a library calls back by its contract counts as called by the library's caller.
type Graph struct {
	*reach.Graph[pointer.InstanceID]
	prog       *analysed.Program
	nodes      []node
	concurrent []bool // by rank
}

type node struct {
	callers  []analysed.Site
	defers   Defers
	recovers bool // its body, or that of a range over a function in it, calls recover
	spawned  bool // a go statement may start it
	once     answer
}

// Defers describes the deferred calls of an instance.
type Defers struct {
	Calls    []ir.Value
	Recovery ir.BlockID // where it resumes after a recovery, or NoBlock
	Partial  bool       // the body of a range over a function defers more for it
}

type answer uint8

const (
	undecided answer = iota
	yes
	no
)

// New returns the call graph of a program.
func New(prog *analysed.Program) *Graph {
	g := &Graph{prog: prog, nodes: make([]node, prog.NumInstances())}
	callees := make([][]pointer.InstanceID, prog.NumInstances())
	deferredFor, recovering := map[*ir.Func]bool{}, map[*ir.Func]bool{}
	for i := range prog.NumInstances() {
		n := &g.nodes[i]
		n.defers.Recovery = ir.NoBlock
		for at, in := range prog.Code(i) {
			switch op := in.Op(); {
			case op == ir.OpCatch:
				n.defers.Recovery = in.Func().Succs(in.Block())[1]
			case op == ir.OpBuiltin && in.Builtin() == ir.BuiltinRecover:
				recovering[outermost(in.Func())] = true
				fallthrough
			case op.IsCall():
				callees[i] = append(callees[i], g.addCall(at, in.Mode())...)
			}
		}
		for fn := prog.Func(i); len(n.defers.Calls) > 0 && fn.Role == ir.RangeBody; fn = fn.Parent {
			deferredFor[fn.Parent] = true
		}
	}
	for i := range prog.NumInstances() {
		g.nodes[i].defers.Partial, g.nodes[i].recovers = deferredFor[prog.Func(i)], recovering[prog.Func(i)]
	}
	g.Graph = reach.NewGraph(callees)
	g.concurrent = g.Below(func(i pointer.InstanceID) bool { return g.nodes[i].spawned || prog.Instances[i].FromOutside })
	return g
}

// addCall records a call, and returns the instances that it may start.
func (g *Graph) addCall(at analysed.Site, mode ir.Mode) []pointer.InstanceID {
	caller := &g.nodes[at.Instance]
	if mode == ir.Defer {
		caller.defers.Calls = append(caller.defers.Calls, at.Value)
	}
	callees, _ := g.prog.Callees(at)
	for _, i := range callees {
		g.nodes[i].callers = append(g.nodes[i].callers, at)
	}
	all := g.prog.Started(at)
	for _, i := range all {
		g.nodes[i].spawned = g.nodes[i].spawned || mode == ir.Go
	}
	return all
}

// outermost returns the function whose loop body fn is, or else fn.
func outermost(fn *ir.Func) *ir.Func {
	for fn.Role == ir.RangeBody {
		fn = fn.Parent
	}
	return fn
}

// Callers returns the calls that may run an instance. Do not modify them.
func (g *Graph) Callers(i pointer.InstanceID) []analysed.Site { return g.nodes[i].callers }

// IsConcurrent reports whether an instance may run on a goroutine other than the first.
func (g *Graph) IsConcurrent(i pointer.InstanceID) bool { return g.concurrent[g.Rank(i)] }

// Defers returns the deferred calls of an instance. Do not modify them.
func (g *Graph) Defers(i pointer.InstanceID) Defers { return g.nodes[i].defers }

// RunsOnce reports whether an instance runs at most once in a process: it is an
// entry, or its one call stands outside any loop in an instance that runs once.
func (g *Graph) RunsOnce(i pointer.InstanceID) bool {
	var path []*node
	verdict := undecided
	for verdict == undecided {
		n, instance := &g.nodes[i], &g.prog.Instances[i]
		if n.once != undecided {
			verdict = n.once
			break
		}
		n.once = no // for a cycle of calls that leads back here
		path = append(path, n)
		switch {
		case instance.FromOutside || instance.CalledBack:
			verdict = no
		case instance.Entry && len(n.callers) == 0:
			verdict = yes
		case instance.Entry || len(n.callers) != 1 || g.prog.InLoop(n.callers[0]):
			verdict = no
		default:
			i = n.callers[0].Instance
		}
	}
	for _, n := range path {
		n.once = verdict
	}
	return verdict == yes
}

// Returns lists the ways out of an instance. The one after a recovery is left
// out if no deferred call can recover.
func (g *Graph) Returns(i pointer.InstanceID) (sites []analysed.Site) {
	fn := g.prog.Func(i)
	for b := range fn.Blocks() {
		last := fn.Last(b)
		if fn.Instr(last).Op() == ir.OpReturn && (b != g.Defers(i).Recovery || g.MayRecover(i)) {
			sites = append(sites, analysed.At(i, last))
		}
	}
	return sites
}

// MayRecover reports whether a call that an instance defers may stop a panic.
func (g *Graph) MayRecover(i pointer.InstanceID) bool {
	return g.Defers(i).Partial || slices.ContainsFunc(g.Defers(i).Calls, func(call ir.Value) bool {
		callees, _ := g.prog.Callees(analysed.At(i, call))
		library, _ := g.prog.Library(analysed.At(i, call))
		return library.Outside || slices.ContainsFunc(callees, g.stopsPanic)
	})
}

// stopsPanic reports whether deferring an instance may stop a panic. A recover
// in a function that it calls does not, unless it is a wrapper of that function.
func (g *Graph) stopsPanic(i pointer.InstanceID) bool {
	return g.nodes[i].recovers || g.prog.Func(i).Role == ir.Wrapper
}
