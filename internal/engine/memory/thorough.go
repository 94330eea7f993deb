package memory

import (
	"go/types"

	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/memory/memssa"
	"github.com/sparseflow/sparseflow/internal/engine/modref"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// thorough holds what a model for finding flows adds to a sound one: see
// [Options.Describe]. It lives in the files named after it. Elsewhere, each use
// stands behind a test of phases.thorough, and it alone sets the Options of
// modref and memssa.
type thorough struct {
	*Model
	described []Equation
	writes    []modref.Write
	fed       map[Site][]feed
	held      map[pointer.Loc][]Term
	reset     map[Site]ir.Value // by call, the pointer
	watched   []Term
}

type feed struct {
	leaf int
	from Term
}

const (
	termComputed  = firstThoroughTerm + iota // what Transfer gives for the value id
	termCaptured                             // a cell at any time since a closure captured it
	termStoredAt                             // termStored, as the instruction at can see it
	termEarlier                              // termContents, as the instruction at can see it
	termReachable                            // all that can be reached from the set id, which points to layout
	termBehind                               // all that can be reached from the value id, before the instruction at
	termCell                                 // a leaf of what the value id addresses, before the instruction at
	termDescribed                            // the equation id of a Description
)

func (m *Model) makeThorough(describe func(*Description)) (modref.Options, memssa.Options) {
	t := &thorough{Model: m, fed: map[Site][]feed{}, held: map[pointer.Loc][]Term{}, reset: map[Site]ir.Value{}}
	m.thorough = t
	describe(&Description{t})
	isHeld := func(l pointer.Loc) bool { return !m.prog.Object(l).Opaque && t.held[l] != nil }
	return modref.Options{ListAll: true, Extra: t.writes, Appended: t.withRoom}, memssa.Options{KeepReloads: true, Untracked: isHeld}
}

// Watched returns the terms whose facts a [Description] asked for.
func (m *Model) Watched() []Term {
	if m.thorough == nil {
		return nil
	}
	return m.thorough.watched
}

func (m *thorough) equation(t Term) Equation {
	switch t.kind {
	case termComputed:
		e := Equation{Form: Transfer, At: t.site(), Instr: m.Instr(t.site())}
		for _, arg := range e.Instr.Args() {
			e.add(valueTerm(termValue, e.At.With(arg)), Everywhere)
		}
		return e
	case termCaptured:
		return m.capturedEquation(t.cell())
	case termStoredAt:
		return m.storedAt(analysed.At(t.instance, ir.Value(t.at)), pointer.Loc(t.id))
	case termEarlier:
		return m.earlierEquation(t)
	case termReachable:
		return m.reachableEquation(t)
	case termBehind:
		return m.behindEquation(t)
	case termCell:
		return m.cellEquation(t)
	}
	return m.described[t.id]
}

// definition adds what is fed into an instruction to its equation, which holds if flows is set.
func (m *thorough) definition(at Site, e Equation, flows bool) ([]Input, bool) {
	fed := m.fed[at]
	if len(fed) == 0 || !m.leaves.isScalar(at) {
		return e.Inputs, flows
	}
	switch op := m.Instr(at).Op(); {
	case flows:
	case analysed.IsCopy(op):
		e = join(valueTerm(termValue, m.prog.Operand(at, 0)))
	case op == ir.OpPhi:
		return nil, false
	default:
		e = join(valueTerm(termComputed, at))
	}
	for _, f := range fed {
		e.add(f.from, Everywhere)
	}
	return e.Inputs, true
}

// feed adds to e what is fed into leaf k of an aggregate.
func (m *thorough) feed(e *Equation, at Site, k int) {
	for _, f := range m.fed[at] {
		if f.leaf == k {
			e.add(f.from, Everywhere)
		}
	}
}

// isScalar reports whether a value of a type parameter is a scalar in its instance.
func (m *thorough) isScalar(at Site) bool {
	layout := m.prog.Layout(at)
	return len(layout.Leaves) == 1 && layout.Leaves[0].Layout == layout
}

func (m *thorough) opaque(at Site) Term {
	if m.Instr(at).Op() == ir.OpExtract {
		return valueTerm(termValue, m.prog.Operand(at, 0))
	}
	return valueTerm(termComputed, at)
}

// source defines leaf k of a read of a constant index or key, if the writes to that are known.
func (m *thorough) source(at Site, k int, layout *pointer.Layout) (Equation, bool) {
	switch m.Instr(at).Op() {
	case ir.OpLoad:
		return m.indexedEquation(at, k, layout, maxNesting)
	case ir.OpIndex:
		if array, index, known := m.indexed(at, maxNesting); known && m.Instr(array).Op() == ir.OpComposite {
			return join(m.listedElement(array, index, k, layout)), true
		}
	case ir.OpLookup:
		if stores, known := m.storesFor(at); known {
			return m.keyedEquation(at, stores, k, layout), true
		}
	case ir.OpTypeAssert:
		whole := m.prog.Layout(at)
		if stores, known := m.storesFor(m.origin(m.prog.Operand(at, 0))); known && !types.IsInterface(whole.Type) {
			e := join(unknown(layout))
			for _, store := range stores {
				e.add(m.locations.boxed(m.prog.Operand(store, 2), whole, k), store)
			}
			return e, true
		}
	}
	return Equation{}, false
}
