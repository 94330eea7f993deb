package lattice

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bits-and-blooms/bitset"
)

// maxFinite is the most elements that the tables of a Finite can index.
const maxFinite = 256

// Finite is a lattice given by its order, whose facts are the elements
// themselves. Make one with [NewFinite] or [MustFinite]. Join and Meet panic if
// they have to look up a value that is not an element.
type Finite[E comparable] struct{ order *finiteOrder[E] }

type finiteOrder[E comparable] struct {
	elements    []E
	index       map[E]int
	bottom, top E
	join, meet  []uint8 // square tables of indices
}

// NewFinite returns the lattice with the least order in which each chain rises
// from left to right. A diamond is two chains:
//
//	NewFinite([]Parity{None, Even, Any}, []Parity{None, Odd, Any})
//
// If that order is no lattice, or has over 256 elements, the error says why.
func NewFinite[E comparable](chains ...[]E) (Finite[E], error) {
	o := &finiteOrder[E]{index: map[E]int{}}
	if err := o.build(chains); err != nil {
		return Finite[E]{}, fmt.Errorf("invalid finite lattice: %w", err)
	}
	return Finite[E]{o}, nil
}

// MustFinite is [NewFinite] for an order fixed in the source. It panics on an error.
func MustFinite[E comparable](chains ...[]E) Finite[E] {
	l, err := NewFinite(chains...)
	if err != nil {
		panic(err)
	}
	return l
}

func (o *finiteOrder[E]) build(chains [][]E) error {
	if err := o.collect(chains); err != nil {
		return err
	}
	above, below := o.closure(chains, 0, 1), o.closure(chains, 1, 0)
	for a, e := range o.elements {
		for b := range a {
			if above[a].Test(uint(b)) && below[a].Test(uint(b)) {
				return fmt.Errorf("%s and %s are each below the other", text(o.elements[b]), text(e))
			}
		}
		if above[a].All() {
			o.bottom = e
		}
		if below[a].All() {
			o.top = e
		}
	}
	var err error
	if o.join, err = o.bounds(above, "least", "above"); err != nil {
		return err
	}
	o.meet, err = o.bounds(below, "greatest", "below")
	return err
}

func (o *finiteOrder[E]) collect(chains [][]E) error {
	for _, e := range slices.Concat(chains...) {
		if _, seen := o.index[e]; seen {
			continue
		}
		if len(o.elements) == maxFinite {
			return fmt.Errorf("it has more than %d elements", maxFinite)
		}
		o.index[e] = len(o.elements)
		o.elements = append(o.elements, e)
		if _, found := o.index[e]; !found {
			return fmt.Errorf("%s does not equal itself", text(e))
		}
	}
	if len(o.elements) == 0 {
		return errors.New("it has no elements")
	}
	return nil
}

// closure returns what each element reaches by steps along the chains. A step
// goes between two neighbours, from the one at offset from to that at offset to.
func (o *finiteOrder[E]) closure(chains [][]E, from, to int) []*bitset.BitSet {
	reach := make([]*bitset.BitSet, len(o.elements))
	for a := range reach {
		reach[a] = bitset.New(uint(len(reach))).Set(uint(a))
	}
	for _, chain := range chains {
		for i := range len(chain) - 1 {
			reach[o.index[chain[i+from]]].Set(uint(o.index[chain[i+to]]))
		}
	}
	for via := range reach {
		for _, set := range reach {
			if set.Test(uint(via)) {
				set.InPlaceUnion(reach[via])
			}
		}
	}
	return reach
}

// bounds tabulates the nearest element that lies beyond each pair, given all
// that lie at or beyond each element.
func (o *finiteOrder[E]) bounds(beyond []*bitset.BitSet, nearest, side string) ([]uint8, error) {
	n := len(beyond)
	table := make([]uint8, n*n)
	for b := range n {
		for a := range b + 1 {
			common := beyond[a].Intersection(beyond[b])
			if common.None() {
				return nil, fmt.Errorf("nothing is %s both %s and %s", side, text(o.elements[a]), text(o.elements[b]))
			}
			best := widest(common, beyond)
			if rivals := common.Difference(beyond[best]); rivals.Any() {
				return nil, fmt.Errorf("%s and %s have no %s element %s them: %s and %s both are, and neither is %[4]s the other",
					text(o.elements[a]), text(o.elements[b]), nearest, side,
					text(o.elements[best]), text(o.elements[widest(rivals, beyond)]))
			}
			table[a*n+b], table[b*n+a] = uint8(best), uint8(best)
		}
	}
	return table, nil
}

// widest returns the candidate with the most beyond it. It lies beyond no other.
func widest(candidates *bitset.BitSet, beyond []*bitset.BitSet) (best uint) {
	var most uint
	for c := range candidates.EachSet() {
		if count := beyond[c].Count(); count > most {
			best, most = c, count
		}
	}
	return best
}

// Bottom returns the least element.
func (l Finite[E]) Bottom() E { return l.built().bottom }

// Top returns the greatest element.
func (l Finite[E]) Top() E { return l.built().top }

// Join returns the least element at or above both a and b.
func (l Finite[E]) Join(a, b E) E {
	o := l.built()
	switch {
	case a == b || b == o.bottom:
		return a
	case a == o.bottom:
		return b
	}
	return o.lookUp(o.join, a, b)
}

// Meet returns the greatest element at or below both a and b.
func (l Finite[E]) Meet(a, b E) E {
	o := l.built()
	return o.lookUp(o.meet, a, b)
}

// Equal reports whether a == b.
func (Finite[E]) Equal(a, b E) bool { return a == b }

// Elements returns every element, in the order of first mention.
func (l Finite[E]) Elements() []E { return slices.Clone(l.built().elements) }

func (l Finite[E]) built() *finiteOrder[E] {
	if l.order == nil {
		panic("lattice: a Finite must come from NewFinite or MustFinite")
	}
	return l.order
}

func (o *finiteOrder[E]) lookUp(table []uint8, a, b E) E {
	return o.elements[table[o.indexOf(a)*len(o.elements)+o.indexOf(b)]]
}

func (o *finiteOrder[E]) indexOf(e E) int {
	i, ok := o.index[e]
	if !ok {
		panic("lattice: " + text(e) + " is not an element of this finite lattice")
	}
	return i
}
