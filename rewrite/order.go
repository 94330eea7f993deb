package rewrite

import (
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// order tells which of two operations of a block comes first, by labels that
// rise along it. A block is labelled when it is first asked about.
type order struct {
	fn       *ir.Func
	labels   []uint64 // by Value
	labelled marks    // blocks
}

const labelGap = 1 << 32

func (o *order) reset(fn *ir.Func) {
	o.fn = fn
	o.labelled.reset()
}

func (o *order) cover() {
	if n := o.fn.NumValues(); n > len(o.labels) {
		o.labels = slices.Grow(o.labels, n-len(o.labels))[:n]
	}
}

// noLater takes NoValue for the end of the block.
func (o *order) noLater(a, b ir.Value) bool {
	if a == b || a == ir.NoValue || b == ir.NoValue {
		return a == b || b == ir.NoValue
	}
	if block := o.fn.Instr(a).Block(); o.labelled.add(int32(block)) {
		o.cover()
		label := uint64(0)
		for in := range o.fn.Code(block) {
			label += labelGap
			o.labels[in.Value()] = label
		}
	}
	return o.labels[a] < o.labels[b]
}

// place labels a new operation. If there is no room, it spreads out the next n
// labels for the first n that span more than n squared, which takes logarithmic
// time amortised (Dietz and Sleator, "Two algorithms for maintaining order in a
// list", 1987).
func (o *order) place(in ir.Instr) {
	if !o.labelled.has(int32(in.Block())) {
		return
	}
	o.cover()
	label := uint64(0)
	if in.Prev() != ir.NoValue {
		label = o.labels[in.Prev()]
	}
	n, end, gap := uint64(1), in.Next(), uint64(labelGap)
	for ; end != ir.NoValue; n, end = n+1, o.fn.Instr(end).Next() {
		if span := o.labels[end] - label; span > n*n {
			gap = span / (n + 1)
			break
		}
	}
	for v := in.Value(); v != end; v = o.fn.Instr(v).Next() {
		label += gap
		o.labels[v] = label
	}
}

// marks is a set of ids that empties in constant time.
type marks struct {
	stamps []uint64
	now    uint64
}

// reset must come before the first use.
func (m *marks) reset() { m.now++ }

func (m *marks) has(id int32) bool { return uint(id) < uint(len(m.stamps)) && m.stamps[id] == m.now }

// add reports whether id is new to the set.
func (m *marks) add(id int32) bool {
	if m.has(id) {
		return false
	}
	if int(id) >= len(m.stamps) {
		m.stamps = append(m.stamps, make([]uint64, int(id)+1)...)
	}
	m.stamps[id] = m.now
	return true
}
