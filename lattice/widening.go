package lattice

import "cmp"

// The widening forms are types of their own because being a Widener has a
// price: the result is then some post-fixpoint rather than the least, and
// solvers need no longer agree on it.

// WideningProduct is a [Product] that widens and narrows each half. A half that
// is no [Widener] is joined.
type WideningProduct[A, B any, LA Lattice[A], LB Lattice[B]] struct{ Product[A, B, LA, LB] }

// Widen widens each half.
func (l WideningProduct[A, B, LA, LB]) Widen(prev, next Pair[A, B]) Pair[A, B] {
	return Pair[A, B]{widen(l.First, prev.First, next.First), widen(l.Second, prev.Second, next.Second)}
}

// Narrow narrows each half.
func (l WideningProduct[A, B, LA, LB]) Narrow(prev, next Pair[A, B]) Pair[A, B] {
	return Pair[A, B]{narrow(l.First, prev.First, next.First), narrow(l.Second, prev.Second, next.Second)}
}

// WideningLift is a [Lift] that widens and narrows the inner fact.
type WideningLift[T any, L Lattice[T]] struct{ Lift[T, L] }

// Widen widens the inner facts, if there are two.
func (l WideningLift[T, L]) Widen(prev, next Lifted[T]) Lifted[T] {
	if !prev.present || !next.present {
		return l.Join(prev, next)
	}
	return l.Of(widen(l.Inner, prev.fact, next.fact))
}

// Narrow narrows the inner facts, if there are two.
func (l WideningLift[T, L]) Narrow(prev, next Lifted[T]) Lifted[T] {
	if !prev.present || !next.present {
		return next
	}
	return l.Of(narrow(l.Inner, prev.fact, next.fact))
}

// WideningMap is a [Map] that widens and narrows the fact of each key. Since
// new keys could also arrive forever, a mapping that grows past 256 entries
// widens to top, and is not narrowed.
type WideningMap[K cmp.Ordered, V any, L Lattice[V]] struct{ Map[K, V, L] }

const maxWidenedEntries = 256

// Widen widens the fact of each key.
func (l WideningMap[K, V, L]) Widen(prev, next Mapping[K, V]) Mapping[K, V] {
	m := l.merge(prev, next, func(a, b V) V { return widen(l.Values, a, b) })
	if m.outgrows(prev) {
		return l.Top()
	}
	return m
}

// Narrow narrows the fact of each key.
func (l WideningMap[K, V, L]) Narrow(prev, next Mapping[K, V]) Mapping[K, V] {
	m := l.merge(prev, next, func(a, b V) V { return narrow(l.Values, a, b) })
	if m.outgrows(prev) {
		return prev
	}
	return m
}

func (m Mapping[K, V]) outgrows(prev Mapping[K, V]) bool {
	return len(m.entries) > max(maxWidenedEntries, len(prev.entries))
}

func widen[T any, L Lattice[T]](l L, prev, next T) T {
	if w, ok := any(l).(Widener[T]); ok {
		return w.Widen(prev, next)
	}
	return l.Join(prev, next)
}

func narrow[T any, L Lattice[T]](l L, prev, next T) T {
	switch l := any(l).(type) {
	case Narrower[T]:
		return l.Narrow(prev, next)
	case Widener[T]:
		return prev // its chains are long, and it has no way to end a descent
	default:
		return next
	}
}
