// Package backward answers "what is needed of this value?".
//
// An [Analysis] is a lattice, and a transfer from the need of a result to that
// of each operand. The engine carries needs from uses to definitions: through
// variables, fields, closures and calls, and over executable code only.
//
// What a program does needs everything: a branch, an operation that may panic,
// unseen code, and memory that is not followed. docs/backward.md has the rules.
package backward

import (
	"fmt"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
)

// An Analysis computes needs of type T. Bottom means that any other value would
// do as well, and top that all of it may matter.
//
// It may also implement [Seeder], [CallModeler], [Scrambler] and [lattice.Widener].
// The engine finds these by itself.
type Analysis[T any] interface {
	lattice.Lattice[T]

	// Transfer returns what must stay the same of an operand, for the needed part
	// of the result to stay the same, even if the other operands change as far as
	// their own needs allow. It must be monotone, and must return top for what it
	// does not handle. The result is never bottom: the operand would be too.
	Transfer(in ir.Instr, operand int, result T) T
}

// A Seeder needs more than what the program does.
type Seeder[T any] interface {
	// Seed returns what is needed of a value, besides what its uses need.
	Seed(in ir.Instr) T
}

// A CallModeler knows what some functions without a body need.
type CallModeler[T any] interface {
	// ModelCall returns what a call needs of an operand, whatever is needed of its
	// results. It must return top for the functions that it knows nothing of.
	ModelCall(call ir.Instr, operand int) T
}

// A Scrambler lets needs be checked against real runs.
type Scrambler[T any] interface {
	// Scramble returns a value of the same kind, a boolean, a number or a string,
	// that is like the given one in all that is needed. It takes the rest from noise.
	Scramble(value ir.Constant, need T, noise uint64) ir.Constant
}

// Options configures [Analyze]. The zero value suits most uses.
type Options struct {
	// Constants says which code is executable. By default it is constant
	// propagation in each function alone. A solution of the whole program knows more.
	Constants flow.Solver[constprop.Fact]
	// AllEdges takes every branch both ways, whatever its condition.
	AllEdges bool
	// Dense chooses the baseline, which follows each variable along control flow.
	// It is for checking the sparse solver: its cost is variables times blocks.
	Dense bool
}

// Format returns a need of a value of the given kind as users see it, or "" if
// everything is needed. The analysis may be a [flow.Formatter].
func Format[T any](a Analysis[T], need T, kind ir.Kind) string {
	formatter, formats := a.(flow.Formatter[T])
	switch {
	case a.Equal(need, a.Bottom()):
		return "nothing"
	case formats:
		return formatter.Format(need, kind)
	case a.Equal(need, a.Top()):
		return ""
	}
	return fmt.Sprint(need)
}
