package graph

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/reuse"
)

// Components are the strongly connected components of a graph, numbered from 0
// in topological order: no edge leads to a lower number.
//
// They are found by Tarjan's algorithm, "Depth-First Search and Linear Graph
// Algorithms" (1972).
type Components[N ~int32] struct {
	of     []int32 // by node
	nodes  []N     // grouped by component
	starts []int32 // by component: where it starts in nodes

	position []int32 // by node: its place in open, once visited
	open     []N     // visited, but in no component yet
	stack    []componentCursor[N]
}

type componentCursor[N ~int32] struct {
	succs    []N // not yet taken
	position int32
	low      int32 // the lowest open position that its subtree has an edge to
}

// Compute finds the components of all the nodes of g, in linear time.
func (c *Components[N]) Compute(g Graph[N]) {
	size := g.Len()
	c.of, c.position = reuse.Filled(c.of, size, None), reuse.Filled(c.position, size, None)
	c.nodes = reuse.Resized(c.nodes, size)
	c.starts = append(c.starts[:0], int32(size))
	for n := range N(size) {
		if c.position[n] == None {
			c.search(g, n)
		}
	}
	// Components close in reverse topological order.
	slices.Reverse(c.starts)
	for n, closed := range c.of {
		c.of[n] = int32(c.Len()-1) - closed
	}
}

func (c *Components[N]) search(g Graph[N], root N) {
	c.enter(g, root)
	for len(c.stack) > 0 {
		top := &c.stack[len(c.stack)-1]
		if len(top.succs) > 0 {
			n := top.succs[0]
			top.succs = top.succs[1:]
			if c.position[n] == None {
				c.enter(g, n)
			} else if c.of[n] == None {
				top.low = min(top.low, c.position[n])
			}
			continue
		}
		c.stack = c.stack[:len(c.stack)-1]
		if top.low == top.position {
			c.closeFrom(top.position)
		} else {
			parent := &c.stack[len(c.stack)-1]
			parent.low = min(parent.low, top.low)
		}
	}
}

func (c *Components[N]) enter(g Graph[N], n N) {
	position := int32(len(c.open))
	c.position[n] = position
	c.open = append(c.open, n)
	c.stack = append(c.stack, componentCursor[N]{g.Succs(n), position, position})
}

// closeFrom makes a component of the open nodes from position on.
func (c *Components[N]) closeFrom(position int32) {
	members, closed := c.open[position:], len(c.starts)-1
	for _, n := range members {
		c.of[n] = int32(closed)
	}
	start := c.starts[closed] - int32(len(members))
	copy(c.nodes[start:], members)
	c.starts, c.open = append(c.starts, start), c.open[:position]
}

// Len returns the number of components.
func (c *Components[N]) Len() int { return max(len(c.starts)-1, 0) }

// Of returns the number of the component that holds n.
func (c *Components[N]) Of(n N) int { return int(c.of[n]) }

// Nodes returns the members of a component, in depth-first preorder.
func (c *Components[N]) Nodes(component int) []N {
	return slices.Clip(c.nodes[c.starts[component]:c.starts[component+1]])
}

// OnCycle reports whether a path of one or more edges leads from n to itself in
// g, the graph that the components were computed from.
func (c *Components[N]) OnCycle(g Graph[N], n N) bool {
	return len(c.Nodes(c.Of(n))) > 1 || slices.Contains(g.Succs(n), n)
}
