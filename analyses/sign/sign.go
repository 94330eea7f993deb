// Package sign finds whether each integer can be negative, zero or positive.
//
// [Analysis] is the finite lattice of signs. Under wraparound it alone cannot
// tell that 3 + 4 is positive, so [Ranged] is its reduced product with
// intervals. [New] adds constants to that, and is what the sign command runs.
//
// There is no arithmetic here. A sign is a range of numbers, and package
// interval knows what operators do to those.
package sign

import (
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/ir"
)

// A Sign is a set of signs. False counts as zero, and true as positive.
type Sign uint8

// The signs, which combine with |.
const (
	Negative Sign = 1 << iota
	Zero
	Positive

	None Sign = 0
	Any       = Negative | Zero | Positive
)

// numbers holds those of each sign, by its bit.
var numbers = [...]interval.Interval{interval.AtMost(-1), interval.Between(0, 0), interval.AtLeast(1)}

// Of returns the signs of the numbers in x.
func Of(x interval.Interval) Sign {
	if x.IsEmpty() {
		return None
	}
	lo, hi := x.Signs()
	return 1<<(hi+2) - 1<<(lo+1) // the bits from that of lo to that of hi
}

var hulls = func() (hulls [Any + 1]interval.Interval) {
	for s := range hulls {
		hulls[s] = interval.Analysis{}.Bottom()
		for bit := range numbers {
			if s>>bit&1 != 0 {
				hulls[s] = hulls[s].Join(numbers[bit])
			}
		}
	}
	return hulls
}()

// Hull returns the least interval that holds every number with a sign in s.
func (s Sign) Hull() interval.Interval { return hulls[s] }

// String lists the signs in the order "-0+".
func (s Sign) String() string { return [...]string{"⊥", "-", "0", "-0", "+", "-+", "0+", "-0+"}[s] }

// Analysis is sign analysis on its own. Its zero value is ready to use.
type Analysis struct{}

// Bottom returns None.
func (Analysis) Bottom() Sign { return None }

// Top returns Any.
func (Analysis) Top() Sign { return Any }

// Join returns the union.
func (Analysis) Join(a, b Sign) Sign { return a | b }

// Equal reports whether a == b.
func (Analysis) Equal(a, b Sign) bool { return a == b }

// Transfer returns the signs that the result of an instruction can have.
func (Analysis) Transfer(in ir.Instr, args []Sign) Sign {
	if !interval.IsOperator(in) {
		return Of(interval.Given(in))
	}
	return apply(in, args[0].bounded(), args[len(args)-1].bounded()).First
}

// Refine keeps the signs of x that can satisfy the assumed relation.
func (Analysis) Refine(in ir.Instr, x, y Sign) Sign {
	return Ranged{}.Refine(in, x.bounded(), y.bounded()).First
}

// Decide reports which values a boolean may have.
func (Analysis) Decide(cond Sign) (mayBeTrue, mayBeFalse bool) {
	return cond&Positive != 0, cond&Zero != 0
}

// Contains reports whether fact allows the value.
func (Analysis) Contains(fact Sign, value ir.Constant) bool { return fact&Of(interval.Of(value)) != 0 }

// Format returns the signs of an integer, or "" if it can have all three.
func (Analysis) Format(fact Sign, kind ir.Kind) string {
	if fact &= Of(interval.Whole(kind)); !kind.IsInteger() || fact == Any || fact == None {
		return ""
	}
	return fact.String()
}
