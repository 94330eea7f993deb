package graph

// PostDominators is a post-dominator tree: a post-dominates b if every path
// from b to the exit passes through a.
//
// The exit is an added node, numbered g.Len(). An edge leads to it from each
// node without successors, and from one node of each endless loop (a strongly
// connected component that no edge leaves), so every node is in the tree.
type PostDominators[N ~int32] struct {
	components Components[N]
	reversed   Adjacency[N]
	tree       Dominators[N]
}

// Compute finds the post-dominators of all the nodes of g.
func (p *PostDominators[N]) Compute(g Graph[N]) {
	p.components.Compute(g)
	p.reversed.Reset(g.Len() + 1)
	for component := range p.components.Len() {
		nodes, endless := p.components.Nodes(component), true
		for _, n := range nodes {
			for _, succ := range g.Succs(n) {
				p.reversed.AddEdge(succ, n)
				endless = endless && p.components.Of(succ) == component
			}
		}
		if endless {
			p.reversed.AddEdge(p.Exit(), latch(g, &p.components, nodes))
		}
	}
	p.tree.Compute(&p.reversed, p.Exit())
}

// latch picks the node by which an endless loop is taken to exit: one that
// jumps back to its start, so that the body reads as if it ran once.
func latch[N ~int32](g Graph[N], c *Components[N], nodes []N) N {
	last := nodes[0]
	for _, pred := range g.Preds(nodes[0]) {
		if c.Of(pred) == c.Of(last) && c.position[pred] > c.position[last] {
			last = pred
		}
	}
	return last
}

// Exit returns the added node at the root of the tree.
func (p *PostDominators[N]) Exit() N { return N(p.reversed.Len() - 1) }

// Ipdom returns the immediate post-dominator of n, which may be the exit, or
// [None] for the exit itself.
func (p *PostDominators[N]) Ipdom(n N) N { return p.tree.Idom(n) }

// PostDominates reports whether a post-dominates b, in constant time. A node
// post-dominates itself.
func (p *PostDominators[N]) PostDominates(a, b N) bool { return p.tree.Dominates(a, b) }

// Reversed returns the graph with the exit added and every edge turned around.
func (p *PostDominators[N]) Reversed() Graph[N] { return &p.reversed }

// Tree returns the dominator tree of [PostDominators.Reversed].
func (p *PostDominators[N]) Tree() *Dominators[N] { return &p.tree }
