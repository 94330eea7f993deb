package memory

import (
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/memory/memssa"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// A Term names one fact: that of a value, of one leaf of a struct value, of a
// cell at a point, and so on. [Model.Equation] defines it. The zero Term is bottom.
type Term struct {
	kind     termKind
	hops     uint8 // of a cell
	instance pointer.InstanceID
	id       int32            // by kind: a value, a cell's root, a set, a location or an index
	global   pointer.ObjectID // a cell's root, if that is a package variable
	leaf     int32
	at       int32           // an instruction or a block
	layout   *pointer.Layout // of the leaf
}

type termKind uint8

const (
	termNothing termKind = iota
	termValue            // the solver's own fact for the value id
	termLeaf             // a leaf of the aggregate value id
	termResult           // a leaf of the result id
	termZero             // the zero value of layout
	termUnknown          // any value of layout
	termAddress          // the address that an unknown value is loaded from
	termCrossed          // the crossing id

	termOrigin // a cell when it comes into scope
	termBefore // a cell just before the instruction at
	termAfter  // a cell just after the instruction at
	termPhi    // a cell at the start of the block at
	termExit   // a cell when its function returns

	termStored   // all that the location id ever holds
	termContents // termStored for each member of the set id, leaf being an offset
	termBoxed    // a leaf of the boxes of the set id that hold a layout
)

// A Cell is one leaf of the variable that a pointer, its root, addresses. It
// has a fact wherever the root is in scope: [Model.Origin] gives the first, and
// [Model.Effect] says how each instruction changes it.
type Cell struct {
	id     memssa.Cell
	layout *pointer.Layout
	hops   uint8 // how many calls lie between it and the load that asked for it
}

// Instance returns the instance that the cell belongs to.
func (c Cell) Instance() pointer.InstanceID { return c.id.Instance }

// site returns the site of an instruction of the cell's instance.
func (c Cell) site(v ir.Value) Site { return analysed.At(c.id.Instance, v) }

func (c Cell) term(kind termKind, at int32) Term {
	return Term{kind, c.hops, c.id.Instance, int32(c.id.Root.Value), c.id.Root.Global, c.id.Leaf, at, c.layout}
}

func (t Term) cell() Cell {
	address := memssa.Address{Root: memssa.Root{Value: ir.Value(t.id), Global: t.global}, Leaf: t.leaf}
	return Cell{memssa.Cell{Instance: t.instance, Address: address}, t.layout, t.hops}
}

// State returns the cell and the instruction, if t is the fact of a cell just
// before an instruction. A solver may then work it out without t's equation.
func (t Term) State() (c Cell, before ir.Value, ok bool) {
	return t.cell(), ir.Value(t.at), t.kind == termBefore
}

// Form says how an [Equation] combines its inputs.
type Form uint8

// The forms.
const (
	Join     Form = iota // the join of the inputs
	Phi                  // the join of one input for each executable edge into the block of At
	Transfer             // the analysis's Transfer of Instr, with the inputs as operands
	Cross                // what the analysis makes of the only input at Crossing
)

// Site is an instruction of one instance of its function.
type Site = analysed.Site

// Everywhere is the site of what holds whichever code runs.
var Everywhere = analysed.At(pointer.NoInstance, ir.NoValue)

// Input is a term that counts as bottom until the block of Gate is executable.
type Input struct {
	Term Term
	Gate Site
}

// Equation defines the fact of a term, which is bottom until the block of At is executable.
type Equation struct {
	Form     Form
	At       Site
	Instr    ir.Instr
	Crossing *flow.Crossing
	Inputs   []Input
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
func (t Term) site() Site { return analysed.At(t.instance, ir.Value(t.id)) }

// Value returns the instruction, if t is the solver's own fact for one.
func (t Term) Value() (Site, bool) { return t.site(), t.kind == termValue }
