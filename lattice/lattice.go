// Package lattice defines the facts that an analysis computes, and provides
// ready-made lattices of them.
//
// An analysis embeds a lattice in a struct and adds a transfer function. The
// zero value of each ready-made lattice is usable, except that of [Finite].
//
//	Lattice     Fact        Holds
//	Flat        FlatFact    one exact value
//	Powerset    Set         a set of small integers
//	Finite      your type   an element of an order that you list
//	Product     Pair        a fact from each of two lattices
//	Map         Mapping     a fact for each key
//	Lift        Lifted      a fact, or a new bottom below them all
//
// The last three are built from other lattices. When one of those is a
// [Widener], use [WideningProduct], [WideningMap] or [WideningLift].
package lattice

// A Lattice orders facts of type T by how much they allow. Bottom allows no
// value: it describes code that has not been seen to run. Top allows every
// value: nothing is known.
//
// For all facts a, b and c, with = standing for Equal, which must be an
// equivalence that Join respects:
//
//	Join(a, a) = a                               idempotent
//	Join(a, b) = Join(b, a)                      commutative
//	Join(a, Join(b, c)) = Join(Join(a, b), c)    associative
//	Join(Bottom(), a) = a                        bottom is least
//	Join(Top(), a) = Top()                       top is greatest
//
// Facts are immutable: a method may return one of its arguments, but never
// changes one. Methods may be called from several goroutines at once.
//
// A lattice whose facts can rise forever, or for very long, must also be a
// [Widener].
type Lattice[T any] interface {
	Bottom() T
	Top() T
	// Join returns the least fact that allows all that a or b allows.
	Join(a, b T) T
	Equal(a, b T) bool
}

// Leq reports whether a is at or below b: whether b allows all that a does.
func Leq[T any](l Lattice[T], a, b T) bool { return l.Equal(l.Join(a, b), b) }

// A Widener is a lattice that can cut an ascending chain short.
type Widener[T any] interface {
	// Widen returns a fact at or above both prev and next. Whatever the facts
	// y are, the sequence x = Widen(x, y) must stop changing after finitely
	// many steps.
	Widen(prev, next T) T
}

// A Narrower is a lattice that can win back precision lost to widening.
type Narrower[T any] interface {
	// Narrow takes next at or below prev, and returns a fact between the two.
	// Whatever the facts y are, the sequence x = Narrow(x, y) must stop changing
	// after finitely many steps.
	Narrow(prev, next T) T
}

// How facts with no name of their own are printed.
const (
	bottomText = "⊥"
	topText    = "⊤"
)
