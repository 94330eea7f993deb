package interval

import (
	"math"
	"math/bits"
	"strconv"

	"github.com/sparseflow/sparseflow/ir"
)

// wide is a 128-bit integer in two's complement. It holds a value of any Go
// integer type, and the result of an operator before that wraps.
type wide struct {
	high int64
	low  uint64
}

var (
	zero, one, minusOne = signed(0), signed(1), signed(-1)
	least, greatest     = signed(math.MinInt64), unsigned(math.MaxUint64)
)

func signed(n int64) wide    { return wide{n >> 63, uint64(n)} }
func unsigned(n uint64) wide { return wide{0, n} }

// ofKind reads bits as an ir.Constant of the given kind holds them.
func ofKind(kind ir.Kind, bits uint64) wide {
	if kind.IsSigned() {
		return signed(int64(bits))
	}
	return unsigned(bits)
}

func (a wide) isNegative() bool { return a.high < 0 }

func (a wide) less(b wide) bool { return a.high < b.high || a.high == b.high && a.low < b.low }

func (a wide) min(b wide) wide {
	if b.less(a) {
		return b
	}
	return a
}

func (a wide) max(b wide) wide {
	if a.less(b) {
		return b
	}
	return a
}

func (a wide) add(b wide) wide {
	low, carry := bits.Add64(a.low, b.low, 0)
	return wide{a.high + b.high + int64(carry), low}
}

func (a wide) sub(b wide) wide {
	low, borrow := bits.Sub64(a.low, b.low, 0)
	return wide{a.high - b.high - int64(borrow), low}
}

// mul is exact modulo 2^128.
func (a wide) mul(b wide) wide {
	high, low := bits.Mul64(a.low, b.low)
	return wide{int64(high) + a.high*int64(b.low) + int64(a.low)*b.high, low}
}

// The methods below take only values from least to greatest.

func (a wide) sign() int { return int(a.high) | int(min(a.low, 1)) }

func (a wide) shr(n uint64) wide {
	if a.isNegative() {
		return signed(int64(a.low) >> n)
	}
	return unsigned(a.low >> n)
}

func (a wide) String() string {
	if a.isNegative() {
		return strconv.FormatInt(int64(a.low), 10)
	}
	return strconv.FormatUint(a.low, 10)
}
