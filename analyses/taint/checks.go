package taint

import (
	"slices"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/pointer"
)

// A branch such as "if !allowed[name] { return }" proves a value harmless. The
// IR has no definition there to refine, and to give it one for every call and
// lookup would slow every analysis. So the graph gets them instead: wherever a
// proof holds, each use of its subject is made to pass through a rule. As memory
// is in the graph too, this serves fields and captured variables alike.

// knowledge is what the branches of one instance prove.
type knowledge struct {
	inBlock  []proofs
	onEdge   [][2]proofs         // by block and successor
	within   map[ir.Value]proofs // in place of inBlock, after an instruction that proves something
	outcomes map[outcome]proofs
}

func (k *knowledge) at(in ir.Instr) proofs {
	if ps, differs := k.within[in.Value()]; differs {
		return ps
	}
	return k.inBlock[in.Block()]
}

func (k *knowledge) along(fn *ir.Func, from, to ir.BlockID) proofs {
	return k.onEdge[from][slices.Index(fn.Succs(from), to)]
}

type checker struct {
	*program
	failing map[site]bool // by call
	alphabet
	known    []*knowledge // by instance
	subjects map[defuse.NodeID]defuse.NodeID
	reads    map[element][]defuse.NodeID // those that may give different values
	depth    int
}

// applyChecks edits the graph, and reports whether it had to.
func (p *program) applyChecks() (changed bool) {
	c := &checker{
		failing: map[site]bool{}, program: p, alphabet: newAlphabet(p.models.Kinds), known: make([]*knowledge, len(p.instances)),
		subjects: map[defuse.NodeID]defuse.NodeID{}, reads: map[element][]defuse.NodeID{},
	}
	for i := range slices.Backward(p.instances) { // callees first
		c.knowledge(pointer.InstanceID(i))
	}
	checked := map[defuse.UseID]model.Kinds{}
	var order []defuse.UseID
	note := func(u defuse.UseID, ps proofs) {
		use := p.graph.Uses[u]
		if use.User == defuse.None || len(ps) == 0 || p.marksOf(use.Def).harm() == 0 {
			return
		}
		subject := c.subject(use.Def)
		if kinds := c.kindsOf(ps.about(subject) | ps.about(c.supplier(subject))); kinds&p.marksOf(use.Def).harm() != 0 {
			if checked[u] == 0 {
				order = append(order, u)
			}
			checked[u] |= kinds
		}
	}
	// A clone comes after its caller, and starts with what is known at the call.
	inherited := make([]proofs, len(p.instances))
	for i := range pointer.InstanceID(len(p.instances)) {
		if call := p.caller(site{Instance: i}); call.Instance != pointer.NoInstance {
			inherited[i] = inherited[call.Instance].and(c.knowledge(call.Instance).at(p.instr(call)))
			if p.isNeverCalled(i) {
				inherited[i] = unreachable
			}
		}
		c.visitUses(i, inherited[i], note)
	}
	c.visitRules(note)

	ruleFunc := slices.IndexFunc(p.graph.Instances, func(i defuse.Instance) bool { return i.Func == p.standIn.Func() })
	for _, u := range order {
		p.graph.Interpose(u, int32(ruleFunc), p.addRule(rule{clears: both(checked[u])}).Value())
	}
	return len(order) > 0
}

// visitUses gives each use in an instance to visit, with what is known there.
func (c *checker) visitUses(i pointer.InstanceID, inherited proofs, visit func(defuse.UseID, proofs)) {
	g, fn, known := c.graph, c.instances[i].Func, c.knowledge(i)
	for b := range fn.Blocks() {
		here, block := inherited.and(known.inBlock[b]), g.Blocks[g.Block(i, b)]
		for n := block.FirstNode; n != defuse.None && len(here)+len(known.within) > 0; n = g.Nodes[n].Next {
			if at, inProgram := g.Site(n); inProgram && known.within[at.Value] != nil {
				here = inherited.and(known.within[at.Value])
			}
			for u := g.Nodes[n].FirstOperand; u != defuse.None; u = g.Uses[u].NextOperand {
				if g.Uses[u].Gate == defuse.None {
					visit(u, here)
				}
			}
		}
		for e := block.FirstEdge; e != defuse.None; e = g.Edges[e].Next {
			there := here
			if when := g.Edges[e].When; when != defuse.Always {
				there = inherited.and(known.onEdge[b][when-defuse.IfTrue])
			}
			for u := g.Edges[e].FirstGated; u != defuse.None; u = g.Uses[u].NextGated {
				if at, gated := g.Via(g.Uses[u]); gated && c.instr(at).Op() == ir.OpRunDefers {
					there = inherited // a deferred call also runs if a check panics
				} else if gated {
					there = inherited.and(known.at(c.instr(at)))
				}
				visit(u, there)
			}
		}
	}
}

// visitRules gives visit the inputs of the models that the solution shows to pass on less.
func (c *checker) visitRules(visit func(defuse.UseID, proofs)) {
	g := c.graph
	for n := range defuse.NodeID(len(g.Nodes)) {
		if g.Nodes[n].Rule != flow.RuleTransfer || c.marksOf(n).harm() == 0 {
			continue
		}
		var kinds model.Kinds
		switch r := c.ruleOf(g.Instr(n)); {
		case r == nil || r.call == nil:
		case c.isNeverMade(r.call):
			kinds = model.AllKinds
		case r.removal != nil && c.meets(r.call, r.removal.If):
			kinds = c.excludedBy(r.call, *r.removal.Removes, overlooksAny)
		}
		for u := g.Nodes[n].FirstOperand; u != defuse.None && kinds != 0; u = g.Uses[u].NextOperand {
			visit(u, proofs{{anything, safety(kinds)}})
		}
	}
}

// knowledge goes through the blocks in reverse postorder. A definition never
// changes, so a proof is never lost, and an edge that closes a loop can take none
// away. What follows a loop can learn from its body, in a second pass.
func (c *checker) knowledge(i pointer.InstanceID) *knowledge {
	if c.known[i] != nil {
		return c.known[i]
	}
	fn := c.instances[i].Func
	known := &knowledge{inBlock: make([]proofs, fn.Len()), onEdge: make([][2]proofs, fn.Len()), outcomes: map[outcome]proofs{}}
	c.known[i] = known
	var dfs graph.DFS[ir.BlockID]
	dfs.Compute(fn, ir.Entry)
	if trips := c.learn(i, dfs.Postorder(), nil); trips != nil {
		clear(known.outcomes)
		c.learn(i, dfs.Postorder(), trips)
	}
	return known
}

// learnWithin goes through a block, and returns what holds at its end.
func (c *checker) learnWithin(i pointer.InstanceID, b ir.BlockID) proofs {
	known := c.known[i]
	here, differs := known.inBlock[b], false
	for in := range c.instances[i].Func.Code(b) {
		if differs {
			known.within[in.Value()] = here
		}
		at := site{Instance: i, Value: in.Value()}
		if ps := c.survived(at).and(c.stored(at, here)); len(ps) > 0 {
			if here, differs = here.and(ps), true; known.within == nil {
				known.within = map[ir.Value]proofs{}
			}
		}
	}
	return here
}

// learn makes one pass. Trips is what holds on the edges that close each loop.
func (c *checker) learn(i pointer.InstanceID, postorder []ir.BlockID, trips []either) (newTrips []either) {
	fn, known := c.instances[i].Func, c.known[i]
	incoming, done := make([]either, fn.Len()), make([]bool, fn.Len())
	for _, b := range slices.Backward(postorder) {
		known.inBlock[b], done[b] = incoming[b].common, true
		last, atEnd := site{Instance: i, Value: fn.Last(b)}, c.learnWithin(i, b)
		for slot, succ := range fn.Succs(b) {
			if !c.solution.Taken[c.graph.Instances[i].Edge(b, succ)] {
				continue
			}
			out := atEnd
			if c.instr(last).Op() == ir.OpIf {
				if out = out.and(c.implied(c.operand(last, 0), slot == 1)); slot == 1 && trips != nil {
					out = out.and(c.everyElement(c.operand(last, 0), trips[b].common))
				}
			}
			if known.onEdge[b][slot] = out; !done[succ] {
				incoming[succ].add(out)
				continue
			}
			if newTrips == nil {
				newTrips = make([]either, fn.Len())
			}
			newTrips[succ].add(out)
		}
	}
	return newTrips
}
