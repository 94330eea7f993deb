package flowtest_test

import (
	"fmt"
	"regexp"

	"github.com/sparseflow/sparseflow/flowtest"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
)

type fact = lattice.FlatFact[bool]

// isZero says whether an integer is zero. It forgets that a product can wrap to zero.
type isZero struct{ lattice.Flat[bool] }

func (z isZero) Transfer(in ir.Instr, args []fact) fact {
	switch {
	case !in.Kind().IsInteger():
	case in.Op() == ir.OpConst:
		return z.Of(in.Const().Bits == 0)
	case in.Op() == ir.OpMul && !args[0].IsTop() && !args[1].IsTop():
		return z.Of(args[0] == z.Of(true) || args[1] == z.Of(true))
	}
	return z.Top()
}

func (z isZero) Contains(f fact, value ir.Constant) bool {
	return f.IsTop() || f == z.Of(value.Bits == 0)
}

// headline stands in for a *testing.T, and prints the gist of a failure.
type headline struct{}

func (headline) Helper()             {}
func (headline) Logf(string, ...any) {}

func (headline) Errorf(format string, args ...any) {
	fmt.Println(regexp.MustCompile(`\(\w+\): .* a run computes`).FindString(fmt.Sprintf(format, args...)))
}

func ExampleCheck() {
	var t headline
	flowtest.Check(t, isZero{}, flowtest.Programs(5000))
	// Output: (mul): sparse says false, but a run computes
}
