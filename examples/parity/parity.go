// Package parity finds whether each integer is even or odd.
package parity

import (
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
)

// Parity is the lowest bit of an integer, which wraparound leaves alone.
type Parity uint64

func (p Parity) String() string { return [...]string{"even", "odd"}[p] }

// Fact is even, odd, either (top), or no value yet (bottom).
type Fact = lattice.FlatFact[Parity]

// Analysis gets Bottom, Top, Join and Equal from a ready-made lattice.
type Analysis struct{ lattice.Flat[Parity] }

// Transfer returns the parity of a result, given those of the operands.
func (a Analysis) Transfer(in ir.Instr, args []Fact) Fact {
	if !in.Kind().IsInteger() {
		return a.Top()
	}
	even, odd := a.Of(0), a.Of(1)
	switch in.Op() {
	case ir.OpConst:
		return a.Of(Parity(in.Const().Bits & 1))
	case ir.OpAdd, ir.OpSub, ir.OpXor:
		if args[0].IsTop() || args[1].IsTop() {
			return a.Top()
		} else if args[0] == args[1] {
			return even
		}
		return odd
	case ir.OpMul, ir.OpAnd:
		if args[0] == even || args[1] == even {
			return even
		}
		return a.Join(args[0], args[1])
	}
	return a.Top()
}

// Contains lets flowtest and verify check facts against real runs.
func (a Analysis) Contains(fact Fact, value ir.Constant) bool {
	return fact.IsTop() || fact == a.Of(Parity(value.Bits&1))
}
