package interval

import (
	"math/bits"

	"github.com/sparseflow/sparseflow/ir"
)

// Halves bounds the negative results of an operation apart from the others.
// That keeps the gap that wrapping leaves: a positive int8 plus one is -128 or
// in [2, 127], and so not zero.
type Halves struct{ Negative, NonNegative Interval }

var noResult = Halves{empty, empty}

func halve(x Interval) Halves { return Halves{x.Meet(negatives), x.Meet(nonNegative)} }

// Hull returns the least interval that holds both halves.
func (h Halves) Hull() Interval { return h.Negative.Join(h.NonNegative) }

func (h Halves) join(other Halves) Halves {
	return Halves{h.Negative.Join(other.Negative), h.NonNegative.Join(other.NonNegative)}
}

// apply bounds the results of an operator or an integer conversion whose result
// has the given kind. The operands are not empty, and lie within their kinds.
// What panics has no result.
func apply(op ir.Op, kind ir.Kind, x, y Interval) Halves {
	switch op {
	case ir.OpConvert:
		return wrap(kind, x.lo, x.hi)
	case ir.OpAdd:
		return wrap(kind, x.lo.add(y.lo), x.hi.add(y.hi))
	case ir.OpSub:
		return wrap(kind, x.lo.sub(y.hi), x.hi.sub(y.lo))
	case ir.OpNeg:
		return wrap(kind, zero.sub(x.hi), zero.sub(x.lo))
	case ir.OpCom:
		return wrap(kind, minusOne.sub(x.hi), minusOne.sub(x.lo))
	case ir.OpNot:
		return halve(Interval{one.sub(x.hi), one.sub(x.lo)})
	case ir.OpMul:
		return multiply(kind, x, y)
	case ir.OpMin:
		return halve(Interval{x.lo.min(y.lo), x.hi.min(y.hi)})
	case ir.OpMax:
		return halve(Interval{x.lo.max(y.lo), x.hi.max(y.hi)})
	case ir.OpShl:
		return shiftLeft(kind, x, y)
	case ir.OpShr:
		return shiftRight(x, y)
	case ir.OpDiv, ir.OpRem:
		return bySigns(op, kind, x, y.Meet(negatives), y.Meet(positives))
	case ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpAndNot:
		return bySigns(op, kind, x, y.Meet(negatives), y.Meet(nonNegative))
	default:
		return Halves{empty, compare(op, x, y)}
	}
}

// wrap returns what the numbers from lo to hi become in an integer kind. It
// needs them only modulo 2^128.
func wrap(kind ir.Kind, lo, hi wide) Halves {
	whole := wholes[kind]
	if span := hi.sub(lo); span.high != 0 || span.low >= whole.hi.low-whole.lo.low {
		return halve(whole)
	}
	lo, hi = ofKind(kind, kind.Wrap(lo.low)), ofKind(kind, kind.Wrap(hi.low))
	if hi.less(lo) {
		return halve(Interval{lo, whole.hi}).join(halve(Interval{whole.lo, hi}))
	}
	return halve(Interval{lo, hi})
}

func multiply(kind ir.Kind, x, y Interval) Halves {
	a, b := x.lo.mul(y.lo), x.hi.mul(y.hi)
	if !kind.IsSigned() {
		return wrap(kind, a, b) // these may pass 2^127, where less would misorder them
	}
	c, d := x.lo.mul(y.hi), x.hi.mul(y.lo)
	return wrap(kind, a.min(b).min(c).min(d), a.max(b).max(c).max(d))
}

func shiftLeft(kind ir.Kind, x, count Interval) Halves {
	result, last := noResult, unsigned(uint64(kind.Bits()-1))
	if last.less(count.hi) {
		result.NonNegative = Interval{zero, zero}
	}
	if n := count.Meet(Interval{zero, last}); !n.IsEmpty() {
		result = result.join(multiply(kind, x, Interval{unsigned(1 << n.lo.low), unsigned(1 << n.hi.low)}))
	}
	return result
}

func shiftRight(x, count Interval) Halves {
	n := count.Meet(nonNegative)
	if n.IsEmpty() {
		return noResult
	}
	few, many := n.lo.low, n.hi.low
	return halve(Interval{x.lo.shr(few).min(x.lo.shr(many)), x.hi.shr(few).max(x.hi.shr(many))})
}

func compare(relation ir.Op, x, y Interval) Interval {
	result := wholes[ir.KindBool]
	if x.Where(relation, y).IsEmpty() {
		result.hi = zero
	} else if x.Where(relation.Negate(), y).IsEmpty() {
		result.lo = one
	}
	return result
}

// bySigns applies a division or a bitwise operator to each pairing of signs.
// Within one, the result has a fixed sign, and unsigned arithmetic bounds it.
func bySigns(op ir.Op, kind ir.Kind, x, yBelow, yAbove Interval) Halves {
	result := noResult
	for _, x := range [...]Interval{x.Meet(negatives), x.Meet(nonNegative)} {
		for _, y := range [...]Interval{yBelow, yAbove} {
			switch {
			case x.IsEmpty() || y.IsEmpty():
			case op == ir.OpDiv || op == ir.OpRem:
				result = result.join(divide(op, kind, x, y))
			default:
				r := bitwise(op, span{x.lo.low, x.hi.low}, span{y.lo.low, y.hi.low})
				result = result.join(halve(Interval{ofKind(kind, r.lo), ofKind(kind, r.hi)}))
			}
		}
	}
	return result
}

// span is an interval of magnitudes or of bit patterns.
type span struct{ lo, hi uint64 }

func magnitudes(x Interval) span {
	if x.lo.isNegative() {
		return span{-x.hi.low, -x.lo.low}
	}
	return span{x.lo.low, x.hi.low}
}

func divide(op ir.Op, kind ir.Kind, x, y Interval) Halves {
	a, b, negative := magnitudes(x), magnitudes(y), x.lo.isNegative()
	r := span{a.lo / b.hi, a.hi / b.lo}
	switch {
	case op == ir.OpDiv:
		negative = negative != y.lo.isNegative()
	case r.hi == 0 || r.lo == r.hi && b.lo == b.hi: // always the same amount is taken away
		r = span{a.lo - r.lo*b.lo, a.hi - r.lo*b.lo}
	default:
		r = span{0, min(a.hi, b.hi-1)}
	}
	if negative {
		return halve(Interval{zero.sub(unsigned(r.hi)), zero.sub(unsigned(r.lo))})
	}
	return wrap(kind, unsigned(r.lo), unsigned(r.hi)) // MinInt / -1 wraps
}

func bitwise(op ir.Op, x, y span) span {
	switch op {
	case ir.OpOr:
		return x.or(y)
	case ir.OpAnd:
		return x.not().or(y.not()).not()
	case ir.OpAndNot:
		return x.not().or(y).not()
	default:
		return bitwise(ir.OpAndNot, x, y).or(bitwise(ir.OpAndNot, y, x))
	}
}

func (x span) not() span { return span{^x.hi, ^x.lo} }

// or returns the exact bounds of x | y. Below the prefix that its bounds share,
// an operand can flip one bit of a bound and then choose all the lower ones.
func (x span) or(y span) span {
	xFree, yFree := fill(x.lo^x.hi), fill(y.lo^y.hi)

	// For the least result, one operand sets a bit that the other has anyway,
	// and clears its lower bits.
	xGain, yGain := fill(^x.lo&y.lo&xFree), fill(^y.lo&x.lo&yFree)
	lo := x.lo | y.lo&^yGain
	if xGain > yGain {
		lo = x.lo&^xGain | y.lo
	}
	// For the greatest, one gives up a bit that both have, and sets its lower bits.
	return span{lo, x.hi | y.hi | fill(x.hi&y.hi&(xFree|yFree))}
}

// fill sets every bit below the highest one of n.
func fill(n uint64) uint64 { return 1<<bits.Len64(n) - 1 }
