package lattice

// Product runs two lattices side by side: LA with facts A, and LB with facts B.
type Product[A, B any, LA Lattice[A], LB Lattice[B]] struct {
	First  LA
	Second LB

	// Reduce, if set, lets each half of a pair sharpen the other: "in [1, 2]"
	// and "even" become "in [2, 2]" and "even". It must drop no value that both
	// halves allow, never raise a half, be monotone, and change nothing when
	// applied again.
	//
	// Only [Product.Of] applies it. By those laws the join of reduced pairs is
	// reduced already, and to reduce a widened pair could undo the widening.
	Reduce func(A, B) (A, B)
}

// A Pair is a fact of [Product].
type Pair[A, B any] struct {
	First  A
	Second B
}

// Of returns the pair of a and b, reduced.
func (l Product[A, B, LA, LB]) Of(a A, b B) Pair[A, B] {
	if l.Reduce != nil {
		a, b = l.Reduce(a, b)
	}
	return Pair[A, B]{a, b}
}

// Bottom returns the pair of bottoms.
func (l Product[A, B, LA, LB]) Bottom() Pair[A, B] {
	return Pair[A, B]{l.First.Bottom(), l.Second.Bottom()}
}

// Top returns the pair of tops.
func (l Product[A, B, LA, LB]) Top() Pair[A, B] { return Pair[A, B]{l.First.Top(), l.Second.Top()} }

// Join joins each half.
func (l Product[A, B, LA, LB]) Join(a, b Pair[A, B]) Pair[A, B] {
	return Pair[A, B]{l.First.Join(a.First, b.First), l.Second.Join(a.Second, b.Second)}
}

// Equal reports whether both halves are equal.
func (l Product[A, B, LA, LB]) Equal(a, b Pair[A, B]) bool {
	return l.First.Equal(a.First, b.First) && l.Second.Equal(a.Second, b.Second)
}

func (p Pair[A, B]) String() string { return "(" + text(p.First) + ", " + text(p.Second) + ")" }
