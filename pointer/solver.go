package pointer

import (
	"context"
	"slices"

	"github.com/bits-and-blooms/bitset"
)

// node names a variable of the constraint system: what one leaf of a value, or
// one location, may point to. The leaves of a value have consecutive nodes.
type node int32

const (
	// nowhere is the node of nil and of what holds no pointer. It stays empty.
	nowhere node = iota
	// world is the node of all escaped memory. It always holds just Outside,
	// and what flows into it escapes.
	world
)

// plus returns the node of a later leaf. The two special nodes stand for whole values.
func (n node) plus(leaves int32) node {
	if n <= world {
		return n
	}
	return n + node(leaves)
}

type vertex struct {
	parent node // in the union-find of merged nodes
	rank   int32
	set    Set  // what its edges and uses have been told of
	queued list // of Set: what they have not
	edges  list // of node: those that include its set
	uses   list // of indices into solver.uses
}

// list is a linked list in solver.links. 0 is the empty one.
type list int32

type link struct {
	item int32
	next list
}

// solver holds the constraint graph. Differences flow along it in waves, in
// topological order, as in Pereira and Berlin, "Wave Propagation and Deep
// Propagation for Pointer Analysis" (2009).
type solver struct {
	sets     sets
	vertices []vertex
	links    []link
	spare    list
	uses     []use

	order []node        // by rank
	dirty bitset.BitSet // by rank: the nodes with queued sets
	work  int           // since the last ranking
	parts []Set         // scratch
}

func (s *solver) newNodes(count int32) node {
	if count == 0 {
		return nowhere
	}
	first := node(len(s.vertices))
	for n := first; n < first+node(count); n++ {
		s.vertices = append(s.vertices, vertex{parent: n, rank: int32(len(s.order))})
		s.order = append(s.order, n)
	}
	return first
}

func (s *solver) find(n node) node {
	for s.vertices[n].parent != n {
		v := &s.vertices[n]
		v.parent = s.vertices[v.parent].parent
		n = v.parent
	}
	return n
}

func (s *solver) setOf(n node) Set { return s.vertices[s.find(n)].set }

func (s *solver) push(item int32, rest list) list {
	if l := s.spare; l != 0 {
		s.spare, s.links[l] = s.links[l].next, link{item, rest}
		return l
	}
	s.links = append(s.links, link{item, rest})
	return list(len(s.links) - 1)
}

// include makes n point to all of set.
func (s *solver) include(n node, set Set) {
	if set == empty || n == nowhere {
		return
	}
	v := &s.vertices[s.find(n)]
	if v.set == set || v.queued != 0 && Set(s.links[v.queued].item) == set {
		return
	}
	v.queued = s.push(int32(set), v.queued)
	s.dirty.Set(uint(v.rank))
}

// flow makes the count nodes from to on include those from from on.
func (s *solver) flow(to, from node, count int32) {
	if to == nowhere || from == nowhere {
		return
	}
	for i := range count {
		to, from := s.find(to.plus(i)), s.find(from.plus(i))
		if to == from {
			continue
		}
		v := &s.vertices[from]
		if from != world {
			v.edges = s.push(int32(to), v.edges)
		}
		s.include(to, v.set)
	}
}

// dequeue empties the queue of n into s.parts.
func (s *solver) dequeue(n node) []Set {
	v := &s.vertices[n]
	s.parts = s.parts[:0]
	for l := v.queued; l != 0; {
		next := s.links[l].next
		s.parts = append(s.parts, Set(s.links[l].item))
		s.links[l].next, s.spare = s.spare, l
		l = next
	}
	v.queued = 0
	return s.parts
}

// solve runs until no instance lacks its constraints and no set grows.
func (a *analysis) solve(ctx context.Context) {
	for ctx.Err() == nil {
		// Deeper clones wait for the sets to settle, so that a shallow call through
		// a value still finds some of the budget.
		for a.generateAt(0); a.dirty.None(); a.generateAt(0) {
			depth := slices.IndexFunc(a.waiting, func(ids []InstanceID) bool { return len(ids) > 0 })
			if depth < 0 {
				return
			}
			a.generateAt(depth)
		}
		// Ranking takes time in the size of the graph, so wait for as much other
		// work, or for the graph to double.
		if a.work > len(a.vertices)+len(a.links) || len(a.vertices) > 2*a.ranking.graph.Len() {
			a.collapseCycles()
		}
		a.wave()
	}
}

func (a *analysis) generateAt(depth int) {
	for a.followExposure(); depth < len(a.waiting) && len(a.waiting[depth]) > 0; a.followExposure() {
		id := a.waiting[depth][0]
		a.waiting[depth] = a.waiting[depth][1:]
		a.generate(id)
	}
}

func (a *analysis) wave() {
	for rank, found := a.dirty.NextSet(0); found; rank, found = a.dirty.NextSet(rank + 1) {
		a.dirty.Clear(rank)
		n := a.order[rank]
		if more := a.sets.unionAll(a.dequeue(n)); n == world {
			a.escapeAll(more)
		} else if a.absorb(n, more) {
			a.mergeIntoWorld(n)
		}
	}
}

// absorb adds more to the set of n, and passes on what is new. It reports
// whether n should become world: it is equal to world once it both holds
// Outside and flows there, and a huge set is given up.
func (a *analysis) absorb(n node, more Set) (isWorld bool) {
	old := a.vertices[n].set
	outside := a.sets.hasOutside(old) || a.sets.hasOutside(more)
	if outside {
		old, more = a.withoutEscaped(old), a.withoutEscaped(more)
	}
	if a.Optimistic {
		more = a.admitted(old, more)
	}
	grown := a.sets.grow(old, more)
	if !a.Optimistic && len(a.sets.locs(grown.union)) > maxSetSize && more != onlyOutside {
		a.include(world, more)
		grown, isWorld = a.sets.grow(old, onlyOutside), true
	}
	a.vertices[n].set = grown.union
	a.work++
	if grown.added == empty {
		return isWorld
	}
	for l := a.vertices[n].edges; l != 0; l = a.links[l].next {
		to := a.find(node(a.links[l].item))
		isWorld = isWorld || to == world && outside
		a.include(to, grown.added)
		a.work++
	}
	for l := a.vertices[n].uses; l != 0; l = a.links[l].next {
		a.apply(a.uses[a.links[l].item], grown.added)
	}
	return isWorld
}

func (a *analysis) mergeIntoWorld(n node) {
	if n = a.find(n); n == world {
		return
	}
	a.absorb(n, onlyOutside)
	a.include(world, a.sets.unionAll(a.dequeue(n)))
	a.include(world, a.vertices[n].set)
	a.vertices[n] = vertex{parent: world}
}
