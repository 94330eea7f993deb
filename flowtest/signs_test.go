package flowtest

import (
	"github.com/sparseflow/sparseflow/ir"
)

// sign is a set of the signs of a signed integer, or of the values of a boolean.
type sign uint8

const (
	negative sign = 1 << iota
	zero          // or false
	positive      // or true
	anySign  = negative | zero | positive
)

func (s sign) String() string {
	return [...]string{"", "-", "0", "-0", "+", "-+", "0+", "-0+"}[s]
}

// signs is a small, correct analysis for the tests to plant faults in.
type signs struct{}

func (signs) Bottom() sign         { return 0 }
func (signs) Top() sign            { return anySign }
func (signs) Join(a, b sign) sign  { return a | b }
func (signs) Equal(a, b sign) bool { return a == b }

func signOf(c ir.Constant) sign {
	switch {
	case !c.Kind.IsSigned() && c.Kind != ir.KindBool:
		return anySign
	case c.Int() < 0:
		return negative
	case c.Int() == 0:
		return zero
	}
	return positive
}

func (signs) Contains(fact sign, value ir.Constant) bool { return fact&signOf(value) == signOf(value) }

func (signs) Decide(cond sign) (mayBeTrue, mayBeFalse bool) {
	return cond&positive != 0, cond&zero != 0
}

func (signs) Transfer(in ir.Instr, args []sign) sign {
	switch op := in.Op(); {
	case op == ir.OpConst:
		return signOf(in.Const())
	case op == ir.OpMul && (args[0] == zero || args[1] == zero):
		return zero
	case op == ir.OpAnd && args[0]&args[1]&negative == 0:
		return zero | positive
	case op == ir.OpEq && args[0]&args[1] == 0:
		return zero
	}
	return anySign
}

func (signs) Refine(in ir.Instr, x, y sign) sign {
	if in.Relation() == ir.OpEq {
		return x & y
	}
	return x
}
