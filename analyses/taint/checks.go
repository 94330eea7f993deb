package taint

import (
	"slices"

	"github.com/sparseflow/sparseflow/analyses/taint/model"
	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// A branch such as "if !allowed[name] { return }" proves a value harmless. The
// IR has no definition there to refine, and to give it one for every call and
// lookup would slow every analysis. So the graph gets them instead: wherever a
// proof holds, each use of its subject is made to pass through a rule. As memory
// is in the graph too, this serves fields and captured variables alike.

// maxProofs bounds what is known at one point. The oldest proofs are forgotten.
const maxProofs = 64

// A proof says that the value which a node defines can do no harm of some kinds.
type proof struct {
	subject defuse.NodeID
	kinds   model.Kinds
}

// proofs have distinct subjects, and are never modified.
type proofs []proof

func (ps proofs) about(subject defuse.NodeID) model.Kinds {
	for _, known := range ps {
		if known.subject == subject {
			return known.kinds
		}
	}
	return 0
}

// and returns what holds if both do.
func (ps proofs) and(others proofs) proofs {
	if len(ps) == 0 {
		return others
	}
	for _, other := range others {
		if known := ps.about(other.subject); other.kinds&^known != 0 {
			ps = slices.DeleteFunc(slices.Clone(ps), func(old proof) bool { return old.subject == other.subject })
			ps = append(ps, proof{other.subject, known | other.kinds})
		}
	}
	return ps[max(0, len(ps)-maxProofs):]
}

// either gathers what holds whichever of several cases does.
type either struct {
	common proofs
	cases  int
}

func (e *either) add(ps proofs) {
	if e.cases++; e.cases == 1 {
		e.common = ps
		return
	}
	var common proofs
	for _, known := range e.common {
		if kinds := known.kinds & ps.about(known.subject); kinds != 0 {
			common = append(common, proof{known.subject, kinds})
		}
	}
	e.common = common
}

// knowledge is what the branches of one instance prove.
type knowledge struct {
	inBlock []proofs
	onEdge  [][2]proofs // by block and successor
}

type checker struct {
	*program
	known    []*knowledge // by instance
	subjects map[defuse.NodeID]defuse.NodeID
	elements map[element]defuse.NodeID
	outcomes map[outcome]proofs
	depth    int
}

// applyChecks edits the graph, and reports whether it had to.
func (p *program) applyChecks() (changed bool) {
	c := &checker{
		program: p, known: make([]*knowledge, len(p.instances)),
		subjects: map[defuse.NodeID]defuse.NodeID{}, elements: map[element]defuse.NodeID{}, outcomes: map[outcome]proofs{},
	}
	checked := map[defuse.UseID]model.Kinds{}
	var order []defuse.UseID
	note := func(u defuse.UseID, ps proofs) {
		use := p.graph.Uses[u]
		if use.User == defuse.None || len(ps) == 0 || p.marksOf(use.Def).harm() == 0 {
			return
		}
		subject := c.subject(use.Def)
		if kinds := ps.about(subject) | ps.about(c.supplier(subject)); kinds&p.marksOf(use.Def).harm() != 0 {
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
			inherited[i] = inherited[call.Instance].and(c.knowledge(call.Instance).inBlock[p.instr(call).Block()])
		}
		c.visitUses(i, inherited[i], note)
	}

	ruleFunc := slices.IndexFunc(p.graph.Instances, func(i defuse.Instance) bool { return i.Func == p.standIn.Func() })
	for _, u := range order {
		r := rule{clears: both(checked[u])}
		if checked[u] == model.AllKinds {
			r.clears = tainted
		}
		p.graph.Interpose(u, int32(ruleFunc), p.addRule(r).Value())
	}
	return len(order) > 0
}

// visitUses gives each use in an instance to visit, with what is known there.
func (c *checker) visitUses(i pointer.InstanceID, inherited proofs, visit func(defuse.UseID, proofs)) {
	g, fn, known := c.graph, c.instances[i].Func, c.knowledge(i)
	for b := range fn.Blocks() {
		here, block := inherited.and(known.inBlock[b]), g.Blocks[g.Block(i, b)]
		for n := block.FirstNode; n != defuse.None && len(here) > 0; n = g.Nodes[n].Next {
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
			for u := g.Edges[e].FirstGated; u != defuse.None && len(there) > 0; u = g.Uses[u].NextGated {
				visit(u, there)
			}
		}
	}
}

// knowledge takes one pass in reverse postorder. A definition never changes, so
// a proof is never lost, and an edge that closes a loop can take none away.
func (c *checker) knowledge(i pointer.InstanceID) *knowledge {
	if c.known[i] != nil {
		return c.known[i]
	}
	fn := c.instances[i].Func
	known := &knowledge{make([]proofs, fn.Len()), make([][2]proofs, fn.Len())}
	c.known[i] = known
	if fn.Len() == 1 {
		return known
	}
	var dfs graph.DFS[ir.BlockID]
	dfs.Compute(fn, ir.Entry)
	incoming := make([]either, fn.Len())
	for _, b := range slices.Backward(dfs.Postorder()) {
		known.inBlock[b] = incoming[b].common
		last := site{Instance: i, Value: fn.Last(b)}
		for slot, succ := range fn.Succs(b) {
			if !c.solution.Taken[c.graph.Instances[i].Edge(b, succ)] {
				continue
			}
			out := known.inBlock[b]
			if c.instr(last).Op() == ir.OpIf {
				out = out.and(c.implied(c.operand(last, 0), slot == 1))
			}
			known.onEdge[b][slot] = out
			incoming[succ].add(out)
		}
	}
	return known
}

// element names an element of a slice or a map by its operands.
type element struct {
	of, index defuse.NodeID
	constant  ir.Constant
}

// subject returns the first node of which n is a mere copy, through variables,
// memory and calls.
func (c *checker) subject(n defuse.NodeID) defuse.NodeID {
	var path []defuse.NodeID
	for {
		if known, seen := c.subjects[n]; seen {
			n = known
			break
		}
		c.subjects[n], path = n, append(path, n)
		original, isCopy := c.copied(n)
		if !isCopy {
			break
		}
		n = original
	}
	for _, step := range path {
		c.subjects[step] = n
	}
	return n
}

func (c *checker) copied(n defuse.NodeID) (original defuse.NodeID, isCopy bool) {
	node := &c.graph.Nodes[n]
	if at, inProgram := c.graph.Site(n); inProgram && n == c.node(at) {
		// One node stands for all the elements, so it is no proof's subject.
		switch in := c.instr(at); {
		case in.Op() == ir.OpLoad && in.Arg(0).Op() == ir.OpIndexAddr:
			return c.firstRead(n, c.operand(at, 0))
		case in.Op() == ir.OpLookup, in.Op() == ir.OpIndex:
			return c.firstRead(n, at)
		case in.Op() == ir.OpExtract && !in.Arg(0).Op().IsCall():
			return n, false
		case in.Op() == ir.OpAssume, in.Op() == ir.OpBox:
			return c.node(c.operand(at, 0)), in.Arg(0).Kind() < ir.KindStruct
		}
	}
	if node.Rule != flow.RuleJoin {
		return n, false
	}
	original, isCopy = c.onlyOperand(n)
	if !isCopy {
		return n, false
	}
	// A rule fills many fields at once, and a merged instance serves many calls.
	at, inProgram := c.graph.Site(original)
	isShared := inProgram && c.instances[at.Instance].Merged && int32(at.Instance) != node.Instance
	return original, !isShared && c.ruleOf(c.graph.Instr(original)) == nil
}

// onlyOperand returns the one thing that a join takes in, apart from what unseen code might have stored.
func (c *checker) onlyOperand(n defuse.NodeID) (only defuse.NodeID, exists bool) {
	for use := range c.graph.Operands(n) {
		_, inProgram := c.graph.Site(use.Def)
		isUnknown := !inProgram && c.graph.Nodes[use.Def].Rule == flow.RuleTransfer && c.marksOf(use.Def) == live && c.graph.Instr(use.Def).Op() == ir.OpLoad
		if !c.isOpen(use) || isUnknown {
			continue
		}
		if exists && use.Def != only {
			return n, false
		}
		only, exists = use.Def, true
	}
	return only, exists
}

// firstRead returns an earlier read of the element that the instruction at selects.
func (c *checker) firstRead(n defuse.NodeID, at site) (defuse.NodeID, bool) {
	if c.depth >= maxDepth {
		return n, false
	}
	c.depth++
	e := element{of: c.subject(c.node(c.operand(at, 0)))}
	if index, isConstant := c.constant(c.operand(at, 1)); isConstant {
		e.constant = index
	} else {
		e.index = c.subject(c.node(c.operand(at, 1)))
	}
	c.depth--
	first, seen := c.elements[e]
	if !seen {
		c.elements[e] = n
	}
	return first, seen
}

// supplier returns the rule that alone put taint in a subject, or None. A proof
// about that is one about every field that it filled.
func (c *checker) supplier(subject defuse.NodeID) defuse.NodeID {
	found := defuse.NodeID(defuse.None)
	if c.graph.Nodes[subject].Rule != flow.RuleJoin {
		return found
	}
	for use := range c.graph.Operands(subject) {
		if c.marksOf(use.Def).harm() == 0 {
			continue
		}
		if found != defuse.None || c.ruleOf(c.graph.Instr(use.Def)) == nil {
			return defuse.None
		}
		found = use.Def
	}
	return found
}
