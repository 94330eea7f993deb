package graph_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sparseflow/sparseflow/graph"
)

func TestDFS(t *testing.T) {
	var dfs graph.DFS[node]
	check(t, func(t *rapid.T, forwards *digraph, root node) {
		for _, g := range []graph.Graph[node]{forwards, graph.Reverse(forwards)} {
			dfs.Compute(g, root)
			var pre, post []node
			var visit func(n node, parent int)
			visit = func(n node, parent int) {
				number := len(pre)
				pre = append(pre, n)
				require.Equal(t, n, dfs.Node(number))
				require.Equal(t, parent, dfs.Parent(number))
				for i, succ := range g.Succs(n) {
					want := graph.Cross
					switch seen := slices.Index(pre, succ); {
					case seen < 0:
						want = graph.Tree
						visit(succ, number)
					case !slices.Contains(post, succ):
						want = graph.Back
					case seen > number:
						want = graph.Forward
					}
					require.Equal(t, want, dfs.Class(g, n, i))
				}
				post = append(post, n)
			}
			visit(root, graph.None)
			require.Equal(t, pre, dfs.Preorder())
			require.Equal(t, post, dfs.Postorder())
			for _, n := range upTo(g.Len()) {
				require.Equal(t, slices.Index(pre, n), dfs.Number(n))
				require.Equal(t, slices.Contains(pre, n), dfs.Reached(n))
				if !dfs.Reached(n) && len(g.Succs(n)) > 0 {
					require.Equal(t, graph.Unreached, dfs.Class(g, n, 0))
				}
			}
		}
	})
}

func TestDominators(t *testing.T) {
	var dom graph.Dominators[node]
	check(t, func(t *rapid.T, g *digraph, root node) {
		dominates := dominance(g, root)
		for _, compute := range []func(graph.Graph[node], node){dom.LengauerTarjan, dom.CooperHarveyKennedy} {
			compute(g, root)
			requireTree(t, g, &dom, dominates)
			var pre []node
			var visit func(node)
			visit = func(n node) {
				pre = append(pre, n)
				for _, child := range dom.Children(n) {
					visit(child)
				}
			}
			visit(root)
			require.Equal(t, pre, dom.Preorder())
		}
	})
}

func requireTree(t *rapid.T, g graph.Graph[node], dom *graph.Dominators[node], dominates [][]bool) {
	for _, b := range upTo(g.Len()) {
		above := where(g, func(a node) bool { return dominates[a][b] })
		require.Equal(t, above, where(g, func(a node) bool { return dom.Dominates(a, b) }))
		require.Equal(t, len(above) > 0, dom.Reached(b))
		require.Equal(t, len(above)-1, dom.Depth(b))
		idom := node(graph.None)
		for _, a := range above {
			if a != b && (idom == graph.None || dominates[idom][a]) {
				idom = a
			}
		}
		require.Equal(t, idom, dom.Idom(b))
		require.Equal(t, where(g, func(c node) bool { return dom.Idom(c) == b }), sorted(dom.Children(b)))
	}
}

func TestOnlyBackEdgesRunAgainstDominatorPreorder(t *testing.T) {
	var dom graph.Dominators[node]
	check(t, func(t *rapid.T, g *digraph, root node) {
		dom.Compute(g, root)
		for at, n := range dom.Preorder() {
			for i, succ := range g.Succs(n) {
				if slices.Index(dom.Preorder(), succ) <= at && !dom.Dominates(succ, n) {
					var loops graph.Loops[node]
					loops.Compute(g, root)
					require.True(t, hasIrreducible(&loops), "%v edge from %d to %d", dom.DFS().Class(g, n, i), n, succ)
				}
			}
		}
	})
}

func hasIrreducible(loops *graph.Loops[node]) bool {
	for l := range graph.Loop(loops.Len()) {
		if loops.Irreducible(l) {
			return true
		}
	}
	return false
}

func TestFrontiers(t *testing.T) {
	var (
		dom      graph.Dominators[node]
		frontier graph.Frontier[node]
		iterated graph.IteratedFrontier[node]
	)
	check(t, func(t *rapid.T, g *digraph, root node) {
		dom.Compute(g, root)
		frontier.Reset(g, &dom)
		iterated.Reset(g, &dom)
		dominates, frontiers := dominance(g, root), make([][]node, g.Len())
		for _, n := range upTo(g.Len()) {
			frontiers[n] = frontierOf(g, dominates, n)
			require.Equal(t, frontiers[n], sorted(frontier.Of(n)))
		}
		someNodes := rapid.SliceOf(rapid.SampledFrom(upTo(g.Len())))
		for range 4 {
			defs, refused := someNodes.Draw(t, "defs"), someNodes.Draw(t, "refused")
			var want, asked []node
			for work := slices.Clone(defs); len(work) > 0; work = work[1:] {
				for _, n := range frontiers[work[0]] {
					if !slices.Contains(want, n) && !slices.Contains(refused, n) {
						want, work = append(want, n), append(work, n)
					}
				}
			}
			keep := func(n node) bool {
				require.NotContains(t, asked, n)
				asked = append(asked, n)
				return !slices.Contains(refused, n)
			}
			if len(refused) == 0 {
				keep = nil
			}
			require.Equal(t, sorted(want), sorted(iterated.Of(defs, keep)))
		}
	})
}

func TestComponents(t *testing.T) {
	var components graph.Components[node]
	check(t, func(t *rapid.T, g *digraph, _ node) {
		components.Compute(g)
		used := map[int]bool{}
		for _, n := range upTo(g.Len()) {
			used[components.Of(n)] = true
			require.Equal(t, componentOf(g, n, everywhere), sorted(components.Nodes(components.Of(n))))
			cyclic := false
			for _, succ := range g.Succs(n) {
				require.LessOrEqual(t, components.Of(n), components.Of(succ))
				cyclic = cyclic || reach(g, succ, everywhere)[n]
			}
			require.Equal(t, cyclic, components.OnCycle(g, n))
		}
		require.Len(t, used, components.Len())
	})
}

func TestPostDominators(t *testing.T) {
	var post graph.PostDominators[node]
	check(t, func(t *rapid.T, g *digraph, _ node) {
		post.Compute(g)
		exit, reversed := post.Exit(), post.Reversed()
		require.Equal(t, node(g.Len()), exit)
		dominates := dominance(reversed, exit)
		requireTree(t, reversed, post.Tree(), dominates)
		for _, n := range upTo(g.Len()) {
			require.Equal(t, sorted(g.Preds(n)), sorted(reversed.Succs(n)))
			require.True(t, post.PostDominates(exit, n))
			require.True(t, dominates[post.Ipdom(n)][n])

			component, ahead := componentOf(g, n, everywhere), reach(g, n, everywhere)
			closed := slices.Equal(component, where(g, func(m node) bool { return ahead[m] }))
			exits := where(g, func(m node) bool { return slices.Contains(component, m) && slices.Contains(reversed.Succs(exit), m) })
			require.Len(t, exits, map[bool]int{true: 1}[closed])
		}
	})
}

func TestEndlessLoopExitsAtItsLatch(t *testing.T) {
	// for { if c { 2 } else { 3 }; 4 }: the search meets 3 last, but 4 jumps back.
	var post graph.PostDominators[node]
	post.Compute(graph.FromEdges(5, [][2]node{{0, 1}, {1, 2}, {1, 3}, {2, 4}, {3, 4}, {4, 1}}))
	require.Equal(t, node(4), post.Ipdom(1))
	require.Equal(t, post.Exit(), post.Ipdom(4))
}

func TestEmptyGraph(t *testing.T) {
	var components graph.Components[node]
	components.Compute(new(digraph))
	require.Zero(t, components.Len())
	var post graph.PostDominators[node]
	post.Compute(new(digraph))
	require.Equal(t, node(graph.None), post.Ipdom(post.Exit()))
}

func TestLoops(t *testing.T) {
	var loops graph.Loops[node]
	check(t, func(t *rapid.T, g *digraph, root node) {
		loops.Compute(g, root)
		var dfs graph.DFS[node]
		dfs.Compute(g, root)
		count, innermost := 0, slices.Repeat([]graph.Loop{graph.None}, g.Len())
		removed := make([]bool, g.Len())
		// Taking each node away in preorder leaves exactly the loops inside its own.
		for _, header := range dfs.Preorder() {
			body := componentOf(g, header, func(n node) bool { return !removed[n] })
			removed[header] = true
			if len(body) == 1 && !slices.Contains(g.Succs(header), header) {
				continue
			}
			count++
			l, parent := loops.Innermost(header), innermost[header]
			require.Equal(t, header, loops.Header(l))
			require.Equal(t, parent, loops.Parent(l))
			require.Less(t, parent, l)
			require.Equal(t, loops.Depth(parent)+1, loops.Depth(l))
			require.Equal(t, body, sorted(loops.Nodes(l)))
			require.Equal(t, body, where(g, func(n node) bool { return loops.Contains(l, n) }))
			sideEntry := false
			for _, n := range body {
				innermost[n] = l
				for _, pred := range g.Preds(n) {
					sideEntry = sideEntry || n != header && dfs.Reached(pred) && !slices.Contains(body, pred)
				}
			}
			require.Equal(t, sideEntry, loops.Irreducible(l))
		}
		require.Equal(t, count, loops.Len())
		for n, l := range innermost {
			require.Equal(t, l, loops.Innermost(node(n)))
		}
	})
}
