package flow

import "github.com/sparseflow/sparseflow/lattice"

// Optional holds the optional methods of an analysis. A field is nil if the
// analysis lacks them.
type Optional[T any] struct {
	Decider     Decider[T]
	Refiner     Refiner[T]
	Assumer     Assumer[T]
	Pairer      Pairer[T]
	CallModeler CallModeler[T]
	Seeder      Seeder[T]
	Crosser     Crosser[T]
	Namer       Namer[T]
	Context     ContextSensitive
	Listener    Listener[T]
	Matcher     Matcher[T]
	Formatter   Formatter[T]
	Widener     lattice.Widener[T]
	Narrower    lattice.Narrower[T]
}

// OptionalOf finds the optional methods of a. It is for solvers, and for
// analyses that wrap another.
//
// A wrapper that has a method "Optional() Optional[T]" is taken at its word. So it
// can replace one method of another analysis, and pass on whichever others that has.
func OptionalOf[T any](a Analysis[T]) Optional[T] {
	if wrapper, wraps := a.(interface{ Optional() Optional[T] }); wraps {
		return wrapper.Optional()
	}
	var o Optional[T]
	o.Decider, _ = a.(Decider[T])
	o.Refiner, _ = a.(Refiner[T])
	o.Assumer, _ = a.(Assumer[T])
	o.Pairer, _ = a.(Pairer[T])
	o.CallModeler, _ = a.(CallModeler[T])
	o.Seeder, _ = a.(Seeder[T])
	o.Crosser, _ = a.(Crosser[T])
	o.Namer, _ = a.(Namer[T])
	o.Context, _ = a.(ContextSensitive)
	o.Listener, _ = a.(Listener[T])
	o.Matcher, _ = a.(Matcher[T])
	o.Formatter, _ = a.(Formatter[T])
	o.Widener, _ = a.(lattice.Widener[T])
	o.Narrower, _ = a.(lattice.Narrower[T])
	if p, isProduct := a.(interface{ dropUnused(*Optional[T]) }); isProduct {
		p.dropUnused(&o)
	}
	return o
}
