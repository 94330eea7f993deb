// Package interval finds the least and the greatest value of each integer, and
// of the length of each string and slice.
//
// Its ranges hold under wraparound at every width. They are refined on
// branches, also between two variables, and decide the comparisons that they
// can. Loops are cut short by widening, and sharpened again by narrowing.
package interval

import (
	"math"
	"unicode"

	"github.com/sparseflow/sparseflow/ir"
)

// Analysis is interval analysis. Its zero value is ready to use.
type Analysis struct{}

// Bottom returns the empty interval.
func (Analysis) Bottom() Interval { return empty }

// Top returns the interval that holds every value of every type.
func (Analysis) Top() Interval { return everything }

// Join returns a.Join(b).
func (Analysis) Join(a, b Interval) Interval { return a.Join(b) }

// Equal reports whether a == b.
func (Analysis) Equal(a, b Interval) bool { return a == b }

// Transfer bounds the result of an instruction.
func (Analysis) Transfer(in ir.Instr, args []Interval) Interval {
	switch {
	case IsOperator(in):
		return Apply(in, args[0], args[len(args)-1]).Hull()
	case Measures(in):
		return measure(in, args)
	}
	return Given(in)
}

// IsOperator reports whether in computes an integer or a boolean from one or
// two others. [Apply] bounds such an instruction, and [Given] any other.
func IsOperator(in ir.Instr) bool {
	switch op := in.Op(); {
	case op.IsBinary(), op == ir.OpNeg, op == ir.OpCom, op == ir.OpNot:
		return Tracks(in.Kind()) && Tracks(in.Arg(0).Kind())
	default:
		return op == ir.OpConvert && in.Kind().IsInteger() && in.Arg(0).Kind().IsInteger()
	}
}

// Apply bounds the results of an operator whose first operand is in x and whose
// last is in y. Operands on which it panics give no result.
func Apply(in ir.Instr, x, y Interval) Halves {
	x, y = x.Meet(Whole(in.Arg(0).Kind())), y.Meet(Whole(in.Arg(len(in.Args())-1).Kind()))
	if x.IsEmpty() || y.IsEmpty() {
		return noResult
	}
	return apply(in.Op(), in.Kind(), x, y)
}

// Given returns the bounds that the language gives an instruction's result,
// whatever its operands are.
func Given(in ir.Instr) Interval {
	switch op := in.Op(); {
	case op == ir.OpConst:
		return Of(in.Const())
	case !in.Kind().IsInteger():
	case op == ir.OpLen, op == ir.OpCap, op == ir.OpBuiltin && in.Builtin() == ir.BuiltinCopy:
		return Interval{zero, wholes[in.Kind()].hi}
	case op == ir.OpExtract && rangesOverString(in.Arg(0)):
		if in.Index() == 1 {
			return Between(0, unicode.MaxRune)
		}
		return Interval{zero, wholes[in.Kind()].hi.sub(one)}
	}
	return everything
}

func rangesOverString(next ir.Instr) bool {
	return next.Op() == ir.OpNext && next.Arg(0).Op() == ir.OpRange && next.Arg(0).Arg(0).Kind() == ir.KindString
}

// Decide reports which values a boolean may have.
func (a Analysis) Decide(cond Interval) (mayBeTrue, mayBeFalse bool) {
	return a.Contains(cond, ir.Bool(true)), a.Contains(cond, ir.Bool(false))
}

// Refine keeps the part of x that satisfies the assumed relation.
func (Analysis) Refine(in ir.Instr, x, y Interval) Interval {
	if HasLength(in.Kind()) {
		return refineLength(in.Kind(), x, in.Relation(), y)
	}
	if !Tracks(in.Kind()) {
		return x
	}
	whole := wholes[in.Kind()]
	return x.Meet(whole).Where(in.Relation(), y.Meet(whole))
}

// Widen sends a bound that moved towards the end of the range. It stops where a
// sign would be lost, and just short of where an int32 or an int64 would wrap:
// a loop may step its counter before it tests it.
func (Analysis) Widen(prev, next Interval) Interval {
	x := prev.Join(next)
	if prev.IsEmpty() {
		return x
	}
	if x.lo != prev.lo {
		if x.lo = x.lo.min(one); x.lo.isNegative() {
			x.lo = minusOne.sub(nextStop(minusOne.sub(x.lo))).max(least)
		}
	}
	if x.hi != prev.hi {
		if x.hi = x.hi.max(minusOne); zero.less(x.hi) {
			x.hi = nextStop(x.hi)
		}
	}
	return x
}

// nextStop returns the first place from n up at which a widened bound stops.
func nextStop(n wide) wide {
	for _, stop := range [...]wide{signed(math.MaxInt32 - 1), signed(math.MaxInt64 - 1)} {
		if !stop.less(n) {
			return stop
		}
	}
	return greatest
}

// Narrow moves only the bounds that widening or wrapping may have left.
func (Analysis) Narrow(prev, next Interval) Interval {
	if next.IsEmpty() {
		return empty
	}
	if isLandmark(prev.lo) {
		prev.lo = prev.lo.max(next.lo)
	}
	if isLandmark(prev.hi) {
		prev.hi = prev.hi.min(next.hi)
	}
	return between(prev.lo, prev.hi)
}

// isLandmark reports whether n is within one of zero, at an end of some
// type, or a stop of widening.
func isLandmark(n wide) bool {
	if n.isNegative() {
		n = minusOne.sub(n)
	}
	switch n.low {
	case 0, 1, math.MaxInt8, math.MaxUint8, math.MaxInt16, math.MaxUint16,
		math.MaxInt32, math.MaxUint32, math.MaxInt64, math.MaxUint64,
		math.MaxInt32 - 1, math.MaxInt64 - 1:
		return true
	}
	return false
}

// Contains reports whether fact allows the value.
func (Analysis) Contains(fact Interval, value ir.Constant) bool {
	if value.Kind == ir.KindString || value.Kind == ir.KindSlice && value.IsNil() {
		return !fact.Meet(exactly(int64(len(value.Text)))).IsEmpty()
	}
	return !fact.Meet(Of(value)).IsEmpty()
}

// Format returns "[lo, hi]" for an integer, or "" if that is its whole type.
func (Analysis) Format(fact Interval, kind ir.Kind) string {
	whole := Whole(kind)
	if fact = fact.Meet(whole); !kind.IsInteger() || fact == whole || fact.IsEmpty() {
		return ""
	}
	return fact.bracketed()
}
