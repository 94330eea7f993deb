package graph_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
)

// The oracles in these tests follow the definitions, however slowly.

type (
	node    int32
	digraph = graph.Adjacency[node]
)

// check runs a property on random graphs. Tests keep one result struct for all
// of them, which shows up anything left over in its buffers.
func check(t *testing.T, property func(t *rapid.T, g *digraph, root node)) {
	seeded.Check(t, 400, func(t *rapid.T) {
		size := rapid.IntRange(1, 8).Draw(t, "size") * rapid.SampledFrom([]int{1, 3, 9}).Draw(t, "scale")
		names := rapid.Permutation(upTo(size)).Draw(t, "names")
		var edges [][2]node
		// A spine of short steps makes trees deep, where uniform edges would keep them flat.
		for i := 1; i < size; i++ {
			if step := rapid.SampledFrom([]int{1, 1, 1, 1, 2, 3, 5, 0}).Draw(t, "step"); step > 0 {
				edges = append(edges, [2]node{names[max(i-step, 0)], names[i]})
			}
		}
		backwards := rapid.Bool().Draw(t, "backwards")
		for range size * rapid.IntRange(0, 6).Draw(t, "density") / 3 {
			from, to := rapid.IntRange(0, size-1).Draw(t, "from"), rapid.IntRange(0, size-1).Draw(t, "to")
			if backwards {
				from = size - 1 - from
			}
			edges = append(edges, [2]node{names[from], names[to]})
		}
		property(t, graph.FromEdges(size, rapid.Permutation(edges).Draw(t, "edges")), names[0])
	})
}

func upTo(size int) []node {
	nodes := make([]node, size)
	for i := range nodes {
		nodes[i] = node(i)
	}
	return nodes
}

// where lists the nodes that satisfy ok, in rising order.
func where(g graph.Graph[node], ok func(node) bool) []node {
	return sorted(slices.DeleteFunc(upTo(g.Len()), func(n node) bool { return !ok(n) }))
}

func sorted(nodes []node) []node { return slices.Sorted(slices.Values(nodes)) }

func everywhere(node) bool { return true }

// reach marks the nodes on paths from start that stay within the allowed nodes.
func reach(g graph.Graph[node], start node, allowed func(node) bool) []bool {
	seen := make([]bool, g.Len())
	var visit func(node)
	visit = func(n node) {
		if !seen[n] && allowed(n) {
			seen[n] = true
			for _, succ := range g.Succs(n) {
				visit(succ)
			}
		}
	}
	visit(start)
	return seen
}

// dominance[a][b] holds if the root reaches b, but not without a.
func dominance(g graph.Graph[node], root node) [][]bool {
	table := make([][]bool, g.Len())
	for _, a := range upTo(g.Len()) {
		table[a] = reach(g, root, everywhere)
		for b, avoids := range reach(g, root, func(n node) bool { return n != a }) {
			table[a][b] = table[a][b] && !avoids
		}
	}
	return table
}

func frontierOf(g graph.Graph[node], dominates [][]bool, x node) []node {
	return where(g, func(y node) bool {
		return (x == y || !dominates[x][y]) && slices.ContainsFunc(g.Preds(y), func(p node) bool { return dominates[x][p] })
	})
}

// componentOf lists the allowed nodes that n reaches and that reach n.
func componentOf(g graph.Graph[node], n node, allowed func(node) bool) []node {
	forwards, backwards := reach(g, n, allowed), reach(graph.Reverse(g), n, allowed)
	return where(g, func(m node) bool { return forwards[m] && backwards[m] })
}
