// Package constraint solves the inclusion constraints of Andersen's analysis.
// It knows nothing of Go.
//
// A node has a set of locations. An edge says that one node's set includes
// another's. A use is any other constraint: the [Client] hears of each location
// that reaches its node, and answers with more edges. Take
//
//	p = &a   Include(p, {a})
//	q = p    Flow(q, p)
//	*q = r   AddUse(q, "store r")
//	p = q    Flow(p, q)
//
// The first wave carries {a} from p to q. That applies the use, and the client
// adds an edge from r to the contents of a. The nodes p and q lie on a cycle, so
// they end with equal sets, and are merged when cycles are next looked for.
//
// Only the new members of a set are passed on, and each wave visits the nodes
// in topological order, so a node is mostly visited after all that feed it. See
// Pereira and Berlin, "Wave Propagation and Deep Propagation for Pointer
// Analysis" (2009).
package constraint

import (
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/sparseflow/sparseflow/pointer/internal/locset"
)

// Node names a variable of the constraint system: what one leaf of a value, or
// one location, may point to. The leaves of a value have consecutive nodes.
type Node int32

const (
	// Nowhere is the node of nil and of what holds no pointer. It stays empty.
	Nowhere Node = iota
	// World is the node of all escaped memory. Its set never grows: what flows
	// into it is passed to [Client.Escape].
	World
)

// Plus returns the node of a later leaf. Nowhere and World stand for whole values.
func (n Node) Plus(leaves int32) Node {
	if n <= World {
		return n
	}
	return n + Node(leaves)
}

// Client gives the uses of a graph, which are of type U, their meaning.
type Client[U any] interface {
	// Apply is told that the node of a use has gained some locations.
	Apply(use U, added locset.Set)
	// Escape is told of locations that have reached World. No other node is
	// being visited then, so it may call [Graph.MergeIntoWorld].
	Escape(locs locset.Set)
}

// Graph is a system of constraints and its solution so far.
type Graph[U any] struct {
	// Admit, if not nil, picks the part of more that may join a set. It takes
	// the place of [MaxSetSize].
	Admit func(old, more locset.Set) locset.Set

	client  Client[U]
	sets    *locset.Table
	escaped *locset.Escaped

	vertices []vertex // by Node
	lists    lists
	uses     []U

	order   []Node        // by rank
	dirty   bitset.BitSet // by rank: the nodes with queued sets
	work    int           // since the last ranking
	ranking ranking
	parts   []locset.Set // scratch
}

type vertex struct {
	parent Node       // in the union-find of merged nodes
	rank   int32      // its place in a wave
	set    locset.Set // what its edges and uses have been told of
	queued list       // of Set: what they have yet to be told of
	edges  list       // of Node: those that include its set
	uses   list       // of indices into Graph.uses
}

// New returns a graph of Nowhere and World, with room for about size nodes.
func New[U any](client Client[U], sets *locset.Table, escaped *locset.Escaped, size int) *Graph[U] {
	g := &Graph[U]{client: client, sets: sets, escaped: escaped, lists: lists{links: make([]link, 1, 1+size)}}
	g.vertices, g.order = slices.Grow(g.vertices, size), slices.Grow(g.order, size)
	g.NewNodes(2)
	return g
}

// NewNodes returns the first of count consecutive nodes, or Nowhere for none.
func (g *Graph[U]) NewNodes(count int32) Node {
	if count == 0 {
		return Nowhere
	}
	first := Node(len(g.vertices))
	for n := first; n < first+Node(count); n++ {
		g.vertices = append(g.vertices, vertex{parent: n, rank: int32(len(g.order))})
		g.order = append(g.order, n)
	}
	return first
}

// find returns the node that n has been merged into.
func (g *Graph[U]) find(n Node) Node {
	for g.vertices[n].parent != n {
		v := &g.vertices[n]
		v.parent = g.vertices[v.parent].parent
		n = v.parent
	}
	return n
}

// SetOf returns what n points to, leaving out what waits for the next wave.
func (g *Graph[U]) SetOf(n Node) locset.Set { return g.vertices[g.find(n)].set }

// Seed gives a set to a node that is in no constraint yet. Unlike Include, it
// needs no wave.
func (g *Graph[U]) Seed(n Node, set locset.Set) { g.vertices[n].set = set }

// Include makes n point to all of set, from the next wave on.
func (g *Graph[U]) Include(n Node, set locset.Set) {
	if set == locset.Empty || n == Nowhere {
		return
	}
	v := &g.vertices[g.find(n)]
	if v.set == set || v.queued != 0 && locset.Set(g.lists.links[v.queued].item) == set {
		return
	}
	v.queued = g.lists.push(int32(set), v.queued)
	g.dirty.Set(uint(v.rank))
}

// Flow copies a value of count pointers: each node of to includes the set of
// the matching node of from.
func (g *Graph[U]) Flow(to, from Node, count int32) {
	if to == Nowhere || from == Nowhere {
		return
	}
	for i := range count {
		to, from := g.find(to.Plus(i)), g.find(from.Plus(i))
		if to == from {
			continue
		}
		v := &g.vertices[from]
		if from != World {
			v.edges = g.lists.push(int32(to), v.edges)
		}
		g.Include(to, v.set)
	}
}

// AddUse has the client apply u to all that n points to, now and later.
func (g *Graph[U]) AddUse(n Node, u U) {
	if n == Nowhere {
		return
	}
	n = g.find(n)
	if n != World {
		g.uses = append(g.uses, u)
		g.vertices[n].uses = g.lists.push(int32(len(g.uses)-1), g.vertices[n].uses)
	}
	if set := g.vertices[n].set; set != locset.Empty {
		g.apply(u, set)
	}
}

func (g *Graph[U]) apply(u U, set locset.Set) {
	g.work++
	g.client.Apply(u, set)
}

// Charge counts steps that the client has taken. Cycles are looked for once
// there has been as much other work as that takes.
func (g *Graph[U]) Charge(steps int) { g.work += steps }

// Freeze frees all but the solution. Only SetOf works afterwards.
func (g *Graph[U]) Freeze() { *g = Graph[U]{vertices: g.vertices} }
