package bounds

import (
	"cmp"
	"math"
	"slices"

	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// A Fact is about a number, or about the length of a string or a slice. It has
// an interval, and bounds on the difference from some other values.
type Fact struct {
	Range interval.Interval
	terms []term // by symbol; none says only what Range does
}

// A term bounds the value less a symbol. That of a string or a slice stands for its length.
type term struct {
	symbol *flow.Symbol
	span
}

// maxTerms keeps a fact small where many values are compared with one.
const maxTerms = 12

// A span is an interval of small numbers, which may be open at either end.
type span struct{ lo, hi int32 }

const (
	openLo, openHi = math.MinInt32, math.MaxInt32
	far            = 1 << 30 // a finite end lies nearer to zero
)

var anySpan = span{openLo, openHi}

// spanOf rounds an interval outwards.
func spanOf(x interval.Interval) span {
	lo, hi, ok := x.Meet(interval.Between(-far, far)).Bounds(ir.KindInt32)
	if ok {
		return between(lo.Int(), hi.Int())
	}
	if negative, _ := x.Signs(); negative < 0 {
		return between(-far, -far)
	}
	return between(far, far)
}

func between(lo, hi int64) span {
	s := span{int32(min(lo, far-1)), int32(max(hi, 1-far))}
	if lo <= -far {
		s.lo = openLo
	}
	if hi >= far {
		s.hi = openHi
	}
	return s
}

// wide returns the ends, with an open one so far out that no sum brings it back.
func (s span) wide() (lo, hi int64) {
	lo, hi = int64(s.lo), int64(s.hi)
	if s.lo == openLo {
		lo = -4 * far
	}
	if s.hi == openHi {
		hi = 4 * far
	}
	return lo, hi
}

func (s span) plus(t span) span {
	sLo, sHi := s.wide()
	tLo, tHi := t.wide()
	return between(sLo+tLo, sHi+tHi)
}

func (s span) negated() span {
	lo, hi := s.wide()
	return between(-hi, -lo)
}

func (s span) meet(t span) span { return span{max(s.lo, t.lo), min(s.hi, t.hi)} }
func (s span) join(t span) span { return span{min(s.lo, t.lo), max(s.hi, t.hi)} }

// limit returns the part of x that lies in s.
func (s span) limit(x interval.Interval) interval.Interval {
	if s.lo != openLo {
		x = x.Where(ir.OpGe, interval.Between(int64(s.lo), int64(s.lo)))
	}
	if s.hi != openHi {
		x = x.Where(ir.OpLe, interval.Between(int64(s.hi), int64(s.hi)))
	}
	return x
}

// implied returns what the range alone says of the value less a symbol. No length is negative.
func (f Fact) implied(symbol *flow.Symbol) span {
	if interval.HasLength(symbol.Instr.Kind()) {
		return span{openLo, spanOf(f.Range).hi}
	}
	return anySpan
}

// merge makes a fact with the given range. For each symbol of x or y, combine
// gets what each says of it.
func merge(r interval.Interval, x, y Fact, combine func(x, y span) span) Fact {
	f := Fact{Range: r}
	if r.IsEmpty() {
		return f
	}
	for xs, ys := x.terms, y.terms; len(xs)+len(ys) > 0; {
		var symbol *flow.Symbol
		inX, inY := anySpan, anySpan
		order := compareFirst(xs, ys)
		if order <= 0 {
			symbol, inX, xs = xs[0].symbol, xs[0].span, xs[1:]
		}
		if order >= 0 {
			symbol, inY, ys = ys[0].symbol, ys[0].span, ys[1:]
		}
		f.add(symbol, combine(inX.meet(x.implied(symbol)), inY.meet(y.implied(symbol))))
	}
	if extra := len(f.terms) - maxTerms; extra > 0 {
		f.terms = slices.Delete(f.terms, 1, 1+extra) // the oldest is often a parameter, and the newest matter most
	}
	return f
}

func compareFirst(xs, ys []term) int {
	switch {
	case len(xs) == 0:
		return 1
	case len(ys) == 0:
		return -1
	}
	return cmp.Compare(xs[0].symbol.Point, ys[0].symbol.Point)
}

// add appends a term, less what the range says already.
func (f *Fact) add(symbol *flow.Symbol, s span) {
	if s.hi >= f.implied(symbol).hi {
		s.hi = openHi
	}
	if s != anySpan {
		f.terms = append(f.terms, term{symbol, s})
	}
}

// within returns f with another range.
func (f Fact) within(r interval.Interval) Fact {
	if r == f.Range {
		return f
	}
	return merge(r, f, Fact{Range: everything}, span.meet)
}

// meet returns what holds if both f and g do.
func (f Fact) meet(g Fact) Fact { return merge(f.Range.Meet(g.Range), f, g, span.meet) }

// shifted returns the terms of a value that differs from f's by an offset. It has no range.
func (f Fact) shifted(offset span) Fact {
	return merge(everything, f, Fact{Range: everything}, func(s, _ span) span { return s.plus(offset) })
}

// minus bounds the difference of two values, by their ranges and by the symbols that they share.
func (f Fact) minus(g Fact) span {
	d := spanOf(f.Range.Minus(g.Range))
	merge(everything, f, g, func(x, y span) span {
		d = d.meet(x.plus(y.negated()))
		return anySpan
	})
	return d
}

var everything = interval.Analysis{}.Top()

// Bottom returns the fact that allows no value.
func (Analysis) Bottom() Fact { return Fact{Range: interval.Analysis{}.Bottom()} }

// Top returns the fact that says nothing.
func (Analysis) Top() Fact { return Fact{Range: everything} }

// Equal reports whether a and b say the same.
func (Analysis) Equal(a, b Fact) bool {
	return a.Range == b.Range && slices.EqualFunc(a.terms, b.terms, func(x, y term) bool {
		return x.symbol.Point == y.symbol.Point && x.span == y.span
	})
}

// Join keeps what both say, so a loop's 0 and i+1 <= len(s) give a counter <= len(s).
func (Analysis) Join(a, b Fact) Fact {
	switch {
	case a.Range.IsEmpty():
		return b
	case b.Range.IsEmpty():
		return a
	}
	return merge(a.Range.Join(b.Range), a, b, span.join)
}

// Widen opens each end of a term that has moved.
func (a Analysis) Widen(prev, next Fact) Fact {
	if prev.Range.IsEmpty() {
		return next
	}
	return merge(interval.Analysis{}.Widen(prev.Range, next.Range), prev, a.Join(prev, next), func(before, after span) span {
		if after.lo < before.lo {
			after.lo = openLo
		}
		if after.hi > before.hi {
			after.hi = openHi
		}
		return after
	})
}

// Narrow closes again the ends that are open.
func (Analysis) Narrow(prev, next Fact) Fact {
	return merge(interval.Analysis{}.Narrow(prev.Range, next.Range), prev, next, func(before, after span) span {
		if before.lo == openLo {
			before.lo = after.lo
		}
		if before.hi == openHi {
			before.hi = after.hi
		}
		return before
	})
}
