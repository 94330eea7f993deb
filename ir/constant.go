package ir

import (
	"math"
	"strconv"
)

// Constant is one concrete scalar value. Two are the same value exactly when
// they are ==, so NaN equals itself and -0 differs from 0.
type Constant struct {
	Kind Kind
	// Bits holds a boolean as 0 or 1, an integer extended to 64 bits by its
	// signedness, and a float as a float64. For a nilable kind, 0 is nil.
	Bits uint64
	// Text holds a string, or a complex number as strconv writes it.
	Text string
}

// Bool returns b as a constant.
func Bool(b bool) Constant {
	if b {
		return Constant{Kind: KindBool, Bits: 1}
	}
	return Constant{Kind: KindBool}
}

// Int returns n, wrapped to the integer kind k.
func Int(k Kind, n int64) Constant { return Constant{Kind: k, Bits: k.Wrap(uint64(n))} }

// Float returns f, rounded to the float kind k.
func Float(k Kind, f float64) Constant {
	if k == KindFloat32 {
		f = float64(float32(f))
	}
	return Constant{Kind: k, Bits: math.Float64bits(f)}
}

// String returns s as a constant.
func String(s string) Constant { return Constant{Kind: KindString, Text: s} }

// Bool returns the value of a boolean.
func (c Constant) Bool() bool { return c.Bits != 0 }

// Int returns the value of an integer. A uint64 above MaxInt64 wraps.
func (c Constant) Int() int64 { return int64(c.Bits) }

// Float returns the value of a float.
func (c Constant) Float() float64 { return math.Float64frombits(c.Bits) }

// IsNil reports whether c is nil.
func (c Constant) IsNil() bool { return c.Kind.IsNilable() && c.Bits == 0 }

// String returns c as a Go literal.
func (c Constant) String() string {
	switch k := c.Kind; {
	case k == KindBool:
		return strconv.FormatBool(c.Bool())
	case k.IsSigned():
		return strconv.FormatInt(c.Int(), 10)
	case k.IsInteger():
		return strconv.FormatUint(c.Bits, 10)
	case k == KindFloat32:
		return strconv.FormatFloat(c.Float(), 'g', -1, 32)
	case k == KindFloat64:
		return strconv.FormatFloat(c.Float(), 'g', -1, 64)
	case k == KindString:
		return strconv.Quote(c.Text)
	case k == KindComplex && c.Text == "":
		return "0"
	case k == KindComplex:
		return c.Text
	case c.IsNil():
		return "nil"
	}
	return "non-nil"
}
