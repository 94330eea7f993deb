package sign

import (
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
)

// Bounded is a fact of [Ranged]: the numbers in an interval that have certain signs.
type Bounded = lattice.Pair[Sign, interval.Interval]

// Ranged is the reduced product of signs and intervals. Intervals show when an
// operator cannot wrap, and signs can leave out zero in the middle of an
// interval. Its zero value is ready to use.
type Ranged struct {
	lattice.WideningProduct[Sign, interval.Interval, Analysis, interval.Analysis]
}

var noNumber = None.bounded()

func (s Sign) bounded() Bounded { return Bounded{First: s, Second: s.Hull()} }

// with returns b and the numbers of x.
func with(b Bounded, x interval.Interval) Bounded {
	return Bounded{First: b.First | Of(x), Second: b.Second.Join(x)}
}

// pieces returns the numbers of b as intervals that are not empty.
func pieces(b Bounded, room *[2]interval.Interval) []interval.Interval {
	signs := b.First & Of(b.Second)
	switch signs {
	case None:
		return nil
	case Negative | Positive:
		room[0], room[1] = b.Second.Meet(Negative.Hull()), b.Second.Meet(Positive.Hull())
		return room[:]
	}
	room[0] = b.Second.Meet(signs.Hull())
	return room[:1]
}

func apply(in ir.Instr, x, y Bounded) Bounded {
	var xs, ys [2]interval.Interval
	result, seconds := noNumber, pieces(y, &ys)
	for _, x := range pieces(x, &xs) {
		for _, y := range seconds {
			halves := interval.Apply(in, x, y)
			result = with(with(result, halves.Negative), halves.NonNegative)
		}
	}
	return result
}

// Equal reports whether a == b, which is much quicker than asking each half.
func (Ranged) Equal(a, b Bounded) bool { return a == b }

// Transfer bounds the result of an instruction.
func (Ranged) Transfer(in ir.Instr, args []Bounded) Bounded {
	switch {
	case interval.IsOperator(in):
		return apply(in, args[0], args[len(args)-1])
	case interval.Measures(in):
		ranges := make([]interval.Interval, 0, 4)
		for _, arg := range args {
			ranges = append(ranges, hull(arg))
		}
		return with(noNumber, interval.Analysis{}.Transfer(in, ranges))
	}
	return with(noNumber, interval.Given(in))
}

// hull returns the least interval that holds the numbers of b.
func hull(b Bounded) interval.Interval { return b.Second.Meet((b.First & Of(b.Second)).Hull()) }

// Understands reports whether a test is the length of a string or a slice.
func (Ranged) Understands(test ir.Instr) bool { return interval.Analysis{}.Understands(test) }

// Assume keeps the lengths that pass a test.
func (Ranged) Assume(guard flow.Guard, x Bounded, _ []Bounded, bound Bounded) Bounded {
	return with(noNumber, interval.Analysis{}.Assume(guard, hull(x), nil, hull(bound)))
}

// Refine keeps the part of x that can satisfy the assumed relation. It takes
// each sign apart, so that x != 0 leaves a gap.
func (Ranged) Refine(in ir.Instr, x, y Bounded) Bounded {
	if interval.HasLength(in.Kind()) {
		return with(noNumber, interval.Analysis{}.Refine(in, hull(x), hull(y)))
	}
	if !interval.Tracks(in.Kind()) {
		return x
	}
	var ys [2]interval.Interval
	result := noNumber
	for _, y := range pieces(y, &ys) {
		for s := Negative; s <= Positive; s <<= 1 {
			result = with(result, interval.Analysis{}.Refine(in, x.Second.Meet((x.First&s).Hull()), y))
		}
	}
	return result
}

// Decide reports which values a boolean may have.
func (r Ranged) Decide(cond Bounded) (mayBeTrue, mayBeFalse bool) {
	return r.Contains(cond, ir.Bool(true)), r.Contains(cond, ir.Bool(false))
}

// Contains reports whether fact allows the value.
func (r Ranged) Contains(fact Bounded, value ir.Constant) bool {
	return r.First.Contains(fact.First, value) && r.Second.Contains(fact.Second, value)
}

// Format returns the signs alone.
func (r Ranged) Format(fact Bounded, kind ir.Kind) string {
	return r.First.Format(fact.First&Of(fact.Second.Meet(interval.Whole(kind))), kind)
}
