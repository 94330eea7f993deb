// Package arith holds Go's rules for integers of every width, for the analyses to share.
package arith

import (
	"cmp"

	"github.com/sparseflow/sparseflow/ir"
)

// Min returns the least integer of kind k.
func Min(k ir.Kind) ir.Constant {
	if k.IsSigned() {
		return ir.Int(k, -1<<(k.Bits()-1))
	}
	return ir.Int(k, 0)
}

// Panics reports whether "x op y" panics for every integer x: a division by
// zero, or a shift by a negative count.
func Panics(op ir.Op, y ir.Constant) bool {
	switch op {
	case ir.OpDiv, ir.OpRem:
		return y.Bits == 0
	case ir.OpShl, ir.OpShr:
		return y.Kind.IsSigned() && y.Int() < 0
	}
	return false
}

// Binary returns "x op y" for an operator from OpAdd to OpMax, or false if it [Panics].
func Binary(op ir.Op, x, y ir.Constant) (ir.Constant, bool) {
	if Panics(op, y) {
		return ir.Constant{}, false
	}
	return ir.Int(x.Kind, int64(unwrapped(op, x, y))), true
}

// unwrapped computes in 64 bits. The operands are extended by their
// signedness, so the low bits of the result are right for every width.
func unwrapped(op ir.Op, x, y ir.Constant) uint64 {
	a, b, signed := x.Bits, y.Bits, x.Kind.IsSigned()
	switch op {
	case ir.OpAdd:
		return a + b
	case ir.OpSub:
		return a - b
	case ir.OpMul:
		return a * b
	case ir.OpDiv:
		if signed {
			return uint64(int64(a) / int64(b))
		}
		return a / b
	case ir.OpRem:
		if signed {
			return uint64(int64(a) % int64(b))
		}
		return a % b
	case ir.OpAnd:
		return a & b
	case ir.OpOr:
		return a | b
	case ir.OpXor:
		return a ^ b
	case ir.OpAndNot:
		return a &^ b
	case ir.OpShl:
		return a << b
	case ir.OpShr:
		if signed {
			return uint64(int64(a) >> b)
		}
		return a >> b
	case ir.OpMin, ir.OpMax:
		if (Compare(x, y) < 0) == (op == ir.OpMin) {
			return a
		}
		return b
	}
	panic("arith: " + op.String() + " is no integer operator")
}

// Unary returns -x for OpNeg, and ^x for OpCom.
func Unary(op ir.Op, x ir.Constant) ir.Constant {
	if op == ir.OpNeg {
		return ir.Int(x.Kind, -x.Int())
	}
	return ir.Int(x.Kind, ^x.Int())
}

// Convert returns the integer x as one of kind k.
func Convert(k ir.Kind, x ir.Constant) ir.Constant { return ir.Int(k, x.Int()) }

// Compare orders two integers of one kind, as [cmp.Compare] does.
func Compare(x, y ir.Constant) int {
	if x.Kind.IsSigned() {
		return cmp.Compare(x.Int(), y.Int())
	}
	return cmp.Compare(x.Bits, y.Bits)
}

// Holds reports whether a comparison is true of operands that are in the given order.
func Holds(relation ir.Op, order int) bool {
	return [...]bool{order == 0, order != 0, order < 0, order <= 0, order > 0, order >= 0}[relation-ir.OpEq]
}
