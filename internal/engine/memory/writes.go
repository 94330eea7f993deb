package memory

import (
	"cmp"
	"slices"
	"sort"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// This file finds the instructions that may write each location.

type locFlags uint8

const (
	loose       locFlags = 1 << iota // written in a way that is not indexed, so as good as escaped
	published                        // another goroutine or a callback may get hold of it
	initialised                      // of a package variable whose zero value is never read
	written
	writtenConcurrently
	writtenByOthers // by more than the activation that allocated it
	writtenByOthersConcurrently
)

// write says that an instruction may write one leaf of what it stores to loc.
type write struct {
	loc  pointer.Loc
	at   Site
	leaf int32 // or ^n, for the described equation n
	own  bool  // it can only hit a variable of the running activation
}

type writeIndex struct {
	all     []write // by location, and then by rank, instance and value
	starts  []int32 // by location
	writers map[pointer.Loc][]int32
}

// target returns the pointer, slice, map or channel that an instruction writes through.
func (m *Model) target(at Site, in ir.Instr) (through Site, writes bool) {
	switch in.Op() {
	case ir.OpStore, ir.OpMapStore, ir.OpSend:
		writes = true
	case ir.OpCase:
		writes = len(in.Args()) == 2
	case ir.OpBuiltin:
		switch in.Builtin() {
		case ir.BuiltinAppend:
			return at, true
		case ir.BuiltinCopy:
			writes = true
		case ir.BuiltinClear:
			writes = !isMap(m.layout(m.operand(at, 0))) // a lookup allows for zero anyway
		}
	}
	if !writes {
		return at, false
	}
	return m.operand(at, 0), true
}

func isMap(layout *pointer.Layout) bool { return layout.Kind == ir.KindMap }

// writesVariables tells the writes that a pointer can observe from those to maps and channels.
func writesVariables(op ir.Op) bool { return op == ir.OpStore || op == ir.OpBuiltin }

// indexes reports whether the writes of an instruction are listed by location.
func (m *Model) indexes(in ir.Instr, targets []pointer.Loc, layout *pointer.Layout) bool {
	late := in.Op() == ir.OpBuiltin && in.Mode() != ir.Now
	return m.thorough || len(targets) <= maxTargets && len(targets)*len(layout.Leaves) <= maxWritten && !late
}

func (m *Model) findWrites() {
	type use struct {
		set    pointer.Set
		layout *pointer.Layout
	}
	unindexed := map[use]bool{}
	for i := range pointer.InstanceID(len(m.instances)) {
		for at, in := range m.code(i) {
			through, writes := m.target(at, in)
			if !writes {
				continue
			}
			set, layout := m.pointsTo(through), m.layout(through).Elem()
			targets := m.pts.Locs(set)
			if writesVariables(in.Op()) && m.writesBlindly(at, in) {
				m.calls.nodes[i].does |= writesOpen
			}
			if m.thorough && through == at {
				targets = m.withRoom(at, targets)
			}
			switch {
			case layout == nil:
			case m.indexes(in, targets, layout):
				m.addWrites(at, targets, layout, in.Op() == ir.OpStore && m.allocation(through) != ir.NoValue)
			case !unindexed[use{set, layout}]:
				unindexed[use{set, layout}] = true
				m.loosen(targets, layout)
			}
			if in.Op() == ir.OpBuiltin && in.Mode() == ir.Defer {
				m.calls.nodes[i].oddDefers = true
			}
		}
	}
	m.sortWrites()
}

// writesBlindly reports whether a write may hit open locations that do not list it.
func (m *Model) writesBlindly(at Site, in ir.Instr) bool {
	through, _ := m.target(at, in)
	targets, layout := m.pts.Locs(m.pointsTo(through)), m.layout(through).Elem()
	return hasOutside(targets) || layout == nil || !m.indexes(in, targets, layout)
}

func hasOutside(targets []pointer.Loc) bool { return len(targets) > 0 && targets[0] == pointer.Outside }

// inside returns the targets other than Outside.
func inside(targets []pointer.Loc) []pointer.Loc {
	if hasOutside(targets) {
		return targets[1:]
	}
	return targets
}

func (m *Model) addWrites(at Site, targets []pointer.Loc, layout *pointer.Layout, own bool) {
	for _, base := range inside(targets) {
		for k, leaf := range layout.Leaves {
			m.writes.all = append(m.writes.all, write{base + leaf.Offset, at, int32(k), own})
		}
	}
}

func (m *Model) loosen(targets []pointer.Loc, layout *pointer.Layout) {
	for _, base := range inside(targets) {
		for _, leaf := range layout.Leaves {
			m.locs[base+leaf.Offset] |= loose
		}
	}
}

// allocation returns the OpAlloc whose variable an address plainly lies in, or NoValue.
func (m *Model) allocation(address Site) ir.Value {
	in := m.Instr(address)
	for range maxSteps {
		switch op := in.Op(); {
		case op == ir.OpAlloc:
			return in.Value()
		case op == ir.OpIndexAddr && pointsToReference(m.layout(Site{address.Instance, in.Args()[0]})):
			return ir.NoValue
		case isCopy(op), op == ir.OpFieldAddr, op == ir.OpIndexAddr, op == ir.OpSlice, op == ir.OpBox:
			in = in.Arg(0)
		default:
			return ir.NoValue
		}
	}
	return ir.NoValue
}

// pointsToReference tells the operand of an OpIndexAddr whose elements lie
// behind a further pointer or slice, as those of a type parameter may.
func pointsToReference(operand *pointer.Layout) bool {
	return operand.Kind == ir.KindPointer && operand.Elem().Kind != ir.KindArray
}

func (m *Model) compareSites(a, b Site) int {
	if a.Instance == b.Instance {
		return cmp.Compare(a.Value, b.Value)
	}
	return cmp.Or(cmp.Compare(m.calls.nodes[a.Instance].rank, m.calls.nodes[b.Instance].rank), cmp.Compare(a.Instance, b.Instance))
}

func (m *Model) sortWrites() {
	x := &m.writes
	slices.SortFunc(x.all, func(a, b write) int {
		if a.loc != b.loc {
			return cmp.Compare(a.loc, b.loc)
		}
		return cmp.Or(m.compareSites(a.at, b.at), cmp.Compare(a.leaf, b.leaf))
	})
	x.starts, x.writers = make([]int32, len(m.locs)+1), map[pointer.Loc][]int32{}
	for _, w := range x.all {
		x.starts[w.loc+1]++
		node, flags := &m.calls.nodes[w.at.Instance], written
		if !w.own {
			flags |= writtenByOthers
			if m.isOpen(w.loc) {
				node.does |= writesOpen
			}
		}
		if node.concurrent {
			flags |= flags << 1
		}
		m.locs[w.loc] |= flags
	}
	for l := range m.locs {
		x.starts[l+1] += x.starts[l]
	}
}

// isOpen reports whether a location may be written by more than its listed writes.
func (m *Model) isOpen(l pointer.Loc) bool { return m.locs[l]&loose != 0 || m.pts.Escaped(l) }

func (m *Model) writesTo(l pointer.Loc) []write {
	return m.writes.all[m.writes.starts[l]:m.writes.starts[l+1]]
}

// writesBetween returns the writes to l by the instructions of one instance from lo up to hi.
func (m *Model) writesBetween(l pointer.Loc, i pointer.InstanceID, lo, hi ir.Value) []write {
	all := m.writesTo(l)
	search := func(v ir.Value) int {
		return sort.Search(len(all), func(k int) bool { return m.compareSites(all[k].at, Site{i, v}) >= 0 })
	}
	return all[search(lo):search(hi)]
}

func (m *Model) writesIn(l pointer.Loc, f *frame) []write {
	return m.writesBetween(l, f.id, 0, ir.Value(f.fn.NumValues()))
}

// mayWrite reports whether code that r describes has a listed write that may
// hit a variable at l which exists already.
func (m *Model) mayWrite(r reach, l pointer.Loc) bool {
	if m.locs[l]&writtenByOthers == 0 {
		return false
	}
	ranks, listed := m.writes.writers[l]
	if !listed {
		for _, w := range m.writesTo(l) {
			if !w.own {
				ranks = append(ranks, m.calls.nodes[w.at.Instance].rank)
			}
		}
		m.writes.writers[l] = ranks
	}
	return slices.ContainsFunc(r.runs, func(run run) bool {
		k, _ := slices.BinarySearch(ranks, run.lo)
		return k < len(ranks) && ranks[k] <= run.hi
	})
}

// writtenValue returns what w puts in its location, whose layout is given.
func (m *Model) writtenValue(w write, layout *pointer.Layout) Term {
	if w.leaf < 0 {
		return Term{kind: termDescribed, id: ^w.leaf}
	}
	in, k := m.Instr(w.at), int(w.leaf)
	switch {
	case in.Op() == ir.OpMapStore:
		if keys, _ := m.layout(m.operand(w.at, 0)).Elem().Field(1); k >= keys {
			return m.leaf(m.operand(w.at, 2), k-keys, layout)
		}
	case in.Op() == ir.OpBuiltin && in.Builtin() == ir.BuiltinClear:
		return zero(layout)
	case in.Op() == ir.OpBuiltin:
		return m.elements(w.at, m.operand(w.at, 1), k, layout)
	}
	return m.leaf(m.operand(w.at, 1), k, layout)
}
