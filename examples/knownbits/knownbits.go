// Package knownbits finds the bits of each integer that are the same in every
// run, as compilers do to drop masks and prove alignment.
//
// It shows a lattice written from scratch, and the optional methods that decide
// branches, learn from them and print facts.
package knownbits

import (
	"math/bits"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

// Bits says which bits of a value may be 0 and which may be 1. As in
// [ir.Constant], integers are extended to 64 bits, and a boolean is 0 or 1.
type Bits struct{ Zeros, Ones uint64 }

const all = ^uint64(0)

var top = Bits{all, all}

func exactly(n uint64) Bits { return Bits{^n, n} }

func (b Bits) unknown() uint64 { return b.Zeros & b.Ones }
func (b Bits) least() uint64   { return ^b.Zeros }
func (b Bits) not() Bits       { return Bits{b.Ones, b.Zeros} }
func (b Bits) and(c Bits) Bits { return Bits{b.Zeros | c.Zeros, b.Ones & c.Ones} }
func (b Bits) or(c Bits) Bits  { return b.not().and(c.not()).not() }

// meet allows what both allow. A bit with no possible value makes it bottom.
func (b Bits) meet(c Bits) Bits {
	if b = (Bits{b.Zeros & c.Zeros, b.Ones & c.Ones}); b.Zeros|b.Ones != all {
		return Bits{}
	}
	return b
}

// about returns n, but for the bits in unknown.
func about(n, unknown uint64) Bits { return Bits{^n | unknown, n | unknown} }

// add knows a bit if it knows both inputs there, and the least and the greatest
// sum have the same carry.
func (b Bits) add(c Bits, carry uint64) Bits {
	least, greatest := b.least()+c.least()+carry, b.Ones+c.Ones+carry
	return about(least, least^greatest|b.unknown()|c.unknown())
}

// mul knows the low bits that both factors know, and as many low zeros as they have together.
func (b Bits) mul(c Bits) Bits {
	known := bits.TrailingZeros64(b.unknown() | c.unknown())
	zeros := bits.TrailingZeros64(b.Ones) + bits.TrailingZeros64(c.Ones)
	return about(b.least()*c.least(), all<<max(known, zeros))
}

// wrap cuts b to the width of kind, and extends it again.
func (b Bits) wrap(kind ir.Kind) Bits {
	if kind == ir.KindBool {
		return b.and(exactly(1))
	}
	return Bits{^kind.Wrap(b.least()), kind.Wrap(b.Ones)}
}

func tracks(kind ir.Kind) bool { return kind.IsInteger() || kind == ir.KindBool }

// Analysis is the analysis of known bits.
type Analysis struct{}

// Bottom allows no bit any value.
func (Analysis) Bottom() Bits { return Bits{} }

// Top allows each bit both.
func (Analysis) Top() Bits { return top }

// Join allows each bit what either allows it.
func (Analysis) Join(a, b Bits) Bits { return Bits{a.Zeros | b.Zeros, a.Ones | b.Ones} }

// Equal reports whether a == b.
func (Analysis) Equal(a, b Bits) bool { return a == b }

// Transfer returns what is known of a result's bits.
func (Analysis) Transfer(in ir.Instr, args []Bits) Bits {
	switch {
	case !tracks(in.Kind()):
		return top
	case in.Op() == ir.OpConst:
		return exactly(in.Const().Bits)
	case len(args) == 0 || !tracks(in.Arg(0).Kind()):
		return top
	}
	kind := in.Arg(0).Kind()
	x, y := args[0].wrap(kind), args[len(args)-1]
	var result Bits
	switch op := in.Op(); op {
	case ir.OpConvert:
		result = x
	case ir.OpCom, ir.OpNot:
		result = x.not()
	case ir.OpAnd:
		result = x.and(y)
	case ir.OpAndNot:
		result = x.and(y.not())
	case ir.OpOr:
		result = x.or(y)
	case ir.OpXor:
		result = about(x.Ones^y.Ones, x.unknown()|y.unknown())
	case ir.OpAdd:
		result = x.add(y, 0)
	case ir.OpSub:
		result = x.add(y.not(), 1)
	case ir.OpNeg:
		result = exactly(0).add(x.not(), 1)
	case ir.OpMul:
		result = x.mul(y)
	case ir.OpShl, ir.OpShr:
		result = shift(op, kind, x, y)
	case ir.OpEq:
		result = equal(x, y.wrap(kind))
	case ir.OpNe:
		result = equal(x, y.wrap(kind)).not()
	default:
		return top
	}
	return result.wrap(in.Kind())
}

func shift(op ir.Op, kind ir.Kind, x, count Bits) Bits {
	switch n := count.least(); {
	case op == ir.OpShl && count.unknown() != 0:
		return x.mul(about(0, all<<n))
	case op == ir.OpShl:
		return Bits{^(x.least() << n), x.Ones << n}
	case count.unknown() != 0:
		return top
	case kind.IsSigned():
		return Bits{uint64(int64(x.Zeros) >> n), uint64(int64(x.Ones) >> n)}
	default:
		return Bits{^(x.least() >> n), x.Ones >> n}
	}
}

func equal(x, y Bits) Bits {
	switch {
	case x.meet(y) == Bits{}:
		return exactly(0)
	case x.unknown()|y.unknown() == 0:
		return exactly(1)
	}
	return top
}

// Decide prunes a branch whose condition is known.
func (Analysis) Decide(cond Bits) (mayBeTrue, mayBeFalse bool) {
	return cond.Ones&1 != 0, cond.Zeros&1 != 0
}

// Refine gives x the bits of y where the two are equal.
func (Analysis) Refine(in ir.Instr, x, y Bits) Bits {
	if in.Relation() == ir.OpEq && tracks(in.Kind()) {
		return x.meet(y)
	}
	return x
}

// Contains reports whether fact allows the value.
func (Analysis) Contains(fact Bits, value ir.Constant) bool {
	return fact.meet(exactly(value.Bits)) != Bits{}
}

// Format writes an integer's bits from the highest, with ? for an unknown one.
func (Analysis) Format(fact Bits, kind ir.Kind) string {
	if !kind.IsInteger() || fact.wrap(kind) == top.wrap(kind) {
		return ""
	}
	var text strings.Builder
	for i := int(kind.Bits()) - 1; i >= 0; i-- {
		text.WriteByte("!01?"[fact.Zeros>>i&1|fact.Ones>>i&1<<1])
	}
	return text.String()
}
