package memory

import (
	"slices"
	"sort"

	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
)

// What reaches a cell is found without walking blocks. Each kind of write has a
// chain: the instructions of that kind, with merges on their iterated dominance
// frontier. The frontier of a union is the union of the frontiers, so the
// nearest link that dominates a point is the latest of those that each chain
// offers, and cells share every chain but that of their own location.

// point numbers the starts of blocks and their instructions, in preorder of the
// dominator tree. Whatever a point dominates follows it in one range.
type point int32

const beforeEntry point = -1

// shape is what all instances of a function share.
type shape struct {
	fn         *ir.Func
	dominators graph.Dominators[ir.BlockID]
	frontier   *graph.IteratedFrontier[ir.BlockID]
	cycles     *graph.Components[ir.BlockID]

	pointOf    []point // by value
	start, end []point // by block: the range that it dominates
	what       []int32 // by point: a value, or ^block
}

func (m *Model) shape(fn *ir.Func) *shape {
	if s := m.shapes[fn]; s != nil {
		return s
	}
	s := &shape{
		fn:      fn,
		pointOf: make([]point, fn.NumValues()),
		start:   make([]point, fn.Len()),
		end:     make([]point, fn.Len()),
		what:    make([]int32, 0, fn.NumValues()+fn.Len()),
	}
	s.dominators.Compute(fn, ir.Entry)
	for _, b := range s.dominators.Preorder() {
		s.start[b] = point(len(s.what))
		s.what = append(s.what, ^int32(b))
		for in := range fn.Code(b) {
			s.pointOf[in.Value()] = point(len(s.what))
			s.what = append(s.what, int32(in.Value()))
		}
		s.end[b] = point(len(s.what))
	}
	for _, b := range slices.Backward(s.dominators.Preorder()[1:]) {
		parent := s.dominators.Idom(b)
		s.end[parent] = max(s.end[parent], s.end[b])
	}
	m.shapes[fn] = s
	return s
}

// endOf returns the first point after p that p does not dominate.
func (s *shape) endOf(p point) point {
	if s.what[p] < 0 {
		return s.end[^s.what[p]]
	}
	return s.end[s.fn.Instr(ir.Value(s.what[p])).Block()]
}

func (s *shape) dominates(a, b ir.Value) bool {
	return s.pointOf[a] < s.pointOf[b] && s.pointOf[b] < s.endOf(s.pointOf[a])
}

func (m *Model) inLoop(at Site) bool {
	s := m.shape(m.instances[at.Instance].Func)
	if s.cycles == nil {
		s.cycles = new(graph.Components[ir.BlockID])
		s.cycles.Compute(s.fn)
	}
	return s.cycles.OnCycle(s.fn, m.Instr(at).Block())
}

// chain tells, for ranges of points, the nearest link that dominates them.
type chain []struct{ from, link point }

func (s *shape) chain(writes []ir.Value) (c chain) {
	if len(writes) == 0 {
		return nil
	}
	links := make([]point, 0, 2*len(writes))
	var blocks []ir.BlockID
	for _, v := range writes {
		links = append(links, s.pointOf[v])
		if b := s.fn.Instr(v).Block(); b != ir.Entry {
			blocks = append(blocks, b)
		}
	}
	if len(blocks) > 0 {
		if s.frontier == nil {
			s.frontier = new(graph.IteratedFrontier[ir.BlockID])
			s.frontier.Reset(s.fn, &s.dominators)
		}
		for _, b := range s.frontier.Of(blocks, nil) {
			links = append(links, s.start[b])
		}
	}
	slices.Sort(links)

	c = make(chain, 0, 2*len(links))
	open := []point{beforeEntry}
	for _, link := range append(slices.Compact(links), point(len(s.what))) {
		for len(open) > 1 && s.endOf(open[len(open)-1]) <= link {
			end := s.endOf(open[len(open)-1])
			open = open[:len(open)-1]
			c = append(c, struct{ from, link point }{end, open[len(open)-1]})
		}
		open = append(open, link)
		c = append(c, struct{ from, link point }{link + 1, link})
	}
	return c
}

// before returns the nearest link that strictly dominates p.
func (c chain) before(p point) point {
	k := sort.Search(len(c), func(k int) bool { return c[k].from > p })
	if k == 0 {
		return beforeEntry
	}
	return c[k-1].link
}
