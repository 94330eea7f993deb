package graph_test

import (
	"math/rand/v2"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
)

// analyses holds one of everything that the package computes.
type analyses struct {
	dom        graph.Dominators[node]
	post       graph.PostDominators[node]
	iterated   graph.IteratedFrontier[node]
	loops      graph.Loops[node]
	components graph.Components[node]
}

func (a *analyses) compute(g *digraph) {
	a.dom.Compute(g, 0)
	a.post.Compute(g)
	a.iterated.Reset(g, &a.dom)
	a.loops.Compute(g, 0)
	a.components.Compute(g)
}

// chain returns the path from 0 to size-1, with the edges that more adds for each node.
func chain(size node, more func(g *digraph, n node)) *digraph {
	g := graph.FromEdges[node](int(size), nil)
	for n := range size - 1 {
		g.AddEdge(n, n+1)
	}
	for n := range size {
		more(g, n)
	}
	return g
}

// These shapes take the textbook algorithms 10^10 steps or more, or overflow the stack.
func TestLargeGraphs(t *testing.T) {
	seeded.Long(t)
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	const size, last, half = 200_000, 199_999, 100_000
	var a analyses
	// onePerNode places the phis of a variable for each node, and counts them.
	onePerNode := func() (phis int) {
		for n := range node(size) {
			phis += len(a.iterated.Of([]node{n}, nil))
		}
		return phis
	}

	t.Run("chain of a million", func(t *testing.T) {
		a.compute(chain(1_000_000, func(*digraph, node) {}))
		require.Equal(t, 999_999, a.dom.Depth(999_999))
		require.True(t, a.post.PostDominates(999_999, 0))
		require.Equal(t, 1_000_000, a.components.Len())
		require.Zero(t, a.loops.Len())
		require.Zero(t, onePerNode())
	})
	t.Run("wide join below a chain", func(t *testing.T) {
		a.compute(chain(size, func(g *digraph, n node) { g.AddEdge(n, last) }))
		require.Equal(t, node(0), a.dom.Idom(last))
		require.Equal(t, size-1, onePerNode())
	})
	t.Run("many joins below a chain", func(t *testing.T) {
		g := graph.FromEdges[node](size, nil)
		for n := range node(half) {
			g.AddEdge(n, n+1)
			g.AddEdge(half-1, half+n)
		}
		for n := range node(half) {
			g.AddEdge(0, half+n)
		}
		a.compute(g)
		require.Len(t, a.dom.Children(0), half+1)
		require.Len(t, a.iterated.Of(upTo(half), nil), half)
	})
	t.Run("diamonds", func(t *testing.T) {
		a.compute(chain(size+1, func(g *digraph, n node) {
			if n%2 == 0 && n < size {
				g.AddEdge(n, n+2)
			}
		}))
		require.Equal(t, half, onePerNode())
	})
	t.Run("ladder", func(t *testing.T) {
		a.compute(chain(size, func(g *digraph, n node) {
			g.AddEdge(n, min(n+2, last))
			g.AddEdge(n, max(n-2, 1))
		}))
		require.Len(t, a.dom.Children(0), last)
		require.Len(t, a.iterated.Of([]node{1}, nil), last)
	})
	t.Run("nested loops", func(t *testing.T) {
		a.compute(chain(size, func(g *digraph, n node) {
			if n >= half {
				g.AddEdge(n, last-n)
			}
		}))
		require.Equal(t, half, a.loops.Depth(a.loops.Innermost(half)))
		require.False(t, hasIrreducible(&a.loops))
		require.Len(t, a.iterated.Of([]node{half}, nil), half)
	})
	t.Run("nested loops entered from the side", func(t *testing.T) {
		a.compute(chain(size, func(g *digraph, n node) {
			if n >= half {
				g.AddEdge(n, last-n)
				g.AddEdge(0, half)
			}
		}))
		for l := range graph.Loop(half) {
			require.Equal(t, l > 0, a.loops.Irreducible(l))
		}
	})
	t.Run("random back edges", func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		targets := map[node]bool{}
		a.compute(chain(size, func(g *digraph, n node) {
			target := node(random.IntN(int(n) + 1))
			targets[target] = true
			g.AddEdge(n, target)
		}))
		require.Equal(t, last, a.dom.Depth(last))
		require.Equal(t, len(targets), a.loops.Len())
		require.Len(t, a.iterated.Of(upTo(size), nil), len(targets))
	})
}

func tangle(size node) *digraph {
	random := rand.New(rand.NewPCG(3, 4))
	return chain(size, func(g *digraph, n node) {
		if n%2 == 0 {
			g.AddEdge(n, node(random.IntN(int(size))))
		}
	})
}

func TestNoAllocationOnceWarm(t *testing.T) {
	var a analyses
	graphs, defs := []*digraph{tangle(500), tangle(8)}, []node{1, 5, 7}
	require.Zero(t, testing.AllocsPerRun(10, func() {
		for _, g := range graphs {
			a.compute(g)
			a.iterated.Of(defs, everywhere)
			a.dom.CooperHarveyKennedy(g, 0)
		}
	}))
}
