// Package dominance answers which instructions of a function run before which.
//
// It numbers the starts of the blocks and their instructions in preorder of the
// dominator tree. All that a [Point] dominates then follows it in one range:
//
//	b0: x = 1; if c      points 0 1 2   dominate up to 10
//	b1:   x = 2; jump           3 4 5   dominate up to 6
//	b2:   jump                  6 7     dominate up to 8
//	b3: return x                8 9     dominate up to 10
//
// So a test for dominance is two comparisons, and of two points that dominate
// a third, the higher is the nearer. A [Chain] uses this to find the definition
// that reaches a point with one binary search.
package dominance

import (
	"iter"
	"slices"

	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
)

// A Point is the start of a block, or an instruction.
type Point int32

// BeforeEntry comes before every point of a function.
const BeforeEntry Point = -1

// Tree is the dominator tree of a function, down to its instructions.
// The function must not be edited while the tree is in use.
type Tree struct {
	fn       *ir.Func
	blocks   graph.Dominators[ir.BlockID]
	frontier *graph.IteratedFrontier[ir.BlockID] // made on demand
	cycles   *graph.Components[ir.BlockID]       // made on demand

	pointOf    []Point    // by value
	start, end []Point    // by block: the range that it dominates
	valueAt    []ir.Value // by point; NoValue at the start of a block
}

// New returns the tree of a function that has a body.
func New(fn *ir.Func) *Tree {
	t := &Tree{
		fn:      fn,
		pointOf: make([]Point, fn.NumValues()),
		start:   make([]Point, fn.Len()),
		end:     make([]Point, fn.Len()),
		valueAt: make([]ir.Value, 0, fn.NumValues()+fn.Len()),
	}
	t.blocks.Compute(fn, ir.Entry)
	for _, b := range t.blocks.Preorder() {
		t.start[b] = Point(len(t.valueAt))
		t.valueAt = append(t.valueAt, ir.NoValue)
		for in := range fn.Code(b) {
			t.pointOf[in.Value()] = Point(len(t.valueAt))
			t.valueAt = append(t.valueAt, in.Value())
		}
		t.end[b] = Point(len(t.valueAt))
	}
	for _, b := range slices.Backward(t.blocks.Preorder()[1:]) {
		parent := t.blocks.Idom(b)
		t.end[parent] = max(t.end[parent], t.end[b])
	}
	return t
}

// Cache computes the tree of each function once. Its zero value is ready to
// use. It is not safe for concurrent use, and nor are its trees.
type Cache struct{ trees map[*ir.Func]*Tree }

// Of returns the tree of fn.
func (c *Cache) Of(fn *ir.Func) *Tree {
	t := c.trees[fn]
	if t == nil {
		if c.trees == nil {
			c.trees = map[*ir.Func]*Tree{}
		}
		t = New(fn)
		c.trees[fn] = t
	}
	return t
}

// Blocks returns the dominator tree of the blocks.
func (t *Tree) Blocks() *graph.Dominators[ir.BlockID] { return &t.blocks }

// PointOf returns the point of an instruction.
func (t *Tree) PointOf(v ir.Value) Point { return t.pointOf[v] }

// Start returns the point at which a block starts, before its phis.
func (t *Tree) Start(b ir.BlockID) Point { return t.start[b] }

// ValueAt returns the instruction at p, or NoValue if a block starts there.
func (t *Tree) ValueAt(p Point) ir.Value { return t.valueAt[p] }

// BlockAt returns the block that p lies in.
func (t *Tree) BlockAt(p Point) ir.BlockID {
	if t.valueAt[p] == ir.NoValue {
		p++ // no block is empty
	}
	return t.fn.Instr(t.valueAt[p]).Block()
}

// EndOf returns the first point after p that p does not dominate.
func (t *Tree) EndOf(p Point) Point { return t.end[t.BlockAt(p)] }

// Dominates reports whether a has run on every path to b. No instruction dominates itself.
func (t *Tree) Dominates(a, b ir.Value) bool {
	return t.pointOf[a] < t.pointOf[b] && t.pointOf[b] < t.end[t.fn.Instr(a).Block()]
}

// Preorder yields each instruction after all that dominate it.
func (t *Tree) Preorder() iter.Seq[ir.Instr] {
	return func(yield func(ir.Instr) bool) {
		for _, v := range t.valueAt {
			if v != ir.NoValue && !yield(t.fn.Instr(v)) {
				return
			}
		}
	}
}

// Components returns the strongly connected components of the blocks.
func (t *Tree) Components() *graph.Components[ir.BlockID] {
	if t.cycles == nil {
		t.cycles = new(graph.Components[ir.BlockID])
		t.cycles.Compute(t.fn)
	}
	return t.cycles
}

// InLoop reports whether one activation can run an instruction more than once.
func (t *Tree) InLoop(v ir.Value) bool { return t.Components().OnCycle(t.fn, t.fn.Instr(v).Block()) }
