package constraint

import "github.com/sparseflow/sparseflow/pointer/internal/locset"

// MaxSetSize is the size past which all the members of a set escape. Otherwise
// a chain of n appends would take n*n/2 of storage.
const MaxSetSize = 256

// Solved reports whether every constraint holds.
func (g *Graph[U]) Solved() bool { return g.dirty.None() }

// Wave visits each node that has something to pass on, in topological order.
func (g *Graph[U]) Wave() {
	// Ranking takes time in the size of the graph, so it waits for as much other
	// work, or for the graph to double.
	if g.work > len(g.vertices)+len(g.lists.links) || len(g.vertices) > 2*g.ranking.graph.Len() {
		g.collapseCycles()
	}
	for rank, found := g.dirty.NextSet(0); found; rank, found = g.dirty.NextSet(rank + 1) {
		g.dirty.Clear(rank)
		n := g.order[rank]
		more := g.sets.UnionAll(g.dequeue(n))
		if n == World {
			g.client.Escape(more)
		} else if g.absorb(n, more) {
			g.MergeIntoWorld(n)
		}
	}
}

// dequeue empties the queue of n. The result is valid until the next call.
func (g *Graph[U]) dequeue(n Node) []locset.Set {
	v := &g.vertices[n]
	g.parts = g.parts[:0]
	for v.queued != 0 {
		var set int32
		set, v.queued = g.lists.pop(v.queued)
		g.parts = append(g.parts, locset.Set(set))
	}
	return g.parts
}

// absorb adds more to the set of n, and passes on what is new. It reports
// whether n should be merged into World. A node that holds Outside and flows
// into World lies on a cycle with it, and one with a huge set is given up.
func (g *Graph[U]) absorb(n Node, more locset.Set) (isWorld bool) {
	old := g.vertices[n].set
	outside := g.sets.HasOutside(old) || g.sets.HasOutside(more)
	if outside {
		old, more = g.escaped.Trim(old), g.escaped.Trim(more)
	}
	if g.Admit != nil {
		more = g.Admit(old, more)
	}
	grown := g.sets.Grow(old, more)
	if g.Admit == nil && len(g.sets.Locs(grown.Union)) > MaxSetSize && more != locset.OnlyOutside {
		g.Include(World, more)
		grown, isWorld = g.sets.Grow(old, locset.OnlyOutside), true
	}
	g.vertices[n].set = grown.Union
	g.work++
	if grown.Added == locset.Empty {
		return isWorld
	}
	for l := g.vertices[n].edges; l != 0; l = g.lists.links[l].next {
		to := g.find(Node(g.lists.links[l].item))
		isWorld = isWorld || to == World && outside
		g.Include(to, grown.Added)
		g.work++
	}
	for l := g.vertices[n].uses; l != 0; l = g.lists.links[l].next {
		g.apply(g.uses[g.lists.links[l].item], grown.Added)
	}
	return isWorld
}

// MergeIntoWorld makes n escaped memory: it points to Outside, and all else
// that it points to escapes, now and later.
func (g *Graph[U]) MergeIntoWorld(n Node) {
	n = g.find(n)
	if n == World {
		return
	}
	g.absorb(n, locset.OnlyOutside)
	g.Include(World, g.sets.UnionAll(g.dequeue(n)))
	g.Include(World, g.vertices[n].set)
	g.vertices[n] = vertex{parent: World}
}
