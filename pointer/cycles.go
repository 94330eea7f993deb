package pointer

import (
	"slices"

	"github.com/sparseflow/sparseflow/graph"
)

// forwardGraph is a graph that knows only successors, which is all that
// components need.
type forwardGraph[N ~int32] struct {
	ends    []int32 // by node: where its successors end in targets
	targets []N
}

func (g *forwardGraph[N]) Len() int    { return len(g.ends) }
func (g *forwardGraph[N]) Preds(N) []N { return nil }

func (g *forwardGraph[N]) Succs(n N) []N {
	if n == 0 {
		return g.targets[:g.ends[0]]
	}
	return g.targets[g.ends[n-1]:g.ends[n]]
}

// endNode gives the next node the targets that were added since the last call.
func (g *forwardGraph[N]) endNode() { g.ends = append(g.ends, int32(len(g.targets))) }

// ranking is the scratch space of collapseCycles.
type ranking struct {
	graph      forwardGraph[node]
	components graph.Components[node]
	lastSource []node // by node: of an edge to it
}

// collapseCycles merges the nodes of each cycle, which must end up with equal
// sets, and ranks what remains in topological order.
func (a *analysis) collapseCycles() {
	a.snapshotEdges()
	components := &a.ranking.components
	components.Compute(&a.ranking.graph)
	a.order = a.order[:0]
	for c := range components.Len() {
		if members := components.Nodes(c); a.find(members[0]) == members[0] {
			for _, n := range members {
				a.vertices[n].rank = int32(len(a.order))
			}
			a.order = append(a.order, members[0])
		}
	}
	a.dirty.ClearAll()
	for _, n := range a.vertices {
		if n.queued != 0 {
			a.dirty.Set(uint(n.rank))
		}
	}
	for c := range components.Len() {
		if members := components.Nodes(c); len(members) > 1 {
			a.merge(members)
		}
	}
	a.work = 0
}

// snapshotEdges copies the edges into ranking.graph, and drops those that
// merging has made redundant.
func (a *analysis) snapshotEdges() {
	r := &a.ranking
	r.graph.ends, r.graph.targets = r.graph.ends[:0], r.graph.targets[:0]
	r.lastSource = slices.Grow(r.lastSource[:0], len(a.vertices))[:len(a.vertices)]
	clear(r.lastSource)
	for n := range node(len(a.vertices)) {
		for at := &a.vertices[n].edges; *at != 0; {
			edge := &a.links[*at]
			to := a.find(node(edge.item))
			if to == n || r.lastSource[to] == n {
				*at, edge.next, a.spare = edge.next, a.spare, *at
				continue
			}
			r.lastSource[to], edge.item, at = n, int32(to), &edge.next
			r.graph.targets = append(r.graph.targets, to)
		}
		r.graph.endNode()
	}
}

func (a *analysis) merge(members []node) {
	parts := make([]Set, len(members))
	for i, n := range members {
		parts[i] = a.vertices[n].set
	}
	all := a.sets.unionAll(parts)
	for _, n := range members {
		if a.absorb(n, all) {
			for _, n := range members {
				a.mergeIntoWorld(n)
			}
			return
		}
	}
	head := members[0]
	for _, n := range members[1:] {
		for _, set := range a.dequeue(n) {
			a.include(head, set)
		}
		from, into := a.vertices[n], &a.vertices[head]
		into.edges, into.uses = a.concat(from.edges, into.edges), a.concat(from.uses, into.uses)
		a.vertices[n] = vertex{parent: head}
	}
}

func (s *solver) concat(front, back list) list {
	if front == 0 {
		return back
	}
	last := front
	for s.links[last].next != 0 {
		last = s.links[last].next
	}
	s.links[last].next = back
	return front
}
