package dominance

import (
	"slices"
	"sort"

	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
)

// A Chain is the SSA form of one variable, given only the instructions that
// define it. Its links are those instructions, and the starts of the blocks
// where a phi would stand: their iterated dominance frontier.
//
// In the example of the package comment, x is defined at points 1 and 4, and
// these meet at point 8. The chain stores the ranges over which each link is
// the nearest that dominates:
//
//	from point  2  5  6  9
//	the link is 1  4  1  8
//
// The frontier of a union is the union of the frontiers. So the chain of a
// union need never be built: its answer is the highest of its parts' answers.
// The nil chain has no links.
type Chain []span

// A span says that link is the nearest one from a point up to the next span.
type span struct{ from, link Point }

// Chain returns the chain of some instructions, which may be listed twice. Those
// in a block that is a dead end reach no other block, and so need no phi.
func (t *Tree) Chain(defs []ir.Value, isDeadEnd func(ir.BlockID) bool) Chain {
	if len(defs) == 0 {
		return nil
	}
	links := t.links(defs, isDeadEnd)
	c := make(Chain, 0, 2*len(links)+1)
	open := []Point{BeforeEntry} // the links that dominate the current point
	for _, link := range append(links, Point(len(t.valueAt))) {
		for len(open) > 1 && t.EndOf(open[len(open)-1]) <= link {
			end := t.EndOf(open[len(open)-1])
			open = open[:len(open)-1]
			c = append(c, span{end, open[len(open)-1]})
		}
		open = append(open, link)
		c = append(c, span{link + 1, link})
	}
	return c
}

// links returns in order the points of defs and of their phis.
func (t *Tree) links(defs []ir.Value, isDeadEnd func(ir.BlockID) bool) []Point {
	links := make([]Point, 0, 2*len(defs))
	var blocks []ir.BlockID
	for _, v := range defs {
		links = append(links, t.pointOf[v])
		if b := t.fn.Instr(v).Block(); b != ir.Entry && !isDeadEnd(b) { // the entry has no frontier
			blocks = append(blocks, b)
		}
	}
	if len(blocks) > 0 {
		if t.frontier == nil {
			t.frontier = new(graph.IteratedFrontier[ir.BlockID])
			t.frontier.Reset(t.fn, &t.blocks)
		}
		for _, b := range t.frontier.Of(blocks, nil) {
			links = append(links, t.start[b])
		}
	}
	slices.Sort(links)
	return slices.Compact(links)
}

// Before returns the nearest link that strictly dominates p, or BeforeEntry.
func (c Chain) Before(p Point) Point {
	k := sort.Search(len(c), func(k int) bool { return c[k].from > p })
	if k == 0 {
		return BeforeEntry
	}
	return c[k-1].link
}
