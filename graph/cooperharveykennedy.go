package graph

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/reuse"
)

// CooperHarveyKennedy finds the dominators by the iteration of Cooper, Harvey
// and Kennedy, "A Simple, Fast Dominance Algorithm" (2001): a node's dominator
// is the nearest common ancestor of its predecessors in the tree so far.
//
// It gives the same tree as [Dominators.Compute], but takes quadratic time on a
// wide join below a long chain, and more on some irreducible graphs.
func (d *Dominators[N]) CooperHarveyKennedy(g Graph[N], root N) {
	dfs := &d.dfs
	dfs.Compute(g, root)
	d.idom = reuse.Filled(d.idom, len(dfs.tree), None)
	idom := d.idom
	idom[0] = 0
	for changed := true; changed; {
		changed = false
		for _, n := range slices.Backward(dfs.postorder[:len(idom)-1]) {
			w := dfs.number[n]
			// Starting from the parent keeps every guess an ancestor in the search
			// tree, so preorder numbers fall along each chain of guesses.
			common := dfs.tree[w].parent
			for _, pred := range g.Preds(n) {
				if v := dfs.number[pred]; v != None && idom[v] != None {
					common = commonAncestor(idom, common, v)
				}
			}
			if idom[w] != common {
				idom[w], changed = common, true
			}
		}
	}
	d.buildTree()
}

func commonAncestor(parent []int32, a, b int32) int32 {
	for a != b {
		if a > b {
			a = parent[a]
		} else {
			b = parent[b]
		}
	}
	return a
}
