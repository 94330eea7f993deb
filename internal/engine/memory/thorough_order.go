package memory

import (
	"slices"

	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/memory/memssa"
	"github.com/sparseflow/sparseflow/internal/engine/modref"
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
func (m *thorough) contentsAt(read Site, set pointer.Set, leaf pointer.Leaf) Term {
	targets := m.prog.Pointers.Locs(set)
	if len(targets) <= maxOrdered && !analysed.HasOutside(targets) &&
		slices.ContainsFunc(targets, func(base pointer.Loc) bool { return m.isOrdered(read, base+leaf.Offset) }) {
		return Term{kind: termEarlier, instance: read.Instance, at: int32(read.Value), id: int32(set), leaf: int32(leaf.Offset)}
	}
	return m.locations.contents(set, leaf)
}

func (m *thorough) earlierEquation(t Term) Equation {
	e, read := join(), analysed.At(t.instance, ir.Value(t.at))
	for _, base := range m.prog.Pointers.Locs(pointer.Set(t.id)) {
		e.Inputs = append(e.Inputs, m.storedAt(read, base+pointer.Loc(t.leaf)).Inputs...)
	}
	return e
}

func (m *thorough) storedAt(read Site, l pointer.Loc) Equation {
	if m.isOrdered(read, l) {
		writes, seesFirst := m.visibleWrites(l, read)
		return m.locations.storedEquation(l, writes, seesFirst)
	}
	return join(m.locations.stored(l, nil))
}

// isOrdered reports whether a read sees less than all that l ever holds.
func (m *thorough) isOrdered(read Site, l pointer.Loc) bool {
	writes := m.modref.WritesTo(l)
	return len(writes) <= maxOrdered && slices.ContainsFunc(writes, func(w modref.Write) bool { return m.comesAfter(w, read) || m.overwrites(w, read) })
}

// visibleWrites returns the writes to l that a read may see, and whether it may
// see the first value.
func (m *thorough) visibleWrites(l pointer.Loc, read Site) (writes []modref.Write, seesFirst bool) {
	writes, seesFirst = slices.DeleteFunc(slices.Clone(m.modref.WritesTo(l)), func(w modref.Write) bool { return m.comesAfter(w, read) }), true
	for _, later := range m.modref.WritesTo(l) {
		if m.overwrites(later, read) {
			writes, seesFirst = slices.DeleteFunc(writes, func(w modref.Write) bool { return m.comesAfter(later, w.At) }), false
		}
	}
	return writes, seesFirst
}

// overwrites reports whether w has surely replaced the first value of a variable before a read.
func (m *thorough) overwrites(w modref.Write, read Site) bool {
	return m.Instr(w.At).Op() == ir.OpStore && !m.prog.Pointers.Summary(w.Loc) && m.surelyWrites(w, read)
}

// surelyWrites reports whether a store to one concrete object has surely run
// before a read. A read at a call is taken to follow the call.
func (m *thorough) surelyWrites(w modref.Write, read Site) bool {
	object := m.prog.Object(w.Loc)
	if object.Opaque || m.sharing.IsPublished(w.Loc) || len(m.prog.Pointers.Locs(m.prog.PointsTo(m.prog.Operand(w.At, 0)))) != 1 {
		return false
	}
	store, found := w.At, true
	for found && store.Instance != read.Instance {
		if store.Instance > read.Instance {
			store, found = m.sureCaller(store)
		} else {
			read, found = m.onlyCaller(read.Instance)
		}
	}
	if !found || store != read && !m.prog.Dominance(read.Instance).Dominates(store.Value, read.Value) {
		return false
	}
	for made := analysed.At(object.Instance, object.Site.Value()); found; {
		switch {
		case made.Instance < read.Instance:
			read, found = m.onlyCaller(read.Instance)
		case m.prog.InLoop(made):
			return false
		case made.Instance == read.Instance:
			return m.sharing.MeetsNoOlder(made.Instance, object)
		default:
			made, found = m.onlyCaller(made.Instance)
		}
	}
	return false
}

// sureCaller returns the call that cannot return without having run an instruction.
func (m *thorough) sureCaller(at Site) (Site, bool) {
	call, found := m.onlyCaller(at.Instance)
	if !found || !m.isPrompt(call) {
		return call, false
	}
	callees, outside := m.prog.Callees(call)
	s := m.prog.Dominance(at.Instance)
	return call, len(callees) == 1 && !outside &&
		!slices.ContainsFunc(m.calls.Returns(at.Instance), func(ret Site) bool { return !s.Dominates(at.Value, ret.Value) })
}

// comesAfter reports whether a write can only run after a read of the same variable.
func (m *thorough) comesAfter(w modref.Write, read Site) bool {
	object := m.prog.Object(w.Loc)
	if m.sharing.IsPublished(w.Loc) || object.Instance == pointer.NoInstance || object.Kind == pointer.Chan {
		return false
	}
	write, made, found := w.At, analysed.At(object.Instance, object.Site.Value()), true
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
	inLoop, first, then := m.prog.InLoop(read), m.Instr(read), m.Instr(write)
	s := m.prog.Dominance(read.Instance)
	if first.Block() == then.Block() {
		return !inLoop && s.PointOf(read.Value) < s.PointOf(write.Value)
	}
	return s.Components().Of(first.Block()) < s.Components().Of(then.Block())
}

// isPrompt reports whether an instruction does its work where it stands.
func (m *thorough) isPrompt(at Site) bool {
	in := m.Instr(at)
	return in.Op() != ir.OpRunDefers && (!in.Op().IsCall() || in.Mode() == ir.Now)
}

// onlyCaller returns the one call that runs an instance, if that lies in an older instance.
func (m *thorough) onlyCaller(i pointer.InstanceID) (Site, bool) {
	if callers := m.Callers(i); len(callers) == 1 && !m.IsRoot(i) && callers[0].Instance < i {
		return callers[0], true
	}
	return Everywhere, false
}

// withRoom returns the arrays that an append may write. That of a literal is
// full, unless the slice has been cut.
func (m *thorough) withRoom(call Site, arrays []pointer.Loc) []pointer.Loc {
	if m.Instr(m.origin(m.prog.Operand(call, 0))).Op() == ir.OpSlice {
		return arrays
	}
	return slices.DeleteFunc(slices.Clone(arrays), func(l pointer.Loc) bool {
		object := m.prog.Object(l)
		return object.Instance != pointer.NoInstance && object.Site.Op() == ir.OpComposite
	})
}

// deferredOrigin returns what a cell holds when a deferred call starts: what its
// deferring function leaves in it. Panics aside, that is so if no deferred
// call that runs sooner writes it.
func (m *thorough) deferredOrigin(c Cell, call, p Site, fallback Term) []Input {
	var e Equation
	defers, otherwise := m.calls.Defers(call.Instance), []Input{{fallback, call}}
	if !m.modref.KnowsDefers(call.Instance) || len(defers.Calls) > analysed.MaxSteps || m.prog.Instances[call.Instance].Func.Role == ir.RangeBody || m.prog.InLoop(call) {
		return otherwise
	}
	s := m.prog.Dominance(call.Instance)
	for _, other := range defers.Calls {
		runsLater := other == call.Value || s.Dominates(other, call.Value)
		if !runsLater && m.ssa.Clobbers(m.modref.ReachOf(call.With(other)), c.id, m.ssa.AliasesOf(c.id)) {
			return otherwise
		}
	}
	var later graph.DFS[ir.BlockID]
	later.Compute(m.prog.Func(call.Instance), m.Instr(call).Block())
	for at, in := range m.prog.Code(call.Instance) {
		if in.Op() != ir.OpRunDefers || in.Block() == defers.Recovery || !later.Reached(in.Block()) {
			continue
		}
		if root := m.ssa.Birth(memssa.Cell{Instance: call.Instance, Address: m.ssa.AddressOf(p)}); root != ir.NoValue && !s.Dominates(root, at.Value) {
			return otherwise // the variable is out of scope there
		}
		e.add(m.cells.renamed(c, p, at.Value), at)
	}
	if len(e.Inputs) == 0 {
		return otherwise
	}
	return e.Inputs
}

// captured returns all that a cell may hold when its function starts. A captured
// variable no longer holds what was replaced before the closure was made.
func (m *thorough) captured(c Cell) Term {
	if m.ssa.RootOp(c.Instance(), c.id.Root) != ir.OpFreeVar || m.prog.Instances[c.Instance()].Func.Role == ir.Wrapper {
		return m.cells.anyTime(c)
	}
	return c.term(termCaptured, 0)
}

func (m *thorough) capturedEquation(c Cell) Equation {
	p, closures := m.ssa.AliasesOf(c.id), m.prog.Pointers.Bindings(c.Instance())
	if len(closures) != 1 || len(p.Bases) != 1 || p.Outside {
		return join(m.cells.anyTime(c))
	}
	l, closure := p.Bases[0]+p.Offset, &m.prog.Pointers.Objects()[closures[0]]
	made := analysed.At(closure.Instance, closure.Site.Value())
	variable := m.prog.Operand(made, m.Instr(c.id.RootSite()).Index())
	if m.prog.Allocation(variable) == ir.NoValue || m.modref.IsOpen(l) || len(m.modref.WritesTo(l)) > maxOrdered {
		return join(m.cells.anyTime(c))
	}
	e, s := join(), m.prog.Dominance(made.Instance)
	e.add(m.cells.renamed(c, variable, made.Value), made)
	isFresh := m.prog.InLoop(analysed.At(made.Instance, m.prog.Allocation(variable))) // on each trip
	for _, w := range m.modref.WritesTo(l) {
		isEarlier := w.At.Instance == made.Instance && m.isPrompt(w.At) && s.Dominates(w.At.Value, made.Value) && (isFresh || !m.prog.InLoop(w.At))
		if !isEarlier && !m.comesAfter(w, c.id.RootSite()) {
			e.add(m.locations.written(w, c.layout), w.At)
		}
	}
	return e
}
