package memory

import (
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// A Term names one fact: that of a value, of one leaf of a struct value, of a
// cell at a point, and so on. [Model.Equation] defines it. The zero Term is bottom.
type Term struct {
	kind     termKind
	hops     uint8
	instance pointer.InstanceID
	id       int32 // by kind: a value, a cell's root, a set, a location or an index
	leaf     int32
	at       int32           // an instruction or a block
	layout   *pointer.Layout // of the leaf
}

type termKind uint8

const (
	termNothing  termKind = iota
	termValue             // the solver's own fact for the value id
	termComputed          // what Transfer gives for the value id
	termLeaf              // a leaf of the aggregate value id
	termResult            // a leaf of the result id
	termZero              // the zero value of layout
	termUnknown           // any value of layout
	termAddress           // the address that an unknown value is loaded from

	termOrigin   // a cell when its root is computed
	termBefore   // a cell just before the instruction at
	termAfter    // a cell just after the instruction at
	termMerged   // a cell at the start of the block at
	termCaptured // a cell at any time since a closure captured it
	termExit     // a cell when its function returns

	termStored    // all that the location id ever holds
	termStoredAt  // the same, as the instruction at can see it
	termContents  // termStored for the set id, leaf being an offset
	termEarlier   // the same, as the instruction at can see it
	termBoxed     // a leaf of the boxes of the set id that hold a layout
	termReachable // all that can be reached from the set id, which points to layout
	termBehind    // all that can be reached from the value id, before the instruction at
	termCell      // a leaf of what the value id addresses, before the instruction at
	termDescribed // the equation id of a Description
)

// Form says how an [Equation] combines its inputs.
type Form uint8

// The forms.
const (
	Join     Form = iota // the join of the inputs
	Phi                  // the join of one input for each executable edge into the block of At
	Transfer             // the analysis's Transfer of Instr, with the inputs as operands
)

// Site is an instruction of one instance of its function.
type Site struct {
	Instance pointer.InstanceID
	Value    ir.Value
}

// Everywhere is the site of what holds whichever code runs.
var Everywhere = Site{pointer.NoInstance, ir.NoValue}

// Input is a term that counts as bottom until the block of Gate is executable.
type Input struct {
	Term Term
	Gate Site
}

// Equation defines the fact of a term, which is bottom until the block of At is executable.
type Equation struct {
	Form   Form
	At     Site
	Instr  ir.Instr
	Inputs []Input
}

// Alias returns the term that the equation merely repeats, if it does.
func (e Equation) Alias() (Term, bool) {
	if e.Form != Join || e.At != Everywhere || len(e.Inputs) != 1 {
		return Term{}, false
	}
	return e.Inputs[0].Term, e.Inputs[0].Gate == Everywhere
}

func join(terms ...Term) Equation {
	e := Equation{At: Everywhere, Inputs: make([]Input, 0, len(terms))}
	for _, t := range terms {
		e.add(t, Everywhere)
	}
	return e
}

func (e *Equation) add(t Term, gate Site) { e.Inputs = append(e.Inputs, Input{t, gate}) }

func zero(layout *pointer.Layout) Term    { return Term{kind: termZero, layout: layout} }
func unknown(layout *pointer.Layout) Term { return Term{kind: termUnknown, layout: layout} }

func valueTerm(kind termKind, at Site) Term {
	return Term{kind: kind, instance: at.Instance, id: int32(at.Value)}
}

// site returns the instruction of a term about a value.
func (t Term) site() Site { return Site{t.instance, ir.Value(t.id)} }

// Value returns the instruction, if t is the solver's own fact for one.
func (t Term) Value() (Site, bool) { return t.site(), t.kind == termValue }

// Equation returns the definition of t, which is not a [Term.Value]. The caller may keep it.
func (m *Model) Equation(t Term) Equation {
	switch t.kind {
	case termComputed:
		return m.computed(t.site())
	case termLeaf:
		return m.leafEquation(t)
	case termResult:
		return m.resultEquation(t)
	case termZero, termUnknown, termAddress:
		return m.samples.equation(t)
	case termBefore:
		return join(m.reaching(t.cell(), ir.Value(t.at)))
	case termAfter:
		return m.afterEquation(t.cell(), ir.Value(t.at))
	case termMerged:
		return m.mergedEquation(t.cell(), ir.BlockID(t.at))
	case termCaptured:
		return m.capturedEquation(t.cell())
	case termExit:
		return m.exitEquation(t.cell())
	case termStored:
		return m.storedEquation(pointer.Loc(t.id), Everywhere)
	case termStoredAt:
		return m.storedAt(Site{t.instance, ir.Value(t.at)}, pointer.Loc(t.id))
	case termEarlier:
		return m.earlierEquation(t)
	case termContents:
		return m.contentsEquation(t)
	case termBoxed:
		return m.boxedEquation(t)
	case termReachable:
		return m.reachableEquation(t)
	case termBehind:
		return m.behindEquation(t)
	case termCell:
		return m.cellEquation(t)
	case termDescribed:
		return m.described[t.id]
	case termOrigin:
		return m.originEquation(t.cell())
	}
	return join()
}
