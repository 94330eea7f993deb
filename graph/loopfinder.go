package graph

import "github.com/sparseflow/sparseflow/internal/engine/reuse"

// A loopFinder visits the nodes in reverse preorder. From the back edges of
// each it walks backwards to gather a loop, and collapses that into its header.
//
// Havlak hands an edge that enters a loop from the side to each loop around it
// in turn, which is quadratic. Here an edge stays out of sight until the visit
// of the nearest common ancestor of its ends, as no later header has both below
// it (Ramalingam, "Identifying Loops in Almost Linear Time", 1999).
//
// Nodes are DFS numbers throughout.
type loopFinder[N ~int32] struct {
	dfs   DFS[N]
	nodes []loopNode
	edges []loopEdge
	stack []int32
}

type loopNode struct {
	header      int32 // of the smallest loop around it that it does not head
	set         int32 // union-find link towards the outermost header so far
	hidden      int32 // list of the edges that its visit brings into sight
	entering    int32 // list of the edges in sight that end in its set
	lo, hi      int32 // bounds on the predecessors of its set
	size, loops int32 // nodes and loops in its set
	irreducible bool
}

type loopEdge struct{ from, to, next int32 }

// find fills f.nodes and returns the number of loops.
func (f *loopFinder[N]) find(g Graph[N], root N) (count int) {
	f.dfs.Compute(g, root)
	f.hideEdges(g)
	for w := int32(len(f.nodes)) - 1; w >= 0; w-- {
		for e := f.nodes[w].hidden; e != None; {
			edge := &f.edges[e]
			target := &f.nodes[f.outermost(edge.to)]
			e, edge.next, target.entering = edge.next, target.entering, e
		}
		// So far only back edges can end at w.
		if f.nodes[w].entering != None {
			f.collapse(w)
			count++
		}
	}
	return count
}

// hideEdges files each edge under the nearest common ancestor of its ends.
func (f *loopFinder[N]) hideEdges(g Graph[N]) {
	nodes, edges, path := reuse.Resized(f.nodes, len(f.dfs.tree)), f.edges[:0], f.stack[:0]
	for v := range int32(len(nodes)) {
		nodes[v] = loopNode{header: None, set: v, hidden: None, entering: None, lo: v, hi: v, size: 1}
	}
	for from := range int32(len(nodes)) {
		for len(path) > 0 && path[len(path)-1] != f.dfs.tree[from].parent {
			path = path[:len(path)-1]
		}
		path = append(path, from)
		for _, succ := range g.Succs(f.dfs.preorder[from]) {
			to, common := f.dfs.number[succ], from
			if to < from {
				common = path[sharedAncestors(path, to)-1]
			}
			edges = append(edges, loopEdge{from, to, nodes[common].hidden})
			nodes[common].hidden = int32(len(edges) - 1)
			nodes[to].lo, nodes[to].hi = min(nodes[to].lo, from), max(nodes[to].hi, from)
		}
	}
	f.nodes, f.edges, f.stack = nodes, edges, path
}

// collapse merges into w every set that reaches it along edges in sight.
func (f *loopFinder[N]) collapse(w int32) {
	head := &f.nodes[w]
	head.loops = 1
	f.stack = append(f.stack[:0], w)
	for i := 0; i < len(f.stack); i++ {
		for e := f.nodes[f.stack[i]].entering; e != None; e = f.edges[e].next {
			v := f.outermost(f.edges[e].from)
			if v == w {
				continue
			}
			member := &f.nodes[v]
			member.header, member.set = w, w
			head.size += member.size
			head.loops += member.loops
			head.lo, head.hi = min(head.lo, member.lo), max(head.hi, member.hi)
			// A predecessor in w's subtree is in the loop; any other enters it from the side.
			head.irreducible = head.irreducible || member.lo < w || member.hi >= f.dfs.tree[w].end
			f.stack = append(f.stack, v)
		}
	}
	head.entering = None
}

func (f *loopFinder[N]) outermost(v int32) int32 {
	for nodes := f.nodes; nodes[v].set != v; v = nodes[v].set {
		nodes[v].set = nodes[nodes[v].set].set
	}
	return v
}
