// Package graph analyses directed graphs on integer nodes: depth-first trees,
// dominators, post-dominators, frontiers, loops and strongly connected
// components.
//
// Each result is a struct whose zero value is ready to use. Computing it again
// reuses its buffers, so a pass over many graphs stops allocating once it has
// met the largest. The slices that methods return belong to the struct: do not
// change them, or keep them past the next computation.
//
// Nothing recurses. Parallel edges, self loops, unreachable nodes and
// irreducible loops are all allowed.
package graph

import "github.com/sparseflow/sparseflow/internal/engine/reuse"

// A Graph has the nodes 0 to Len()-1. Succs and Preds describe the same edges,
// and the slices they return stay valid while the graph is unchanged.
type Graph[N ~int32] interface {
	Len() int
	Succs(N) []N
	Preds(N) []N
}

// None stands for a missing node, number or loop.
const None = -1

// Reverse returns a view of g with every edge turned around.
func Reverse[N ~int32](g Graph[N]) Graph[N] { return reversed[N]{g} }

type reversed[N ~int32] struct{ Graph[N] }

func (r reversed[N]) Succs(n N) []N { return r.Graph.Preds(n) }
func (r reversed[N]) Preds(n N) []N { return r.Graph.Succs(n) }

// Adjacency is a [Graph] stored as lists of edges. The zero value has no nodes.
type Adjacency[N ~int32] struct{ succs, preds [][]N }

// FromEdges returns the graph with the given number of nodes and {from, to} edges.
func FromEdges[N ~int32](nodes int, edges [][2]N) *Adjacency[N] {
	g := new(Adjacency[N])
	g.Reset(nodes)
	for _, e := range edges {
		g.AddEdge(e[0], e[1])
	}
	return g
}

// Reset leaves g with the given number of nodes and no edges.
func (g *Adjacency[N]) Reset(nodes int) {
	g.succs, g.preds = reuse.Resized(g.succs, nodes), reuse.Resized(g.preds, nodes)
	for n := range nodes {
		g.succs[n], g.preds[n] = g.succs[n][:0], g.preds[n][:0]
	}
}

// AddEdge adds an edge between two existing nodes.
func (g *Adjacency[N]) AddEdge(from, to N) {
	g.succs[from] = append(g.succs[from], to)
	g.preds[to] = append(g.preds[to], from)
}

// Len returns the number of nodes.
func (g *Adjacency[N]) Len() int { return len(g.succs) }

// Succs returns the targets of the edges that leave n, in the order they were added.
func (g *Adjacency[N]) Succs(n N) []N { return g.succs[n] }

// Preds returns the sources of the edges that enter n, in the order they were added.
func (g *Adjacency[N]) Preds(n N) []N { return g.preds[n] }
