package sparse

import (
	"context"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// ascend raises facts until nothing changes. Most nodes are evaluated once, in
// order, at their block's first visit, and touch neither their users nor the
// queue. Taking the lowest rank first settles a loop before what follows it.
func (s *Solver[T]) ascend(ctx context.Context) {
	for s.busy(ctx) {
		if t := s.queue.pop(); t.node == defuse.None {
			s.visit(t.rank.block())
		} else {
			s.revisit(t.node)
		}
	}
}

// reach makes b executable.
func (s *Solver[T]) reach(b defuse.BlockID) {
	if !s.executable[b] {
		s.executable[b] = true
		s.queue.push(task{rankOf(b, 0), defuse.None})
		s.observe(flow.Queued, b, defuse.None)
	}
}

// visit evaluates a block for the first time.
func (s *Solver[T]) visit(b defuse.BlockID) {
	var mayBeTrue, mayBeFalse bool
	nodes, uses, facts, states := s.g.Nodes, s.g.Uses, s.facts, s.nodes
	position := int32(0)
	s.observe(flow.Started, b, defuse.None)
	for n := s.g.Blocks[b].FirstNode; n != defuse.None; n = nodes[n].Next {
		node, state := &nodes[n], &states[n]
		s.current = n
		switch rule, u := node.Rule, node.FirstOperand; {
		case rule == flow.RuleTransfer || rule == flow.RuleRefine:
			facts[n], state.live = s.apply(n, node)
		case rule == flow.RuleJoin && u != defuse.None && uses[u].NextOperand == defuse.None && uses[u].Gate == defuse.None:
			facts[n], state.live = facts[uses[u].Def], s.await(uses[u].Def) // a copy: too common to go through evaluate
		case rule == flow.RuleBranch:
			mayBeTrue, mayBeFalse = s.decide(n)
		case rule != flow.RuleNone:
			facts[n], state.live = s.evaluate(n)
		}
		s.observe(flow.Evaluated, b, n)
		position++
		state.position = position
		if state.awaited && state.live {
			s.notify(n)
		}
	}
	s.leave(b, mayBeTrue, mayBeFalse)
}

// revisit handles a node of which an operand has risen.
func (s *Solver[T]) revisit(n defuse.NodeID) {
	state := &s.nodes[n]
	cyclic := state.cyclic
	s.current, state.queued, state.cyclic = n, false, false
	s.observe(flow.Started, defuse.None, n)
	switch node := &s.g.Nodes[n]; node.Rule {
	case flow.RuleJoin: // it has risen already, in deliver
		s.notify(n)
	case flow.RuleBranch:
		mayBeTrue, mayBeFalse := s.decide(n)
		s.observe(flow.Evaluated, node.Block, n)
		s.leave(node.Block, mayBeTrue, mayBeFalse)
	default:
		fact, live := s.evaluate(n)
		rose := live && s.raise(n, fact, cyclic)
		s.observe(flow.Evaluated, node.Block, n)
		if rose {
			s.notify(n)
		}
	}
}

// evaluate applies the rule of n to all its operands, and reports whether the
// result is above bottom.
func (s *Solver[T]) evaluate(n defuse.NodeID) (fact T, live bool) {
	node, uses := &s.g.Nodes[n], s.g.Uses
	switch node.Rule {
	case flow.RuleTop:
		return s.eval.Top, true
	case flow.RuleJoin:
		fact = s.eval.Bottom
		for u := node.FirstOperand; u != defuse.None; u = uses[u].NextOperand {
			switch use := &uses[u]; {
			case !s.open(use) || !s.await(use.Def):
			case live:
				fact = s.eval.Join(fact, s.facts[use.Def])
			default:
				fact, live = s.facts[use.Def], true
			}
		}
		return fact, live
	}
	return s.apply(n, node)
}

// apply evaluates a rule that calls the analysis.
func (s *Solver[T]) apply(n defuse.NodeID, node *defuse.Node) (fact T, live bool) {
	uses, args := s.g.Uses, s.args[:0]
	for u := node.FirstOperand; u != defuse.None; u = uses[u].NextOperand {
		if !s.await(uses[u].Def) {
			return s.eval.Bottom, false
		}
		args = append(args, s.facts[uses[u].Def])
	}
	if cap(args) > cap(s.args) {
		s.args = args
	}
	if node.Rule == flow.RuleHook {
		return s.eval.ApplyHook(s.g.Hooks[n], args)
	}
	return s.eval.Apply(node.Rule, s.g.Instances[node.Instance].Func.Instr(node.Value), args)
}

// await reports whether def is above bottom. If not, its users will hear when it is.
func (s *Solver[T]) await(def defuse.NodeID) bool {
	state := &s.nodes[def]
	if !state.live {
		state.awaited = true
	}
	return state.live
}

// open reports whether the gate of a use lets facts through.
func (s *Solver[T]) open(use *defuse.Use) bool { return use.Gate == defuse.None || s.taken[use.Gate] }

// listening reports whether a use belongs to a node that has been evaluated.
// Any other will read the operand when its turn comes.
func (s *Solver[T]) listening(use *defuse.Use) bool {
	return use.User != defuse.None && s.nodes[use.User].position != 0
}

func (s *Solver[T]) rank(n defuse.NodeID) rank {
	return rankOf(s.g.Nodes[n].Block, s.nodes[n].position)
}

// notify tells the users of n that it has risen.
func (s *Solver[T]) notify(n defuse.NodeID) {
	uses, from := s.g.Uses, s.rank(n)
	for u := s.g.Nodes[n].FirstUse; u != defuse.None; u = uses[u].NextUse {
		if use := &uses[u]; s.listening(use) && s.open(use) {
			s.deliver(use, from >= s.rank(use.User))
		}
	}
}

// deliver passes a risen operand to its user. A join takes in that operand
// alone: to join them all again would cost the square of its width.
func (s *Solver[T]) deliver(use *defuse.Use, cyclic bool) {
	switch n := use.User; s.g.Nodes[n].Rule {
	case flow.RuleNone, flow.RuleTop:
	case flow.RuleJoin:
		rose := s.raise(n, s.facts[use.Def], cyclic)
		s.observe(flow.Evaluated, defuse.None, n)
		if rose {
			s.enqueue(n)
		}
	default:
		s.nodes[n].cyclic = s.nodes[n].cyclic || cyclic
		s.enqueue(n)
	}
}

func (s *Solver[T]) enqueue(n defuse.NodeID) {
	if state := &s.nodes[n]; !state.queued {
		state.queued = true
		s.queue.push(task{s.rank(n), n})
		s.observe(flow.Queued, defuse.None, n)
	}
}

// raise joins a fact above bottom into that of n, and reports whether it rose.
func (s *Solver[T]) raise(n defuse.NodeID, fact T, cyclic bool) bool {
	state := &s.nodes[n]
	if !state.live {
		s.facts[n], state.live = fact, true
		return true
	}
	wasWidened := state.history.Widened
	if !s.eval.Raise(&s.facts[n], fact, &state.history, cyclic) {
		return false
	}
	if state.history.Widened && !wasWidened {
		s.widened = append(s.widened, n)
	}
	if s.err == nil && s.eval.Diverged(&state.history) {
		s.err = s.eval.DivergedAt(s.restless(n))
	}
	return true
}

// restless returns the instruction of n. A node for memory has none, and then
// the one whose fact has risen most often stands for it.
func (s *Solver[T]) restless(n defuse.NodeID) (in ir.Instr) {
	if in = s.g.Instr(n); in.Func() != nil {
		return in
	}
	var most int32
	for other, node := range s.g.Nodes {
		if changes := s.nodes[other].history.Changes; node.Rule == flow.RuleTransfer && changes > most {
			in, most = s.g.Instr(defuse.NodeID(other)), changes
		}
	}
	return in
}

func (s *Solver[T]) decide(branch defuse.NodeID) (mayBeTrue, mayBeFalse bool) {
	cond := s.g.Uses[s.g.Nodes[branch].FirstOperand].Def
	return s.eval.Decide(s.facts[cond], s.await(cond))
}

func allows(when defuse.When, mayBeTrue, mayBeFalse bool) bool {
	return when == defuse.Always || when == defuse.IfTrue && mayBeTrue || when == defuse.IfFalse && mayBeFalse
}

// leave takes the edges out of b that its condition allows.
func (s *Solver[T]) leave(b defuse.BlockID, mayBeTrue, mayBeFalse bool) {
	edges, uses := s.g.Edges, s.g.Uses
	for e := s.g.Blocks[b].FirstEdge; e != defuse.None; e = edges[e].Next {
		edge := &edges[e]
		if s.taken[e] || !allows(edge.When, mayBeTrue, mayBeFalse) {
			continue
		}
		s.taken[e] = true
		s.reach(edge.To)
		for u := edge.FirstGated; u != defuse.None; u = uses[u].NextGated {
			if use := &uses[u]; s.listening(use) && s.await(use.Def) {
				s.deliver(use, s.rank(use.Def) >= s.rank(use.User))
			}
		}
	}
}
