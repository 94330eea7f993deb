package taint

import (
	"slices"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// This file reads off the solved graph how the data got to where it is.

// paths is a breadth-first search along the edges that carry taint. A node is
// reached anew whenever more kinds arrive, so each kind has a shortest path.
type paths struct {
	arrivals []arrival
	latest   map[defuse.NodeID]int32
}

type arrival struct {
	node    defuse.NodeID
	use     defuse.UseID // by which it came
	from    int32        // the arrival that it came from, or None
	earlier int32        // the previous arrival at the node, or None
	marks   marks        // what had not arrived before
	all     marks
}

// reached returns the marks that arrive at n.
func (ps *paths) reached(n defuse.NodeID) marks {
	if i, found := ps.latest[n]; found {
		return ps.arrivals[i].all
	}
	return 0
}

func (ps *paths) add(a arrival) {
	before := ps.reached(a.node)
	if a.marks &^= before; a.marks == 0 {
		return
	}
	if a.all, a.earlier = before|a.marks, defuse.None; before != 0 {
		a.earlier = ps.latest[a.node]
	}
	ps.latest[a.node], ps.arrivals = int32(len(ps.arrivals)), append(ps.arrivals, a)
}

// to returns the path by which the first of some marks reaches n, or nil.
func (ps *paths) to(n defuse.NodeID, wanted marks) (path []arrival) {
	if ps.reached(n)&wanted == 0 {
		return nil
	}
	first := int32(defuse.None)
	for i := ps.latest[n]; i != defuse.None; i = ps.arrivals[i].earlier {
		if ps.arrivals[i].marks&wanted != 0 {
			first = i
		}
	}
	for i := first; i != defuse.None; i = ps.arrivals[i].from {
		path = append(path, ps.arrivals[i])
	}
	slices.Reverse(path)
	return path
}

func (p *program) trace(sources ...term) *paths {
	ps, uses := &paths{latest: map[defuse.NodeID]int32{}}, p.graph.Uses
	for _, source := range sources {
		n := p.graph.Node(source)
		ps.add(arrival{node: n, use: defuse.None, from: defuse.None, marks: p.marksOf(n) & tainted})
	}
	for i := 0; i < len(ps.arrivals); i++ {
		a := ps.arrivals[i]
		for u := p.graph.Nodes[a.node].FirstUse; u != defuse.None; u = uses[u].NextUse {
			if user := uses[u].User; user != defuse.None && p.isOpen(uses[u]) && p.marksOf(user)&tainted != 0 {
				ps.add(arrival{node: user, use: u, from: int32(i), marks: p.carried(u, a.marks) & p.marksOf(user) & tainted})
			}
		}
	}
	return ps
}

func (p *program) isOpen(use defuse.Use) bool {
	return use.Gate == defuse.None || p.solution.Taken[use.Gate]
}

// carried returns what becomes of some marks along one edge.
func (p *program) carried(u defuse.UseID, m marks) marks {
	uses := p.graph.Uses
	user := &p.graph.Nodes[uses[u].User]
	switch {
	case user.Rule == flow.RuleJoin, user.Rule == flow.RuleRefine && user.FirstOperand == u:
		return m
	case user.Rule != flow.RuleTransfer:
		return 0
	}
	var args []marks
	for operand := user.FirstOperand; operand != defuse.None; operand = uses[operand].NextOperand {
		arg := p.marksOf(uses[operand].Def) &^ tainted
		if operand == u {
			arg |= m
		}
		args = append(args, arg)
	}
	return p.Transfer(p.graph.Instr(uses[u].User), args)
}

// move is a step of a trace that lies in the program.
type move struct {
	at      site
	message string
	minor   bool // not worth a line if the trace is on that line already
}

// moves lists what a reader needs to see of a path, and the rule that it starts with.
func (p *program) moves(path []arrival) (moves []move, source *rule) {
	add := func(m move) {
		in := p.instr(m.at)
		if m.message == "" || !p.isWritten(in.Func()) || !in.Pos().IsValid() {
			return
		}
		if n := len(moves); n > 0 {
			last := moves[n-1]
			here, there := in.Position(), p.instr(last.at).Position()
			if here.Line == there.Line && here.Filename == there.Filename && (m.minor || m.message == last.message) {
				return
			}
		}
		moves = append(moves, m)
	}
	for _, a := range path {
		if a.use != defuse.None {
			if at, gated := p.graph.Via(p.graph.Uses[a.use]); gated {
				add(p.moveAt(at, a.node))
			}
		}
		if r := p.ruleOf(p.graph.Instr(a.node)); r != nil {
			if r.step != "" {
				add(move{r.at, r.step, false})
			}
		} else if at, inProgram := p.graph.Site(a.node); inProgram && (a.node == p.node(at) || p.instr(at).Op() == ir.OpStore) {
			if op := p.instr(at).Op(); !op.IsCall() && op != ir.OpReturn {
				add(p.moveAt(at, a.node))
			}
		}
	}
	return moves, p.ruleOf(p.graph.Instr(path[0].node))
}

// isWritten reports whether a function stands in the source.
func (p *program) isWritten(fn *ir.Func) bool {
	return fn.Role != ir.Wrapper && p.analysed[fn.Pkg.Types] != nil
}

// moveAt tells what an instruction does with data on its way to the node next.
func (p *program) moveAt(at site, next defuse.NodeID) move {
	in, m := p.instr(at), move{at: at, minor: true}
	switch in.Op() {
	case ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		m.message, m.minor = "is passed on", false
		if callee := p.graph.Instr(next); callee.Func() != nil && callee.Op() == ir.OpParam {
			m.message = "is passed to " + shortFunc(callee.Func())
			if name := callee.VarName(); name != "" {
				m.message += " as " + name
			}
		} else if callees, _ := p.pts.Callees(at.Instance, at.Value); len(callees) == 1 {
			m.message = "is passed to " + shortFunc(p.instances[callees[0]].Func)
		} else if callees == nil { // a model has told of this call
			m.message = ""
		}
	case ir.OpReturn:
		m.message = "is returned"
	case ir.OpSet, ir.OpAlloc:
		m.message = prefixed("is assigned to ", in.VarName())
	case ir.OpAdd:
		m.message = "is concatenated"
	case ir.OpStore:
		m.message = "is stored" + prefixed(" in ", p.variable(in))
	case ir.OpLoad:
		if f := p.selected(in.Arg(0)); f != nil || in.Arg(0).Op() == ir.OpGlobal {
			m.message = prefixed("is read from ", p.variable(in))
		}
	case ir.OpMapStore:
		m.message = "is stored in a map"
	case ir.OpBuiltin:
		m.message = "is copied into a slice"
	case ir.OpSend, ir.OpCase:
		m.message = "is sent on a channel"
	case ir.OpRecv:
		m.message = "is received from a channel"
	}
	return m
}

// variable names what a load or a store accesses, or returns "".
func (p *program) variable(access ir.Instr) string {
	if f := p.selected(access.Arg(0)); f != nil {
		return f.name
	}
	return access.VarName()
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

func (p *program) steps(moves []move) (steps []Step) {
	for _, m := range moves {
		in := p.instr(m.at)
		steps = append(steps, Step{in.Position(), in.Func().Name(), m.message})
	}
	return steps
}
