package constprop

import (
	"math"

	"github.com/sparseflow/sparseflow/ir"
)

// Fact is what is known about a value: that it is never computed (the zero
// Fact), that it is one constant, that it is not nil, or nothing.
type Fact struct {
	text  string
	bits  uint64
	kind  ir.Kind
	level level
}

type level uint8

const (
	never level = iota
	exact
	// fusable is a float that was rounded from a product. It reads as that
	// constant, but further arithmetic may start from the unrounded value.
	fusable
	unknown
)

var top = Fact{level: unknown}

// Of returns the fact that allows c. All values of a kind that are not nil
// share one fact, and so do all NaNs.
func Of(c ir.Constant) Fact {
	switch {
	case c.Kind.IsNilable() && c.Bits != 0:
		return notNil(c.Kind)
	case c.Kind.IsFloat() && math.IsNaN(c.Float()):
		c.Bits = math.Float64bits(math.NaN())
	}
	return Fact{c.Text, c.Bits, c.Kind, exact}
}

func notNil(kind ir.Kind) Fact { return Fact{bits: 1, kind: kind, level: exact} }

func (f Fact) known() bool { return f.level == exact || f.level == fusable }

func (f Fact) isNotNil() bool { return f.kind.IsNilable() && f.bits != 0 }

func (f Fact) value() ir.Constant { return ir.Constant{Kind: f.kind, Bits: f.bits, Text: f.text} }

// Constant returns the one value that f allows, if there is one. A NaN is not
// one value: its bits depend on the machine.
func (f Fact) Constant() (ir.Constant, bool) {
	if c := f.value(); f.known() && !f.isNotNil() && (!f.kind.IsFloat() || !math.IsNaN(c.Float())) {
		return c, true
	}
	return ir.Constant{}, false
}

func (f Fact) String() string {
	switch f.level {
	case never:
		return "⊥"
	case unknown:
		return "⊤"
	case fusable:
		return f.value().String() + " (may be fused)"
	}
	return f.value().String()
}

// Bottom returns the fact of a value that is never computed.
func (Analysis) Bottom() Fact { return Fact{} }

// Top returns the fact that allows every value.
func (Analysis) Top() Fact { return top }

// Equal reports whether a == b.
func (Analysis) Equal(a, b Fact) bool {
	return a.level == b.level && a.bits == b.bits && a.kind == b.kind && a.text == b.text
}

// Join returns top for two different constants.
func (Analysis) Join(a, b Fact) Fact {
	if a.level < b.level {
		a, b = b, a
	}
	if b.level == never || a.value() == b.value() {
		return a
	}
	return top
}

// Contains reports whether f allows the value.
func (Analysis) Contains(f Fact, value ir.Constant) bool {
	return f.level == unknown || f.known() && f.value() == Of(value).value()
}

const maxShownString = 64 << 10

// Format returns a constant as a Go literal. NaN, the infinities and -0 have
// none, and are not shown. Nor is a string of more than 64 KiB: that is embedded
// data, which would be printed whole at every read.
func (Analysis) Format(f Fact, _ ir.Kind) string {
	c, ok := f.Constant()
	if !ok || len(c.Text) > maxShownString || c.Kind.IsFloat() && (math.IsInf(c.Float(), 0) || c.Float() == 0 && math.Signbit(c.Float())) {
		return ""
	}
	return c.String()
}
