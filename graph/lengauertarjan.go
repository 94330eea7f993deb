package graph

import "github.com/sparseflow/sparseflow/internal/engine/reuse"

// Lengauer and Tarjan, "A Fast Algorithm for Finding Dominators in a
// Flowgraph" (1979), with path compression but no balancing. The semidominator
// of w is the earliest node with a path to w that runs only through nodes later
// than w; the immediate dominator follows from the least semidominator on the
// tree path between the two.
//
// The shorter Semi-NCA variant is not used: it climbs the dominator tree once
// for each node, which is quadratic when many joins lie below a long chain.

// linkEval is the state of one node. All its fields are DFS numbers.
type linkEval struct {
	semi     int32
	ancestor int32 // in the compressed forest
	best     int32 // has the least semi from this node up to, but not including, ancestor
	bucket   int32 // first of the nodes that this one semidominates
	next     int32 // in the bucket that holds this node
}

// LengauerTarjan finds the dominators in O(edges × log nodes) time.
func (d *Dominators[N]) LengauerTarjan(g Graph[N], root N) {
	dfs := &d.dfs
	dfs.Compute(g, root)
	d.idom, d.forest = reuse.Resized(d.idom, len(dfs.tree)), reuse.Resized(d.forest, len(dfs.tree))
	idom, forest := d.idom, d.forest
	for v, node := range dfs.tree {
		forest[v] = linkEval{semi: int32(v), ancestor: node.parent, best: int32(v), bucket: None}
	}
	for w := int32(len(forest)) - 1; ; w-- {
		for v := forest[w].bucket; v != None; v = forest[v].next {
			idom[v] = w
			if u := d.eval(v, w); forest[u].semi < w {
				idom[v] = u // v shares u's dominator, which is not known yet
			}
		}
		if w == 0 {
			break
		}
		parent := dfs.tree[w].parent
		semi := parent
		for _, pred := range g.Preds(dfs.preorder[w]) {
			v := dfs.number[pred]
			if v > w {
				v = forest[d.eval(v, w)].semi
			}
			if v != None {
				semi = min(semi, v)
			}
		}
		forest[w].semi = semi
		if semi == parent {
			idom[w] = parent
		} else {
			forest[w].next, forest[semi].bucket = forest[semi].bucket, w
		}
	}
	for w := 1; w < len(forest); w++ {
		if idom[w] != forest[w].semi {
			idom[w] = idom[idom[w]]
		}
	}
	d.buildTree()
}

// eval returns the node of least semidominator among v and those of its
// ancestors that are numbered above w, and compresses that path.
func (d *Dominators[N]) eval(v, w int32) int32 {
	forest, path := d.forest, d.path[:0]
	for u := v; forest[u].ancestor > w; u = forest[u].ancestor {
		path = append(path, u)
	}
	for i := len(path) - 1; i >= 0; i-- {
		node := &forest[path[i]]
		above := &forest[node.ancestor]
		if forest[above.best].semi < forest[node.best].semi {
			node.best = above.best
		}
		node.ancestor = above.ancestor
	}
	d.path = path
	return forest[v].best
}
