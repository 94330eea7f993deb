package memory

import (
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// Effect says what an instruction does to a cell whose root is in scope. The
// new fact is the join of the inputs and, if it keeps that, of the old fact.
func (m *Model) Effect(c Cell, v ir.Value) (keeps bool, inputs []Term) {
	at := Site{c.instance, v}
	switch in := m.Instr(at); {
	case in.Op() == ir.OpStore:
		return m.storeEffect(c, at)
	case in.Op() == ir.OpRunDefers:
		return m.defersEffect(c, at)
	case runsNow(in):
		return m.callEffect(c, at)
	case in.Op().IsCall():
		return m.weakEffect(c, m.placeOf(c), at, false)
	}
	return true, nil
}

func (m *Model) storeEffect(c Cell, at Site) (keeps bool, inputs []Term) {
	through := m.operand(at, 0)
	a, elem := m.frames[c.instance].addresses[through.Value], m.layout(through).Elem()
	switch k := int(c.leaf - a.leaf); {
	case a.root != c.root || elem == nil:
		if m.areDistinct(c.instance, a.root, c.root) {
			return true, nil
		}
		return m.weakEffect(c, m.placeOf(c), at, false)
	case k < 0 || k >= len(elem.Leaves), m.pointsTo(through) == 0: // with no target, it never happens
		return true, nil
	case c.root < 0 && m.Instr(at).Func().Role == ir.Initializer:
		// The compiler may do this store before all else, and the linker may replace it.
		return false, []Term{m.ever(c)}
	default:
		return false, []Term{m.leaf(m.operand(at, 1), k, c.layout)}
	}
}

// areDistinct reports whether two roots plainly address different variables.
func (m *Model) areDistinct(i pointer.InstanceID, a, b int32) bool {
	older := func(op ir.Op) bool { return op == ir.OpGlobal || op == ir.OpParam || op == ir.OpFreeVar }
	x, y := m.rootOp(i, a), m.rootOp(i, b)
	return a != b && (a < 0 && b < 0 || x == ir.OpAlloc && (y == ir.OpAlloc || older(y)) || y == ir.OpAlloc && older(x))
}

// weakEffect adds what an instruction may write to what the cell holds.
func (m *Model) weakEffect(c Cell, p place, at Site, wild bool) (keeps bool, inputs []Term) {
	if m.mayBeOpen(p) && (wild || m.isBlindWrite(at)) || p.outside && m.isOpenWrite(at) {
		if inputs = []Term{unknown(c.layout)}; !m.thorough {
			return false, inputs
		}
	}
	for _, w := range m.listedWrites(p, at) {
		if t := m.writtenValue(w, c.layout); !slices.Contains(inputs, t) {
			inputs = append(inputs, t)
		}
	}
	return true, inputs
}

func (m *Model) listedWrites(p place, at Site) (writes []write) {
	for _, base := range p.bases {
		writes = append(writes, m.writesBetween(base+p.offset, at.Instance, at.Value, at.Value+1)...)
	}
	return writes
}

// isWrite reports whether an instruction itself writes variables.
func (m *Model) isWrite(at Site) bool {
	in := m.Instr(at)
	_, writes := m.target(at, in)
	return writes && writesVariables(in.Op())
}

func (m *Model) isBlindWrite(at Site) bool { return m.isWrite(at) && m.writesBlindly(at, m.Instr(at)) }

// isOpenWrite reports whether an instruction lists an open location among those that it writes.
func (m *Model) isOpenWrite(at Site) bool {
	if !m.isWrite(at) {
		return false
	}
	through, _ := m.target(at, m.Instr(at))
	elem, bases := m.layout(through).Elem(), inside(m.pts.Locs(m.pointsTo(through)))
	return elem == nil || slices.ContainsFunc(elem.Leaves, func(leaf pointer.Leaf) bool {
		return place{bases: bases, offset: leaf.Offset}.has(m.isOpen)
	})
}

// clobbers reports whether a listed write may hit a cell while the code that r describes runs.
func (m *Model) clobbers(r reach, c Cell, p place) bool {
	return p.has(func(l pointer.Loc) bool { return m.mayWrite(r, l) || r.does&synchronises != 0 && m.isRaced(c, l) })
}

func (m *Model) callEffect(c Cell, at Site) (keeps bool, inputs []Term) {
	if m.resets(at, c) {
		return false, []Term{unknown(c.layout)}
	}
	r, p := m.frames[c.instance].reachOf(at.Value), m.placeOf(c)
	if !m.clobbers(r, c, p) || m.isKeptFrom(at, p) {
		return m.weakEffect(c, p, at, r.does&writesOpen != 0)
	}
	if in := m.Instr(at); in.Op().IsCall() && in.Mode() == ir.Now {
		return false, []Term{m.afterCall(c, at)}
	}
	return false, []Term{m.ever(c)}
}

// isKeptFrom reports whether a call cannot get the address of a cell, though
// other calls of the same function may.
func (m *Model) isKeptFrom(call Site, p place) bool {
	in, f := m.Instr(call), m.frames[call.Instance]
	if m.thorough || !in.Op().IsCall() || m.mayBeOpen(p) || p.has(func(l pointer.Loc) bool { return m.locs[l]&published != 0 }) {
		return false
	}
	given, known := f.given[call.Value]
	if !known {
		given = m.reachable(func(walk *heapWalk) { walk.fromOperands(call) })
		if f.given == nil {
			f.given = map[ir.Value]objectSet{}
		}
		f.given[call.Value] = given
	}
	return !p.has(func(l pointer.Loc) bool { return given.mayHold(m.object(l)) })
}

// afterCall returns what a cell holds once a call has returned. If the callee
// has a name for the cell, that is what it holds under that name.
func (m *Model) afterCall(c Cell, call Site) Term {
	callees, outside := m.callees(call)
	if outside || len(callees) != 1 || c.hops >= maxHops {
		return m.everAt(c, call)
	}
	callee := m.resolved(callees[0])
	if c.root < 0 && m.placeOf(c).has(func(l pointer.Loc) bool { return len(m.writesIn(l, callee)) > 0 }) {
		return Cell{callee.id, c.address, c.layout, m.hop(c)}.term(termExit, 0)
	}
	for _, name := range slices.Concat(callee.params, callee.freeVars) {
		if name == ir.NoValue || callee.fn.Instr(name).Kind() != ir.KindPointer {
			continue
		}
		p, found := m.passed(call, callee.fn.Instr(name))
		if !found {
			continue
		}
		a, elem := m.frames[c.instance].addresses[p.Value], m.layout(Site{callee.id, name}).Elem()
		if k := int(c.leaf - a.leaf); a.root == c.root && elem != nil && 0 <= k && k < len(elem.Leaves) {
			if same, exists := m.cellAt(Site{callee.id, name}, k); exists {
				same.hops = m.hop(c)
				return same.term(termExit, 0)
			}
		}
	}
	return m.everAt(c, call)
}

// defersEffect follows a cell through deferred calls if only one of them can
// write it, and that one has surely been deferred, once.
func (m *Model) defersEffect(c Cell, at Site) (keeps bool, inputs []Term) {
	f, node, p := m.frames[c.instance], &m.calls.nodes[c.instance], m.placeOf(c)
	all := m.deferredReach(c.instance)
	recovered := m.Instr(at).Block() == node.recovered // memory is as it was at some panic
	if !recovered && !m.clobbers(all, c, p) {
		return m.weakEffect(c, p, at, all.does&writesOpen != 0)
	}
	if node.oddDefers || len(node.defers) > maxSteps {
		return false, []Term{m.ever(c)}
	}
	writers := slices.DeleteFunc(slices.Clone(node.defers), func(v ir.Value) bool {
		r := m.reachOf(Site{c.instance, v})
		return !m.clobbers(r, c, p) && (m.thorough || r.does&writesOpen == 0 || !m.mayBeOpen(p))
	})
	if len(writers) == 1 || m.thorough && len(writers) > 1 { // the first to be deferred has the last word
		call := Site{c.instance, writers[0]}
		if !m.inLoop(call) && (f.dominates(call.Value, at.Value) || recovered && len(node.defers) == 1) {
			return false, []Term{m.afterCall(c, call)}
		}
	}
	return false, []Term{m.ever(c)}
}
