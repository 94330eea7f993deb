// Package demandedbits finds the bits of each integer that can affect what a
// program does, as compilers do to drop masks and narrow arithmetic.
//
// It shows a backward analysis, with the optional method that lets runs check it.
package demandedbits

import (
	"fmt"
	"math/bits"

	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/tool"
)

// Tool prints the bits that are needed of each variable, and reports idle masks.
var Tool = tool.Backward("demandedbits", "Find which bits of each integer are needed", Analysis{}, tool.Rule[tool.Operation[Bits]]{
	Name: "mask", Summary: "A mask clears only bits that nothing needs", Severity: check.Low, Find: idleMask,
})

func idleMask(op tool.Operation[Bits]) string {
	if op.Op() != ir.OpAnd || !op.Kind().IsInteger() {
		return ""
	}
	mask, isConstant := otherConstant(op.Instr, 0)
	if need := op.Fact().Within(op.Kind()); isConstant && need != 0 && need&^mask == 0 {
		return fmt.Sprintf("this mask does nothing: only the bits %#x are needed", uint64(need))
	}
	return ""
}

// Bits has a 1 for each bit that is needed. As in [ir.Constant], integers are
// extended to 64 bits. Of any other value, nothing or everything is needed.
type Bits uint64

const all = ^Bits(0)

// Within returns the needed bits of an integer of the given kind. Those above a
// signed integer repeat its sign, and those above an unsigned one are 0.
func (b Bits) Within(kind ir.Kind) Bits {
	width := all >> (64 - kind.Bits())
	if kind.IsSigned() && b&^width != 0 {
		b |= 1 << (kind.Bits() - 1)
	}
	return b & width
}

// andBelow adds the bits whose carries may reach b.
func (b Bits) andBelow() Bits { return all >> bits.LeadingZeros64(uint64(b)) }

// Analysis is the analysis of demanded bits.
type Analysis struct{}

// Bottom needs no bit.
func (Analysis) Bottom() Bits { return 0 }

// Top needs every bit.
func (Analysis) Top() Bits { return all }

// Join needs what either needs.
func (Analysis) Join(a, b Bits) Bits { return a | b }

// Equal reports whether a == b.
func (Analysis) Equal(a, b Bits) bool { return a == b }

// Transfer returns the bits of an operand that the needed bits of the result depend on.
func (Analysis) Transfer(in ir.Instr, operand int, result Bits) Bits {
	if !in.Kind().IsInteger() || !in.Arg(operand).Kind().IsInteger() {
		return all
	}
	result = result.Within(in.Kind())
	other, isConstant := otherConstant(in, operand)
	switch op := in.Op(); {
	case op == ir.OpAnd && isConstant:
		return result & other
	case op == ir.OpOr && isConstant, op == ir.OpAndNot && isConstant && operand == 0:
		return result &^ other
	case op == ir.OpAnd, op == ir.OpOr, op == ir.OpAndNot, op == ir.OpXor, op == ir.OpCom, op == ir.OpConvert:
		return result
	case op == ir.OpShl && isConstant && operand == 0:
		return result >> other
	case op == ir.OpShr && isConstant && operand == 0:
		if shifted := result << other; shifted>>other == result {
			return shifted
		}
		return result<<other | 1<<63 // the sign is shifted in
	case op == ir.OpAdd, op == ir.OpSub, op == ir.OpMul, op == ir.OpNeg, op == ir.OpShl && operand == 0:
		return result.andBelow()
	}
	return all
}

// otherConstant returns the other operand of an operator, if only that is a
// constant. Two constants must not each rely on the other to stay the same.
func otherConstant(in ir.Instr, operand int) (_ Bits, isConstant bool) {
	if !in.Op().IsBinary() || in.Arg(1-operand).Op() != ir.OpConst || in.Arg(operand).Op() == ir.OpConst {
		return 0, false
	}
	return Bits(in.Arg(1 - operand).Const().Bits), true
}

// Format prints the needed bits of an integer, unless that is all of them.
func (Analysis) Format(need Bits, kind ir.Kind) string {
	if !kind.IsInteger() || need.Within(kind) == all.Within(kind) {
		return ""
	}
	return fmt.Sprintf("%#x", uint64(need.Within(kind)))
}

// Scramble flips some of the bits that are not needed.
func (Analysis) Scramble(value ir.Constant, need Bits, noise uint64) ir.Constant {
	if value.Kind.IsInteger() {
		value.Bits = value.Kind.Wrap(value.Bits ^ noise&^uint64(need.Within(value.Kind)))
	}
	return value
}
