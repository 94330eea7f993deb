package sparse

import (
	"context"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/reuse"
	"github.com/sparseflow/sparseflow/internal/engine/rules"
)

// descent is the state of narrowing.
type descent struct {
	widened  []defuse.NodeID // where it starts
	deferred []defuse.NodeID // for the next round
	now      rank
	entries  []int32 // by block: its executable edges, and one if it is a root
	closing  []defuse.EdgeID
}

// descend wins back what widening gave away. Each step lowers a fact no
// further than its rule gives, or closes an edge that its branch rules out, so
// the solution is sound throughout. A round takes each node at most once.
func (s *Solver[T]) descend(ctx context.Context) {
	s.deferred, s.entries = append(s.deferred[:0], s.widened...), s.entries[:0]
	for range rules.NarrowRounds {
		for _, n := range s.deferred {
			s.enqueue(n)
		}
		s.deferred = s.deferred[:0]
		for s.busy(ctx) {
			t := s.queue.pop()
			s.now, s.current, s.nodes[t.node].queued = t.rank, t.node, false
			s.observe(flow.Started, defuse.None, t.node)
			s.lower(t.node)
			s.observe(flow.Evaluated, defuse.None, t.node)
		}
	}
}

func (s *Solver[T]) lower(n defuse.NodeID) {
	node, state := &s.g.Nodes[n], &s.nodes[n]
	switch {
	case node.Rule == flow.RuleNone || !s.executable[node.Block]:
	case node.Rule == flow.RuleBranch:
		mayBeTrue, mayBeFalse := s.decide(n)
		for e := s.g.Blocks[node.Block].FirstEdge; e != defuse.None; e = s.g.Edges[e].Next {
			if s.taken[e] && !allows(s.g.Edges[e].When, mayBeTrue, mayBeFalse) {
				s.close(e)
			}
		}
	default:
		if fact, live := s.evaluate(n); s.eval.Lower(&s.facts[n], fact, state.history.Widened) {
			state.live = live
			s.scheduleUsers(n)
		}
	}
}

func (s *Solver[T]) scheduleUsers(n defuse.NodeID) {
	for u := s.g.Nodes[n].FirstUse; u != defuse.None; u = s.g.Uses[u].NextUse {
		s.schedule(&s.g.Uses[u])
	}
}

func (s *Solver[T]) schedule(use *defuse.Use) {
	switch {
	case !s.listening(use):
	case s.rank(use.User) > s.now:
		s.enqueue(use.User)
	default:
		s.deferred = append(s.deferred, use.User)
	}
}

// close withdraws an edge, and with it each block that is left with no way in.
func (s *Solver[T]) close(first defuse.EdgeID) {
	g := s.g
	if len(s.entries) == 0 {
		s.countEntries()
	}
	for s.closing = append(s.closing[:0], first); len(s.closing) > 0; {
		e := s.closing[len(s.closing)-1]
		s.closing = s.closing[:len(s.closing)-1]
		if !s.taken[e] {
			continue
		}
		s.taken[e] = false
		for u := g.Edges[e].FirstGated; u != defuse.None; u = g.Uses[u].NextGated {
			s.schedule(&g.Uses[u])
		}
		b := g.Edges[e].To
		if s.entries[b]--; s.entries[b] > 0 {
			continue
		}
		s.executable[b] = false
		for n := g.Blocks[b].FirstNode; n != defuse.None; n = g.Nodes[n].Next {
			s.facts[n], s.nodes[n].live = s.eval.Bottom, false
			s.observe(flow.Evaluated, b, n)
			s.scheduleUsers(n)
		}
		for out := g.Blocks[b].FirstEdge; out != defuse.None; out = g.Edges[out].Next {
			s.closing = append(s.closing, out)
		}
	}
}

func (s *Solver[T]) countEntries() {
	s.entries = reuse.Zeroed(s.entries, len(s.g.Blocks))
	for _, root := range s.g.Roots {
		s.entries[root] = 1
	}
	for e, taken := range s.taken {
		if taken {
			s.entries[s.g.Edges[e].To]++
		}
	}
}
