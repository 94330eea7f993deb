package constraint

import (
	"slices"

	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/pointer/internal/locset"
)

// successors is a graph that knows only successors, which is all that
// components need.
type successors struct {
	ends    []int32 // by node: where its successors end in targets
	targets []Node
}

func (g *successors) Len() int          { return len(g.ends) }
func (g *successors) Preds(Node) []Node { return nil }

func (g *successors) Succs(n Node) []Node {
	if n == 0 {
		return g.targets[:g.ends[0]]
	}
	return g.targets[g.ends[n-1]:g.ends[n]]
}

// endNode gives the next node the targets that were added since the last call.
func (g *successors) endNode() { g.ends = append(g.ends, int32(len(g.targets))) }

// ranking is the scratch space of collapseCycles.
type ranking struct {
	graph      successors
	components graph.Components[Node]
	lastSource []Node // by Node: the last node that was seen to have an edge to it
}

// collapseCycles merges the nodes of each cycle, which must end up with equal
// sets, and ranks what remains in topological order.
func (g *Graph[U]) collapseCycles() {
	g.snapshotEdges()
	components := &g.ranking.components
	components.Compute(&g.ranking.graph)
	g.order = g.order[:0]
	for c := range components.Len() {
		if members := components.Nodes(c); g.find(members[0]) == members[0] {
			for _, n := range members {
				g.vertices[n].rank = int32(len(g.order))
			}
			g.order = append(g.order, members[0])
		}
	}
	g.dirty.ClearAll()
	for _, n := range g.vertices {
		if n.queued != 0 {
			g.dirty.Set(uint(n.rank))
		}
	}
	for c := range components.Len() {
		if members := components.Nodes(c); len(members) > 1 {
			g.merge(members)
		}
	}
	g.work = 0
}

// snapshotEdges copies the edges into ranking.graph, and drops those that
// merging has made redundant.
func (g *Graph[U]) snapshotEdges() {
	r := &g.ranking
	r.graph.ends, r.graph.targets = r.graph.ends[:0], r.graph.targets[:0]
	r.lastSource = slices.Grow(r.lastSource[:0], len(g.vertices))[:len(g.vertices)]
	clear(r.lastSource)
	for n := range Node(len(g.vertices)) {
		for at := &g.vertices[n].edges; *at != 0; {
			edge := &g.lists.links[*at]
			to := g.find(Node(edge.item))
			if to == n || r.lastSource[to] == n {
				_, *at = g.lists.pop(*at)
				continue
			}
			r.lastSource[to], edge.item, at = n, int32(to), &edge.next
			r.graph.targets = append(r.graph.targets, to)
		}
		r.graph.endNode()
	}
}

// merge makes one node of the members of a cycle. Each first passes on what it lacks.
func (g *Graph[U]) merge(members []Node) {
	parts := make([]locset.Set, len(members))
	for i, n := range members {
		parts[i] = g.vertices[n].set
	}
	all := g.sets.UnionAll(parts)
	for _, n := range members {
		if g.absorb(n, all) {
			for _, n := range members {
				g.MergeIntoWorld(n)
			}
			return
		}
	}
	head := members[0]
	for _, n := range members[1:] {
		for _, set := range g.dequeue(n) {
			g.Include(head, set)
		}
		from, into := g.vertices[n], &g.vertices[head]
		into.edges, into.uses = g.lists.concat(from.edges, into.edges), g.lists.concat(from.uses, into.uses)
		g.vertices[n] = vertex{parent: head}
	}
}
