package lattice

// Lift puts a new bottom below the lattice L. That tells "never ran" from L's
// own bottom, when this says something about a value: an empty set of taints, say.
type Lift[T any, L Lattice[T]] struct{ Inner L }

// A Lifted is a fact of [Lift]. Its zero value is the new bottom.
type Lifted[T any] struct {
	fact    T
	present bool
}

// Of returns the lifted form of an inner fact.
func (Lift[T, L]) Of(fact T) Lifted[T] { return Lifted[T]{fact, true} }

// Bottom returns the new bottom.
func (Lift[T, L]) Bottom() Lifted[T] { return Lifted[T]{} }

// Top returns the inner top, lifted.
func (l Lift[T, L]) Top() Lifted[T] { return l.Of(l.Inner.Top()) }

// Join joins the inner facts, if there are two.
func (l Lift[T, L]) Join(a, b Lifted[T]) Lifted[T] {
	switch {
	case !a.present:
		return b
	case !b.present:
		return a
	}
	return l.Of(l.Inner.Join(a.fact, b.fact))
}

// Equal reports whether both are the new bottom, or hold equal facts.
func (l Lift[T, L]) Equal(a, b Lifted[T]) bool {
	return a.present == b.present && (!a.present || l.Inner.Equal(a.fact, b.fact))
}

// Fact returns the inner fact, or false for the new bottom.
func (f Lifted[T]) Fact() (T, bool) { return f.fact, f.present }

func (f Lifted[T]) String() string {
	if !f.present {
		return bottomText
	}
	inner := text(f.fact)
	if inner == bottomText {
		return "lifted " + inner
	}
	return inner
}
