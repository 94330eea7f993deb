package graph

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/reuse"
)

// A Loop is an index into [Loops], or [None]. Loops are numbered from 0 in
// preorder of their forest, so each comes before those inside it.
type Loop int32

// Loops is the loop forest of the nodes that a root reaches.
//
// An outermost loop is a strongly connected component with a cycle. Its header
// is the node by which depth-first search first enters it, and the loops inside
// it are those that remain without the header (Havlak, "Nesting of Reducible and
// Irreducible Loops", 1997). In a reducible graph these are the natural loops,
// with those that share a header merged.
type Loops[N ~int32] struct {
	loops     []loop
	innermost []Loop // by node
	nodes     []N    // each loop is a range that starts with its header
	finder    loopFinder[N]
}

type loop struct {
	parent      Loop
	depth       int32
	loops       int32 // itself and those inside it, which follow it
	start, size int32 // in nodes
	irreducible bool
}

// Compute finds the loops of g in O(edges × log nodes) time.
func (f *Loops[N]) Compute(g Graph[N], root N) {
	count := f.finder.find(g, root)
	found, preorder := f.finder.nodes, f.finder.dfs.preorder
	f.loops, f.innermost = reuse.Resized(f.loops, count), reuse.Filled(f.innermost, g.Len(), None)
	f.nodes = reuse.Resized(f.nodes, len(preorder))
	if count == 0 {
		return
	}
	// A header precedes its loop's other nodes. Once a loop is placed, its
	// counts start again from 1, as the cursors that place what it holds.
	var outside loop
	for v, n := range preorder {
		node, parent, around := &found[v], Loop(None), &outside
		if node.header != None {
			parent = f.innermost[preorder[node.header]]
			around = &f.loops[parent]
		}
		start := around.start + around.size
		f.nodes[start], f.innermost[n] = n, parent
		if node.loops > 0 {
			l := max(parent, 0) + Loop(around.loops)
			f.loops[l] = loop{parent, around.depth + 1, 1, start, 1, node.irreducible}
			f.innermost[n] = l
		}
		around.loops += node.loops
		around.size += node.size
	}
}

// Len returns the number of loops.
func (f *Loops[N]) Len() int { return len(f.loops) }

// Innermost returns the smallest loop that holds n, or [None].
func (f *Loops[N]) Innermost(n N) Loop { return f.innermost[n] }

// Header returns the header of l. It dominates the loop unless that is irreducible.
func (f *Loops[N]) Header(l Loop) N { return f.nodes[f.loops[l].start] }

// Parent returns the smallest loop around l, or [None].
func (f *Loops[N]) Parent(l Loop) Loop { return f.loops[l].parent }

// Depth returns 1 for an outermost loop, 2 for a loop in that, and 0 for [None].
func (f *Loops[N]) Depth(l Loop) int {
	if l == None {
		return 0
	}
	return int(f.loops[l].depth)
}

// Irreducible reports whether a reached node outside l has an edge to a node of
// l other than its header.
func (f *Loops[N]) Irreducible(l Loop) bool { return f.loops[l].irreducible }

// Contains reports whether n is in l or a loop inside it, in constant time.
func (f *Loops[N]) Contains(l Loop, n N) bool {
	return l <= f.innermost[n] && f.innermost[n] < l+Loop(f.loops[l].loops)
}

// Nodes returns the nodes that l contains, with its header first.
func (f *Loops[N]) Nodes(l Loop) []N {
	return slices.Clip(f.nodes[f.loops[l].start:][:f.loops[l].size])
}
