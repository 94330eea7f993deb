package graph

import (
	"math"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/reuse"
)

// joinEdges indexes the edges that are not in the dominator tree. The frontier
// of x is the targets no deeper than x of the join edges that start in its
// subtree (Sreedhar and Gao, 1995). Walking that subtree would cost variables
// × blocks. Instead the edges are sorted by the preorder of their source, which
// makes a subtree a range, and a tree of minima finds the wanted ones in it.
type joinEdges[N ~int32] struct {
	dom     *Dominators[N]
	first   []int32 // by preorder number: where its edges start in targets
	targets []N

	// An edge's key is the least depth of a subtree that it leaves and in which
	// it is the first edge to its target. So a wide join is reported just once.
	keys       minTree
	lastSource []int32
	path       []int32

	hits []N
}

// scanLimit is the longest range that is scanned. Most graphs have no longer
// one, and never build the keys.
const scanLimit = 32

func (j *joinEdges[N]) reset(g Graph[N], dom *Dominators[N]) {
	first, targets := reuse.Resized(j.first, len(dom.preorder)+1), j.targets[:0]
	first[0] = 0
	for pre, n := range dom.preorder {
		for _, succ := range g.Succs(n) {
			if dom.nodes[succ].idom != n {
				targets = append(targets, succ)
			}
		}
		first[pre+1] = int32(len(targets))
	}
	j.dom, j.first, j.targets = dom, first, targets
	if len(targets) > scanLimit {
		j.buildKeys()
	}
}

func (j *joinEdges[N]) buildKeys() {
	nodes := j.dom.nodes
	keys := j.keys.reset(len(j.targets))
	j.lastSource = reuse.Filled(j.lastSource, len(nodes), None)
	for pre, n := range j.dom.preorder {
		j.path = append(j.path[:nodes[n].depth], int32(pre))
		for e := j.first[pre]; e < j.first[pre+1]; e++ {
			target := j.targets[e]
			keys[e] = max(nodes[target].depth, int32(sharedAncestors(j.path, j.lastSource[target])))
			j.lastSource[target] = int32(pre)
		}
	}
	j.keys.build()
}

// sharedAncestors takes the preorder numbers on the path from a tree's root to
// a node, and counts those that are also ancestors of an earlier node.
func sharedAncestors(path []int32, earlier int32) int {
	count, _ := slices.BinarySearch(path, earlier+1)
	return count
}

// leaving returns the frontier of n, perhaps with repeats. It may leave out
// nodes that it has returned since the keys were last restored.
func (j *joinEdges[N]) leaving(n N) []N {
	nodes := j.dom.nodes
	node := &nodes[n]
	if node.pre == None {
		return nil
	}
	hits := j.hits[:0]
	if lo, hi := j.first[node.pre], j.first[node.pre+node.size]; hi-lo <= scanLimit {
		for _, target := range j.targets[lo:hi] {
			if nodes[target].depth <= node.depth {
				hits = append(hits, target)
			}
		}
	} else {
		for _, e := range j.keys.take(int(lo), int(hi), node.depth) {
			hits = append(hits, j.targets[e.index])
		}
	}
	j.hits = hits
	return hits
}

// A minTree finds the small keys in a range, and hides them from later searches.
// Nested ranges would otherwise report the same keys over and over.
type minTree struct {
	least []int32 // least[i] is the lesser of least[2i] and least[2i+1]; the second half is the keys
	taken []takenKey
	stack []int
}

type takenKey struct{ index, key int32 }

// reset returns room for n keys, to be filled before build.
func (t *minTree) reset(n int) []int32 {
	t.least, t.taken = reuse.Resized(t.least, 2*n), t.taken[:0]
	return t.least[n:]
}

func (t *minTree) build() {
	for i := len(t.least)/2 - 1; i > 0; i-- {
		t.least[i] = min(t.least[2*i], t.least[2*i+1])
	}
}

// take hides and returns the keys in [lo, hi) that are at most limit.
func (t *minTree) take(lo, hi int, limit int32) []takenKey {
	least, n, start := t.least, len(t.least)/2, len(t.taken)
	stack := t.stack[:0]
	for lo, hi = lo+n, hi+n; lo < hi; lo, hi = (lo+1)/2, hi/2 {
		if lo%2 == 1 {
			stack = append(stack, lo)
		}
		if hi%2 == 1 {
			stack = append(stack, hi-1)
		}
	}
	for len(stack) > 0 {
		i := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		switch {
		case least[i] > limit:
		case i < n:
			stack = append(stack, 2*i+1, 2*i)
		default:
			t.taken = append(t.taken, takenKey{int32(i - n), least[i]})
			t.set(i, math.MaxInt32)
		}
	}
	t.stack = stack
	return t.taken[start:]
}

// restore brings back every hidden key.
func (t *minTree) restore() {
	for _, e := range t.taken {
		t.set(len(t.least)/2+int(e.index), e.key)
	}
	t.taken = t.taken[:0]
}

func (t *minTree) set(i int, key int32) {
	for ; i > 1 && t.least[i] != key; i /= 2 {
		t.least[i] = key
		key = min(key, t.least[i^1])
	}
	t.least[i] = key
}
