package graph

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/reuse"
)

// DFS is a depth-first spanning tree. It numbers the nodes that the root
// reaches in preorder, from 0. To search backwards, pass it [Reverse] of a graph.
type DFS[N ~int32] struct {
	number    []int32 // by node
	preorder  []N     // by number
	tree      []dfsNode
	postorder []N
	stack     []cursor[N]
}

type dfsNode struct {
	parent int32
	edge   int32 // which of the parent's edges led here; parallel edges differ only in this
	end    int32 // the subtree's numbers stop before this one
}

// A cursor is a suspended loop over the successors of a node.
type cursor[N ~int32] struct {
	succs  []N
	next   int32
	number int32
}

// Compute searches g from root, taking each node's successors in order.
func (d *DFS[N]) Compute(g Graph[N], root N) {
	size := g.Len()
	number := reuse.Filled(d.number, size, None)
	number[root] = 0
	preorder := append(slices.Grow(d.preorder[:0], size), root)
	tree := append(slices.Grow(d.tree[:0], size), dfsNode{parent: None})
	postorder := slices.Grow(d.postorder[:0], size)
	stack := append(slices.Grow(d.stack[:0], size), cursor[N]{succs: g.Succs(root)})
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if int(top.next) == len(top.succs) {
			tree[top.number].end = int32(len(tree))
			postorder = append(postorder, preorder[top.number])
			stack = stack[:len(stack)-1]
			continue
		}
		n := top.succs[top.next]
		top.next++
		if number[n] == None {
			number[n] = int32(len(tree))
			preorder = append(preorder, n)
			tree = append(tree, dfsNode{parent: top.number, edge: top.next - 1})
			stack = append(stack, cursor[N]{succs: g.Succs(n), number: number[n]})
		}
	}
	d.number, d.preorder, d.tree, d.postorder, d.stack = number, preorder, tree, postorder, stack
}

// Reached reports whether a path leads from the root to n.
func (d *DFS[N]) Reached(n N) bool { return d.number[n] != None }

// Number returns the preorder number of n, or [None] if it was not reached.
func (d *DFS[N]) Number(n N) int { return int(d.number[n]) }

// Node returns the node with the given preorder number.
func (d *DFS[N]) Node(number int) N { return d.preorder[number] }

// Parent maps a node's number to its parent's number, or to [None] for the root.
func (d *DFS[N]) Parent(number int) int { return int(d.tree[number].parent) }

// Preorder returns the reached nodes in the order the search entered them.
func (d *DFS[N]) Preorder() []N { return d.preorder }

// Postorder returns the reached nodes in the order the search left them.
func (d *DFS[N]) Postorder() []N { return d.postorder }

// An EdgeClass says how an edge lies in a depth-first tree.
type EdgeClass uint8

// The classes of edges.
const (
	Unreached EdgeClass = iota // from a node that the search did not reach
	Tree                       // the edge by which the search first came to its target
	Forward                    // any other edge to a proper descendant
	Back                       // to an ancestor, or to the source itself
	Cross                      // to a subtree that was finished earlier
)

func (c EdgeClass) String() string {
	return [...]string{"unreached", "tree", "forward", "back", "cross"}[c]
}

// Class returns the class of the edge from n to g.Succs(n)[i], where g is the
// graph that was searched.
func (d *DFS[N]) Class(g Graph[N], n N, i int) EdgeClass {
	from, to := d.number[n], d.number[g.Succs(n)[i]]
	switch {
	case from == None:
		return Unreached
	case d.tree[to].parent == from && int(d.tree[to].edge) == i:
		return Tree
	case from < to:
		return Forward
	case from < d.tree[to].end:
		return Back
	}
	return Cross
}
