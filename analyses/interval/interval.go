package interval

import (
	"math"

	"github.com/sparseflow/sparseflow/ir"
)

// An Interval is the whole numbers from one bound to another. The bounds are
// numbers, not bit patterns, so an interval means the same for every integer
// type. False and true count as 0 and 1. Intervals can be compared with ==.
type Interval struct{ lo, hi wide }

var (
	empty       = Interval{greatest, least} // so that Join needs no special case
	everything  = Interval{least, greatest}
	negatives   = Interval{least, minusOne}
	nonNegative = Interval{zero, greatest}
	positives   = Interval{one, greatest}
)

// Between returns the interval from lo to hi, which is empty if hi < lo.
func Between(lo, hi int64) Interval { return between(signed(lo), signed(hi)) }

// AtLeast returns the numbers from lo up.
func AtLeast(lo int64) Interval { return Interval{signed(lo), greatest} }

// AtMost returns the numbers up to hi.
func AtMost(hi int64) Interval { return Interval{least, signed(hi)} }

func between(lo, hi wide) Interval {
	if hi.less(lo) {
		return empty
	}
	return Interval{lo, hi}
}

// Of returns the interval of one integer or boolean, and top for any other value.
func Of(c ir.Constant) Interval {
	if !Tracks(c.Kind) {
		return everything
	}
	n := ofKind(c.Kind, c.Bits)
	return Interval{n, n}
}

// Tracks reports whether intervals say anything about values of the kind.
func Tracks(kind ir.Kind) bool { return kind == ir.KindBool || kind.IsInteger() }

// Whole returns all the values of a kind, or top if it is not tracked.
func Whole(kind ir.Kind) Interval {
	if !Tracks(kind) {
		return everything
	}
	return wholes[kind]
}

var wholes = [...]Interval{
	ir.KindBool:   Between(0, 1),
	ir.KindInt8:   Between(math.MinInt8, math.MaxInt8),
	ir.KindInt16:  Between(math.MinInt16, math.MaxInt16),
	ir.KindInt32:  Between(math.MinInt32, math.MaxInt32),
	ir.KindInt64:  Between(math.MinInt64, math.MaxInt64),
	ir.KindUint8:  Between(0, math.MaxUint8),
	ir.KindUint16: Between(0, math.MaxUint16),
	ir.KindUint32: Between(0, math.MaxUint32),
	ir.KindUint64: nonNegative,
}

// IsEmpty reports whether x is bottom.
func (x Interval) IsEmpty() bool { return x.hi.less(x.lo) }

// Join returns the least interval that holds both x and y.
func (x Interval) Join(y Interval) Interval { return Interval{x.lo.min(y.lo), x.hi.max(y.hi)} }

// Meet returns the numbers that are in both x and y.
func (x Interval) Meet(y Interval) Interval { return between(x.lo.max(y.lo), x.hi.min(y.hi)) }

// Plus returns the sums of the numbers of x and y. Nothing wraps, so the result
// may lie beyond every type.
func (x Interval) Plus(y Interval) Interval { return between(x.lo.add(y.lo), x.hi.add(y.hi)) }

// Minus is [Interval.Plus] for differences. Neither may be empty.
func (x Interval) Minus(y Interval) Interval { return between(x.lo.sub(y.hi), x.hi.sub(y.lo)) }

// Signs returns the sign of each bound, as -1, 0 or 1.
func (x Interval) Signs() (lo, hi int) { return x.lo.sign(), x.hi.sign() }

// Bounds returns the least and the greatest value of a tracked kind that x
// holds, or false if it holds none.
func (x Interval) Bounds(kind ir.Kind) (lo, hi ir.Constant, ok bool) {
	x = x.Meet(Whole(kind))
	return ir.Constant{Kind: kind, Bits: x.lo.low}, ir.Constant{Kind: kind, Bits: x.hi.low}, Tracks(kind) && !x.IsEmpty()
}

// Where returns the part of x in which "x relation y" holds for some y.
func (x Interval) Where(relation ir.Op, y Interval) Interval {
	if y.IsEmpty() {
		return empty
	}
	switch relation {
	case ir.OpEq:
		return x.Meet(y)
	case ir.OpLt:
		return between(x.lo, x.hi.min(y.hi.sub(one)))
	case ir.OpLe:
		return between(x.lo, x.hi.min(y.hi))
	case ir.OpGt:
		return between(x.lo.max(y.lo.add(one)), x.hi)
	case ir.OpGe:
		return between(x.lo.max(y.lo), x.hi)
	default:
		return x.Where(ir.OpLt, y).Join(x.Where(ir.OpGt, y))
	}
}

func (x Interval) String() string {
	switch x {
	case empty:
		return "⊥"
	case everything:
		return "⊤"
	}
	return x.bracketed()
}

func (x Interval) bracketed() string { return "[" + x.lo.String() + ", " + x.hi.String() + "]" }
