package interp

import (
	"cmp"
	"math"

	"github.com/sparseflow/sparseflow/ir"
)

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

type float interface{ float32 | float64 }

// operate applies an operator, or OpConvert, in the Go type of kind k. For
// those with one operand y is ignored.
func operate(op ir.Op, k ir.Kind, x, y Value) Value {
	switch k {
	case ir.KindInt8:
		return scalar(k, uint64(onIntegers[int8](op, x, y)))
	case ir.KindInt16:
		return scalar(k, uint64(onIntegers[int16](op, x, y)))
	case ir.KindInt32:
		return scalar(k, uint64(onIntegers[int32](op, x, y)))
	case ir.KindInt64:
		return scalar(k, uint64(onIntegers[int64](op, x, y)))
	case ir.KindUint8:
		return scalar(k, uint64(onIntegers[uint8](op, x, y)))
	case ir.KindUint16:
		return scalar(k, uint64(onIntegers[uint16](op, x, y)))
	case ir.KindUint32:
		return scalar(k, uint64(onIntegers[uint32](op, x, y)))
	case ir.KindUint64:
		return scalar(k, onIntegers[uint64](op, x, y))
	case ir.KindFloat32:
		return scalar(k, math.Float64bits(float64(onFloats[float32](op, x, y))))
	case ir.KindFloat64:
		return scalar(k, math.Float64bits(onFloats[float64](op, x, y)))
	case ir.KindString:
		return text(onOrdered(op, x.Text, y.Text))
	}
	panic(unsupported("arithmetic on this type"))
}

// number converts v as Go does.
func number[T integer | float](v Value) T {
	switch {
	case v.Kind.IsFloat():
		return T(v.Float())
	case v.Kind.IsSigned():
		return T(v.Int())
	}
	return T(v.Bits)
}

func onIntegers[T integer](op ir.Op, x, y Value) T {
	a, b := number[T](x), number[T](y)
	switch {
	case (op == ir.OpDiv || op == ir.OpRem) && b == 0:
		panic(runtimeError("integer divide by zero"))
	case (op == ir.OpShl || op == ir.OpShr) && y.Kind.IsSigned() && y.Int() < 0:
		panic(runtimeError("negative shift amount"))
	}
	switch op {
	case ir.OpRem:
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
		return a << y.Bits
	case ir.OpShr:
		return a >> y.Bits
	case ir.OpCom:
		return ^a
	}
	return onNumbers(op, a, b)
}

func onFloats[T float](op ir.Op, x, y Value) T { return onNumbers(op, number[T](x), number[T](y)) }

func onNumbers[T integer | float](op ir.Op, a, b T) T {
	switch op {
	case ir.OpConvert:
		return a
	case ir.OpNeg:
		return -a
	case ir.OpSub:
		return a - b
	case ir.OpMul:
		return a * b
	case ir.OpDiv:
		return a / b
	}
	return onOrdered(op, a, b)
}

func onOrdered[T cmp.Ordered](op ir.Op, a, b T) T {
	switch op {
	case ir.OpAdd:
		return a + b
	case ir.OpMin:
		return min(a, b)
	case ir.OpMax:
		return max(a, b)
	}
	panic(invalid("%s does not apply to this type", op))
}

func compare(op ir.Op, x, y Value) bool {
	switch {
	case op == ir.OpEq || op == ir.OpNe:
		return equal(x, y) == (op == ir.OpEq)
	case x.Kind == ir.KindString:
		return ordered(op, x.Text, y.Text)
	case x.Kind.IsFloat():
		return ordered(op, x.Float(), y.Float())
	case x.Kind.IsSigned():
		return ordered(op, x.Int(), y.Int())
	}
	return ordered(op, x.Bits, y.Bits)
}

func ordered[T cmp.Ordered](op ir.Op, a, b T) bool {
	switch op {
	case ir.OpLt:
		return a < b
	case ir.OpLe:
		return a <= b
	case ir.OpGt:
		return a > b
	}
	return a >= b
}
