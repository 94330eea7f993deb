package pointer

import "github.com/sparseflow/sparseflow/ir"

// boxes sorts the values of interfaces by their dynamic types. An interface
// points to boxes, and each box is an object that holds one value of one type.
type boxes struct {
	heap       *heap
	partitions map[Set][]Set
	assertions map[assertion]Set
}

type assertion struct {
	set Set
	to  *Layout
}

func newBoxes(h *heap) *boxes {
	return &boxes{heap: h, partitions: map[Set][]Set{}, assertions: map[assertion]Set{}}
}

// assert gives result what comes of asserting an interface to a type.
func (b *boxes) assert(result node, to *Layout, set Set) {
	h, passed := b.heap, b.passing(set, to)
	if to.Kind == ir.KindInterface {
		h.graph.Include(result, passed)
		return
	}
	for _, part := range b.byDynamicType(passed) {
		h.load(result, to, part)
	}
}

// first returns the first box of a set that is not empty.
func (b *boxes) first(set Set) *Object { return b.heap.objectAt(b.heap.sets.Locs(set)[0]) }

// byDynamicType splits a set of boxes, in the order of each part's first member.
// Outside is a part of its own.
func (b *boxes) byDynamicType(set Set) []Set {
	parts, known := b.partitions[set]
	if known {
		return parts
	}
	var groups [][]Loc
	index := map[*Layout]int{}
	for _, l := range b.heap.sets.Locs(set) {
		dynamic := b.heap.objectAt(l).Layout
		if _, met := index[dynamic]; !met {
			index[dynamic], groups = len(groups), append(groups, nil)
		}
		groups[index[dynamic]] = append(groups[index[dynamic]], l)
	}
	for _, group := range groups {
		parts = append(parts, b.heap.sets.Intern(group))
	}
	b.partitions[set] = parts
	return parts
}

// passing returns the boxes for which an assertion to a type may succeed.
func (b *boxes) passing(set Set, to *Layout) Set {
	passed, known := b.assertions[assertion{set, to}]
	if !known {
		passed = b.heap.sets.Filter(set, func(l Loc) bool {
			box := b.heap.objectAt(l)
			return l == Outside || box.Layout == to || to.Kind == ir.KindInterface && b.heap.layouts.Implements(box.Layout, to)
		})
		b.assertions[assertion{set, to}] = passed
	}
	return passed
}
