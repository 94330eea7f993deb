package taint

import (
	"iter"
	"slices"
	"strconv"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// This file finds which nodes surely hold the same value, so that a proof about one serves all.

// element names an element of a slice or a map by its operands, or the result of
// a call such as r.URL.Query().Get("a") by a value and the steps from there.
type element struct {
	of, index defuse.NodeID
	constant  ir.Constant
	steps     string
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
			return c.firstRead(n, c.operand(at, 0), "")
		case in.Op() == ir.OpLoad && in.Arg(0).Op() == ir.OpFieldAddr:
			if selection, steps, found := c.fixedElement(c.operand(at, 0)); found {
				return c.firstRead(n, selection, steps)
			}
		case in.Op() == ir.OpLookup, in.Op() == ir.OpIndex:
			return c.firstRead(n, at, "")
		case in.Op() == ir.OpCall && in.Kind() == ir.KindString && len(in.Args()) == 2:
			if first, seen := c.firstCall(n, at); seen {
				return first, true
			}
		case in.Op() == ir.OpExtract && !in.Arg(0).Op().IsCall():
			return n, false
		case in.Op() == ir.OpPhi:
			if value, isSole := c.rejoined(at); isSole {
				return c.node(value), true
			}
		case in.Op() == ir.OpAssume, in.Op() == ir.OpBox:
			return c.node(c.operand(at, 0)), c.layout(c.operand(at, 0)).Kind < ir.KindStruct
		}
	}
	if node.Rule != flow.RuleJoin {
		return n, false
	}
	if original, isCopy = c.onlyOperand(n); !isCopy {
		return c.commonSubject(n)
	}
	// A rule fills many fields at once, and a merged instance serves many calls.
	at, inProgram := c.graph.Site(original)
	isShared := inProgram && c.instances[at.Instance].Merged && int32(at.Instance) != node.Instance
	return original, !isShared && c.ruleOf(c.graph.Instr(original)) == nil
}

// rejoined returns the one value that a phi takes in, which branches have refined in different ways.
func (c *checker) rejoined(phi site) (sole site, exists bool) {
	sole = phi
	for n := 0; n < maxDepth && !exists && c.instr(sole).Op() == ir.OpPhi; n++ {
		sole = c.local(c.operand(sole, 0))
		exists = sole != phi && c.takesOnly(phi, sole)
	}
	return sole, exists
}

// takesOnly reports whether a phi, with those that it takes in, has no other input than value.
func (c *checker) takesOnly(phi, value site) bool {
	for phis, i := []site{phi}, 0; i < len(phis); i++ {
		for k := range c.instr(phis[i]).Args() {
			switch arg := c.local(c.operand(phis[i], k)); {
			case arg == value, slices.Contains(phis, arg):
			case c.instr(arg).Op() == ir.OpPhi && len(phis) < maxDepth:
				phis = append(phis, arg)
			default:
				return false
			}
		}
	}
	return true
}

// inputsOf yields what a join takes in, apart from what unseen code might have stored.
func (c *checker) inputsOf(n defuse.NodeID) iter.Seq[defuse.NodeID] {
	return func(yield func(defuse.NodeID) bool) {
		for use := range c.graph.Operands(n) {
			_, inProgram := c.graph.Site(use.Def)
			isUnknown := !inProgram && c.graph.Nodes[use.Def].Rule == flow.RuleTransfer && c.marksOf(use.Def) == live && c.graph.Instr(use.Def).Op() == ir.OpLoad
			if c.isOpen(use) && !isUnknown && !yield(use.Def) {
				return
			}
		}
	}
}

// commonSubject returns the subject that all the inputs of a join share, as a
// field does after branches that leave it alone.
func (c *checker) commonSubject(n defuse.NodeID) (common defuse.NodeID, exists bool) {
	if at, inProgram := c.graph.Site(n); inProgram && n == c.node(at) || c.depth >= maxDepth {
		return n, false
	}
	c.depth++
	defer func() { c.depth-- }()
	for input := range c.inputsOf(n) {
		switch subject := c.subject(input); {
		case subject == n: // around a loop
		case exists && subject != common, c.ruleOf(c.graph.Instr(subject)) != nil:
			return n, false
		default:
			common, exists = subject, true
		}
	}
	return common, exists
}

func (c *checker) onlyOperand(n defuse.NodeID) (only defuse.NodeID, exists bool) {
	for input := range c.inputsOf(n) {
		if exists && input != only {
			return n, false
		}
		only, exists = input, true
	}
	return only, exists
}

// fixedElement returns the selection by a constant, as in l[0].name, that the address
// of a field starts from. A check on the field of any other element is taken to be
// made on each in turn.
func (c *checker) fixedElement(address site) (selection site, steps string, found bool) {
	for c.instr(address).Op() == ir.OpFieldAddr {
		steps, address = steps+"."+strconv.Itoa(c.instr(address).Index()), c.d.Origin(c.operand(address, 0))
	}
	if c.instr(address).Op() == ir.OpLoad {
		address = c.operand(address, 0)
	}
	if op := c.instr(address).Op(); op == ir.OpIndexAddr || op == ir.OpLookup {
		_, found = c.constant(c.operand(address, 1))
	}
	return address, steps, found
}

// firstRead returns an earlier read of the element that the instruction at selects, or of one of its fields.
func (c *checker) firstRead(n defuse.NodeID, at site, steps string) (defuse.NodeID, bool) {
	if c.depth >= maxDepth {
		return n, false
	}
	c.depth++
	e := element{of: c.subject(c.node(c.operand(at, 0))), steps: steps}
	if index, isConstant := c.constant(c.operand(at, 1)); isConstant {
		e.constant = index
	} else {
		e.index = c.subject(c.node(c.operand(at, 1)))
	}
	c.depth--
	return c.sameRead(n, e)
}

// sameRead returns another read of the element that n reads, if no harm is written between the two.
func (c *checker) sameRead(n defuse.NodeID, e element) (defuse.NodeID, bool) {
	for _, other := range c.reads[e] {
		if !c.seesWriteSince(n, other) && !c.seesWriteSince(other, n) {
			return other, true
		}
	}
	if len(c.reads[e]) < maxDepth {
		c.reads[e] = append(c.reads[e], n)
	}
	return n, false
}

// seesWriteSince reports whether a read takes in harm that is written after another read.
func (c *checker) seesWriteSince(read, other defuse.NodeID) bool {
	from, _ := c.graph.Site(other)
	to, _ := c.graph.Site(read)
	if !c.standsBefore(from, to) {
		return false
	}
	budget := maxVisited
	for work := []defuse.NodeID{read}; len(work) > 0; work = work[1:] {
		for use := range c.graph.Operands(work[0]) {
			if budget--; budget < 0 {
				return false
			}
			if c.marksOf(use.Def).harm() == 0 {
				continue
			}
			if write, gated := c.graph.Via(use); gated && c.isWrite(write) && c.standsBefore(from, write) && c.standsBefore(write, to) {
				return true
			}
			if at, inProgram := c.graph.Site(use.Def); !inProgram || c.node(at) != use.Def {
				work = append(work, use.Def)
			}
		}
	}
	return false
}

// isWrite reports whether an instruction is there for its effect alone.
func (c *checker) isWrite(at site) bool {
	in := c.instr(at)
	return in.Op() == ir.OpStore || in.Op() == ir.OpMapStore || in.Op().IsCall() && in.Kind() == ir.KindVoid
}

// standsBefore reports whether a comes before b in the text, with calls taken as inlined.
func (c *checker) standsBefore(a, b site) bool {
	a, b, found := c.inCommonCaller(a, b)
	return found && a.Value < b.Value
}

// firstCall returns an earlier call like that at a site, if it is of a method
// without a body that gives a string for a constant name. Such a method is taken
// to give the same one each time.
func (c *checker) firstCall(n defuse.NodeID, at site) (defuse.NodeID, bool) {
	name, isConstant := c.constant(c.operand(at, 1))
	if !isConstant || name.Kind != ir.KindString || !c.isUnseenMethod(at) || c.depth >= maxDepth {
		return n, false
	}
	steps, of := c.instr(at).Object().Name()+strconv.Quote(name.Text), c.local(c.operand(at, 0))
	for range maxDepth {
		if in := c.instr(of); in.Op() == ir.OpLoad && in.Arg(0).Op() == ir.OpFieldAddr {
			steps, of = steps+"."+strconv.Itoa(in.Arg(0).Index()), c.local(c.operand(c.operand(of, 0), 0))
		} else if in.Kind() == ir.KindMap && len(in.Args()) == 1 && c.isUnseenMethod(of) {
			steps, of = steps+"."+in.Object().Name(), c.local(c.operand(of, 0))
		} else {
			break
		}
	}
	c.depth++
	e := element{of: c.subject(c.node(of)), steps: steps}
	c.depth--
	return c.sameRead(n, e)
}

func (c *checker) isUnseenMethod(call site) bool {
	if c.instr(call).Op() != ir.OpCall {
		return false
	}
	funcs, _ := c.pts.Unseen(call.Instance, call.Value)
	return len(funcs) == 1 && funcs[0].Signature().Recv() != nil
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
