package guard

import (
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/sample"
	"github.com/sparseflow/sparseflow/ir"
)

// A Formula says what holds of one value. It is a [*Compare], a [*Test], a
// [Success], an [All], an [Any] or a [*Select]. The nil Formula says nothing.
type Formula interface {
	// size counts the parts, and may stop once it is past the limit.
	size(limit int) int
}

// Compare says that "the value Relation Bound" holds.
type Compare struct {
	Relation ir.Op
	Bound    Operand
}

// Test says that the value was an operand of a test with a known outcome.
type Test struct {
	Guard    flow.Guard
	Operands []Operand // all those of the test
	Bound    Operand
}

// Success says that the value came with a nil error, or with an ok that is true.
type Success flow.Success

// All says that each of its parts holds.
type All []Formula

// Any says that at least one of its parts holds.
type Any []Formula

// Select says that the value, which is a phi or the result of a call, came by
// one of just these ways.
type Select struct {
	Of      ir.Instr // the phi, or the instruction that yields the result
	Choices []Choice
}

// A Choice is one way for a phi or a result to get its value. For a result, the
// instructions and the formula are those of the callee.
type Choice struct {
	From    ir.Instr // the return, or the end of the predecessor
	Value   ir.Instr
	Formula Formula
}

// An Operand is a value that a formula mentions.
type Operand struct {
	Kind  OperandKind
	index int32 // of a parameter
	Instr ir.Instr
	Of    *Operand
}

// OperandKind says how to get the fact of an [Operand].
type OperandKind uint8

// The kinds. With all but the first, Instr may belong to any function, or be a sample.
const (
	Local     OperandKind = iota // that of Instr, in the function of the formula
	Constant                     // Instr is an OpConst
	Length                       // Instr is an OpLen, to be applied to Of
	Unknown                      // nothing is known
	parameter                    // only in a summary: the argument of the call
)

func local(in ir.Instr) Operand { return Operand{Kind: Local, Instr: in} }

func constant(c ir.Constant) Operand { return Operand{Kind: Constant, Instr: sample.Const(c)} }

// Const returns the operand's value, if it is a constant instruction.
func (o Operand) Const() (ir.Constant, bool) {
	if o.Kind > Constant || o.Instr.Op() != ir.OpConst {
		return ir.Constant{}, false
	}
	return o.Instr.Const(), true
}

// Every branch proves these two of its condition.
var (
	isTrue  = &Compare{ir.OpEq, constant(ir.Bool(true))}
	isFalse = &Compare{ir.OpEq, constant(ir.Bool(false))}
)

func is(truth bool) *Compare {
	if truth {
		return isTrue
	}
	return isFalse
}

func (*Compare) size(int) int    { return 1 }
func (*Test) size(int) int       { return 1 }
func (Success) size(int) int     { return 1 }
func (f All) size(limit int) int { return sizeOfParts(f, limit) }
func (f Any) size(limit int) int { return sizeOfParts(f, limit) }

func (f *Select) size(limit int) int {
	size := 1 + len(f.Choices)
	for _, choice := range f.Choices {
		if choice.Formula != nil && size <= limit {
			size += choice.Formula.size(limit - size)
		}
	}
	return size
}

func sizeOfParts(parts []Formula, limit int) int {
	size := 1
	for _, part := range parts {
		if size <= limit {
			size += part.size(limit - size)
		}
	}
	return size
}

// bounded drops a formula that is too large to be built upon.
func bounded(f Formula) Formula {
	if f == nil || f.size(maxSize) > maxSize {
		return nil
	}
	return f
}

// allOf returns the conjunction of parts, of which none is nil.
func allOf(parts []Formula) Formula {
	switch len(parts) {
	case 0:
		return nil
	case 1:
		return parts[0]
	}
	return All(parts)
}

// translate returns f with other operands. What cannot be translated is left
// out, and so is every Select: it means something only in its own function.
func translate(f Formula, operand func(Operand) Operand) Formula {
	switch f := f.(type) {
	case *Compare:
		if bound := operand(f.Bound); bound.Kind != Unknown {
			return &Compare{f.Relation, bound}
		}
	case *Test:
		test := &Test{Guard: f.Guard, Bound: operand(f.Bound)}
		for _, o := range f.Operands {
			test.Operands = append(test.Operands, operand(o))
		}
		test.Guard.Bound = test.Bound.Instr
		return test
	case All:
		return allOf(translateParts(f, operand))
	case Any:
		if parts := translateParts(f, operand); len(parts) == len(f) {
			return Any(parts)
		}
	}
	return nil
}

func translateParts(parts []Formula, operand func(Operand) Operand) (kept []Formula) {
	for _, part := range parts {
		if part = translate(part, operand); part != nil {
			kept = append(kept, part)
		}
	}
	return kept
}
