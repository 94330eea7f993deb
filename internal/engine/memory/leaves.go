package memory

import (
	"go/types"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// leaves names the scalar parts of SSA values. A struct has a fact for each
// field, and an array one for all its elements.
type leaves struct {
	*phases
	crossings *crossings
}

// isScalar reports whether the solver's own fact for a value is that of its only
// leaf. An analysis may take a value of a type parameter to have no width, so
// such a value has its leaves apart, like a struct.
func (x *leaves) isScalar(at Site) bool {
	kind := x.prog.Instr(at).Kind()
	return kind != ir.KindVoid && kind < ir.KindStruct
}

// of returns the term for leaf k of a value; layout is that of the leaf.
func (x *leaves) of(value Site, k int, layout *pointer.Layout) Term {
	if x.isScalar(value) {
		return valueTerm(termValue, value)
	}
	t := valueTerm(termLeaf, value)
	t.leaf, t.layout = int32(k), layout
	return t
}

// ofOperand returns the term for leaf k of operand n.
func (x *leaves) ofOperand(at Site, n, k int, layout *pointer.Layout) Term {
	return x.of(x.prog.Operand(at, n), k, layout)
}

// storedOperand is ofOperand for a value that the instruction puts in memory.
func (x *leaves) storedOperand(at Site, n, k int, layout *pointer.Layout) Term {
	return x.stored(at, x.ofOperand(at, n, k, layout))
}

// stored returns the term for a value once an instruction has put it in memory.
func (x *leaves) stored(at Site, value Term) Term {
	return x.crossings.across(flow.Crossing{Kind: flow.IntoMemory, At: x.prog.Instr(at)}, value)
}

// allocated returns leaf k of the variable that an OpAlloc has just made.
func (x *leaves) allocated(at Site, k int, layout *pointer.Layout) Term {
	if len(x.prog.Instr(at).Args()) == 0 {
		return zero(layout)
	}
	return x.storedOperand(at, 0, k, layout)
}

// composite defines leaf k of a composite struct, or of the elements of a
// composite array or slice.
func (x *leaves) composite(at Site, k int, layout *pointer.Layout) (Equation, bool) {
	in, e := x.prog.Instr(at), join()
	size := int64(0)
	switch t := x.prog.Layout(at).Type.Underlying().(type) {
	case *types.Struct:
		if from, leaf, listed := x.prog.Selected(at, k); listed {
			return join(x.stored(at, x.of(from, leaf, layout))), true
		}
		return join(zero(layout)), true
	case *types.Array:
		size = t.Len()
	case *types.Slice:
	default:
		return e, false
	}
	for i := range in.Args() {
		size = max(size, int64(in.Key(i))+1)
		e.add(x.storedOperand(at, i, k, layout), Everywhere)
	}
	if size == 0 || size > int64(len(in.Args())) {
		e.add(zero(layout), Everywhere)
	}
	return e, true
}

// absorbs reports whether there is no point in joining anything with t.
func (p *phases) absorbs(t Term) bool { return t.kind == termUnknown }
