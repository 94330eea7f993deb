// Package flow says what an analysis is and what a result is, for every solver.
//
// An analysis is a lattice and a transfer function. It may also implement any of
// the interfaces that [Optional] lists; the solvers find these by themselves.
package flow

import (
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
)

// Analysis computes facts of type T. Bottom means that a value is never
// computed, and top that nothing is known about it. Its methods are called from
// several goroutines at once.
type Analysis[T any] interface {
	lattice.Lattice[T]

	// Transfer returns the fact for the result of an instruction, given one for
	// each operand. It must be monotone, must return top for what it does not
	// handle, and must not keep args. No operand is bottom: the result would be
	// bottom too. The solver itself handles whatever only moves a value:
	// variables, copies, phis, and at program scope memory and calls.
	Transfer(in ir.Instr, args []T) T
}

// Decider lets an analysis prune branches.
type Decider[T any] interface {
	// Decide reports which values a boolean with this fact may have.
	Decide(cond T) (mayBeTrue, mayBeFalse bool)
}

// Refiner lets an analysis learn from the condition of a branch.
type Refiner[T any] interface {
	// Refine narrows x, given that "x in.Relation() y" holds between values of
	// kind in.Kind(). It must be monotone. Neither x nor y is bottom. For a
	// relation that no branch on a variable states, in belongs to no function of
	// the program, and has only a relation and a kind.
	Refine(in ir.Instr, x, y T) T
}

// Matcher lets facts be checked against real runs.
type Matcher[T any] interface {
	// Contains reports whether fact allows the concrete value.
	Contains(fact T, value ir.Constant) bool
}

// Formatter lets an analysis print a fact with its type in view. Without one,
// facts print as package fmt prints them, and top is not shown.
type Formatter[T any] interface {
	// Format returns the fact about a value of the given kind, or "" if it says nothing.
	Format(fact T, kind ir.Kind) string
}
