package interval

import (
	"go/types"
	"math"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// The fact about a string or a slice is the interval of its length. So a length
// goes wherever its value does: through phis, calls and memory.

var anyLength = Between(0, math.MaxInt64)

// HasLength reports whether the fact about a value of the kind is its length.
func HasLength(kind ir.Kind) bool { return kind == ir.KindString || kind == ir.KindSlice }

// Length returns how many elements x may have, given its fact. It may be a
// string, a slice, an array or a pointer to one.
func Length(x ir.Instr, fact Interval) Interval {
	if HasLength(x.Kind()) {
		return fact.Meet(anyLength)
	}
	t := ir.CoreType(x.Type())
	if pointer, isPointer := t.(*types.Pointer); isPointer {
		t = ir.CoreType(pointer.Elem())
	}
	if array, isArray := t.(*types.Array); isArray {
		return exactly(array.Len())
	}
	return anyLength
}

func exactly(n int64) Interval { return Between(n, n) }

// Measures reports whether an instruction makes a string or a slice of a length
// that its operands bound, or gives a number that their lengths do.
func Measures(in ir.Instr) bool {
	switch in.Op() {
	case ir.OpLen, ir.OpCap:
		return HasLength(in.Arg(0).Kind()) && in.Kind().IsInteger()
	case ir.OpMakeSlice, ir.OpComposite, ir.OpSlice, ir.OpAdd, ir.OpConst:
		return HasLength(in.Kind())
	case ir.OpConvert:
		return isText(in) && isText(in.Arg(0))
	case ir.OpBuiltin:
		return in.Builtin() == ir.BuiltinAppend && HasLength(in.Kind()) || in.Builtin() == ir.BuiltinCopy && in.Kind().IsInteger()
	}
	return false
}

// isText reports whether a value is a string or a slice of bytes, between which
// a conversion keeps the length.
func isText(in ir.Instr) bool {
	if in.Kind() != ir.KindSlice {
		return in.Kind() == ir.KindString
	}
	element, isBasic := in.Type().Underlying().(*types.Slice).Elem().Underlying().(*types.Basic)
	return isBasic && element.Kind() == types.Byte
}

// measure bounds the result of an instruction that [Measures].
func measure(in ir.Instr, args []Interval) Interval {
	length := func(i int) Interval { return Length(in.Arg(i), args[i]) }
	switch op := in.Op(); {
	case op == ir.OpConst:
		return exactly(int64(len(in.Const().Text)))
	case op == ir.OpComposite:
		n := 0
		for i := range args {
			n = max(n, in.Key(i)+1)
		}
		return exactly(int64(n))
	case op == ir.OpMakeSlice:
		return args[0].Meet(anyLength)
	case op == ir.OpSlice:
		return sliced(in, args)
	case op == ir.OpConvert:
		return length(0)
	case op == ir.OpLen:
		return length(0).Meet(wholes[in.Kind()])
	case op == ir.OpCap:
		return wholes[in.Kind()].Where(ir.OpGe, length(0))
	case op == ir.OpBuiltin && in.Builtin() == ir.BuiltinCopy:
		return combined(length(0), length(1), wide.min).Meet(wholes[in.Kind()])
	case len(args) == 1: // append(s)
		return length(0)
	}
	return combined(length(0), length(1), wide.add)
}

// combined applies a monotone operation to two lengths.
func combined(x, y Interval, op func(a, b wide) wide) Interval {
	if x.IsEmpty() || y.IsEmpty() {
		return empty
	}
	return between(op(x.lo, y.lo), op(x.hi, y.hi)).Meet(anyLength)
}

// sliced returns the high bound less the low one. Bounds that panic give no length.
func sliced(in ir.Instr, args []Interval) Interval {
	low, high := ir.SliceEnds(in, args, exactly(0))
	if in.Bounds()[1] == ir.NoValue {
		high = Length(in.Arg(0), high)
	}
	low, high = low.Meet(anyLength), high.Meet(anyLength)
	if low.IsEmpty() || high.IsEmpty() {
		return empty
	}
	return between(high.lo.sub(low.hi), high.hi.sub(low.lo)).Meet(anyLength)
}

// refineLength learns from a comparison of two strings, or of a slice with nil.
func refineLength(kind ir.Kind, x Interval, relation ir.Op, y Interval) Interval {
	x, y = x.Meet(anyLength), y.Meet(anyLength)
	switch {
	case relation == ir.OpEq || y.IsEmpty():
		return x.Meet(y)
	case kind == ir.KindString && relation == ir.OpNe && y == exactly(0):
		return x.Meet(positives)
	}
	return x
}

// Understands reports whether a test is the length of a string or a slice.
func (Analysis) Understands(test ir.Instr) bool {
	return test.Op() == ir.OpLen && HasLength(test.Arg(0).Kind())
}

// Assume keeps the lengths that pass a test.
func (Analysis) Assume(guard flow.Guard, x Interval, _ []Interval, bound Interval) Interval {
	return x.Meet(anyLength).Where(guard.Relation, bound)
}
