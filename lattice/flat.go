package lattice

import "fmt"

// Flat is the lattice of constant propagation: bottom, one fact for each value
// of T, and top. Values are told apart by ==, so hold a float as its bits if 0
// and -0 must differ.
type Flat[T comparable] struct{}

// A FlatFact is a fact of [Flat]. Its zero value is bottom.
type FlatFact[T comparable] struct {
	value T
	level flatLevel
}

type flatLevel uint8

const (
	flatBottom flatLevel = iota
	flatExact
	flatTop
)

// Of returns the fact that allows only v. It returns top for a value that does
// not equal itself, such as NaN, on which no solver could settle.
func (l Flat[T]) Of(v T) FlatFact[T] {
	if fact := (FlatFact[T]{v, flatExact}); l.Equal(fact, fact) {
		return fact
	}
	return l.Top()
}

// Bottom returns the fact that allows no value.
func (Flat[T]) Bottom() FlatFact[T] { return FlatFact[T]{} }

// Top returns the fact that allows every value.
func (Flat[T]) Top() FlatFact[T] { return FlatFact[T]{level: flatTop} }

// Join returns top for two different values.
func (l Flat[T]) Join(a, b FlatFact[T]) FlatFact[T] {
	switch {
	case a.level == flatBottom:
		return b
	case b.level == flatBottom || a == b:
		return a
	}
	return l.Top()
}

// Equal reports whether a == b.
func (Flat[T]) Equal(a, b FlatFact[T]) bool { return a == b }

// Value returns the one value that f allows, or false for bottom and top.
func (f FlatFact[T]) Value() (T, bool) { return f.value, f.level == flatExact }

// IsBottom reports whether f allows no value.
func (f FlatFact[T]) IsBottom() bool { return f.level == flatBottom }

// IsTop reports whether f allows every value.
func (f FlatFact[T]) IsTop() bool { return f.level == flatTop }

func (f FlatFact[T]) String() string {
	switch f.level {
	case flatBottom:
		return bottomText
	case flatTop:
		return topText
	default:
		return text(f.value)
	}
}

// text prints a user's value, quoting a plain string so that it cannot be taken
// for punctuation, bottom or top.
func text[T any](v T) string {
	if s, ok := any(v).(string); ok {
		return fmt.Sprintf("%q", s)
	}
	return fmt.Sprint(v)
}
