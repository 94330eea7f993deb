package graph

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/reuse"
)

// Dominators is a dominator tree: a dominates b if every path from the root to
// b passes through a. Nodes that the root does not reach are not in the tree.
type Dominators[N ~int32] struct {
	dfs      DFS[N]
	nodes    []domNode[N]
	preorder []N
	children []N

	idom   []int32 // what either algorithm finds, from DFS number to DFS number
	forest []linkEval
	path   []int32
}

type domNode[N ~int32] struct {
	idom                 N
	depth                int32
	pre, size            int32 // the subtree is preorder[pre:pre+size]
	firstChild, children int32
}

// Compute finds the dominators by the default algorithm, [Dominators.LengauerTarjan].
func (d *Dominators[N]) Compute(g Graph[N], root N) { d.LengauerTarjan(g, root) }

// buildTree lays the tree out from d.idom. It needs no stack, since a node
// comes before its dominators in the postorder of the search.
func (d *Dominators[N]) buildTree() {
	dfs := &d.dfs
	nodes := reuse.Filled(d.nodes, len(dfs.number), domNode[N]{idom: None, depth: None, pre: None})
	root, others := dfs.preorder[0], dfs.postorder[:len(dfs.postorder)-1]
	for _, n := range others {
		node := &nodes[n]
		node.idom = dfs.preorder[d.idom[dfs.number[n]]]
		node.size++
		nodes[node.idom].size += node.size
		nodes[node.idom].children++
	}

	preorder, children := reuse.Resized(d.preorder, len(others)+1), reuse.Resized(d.children, len(others))
	preorder[0] = root
	used := nodes[root].children
	nodes[root] = domNode[N]{idom: None, size: 1}
	// Each node's size and children count up again, as the cursors that place its children.
	for _, n := range slices.Backward(others) {
		node := &nodes[n]
		parent := &nodes[node.idom]
		node.depth, node.pre, node.firstChild = parent.depth+1, parent.pre+parent.size, used
		preorder[node.pre] = n
		children[parent.firstChild+parent.children] = n
		parent.children++
		parent.size += node.size
		used += node.children
		node.size, node.children = 1, 0
	}
	d.nodes, d.preorder, d.children = nodes, preorder, children
}

// DFS returns the search that the tree was computed from.
func (d *Dominators[N]) DFS() *DFS[N] { return &d.dfs }

// Reached reports whether a path leads from the root to n.
func (d *Dominators[N]) Reached(n N) bool { return d.nodes[n].pre != None }

// Idom returns the immediate dominator of n, or [None] if n is the root or unreached.
func (d *Dominators[N]) Idom(n N) N { return d.nodes[n].idom }

// Children returns the nodes that n immediately dominates, in reverse postorder of the graph.
func (d *Dominators[N]) Children(n N) []N {
	node := &d.nodes[n]
	return slices.Clip(d.children[node.firstChild : node.firstChild+node.children])
}

// Depth returns the number of strict dominators of n, or [None] if n is unreached.
func (d *Dominators[N]) Depth(n N) int { return int(d.nodes[n].depth) }

// Dominates reports whether a dominates b, in constant time. A reached node
// dominates itself. The answer is false if either node is unreached.
func (d *Dominators[N]) Dominates(a, b N) bool {
	return uint32(d.nodes[b].pre-d.nodes[a].pre) < uint32(d.nodes[a].size)
}

// Preorder returns the reached nodes in preorder of the dominator tree. In a
// reducible graph, only back edges run against this order.
func (d *Dominators[N]) Preorder() []N { return d.preorder }
