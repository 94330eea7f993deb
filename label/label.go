// Package label answers "what may get here, and from where?" for any lattice.
//
// An [Analysis] says where labels come from, what changes them, and where they
// must not arrive. The engine follows them through variables, memory, closures,
// interfaces and calls, each call to its own return, and gives a trace for each
// flow. It summarises every function once, so [Result.Summaries] lets another
// process go on where this one stopped, as go vet does.
//
// A label analysis looks for evidence, and proves nothing. Code that it cannot
// see brings no label of its own, and erases none. docs/labels.md has the policy
// and the limits.
package label

import (
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
)

// An Analysis has facts of type T. Unless it is a [Valuer], bottom means "no
// label", and every other fact is one. Its methods are called from several
// goroutines at once.
//
// It may also implement [Valuer], [Carrier], [Isolator], [Enterer], [Guesser],
// [Meeter], [Keyer] and [lattice.Widener]. The engine finds these by itself.
type Analysis[T comparable] interface {
	lattice.Lattice[T]

	// Describe says what an instruction means to the analysis: a seed, a sink, a
	// rule or a check. It sees no facts, so that a function is described only once.
	// If it does nothing, labels go from the operands to the result.
	Describe(*Site)

	// Transfer computes a rule that Describe has named. It must be monotone, and
	// must not keep args. A sink is reached if its rule gives a label.
	Transfer(rule Rule, args []T) T
}

// A Rule names a function on facts. What its fields mean is up to the analysis.
// It is data, so that summaries can be stored. The zero Rule joins its operands.
type Rule struct {
	Name string
	Bits uint64
	Text string
}

// A Valuer has facts about data without labels too, such as its constant text.
// Bottom then means that nothing has arrived yet.
type Valuer[T comparable] interface {
	// Constant returns the fact of a constant. Every zero value is the zero Constant.
	Constant(ir.Constant) T
	// Unknown returns the fact of any value without a label.
	Unknown() T
	Labelled(T) bool
}

// A Carrier says which types can hold a label. Without one, all can.
type Carrier interface {
	Carries(types.Type) bool
}

// An Isolator says which fields do not get the label of their struct, nor add to it.
type Isolator interface {
	Isolates(owner types.Type, field *types.Var) bool
}

// An Enterer describes a parameter as unseen code passes it. What it fills the
// [Site.Result] with, the function gets from such code, and from no other caller.
type Enterer interface {
	Enter(*Site)
}

// A Guesser describes a call for when its callee turns out to have no body.
// Without one, that is [Site.Guess].
type Guesser interface {
	Guess(*Site)
}

// A Meeter combines two checks on one value. Without one, the stricter wins.
type Meeter[T comparable] interface {
	// Meet returns the greatest fact at or below both.
	Meet(a, b T) T
}

// A Keyer lets what is read of dependencies be kept in the cache between runs.
type Keyer interface {
	// Key returns all that descriptions depend on, besides the running program and
	// [Options.Models]. The analyses of one program must have different keys.
	Key() string
}
