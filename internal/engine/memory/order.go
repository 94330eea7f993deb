package memory

import (
	"slices"

	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// Elements, entries and deep fields have no cell to follow. A thorough model
// still leaves out the writes to them that come after a read, and those that a
// store replaces before it. It assumes that what a call allocates is not fed
// back into a later run of that same call.

// maxOrdered bounds the locations, and the writes to each, that one read sorts through.
const maxOrdered = 16

// contentsAt is contents as the instruction read can see them.
func (m *Model) contentsAt(read Site, set pointer.Set, leaf pointer.Leaf) Term {
	targets := m.pts.Locs(set)
	if m.thorough && len(targets) <= maxOrdered && !hasOutside(targets) &&
		slices.ContainsFunc(targets, func(base pointer.Loc) bool { return m.isOrdered(read, base+leaf.Offset) }) {
		return Term{kind: termEarlier, instance: read.Instance, at: int32(read.Value), id: int32(set), leaf: int32(leaf.Offset)}
	}
	return m.contents(set, leaf)
}

// everAt is ever as the instruction read can see it.
func (m *Model) everAt(c Cell, read Site) Term {
	if !m.thorough || c.root < 0 {
		return m.ever(c)
	}
	return m.contentsAt(read, m.pointsTo(c.rootSite()), m.pointeeOf(c.instance, c.root).Leaves[c.leaf])
}

func (m *Model) earlierEquation(t Term) Equation {
	e, read := join(), Site{t.instance, ir.Value(t.at)}
	for _, base := range m.pts.Locs(pointer.Set(t.id)) {
		e.Inputs = append(e.Inputs, m.storedAt(read, base+pointer.Loc(t.leaf)).Inputs...)
	}
	return e
}

func (m *Model) storedAt(read Site, l pointer.Loc) Equation {
	if m.isOrdered(read, l) {
		return m.storedEquation(l, read)
	}
	return join(m.stored(l, nil))
}

// isOrdered reports whether a read sees less than all that l ever holds.
func (m *Model) isOrdered(read Site, l pointer.Loc) bool {
	writes := m.writesTo(l)
	return len(writes) <= maxOrdered && slices.ContainsFunc(writes, func(w write) bool { return m.comesAfter(w, read) || m.overwrites(w, read) })
}

// visibleWrites returns the writes to l that a read may see, and whether it may
// see the first value. The read may be Everywhere.
func (m *Model) visibleWrites(l pointer.Loc, read Site) (writes []write, seesFirst bool) {
	if read == Everywhere {
		return m.writesTo(l), true
	}
	writes, seesFirst = slices.DeleteFunc(slices.Clone(m.writesTo(l)), func(w write) bool { return m.comesAfter(w, read) }), true
	for _, later := range m.writesTo(l) {
		if m.overwrites(later, read) {
			writes, seesFirst = slices.DeleteFunc(writes, func(w write) bool { return m.comesAfter(later, w.at) }), false
		}
	}
	return writes, seesFirst
}

// overwrites reports whether w has surely replaced the first value of a variable before a read.
func (m *Model) overwrites(w write, read Site) bool {
	return m.Instr(w.at).Op() == ir.OpStore && !m.pts.Summary(w.loc) && m.surelyWrites(w, read)
}

// surelyWrites reports whether a store to one concrete object has surely run
// before a read. A read at a call is taken to follow the call.
func (m *Model) surelyWrites(w write, read Site) bool {
	object := m.object(w.loc)
	if object.Opaque || m.locs[w.loc]&published != 0 || len(m.pts.Locs(m.pointsTo(m.operand(w.at, 0)))) != 1 {
		return false
	}
	store, found := w.at, true
	for found && store.Instance != read.Instance {
		if store.Instance > read.Instance {
			store, found = m.sureCaller(store)
		} else {
			read, found = m.onlyCaller(read.Instance)
		}
	}
	if !found || store != read && !m.shape(m.Instr(read).Func()).dominates(store.Value, read.Value) {
		return false
	}
	for made := (Site{object.Instance, object.Site.Value()}); found; {
		switch {
		case made.Instance < read.Instance:
			read, found = m.onlyCaller(read.Instance)
		case m.inLoop(made):
			return false
		case made.Instance == read.Instance:
			return m.meetsNoOlder(m.frame(made.Instance), object)
		default:
			made, found = m.onlyCaller(made.Instance)
		}
	}
	return false
}

// sureCaller returns the call that cannot return without having run an instruction.
func (m *Model) sureCaller(at Site) (Site, bool) {
	call, found := m.onlyCaller(at.Instance)
	if !found || !m.isPrompt(call) {
		return call, false
	}
	callees, outside := m.callees(call)
	s := m.shape(m.Instr(at).Func())
	return call, len(callees) == 1 && !outside &&
		!slices.ContainsFunc(m.returns(at.Instance), func(ret Site) bool { return !s.dominates(at.Value, ret.Value) })
}

// comesAfter reports whether a write can only run after a read of the same variable.
func (m *Model) comesAfter(w write, read Site) bool {
	object := m.object(w.loc)
	if m.locs[w.loc]&published != 0 || object.Instance == pointer.NoInstance || object.Kind == pointer.Chan {
		return false
	}
	write, made, found := w.at, Site{object.Instance, object.Site.Value()}, true
	for found && (write.Instance != read.Instance || made.Instance != read.Instance) {
		switch max(write.Instance, read.Instance, made.Instance) {
		case write.Instance:
			write, found = m.onlyCaller(write.Instance)
		case made.Instance:
			made, found = m.onlyCaller(made.Instance)
		default:
			if found = m.isPrompt(read); found {
				read, found = m.onlyCaller(read.Instance)
			}
		}
	}
	if !found || !m.isPrompt(read) {
		return false
	}
	inLoop, first, then := m.inLoop(read), m.Instr(read), m.Instr(write)
	s := m.shape(first.Func())
	if first.Block() == then.Block() {
		return !inLoop && s.pointOf[read.Value] < s.pointOf[write.Value]
	}
	return s.cycles.Of(first.Block()) < s.cycles.Of(then.Block())
}

// isPrompt reports whether an instruction does its work where it stands.
func (m *Model) isPrompt(at Site) bool {
	in := m.Instr(at)
	return in.Op() != ir.OpRunDefers && (!in.Op().IsCall() || in.Mode() == ir.Now)
}

// onlyCaller returns the one call that runs an instance, if that lies in an older instance.
func (m *Model) onlyCaller(i pointer.InstanceID) (Site, bool) {
	if callers := m.Callers(i); len(callers) == 1 && !m.IsRoot(i) && callers[0].Instance < i {
		return callers[0], true
	}
	return Everywhere, false
}

// withRoom returns the arrays that an append may write. That of a literal is
// full, unless the slice has been cut.
func (m *Model) withRoom(call Site, arrays []pointer.Loc) []pointer.Loc {
	if m.Instr(m.origin(m.operand(call, 0))).Op() == ir.OpSlice {
		return arrays
	}
	return slices.DeleteFunc(slices.Clone(arrays), func(l pointer.Loc) bool {
		object := m.object(l)
		return object.Instance != pointer.NoInstance && object.Site.Op() == ir.OpComposite
	})
}

// deferredOrigin returns what a cell holds when a deferred call starts: what its
// deferring function leaves in it. Panics aside, that is so if no deferred
// call that runs sooner writes it.
func (m *Model) deferredOrigin(c Cell, call, p Site) (e Equation, known bool) {
	node := &m.calls.nodes[call.Instance]
	if !m.thorough || node.oddDefers || len(node.defers) > maxSteps || m.instances[call.Instance].Func.Role == ir.RangeBody || m.inLoop(call) {
		return e, false
	}
	s := m.resolved(call.Instance)
	for _, other := range node.defers {
		runsLater := other == call.Value || s.dominates(other, call.Value)
		if !runsLater && m.clobbers(m.reachOf(Site{call.Instance, other}), c, m.placeOf(c)) {
			return e, false
		}
	}
	var later graph.DFS[ir.BlockID]
	later.Compute(s.fn, m.Instr(call).Block())
	for at, in := range m.code(call.Instance) {
		if in.Op() != ir.OpRunDefers || in.Block() == node.recovered || !later.Reached(in.Block()) {
			continue
		}
		if root, _ := m.Origin(Cell{instance: call.Instance, address: s.addresses[p.Value]}); root != ir.NoValue && !s.dominates(root, at.Value) {
			return e, false // the variable is out of scope there
		}
		e.add(m.through(c, p, at.Value), at)
	}
	return e, len(e.Inputs) > 0
}

// captured is ever, for a cell that exists when its function starts. A captured
// variable no longer holds what was replaced before the closure was made.
func (m *Model) captured(c Cell) Term {
	if !m.thorough || m.rootOp(c.instance, c.root) != ir.OpFreeVar || m.instances[c.instance].Func.Role == ir.Wrapper {
		return m.ever(c)
	}
	return c.term(termCaptured, 0)
}

func (m *Model) capturedEquation(c Cell) Equation {
	p, closures := m.placeOf(c), m.pts.Bindings(c.instance)
	if len(closures) != 1 || len(p.bases) != 1 || p.outside {
		return join(m.ever(c))
	}
	l, closure := p.bases[0]+p.offset, &m.pts.Objects()[closures[0]]
	made := Site{closure.Instance, closure.Site.Value()}
	variable := m.operand(made, m.Instr(c.rootSite()).Index())
	if m.allocation(variable) == ir.NoValue || m.isOpen(l) || len(m.writesTo(l)) > maxOrdered {
		return join(m.ever(c))
	}
	e, s := join(), m.resolved(made.Instance)
	e.add(m.through(c, variable, made.Value), made)
	isFresh := m.inLoop(Site{made.Instance, m.allocation(variable)}) // on each trip
	for _, w := range m.writesTo(l) {
		isEarlier := w.at.Instance == made.Instance && m.isPrompt(w.at) && s.dominates(w.at.Value, made.Value) && (isFresh || !m.inLoop(w.at))
		if !isEarlier && !m.comesAfter(w, c.rootSite()) {
			e.add(m.writtenValue(w, c.layout), w.at)
		}
	}
	return e
}
