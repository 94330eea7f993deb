package lattice

import (
	"fmt"
	"strings"

	"github.com/bits-and-blooms/bitset"
)

// An Index is an element of a [Set]: a small integer that is not negative,
// typically from an enumeration. A set takes one bit for each index up to its largest.
type Index interface {
	~int | ~int8 | ~int16 | ~int32 | ~uint | ~uint8 | ~uint16 | ~uint32
}

// Powerset is the lattice of sets, ordered by inclusion.
type Powerset[E Index] struct {
	// Size limits the elements to 0 through Size-1, so the set of them all is top.
	// If it is 0, top lies above every set, and the analysis must see to it
	// that only finitely many elements arise.
	Size int
}

// A Set is a fact of [Powerset]. Its zero value is empty.
type Set[E Index] struct {
	bits bitset.BitSet
	all  bool
}

// Of returns the set of the given elements. It panics if one is out of range.
func (l Powerset[E]) Of(elements ...E) Set[E] {
	var bits bitset.BitSet
	for _, e := range elements {
		if e < 0 || l.Size > 0 && uint(e) >= uint(l.Size) {
			panic(fmt.Sprintf("lattice: element %d is out of range for a powerset with Size %d", e, l.Size))
		}
		bits.Set(uint(e))
	}
	return l.set(&bits)
}

func (l Powerset[E]) set(bits *bitset.BitSet) Set[E] {
	if l.Size > 0 && bits.Count() == uint(l.Size) {
		return l.Top()
	}
	return Set[E]{bits: *bits}
}

// Bottom returns the empty set.
func (Powerset[E]) Bottom() Set[E] { return Set[E]{} }

// Top returns the set of all elements.
func (Powerset[E]) Top() Set[E] { return Set[E]{all: true} }

// Join returns the union. It allocates only if neither set includes the other.
func (l Powerset[E]) Join(a, b Set[E]) Set[E] {
	switch {
	case a.includes(b):
		return a
	case b.includes(a):
		return b
	}
	return l.set(a.bits.Union(&b.bits))
}

// Meet returns the intersection.
func (l Powerset[E]) Meet(a, b Set[E]) Set[E] {
	switch {
	case a.includes(b):
		return b
	case b.includes(a):
		return a
	}
	return l.set(a.bits.Intersection(&b.bits))
}

// Equal reports whether a and b have the same elements.
func (Powerset[E]) Equal(a, b Set[E]) bool { return a.includes(b) && b.includes(a) }

func (s Set[E]) includes(t Set[E]) bool { return s.all || !t.all && s.bits.IsSuperSet(&t.bits) }

// Has reports whether e is in s. Top has every element.
func (s Set[E]) Has(e E) bool { return s.all || s.bits.Test(uint(e)) }

// IsBottom reports whether s is empty.
func (s Set[E]) IsBottom() bool { return !s.all && s.bits.None() }

// IsTop reports whether s has every element.
func (s Set[E]) IsTop() bool { return s.all }

// Elements returns the elements of s in rising order, or false for top.
func (s Set[E]) Elements() (elements []E, ok bool) {
	for i := range s.bits.EachSet() {
		elements = append(elements, E(i))
	}
	return elements, !s.all
}

func (s Set[E]) String() string {
	elements, ok := s.Elements()
	if !ok {
		return topText
	}
	texts := make([]string, len(elements))
	for i, e := range elements {
		texts[i] = text(e)
	}
	return braced(texts)
}

func braced(texts []string) string { return "{" + strings.Join(texts, ", ") + "}" }
