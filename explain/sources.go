package explain

import (
	"iter"
	"slices"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/ir"
)

// This file looks through what the user never wrote, such as phis and copies,
// to the assignments, stores, calls and branches behind a value.

// The limits that keep the cost of one step constant, but for its own operands.
const (
	maxLookedThrough = 64  // edges; the joins beyond them become steps of their own
	maxDeadBlocks    = 256 // searched for the branches that cut them off
)

// sources is what reaches a join.
type sources struct {
	values   []ref
	branches []ref // that keep other values away
	meeting  time  // unless 0, when the values met and made the join unknown
}

func (s sources) all() []ref { return slices.Concat(s.values, s.branches) }

// A loss is where a join became unknown: at a source that already was, or at a
// join where known values met.
type loss struct {
	ref
	met bool
}

// isPlumbing reports whether n only passes on what reaches it.
func (g *graph[T]) isPlumbing(n defuse.NodeID) bool {
	node, in := &g.graph.Nodes[n], g.graph.Instr(n)
	switch {
	case keepsBooks(g.graph.Hooks[n]):
		return true
	case narrows(node.Rule):
		return g.analysis.Equal(g.solution.Facts[n], g.solution.Facts[g.graph.Uses[node.FirstOperand].Def])
	case node.Rule != flow.RuleJoin:
		return false
	case in.Func() == nil:
		return true
	case g.isBeside(n):
		return !writes(in)
	}
	return in.Op() != ir.OpSet || in.VarName() == ""
}

// narrows reports whether a rule revises the fact of its first operand.
func narrows(rule flow.Rule) bool { return rule == flow.RuleRefine || rule == flow.RuleHook }

// isBeside reports whether n has an instruction, but holds no fact about that instruction's value.
func (g *graph[T]) isBeside(n defuse.NodeID) bool {
	node := &g.graph.Nodes[n]
	return node.Instance != defuse.None && !node.Detached && node.Rule != flow.RuleHook && g.graph.Instances[node.Instance].Node(node.Value) != n
}

func writes(in ir.Instr) bool {
	return in.Op() == ir.OpStore || in.Op() == ir.OpRunDefers || in.Op().IsCall()
}

// inflow yields the operands whose values n passes on.
func (g *graph[T]) inflow(n defuse.NodeID) iter.Seq[defuse.Use] {
	return func(yield func(defuse.Use) bool) {
		for use := range g.graph.Operands(n) {
			if !yield(use) || narrows(g.graph.Nodes[n].Rule) {
				return
			}
		}
	}
}

func (g *graph[T]) isOpen(use defuse.Use) bool {
	return use.Gate == defuse.None || g.solution.Taken[use.Gate]
}

// follow returns the step for the definition of a use.
func (g *graph[T]) follow(use defuse.Use, kind ir.Kind) ref {
	r := ref{node: use.Def, via: memory.Everywhere, load: defuse.None, kind: kind}
	if g.world != nil {
		r.via, _ = g.world.Via(use)
	}
	return r
}

func (g *graph[T]) passesOn(r ref) bool { return r.via == memory.Everywhere && g.isPlumbing(r.node) }

// sourcesOf returns what gives a join its fact. For an unknown one, that is the
// first thing that made it so.
func (g *graph[T]) sourcesOf(r ref) sources {
	if g.lostAt(r.node, r.kind) == 0 {
		return g.gather(r, 0)
	}
	l := g.lossOf(r.node, r.kind)
	if l.met {
		r.node = l.node
		return g.gather(r, g.lostAt(l.node, r.kind))
	}
	if l.load == defuse.None && g.isMemory(l.ref) {
		l.load = r.load
	}
	return sources{values: []ref{l.ref}}
}

// isMemory reports whether r is no value of the program, so that only the read
// that leads to it gives it a name.
func (g *graph[T]) isMemory(r ref) bool {
	return g.graph.Nodes[r.node].Instance == defuse.None || g.isBeside(r.node)
}

// isPassedInMemory reports whether r reaches a callee, and is not an argument.
func (g *graph[T]) isPassedInMemory(r ref) bool {
	return r.via != memory.Everywhere && g.placeOf(r).Op().IsCall() && !isOperand(g.graph.Instr(r.node), g.placeOf(r))
}

func (g *graph[T]) isLoad(n defuse.NodeID) bool {
	return !g.isMemory(ref{node: n}) && readsMemory(g.graph.Instr(n))
}

func (g *graph[T]) lossOf(start defuse.NodeID, kind ir.Kind) loss {
	var path []defuse.NodeID
	l, known := g.losses[start]
	for n := start; !known; {
		path = append(path, n)
		l = loss{ref{node: n}, true}
		earliest := g.lostAt(n, kind)
		for use := range g.inflow(n) {
			if t := g.lostAt(use.Def, kind); t != 0 && t < earliest && g.isOpen(use) {
				l, earliest = loss{g.follow(use, kind), false}, t
			}
		}
		if l.met || !g.passesOn(l.ref) {
			break
		}
		n = l.node
		l, known = g.losses[n]
	}
	for _, n := range slices.Backward(path) {
		if !l.met && l.load == defuse.None && g.isMemory(l.ref) && g.isLoad(n) {
			l.load = n
		}
		g.losses[n] = l
	}
	return l
}

// gather returns the sources of a join as they were at some time.
func (g *graph[T]) gather(start ref, when time) sources {
	s := sources{meeting: when}
	seen := map[ref]bool{{node: start.node, via: memory.Everywhere, load: defuse.None, kind: start.kind}: true}
	budget := maxLookedThrough
	for joins := []ref{start}; len(joins) > 0; joins = joins[1:] {
		join := joins[0]
		if g.isLoad(join.node) {
			join.load = join.node
		}
		for use := range g.inflow(join.node) {
			r, fact := g.follow(use, start.kind), g.factAt(use.Def, when)
			if !g.isOpen(use) {
				if when == 0 {
					s.branches = g.addBranches(s.branches, g.gateOf(use))
				}
				continue
			}
			if seen[r] || g.isBottom(fact) {
				continue
			}
			if seen[r] = true; g.isMemory(r) || g.isPassedInMemory(r) {
				r.load = join.load
			}
			if g.passesOn(r) && g.spend(&budget, r.node) {
				joins = append(joins, r)
				continue
			}
			if !g.analysis.Equal(fact, g.solution.Facts[r.node]) {
				r.when = when
			}
			s.values = append(s.values, r)
		}
	}
	slices.SortStableFunc(s.values, g.compare)
	slices.SortStableFunc(s.branches, g.compare)
	return s
}

// spend takes the operands of n out of a budget, if they fit.
func (g *graph[T]) spend(budget *int, n defuse.NodeID) bool {
	left := *budget
	for range g.inflow(n) {
		if left--; left < 0 {
			return false
		}
	}
	*budget = left
	return true
}

// gateOf returns a block that decides whether a gated use counts.
func (g *graph[T]) gateOf(use defuse.Use) defuse.BlockID {
	if r := g.follow(use, ir.KindVoid); r.via != memory.Everywhere {
		return g.graph.Nodes[g.world.Value(r.via.Instance, r.via.Value)].Block
	}
	instance, _ := g.locate(g.graph.Edges[use.Gate].To)
	return instance.Block(ir.BlockID(use.Gate-instance.FirstEdge) / 2)
}

// locate returns the copy of a function that a block belongs to, and the
// function's own block that it is, or is the end of.
func (g *graph[T]) locate(b defuse.BlockID) (defuse.Instance, ir.BlockID) {
	n := g.graph.Blocks[b].FirstNode
	for g.graph.Nodes[n].Next != defuse.None {
		n = g.graph.Nodes[n].Next
	}
	return g.graph.Instances[g.graph.Nodes[n].Instance], g.graph.Instr(n).Block()
}

// lastToRun returns the terminator of a block that runs, or the call in it that never returns.
func (g *graph[T]) lastToRun(instance defuse.Instance, b ir.BlockID) defuse.NodeID {
	v := instance.Func.Last(b)
	for g.graph.Nodes[instance.Node(v)].Block != instance.Block(b) {
		v = instance.Func.Instr(v).Prev()
	}
	return instance.Node(v)
}

// addBranches adds the branches and the calls that keep control from leaving a block as it
// might, or from ever getting there.
func (g *graph[T]) addBranches(branches []ref, from defuse.BlockID) []ref {
	blocks := []defuse.BlockID{from}
	visit := func(b defuse.BlockID) {
		if len(blocks) < maxDeadBlocks && !slices.Contains(blocks, b) {
			blocks = append(blocks, b)
		}
	}
	for i := 0; i < len(blocks) && len(branches) <= maxBecause; i++ {
		instance, b := g.locate(blocks[i])
		fn, last := instance.Func, g.lastToRun(instance, b)
		switch {
		case g.solution.Executable[instance.Block(b)]:
			r := g.refTo(last)
			r.halts = !g.graph.Instr(last).Op().IsTerminator()
			if !slices.Contains(branches, r) {
				branches = append(branches, r)
			}
		case b == ir.Entry:
			site, _ := g.world.Site(last)
			for _, call := range g.world.model.Callers(site.Instance) {
				visit(g.graph.Nodes[g.world.Value(call.Instance, call.Value)].Block)
			}
		default:
			for _, pred := range fn.Preds(b) {
				visit(instance.Block(pred))
			}
		}
	}
	return branches
}
