// Package locset interns the sets of locations that pointers point to.
//
// Most pointers of a program share their set with many others, so each distinct
// set is stored once, as a sorted array, and is named by an integer. Two sets
// are compared by their names, and an operation on them is done once and then
// looked up. Bitsets would be as wide as the program, and most sets are tiny.
package locset

import (
	"iter"
	"maps"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/sparseflow/sparseflow/pointer/internal/limit"
)

// Loc names a location: an object, or a field of one.
type Loc int32

// Outside stands, in a set, for every location that has escaped.
const Outside Loc = 0

// Set names a set of locations. Equal sets have equal names.
type Set int32

// The sets that every Table starts with.
const (
	Empty       Set = 0
	OnlyOutside Set = 1
)

// Table holds the sets of one analysis.
type Table struct {
	chunks     [][]Loc // never moved, so that growing copies nothing
	stored     int
	spans      []span // by Set
	singletons map[Loc]Set
	byHash     map[uint64]Set
	growths    map[[2]Set]Growth
	shifts     map[shift]Set

	seen        bitset.BitSet // scratch, by Loc; empty between calls
	both, added []Loc         // scratch
}

// span says where the members of a set are stored.
type span struct {
	chunk, start, size int32
	sameHash           Set // the next set with this hash
}

// Growth is the result of adding one set to another.
type Growth struct{ Union, Added Set }

type shift struct {
	set    Set
	offset Loc
}

// NewTable returns a table that knows one location, Outside.
func NewTable() *Table {
	return &Table{
		chunks:     [][]Loc{{Outside}},
		spans:      []span{Empty: {}, OnlyOutside: {size: 1}},
		singletons: map[Loc]Set{Outside: OnlyOutside},
		byHash:     map[uint64]Set{},
		shifts:     map[shift]Set{},
		growths:    map[[2]Set]Growth{},
	}
}

// Locs returns the members of a set in order. Do not modify them.
func (s *Table) Locs(set Set) []Loc {
	sp := s.spans[set]
	return s.chunks[sp.chunk][sp.start : sp.start+sp.size : sp.start+sp.size]
}

// HasOutside reports whether Outside is a member.
func (s *Table) HasOutside(set Set) bool {
	return set != Empty && s.Locs(set)[0] == Outside
}

// Has reports whether l itself is a member.
func (s *Table) Has(set Set, l Loc) bool {
	_, found := slices.BinarySearch(s.Locs(set), l)
	return found
}

// Singleton returns the set of l alone.
func (s *Table) Singleton(l Loc) Set {
	if s.singletons[l] == Empty {
		s.singletons[l] = s.store([]Loc{l}, Empty)
	}
	return s.singletons[l]
}

// Intern returns the set of the locations, which are sorted and distinct.
func (s *Table) Intern(locs []Loc) Set {
	switch len(locs) {
	case 0:
		return Empty
	case 1:
		return s.Singleton(locs[0])
	}
	var hash uint64
	for _, l := range locs {
		hash = (hash + uint64(l) + 1) * 0x9e3779b97f4a7c15
	}
	first := s.byHash[hash]
	for set := first; set != Empty; set = s.spans[set].sameHash {
		if slices.Equal(s.Locs(set), locs) {
			return set
		}
	}
	set := s.store(locs, first)
	s.byHash[hash] = set
	return set
}

func (s *Table) store(locs []Loc, sameHash Set) Set {
	s.stored += len(locs)
	if s.stored > limit.SetMembers {
		limit.Exceed("its points-to sets fill more than 4 GiB")
	}
	last := len(s.chunks) - 1
	if len(s.chunks[last])+len(locs) > cap(s.chunks[last]) {
		s.chunks, last = append(s.chunks, make([]Loc, 0, len(locs)+s.stored/4+64)), last+1
	}
	s.spans = append(s.spans, span{int32(last), int32(len(s.chunks[last])), int32(len(locs)), sameHash})
	s.chunks[last] = append(s.chunks[last], locs...)
	return Set(len(s.spans) - 1)
}

// Grow returns the union of old and more, and the part of it that is not in old.
func (s *Table) Grow(old, more Set) Growth {
	switch {
	case old == Empty:
		return Growth{more, more}
	case more == Empty || more == old:
		return Growth{old, Empty}
	}
	g, known := s.growths[[2]Set{old, more}]
	if known {
		return g
	}
	rest, added := s.Locs(old), s.added[:0]
	for _, l := range s.Locs(more) {
		if len(rest) > 0 && rest[0] < l {
			at, _ := slices.BinarySearch(rest, l)
			rest = rest[at:]
		}
		if len(rest) > 0 && rest[0] == l {
			rest = rest[1:]
		} else {
			added = append(added, l)
		}
	}
	s.added, g = added, Growth{old, Empty}
	if len(added) > 0 {
		s.both = mergeDisjoint(s.both[:0], s.Locs(old), added)
		g = Growth{s.Intern(s.both), s.Intern(added)}
	}
	s.growths[[2]Set{old, more}] = g
	return g
}

func mergeDisjoint(into, a, b []Loc) []Loc {
	for _, l := range b {
		at, _ := slices.BinarySearch(a, l)
		into, a = append(append(into, a[:at]...), l), a[at:]
	}
	return append(into, a...)
}

// UnionAll joins many sets at once, since joining them in turn would intern
// every partial result. It reorders parts.
func (s *Table) UnionAll(parts []Set) Set {
	if len(parts) > 2 {
		slices.Sort(parts)
		parts = slices.Compact(parts)
	}
	switch len(parts) {
	case 0:
		return Empty
	case 1:
		return parts[0]
	case 2:
		return s.Grow(parts[0], parts[1]).Union
	}
	all := s.both[:0]
	for _, part := range parts {
		for _, l := range s.Locs(part) {
			if !s.seen.Test(uint(l)) {
				s.seen.Set(uint(l))
				all = append(all, l)
			}
		}
	}
	for _, l := range all {
		s.seen.Clear(uint(l))
	}
	slices.Sort(all)
	s.both = all
	return s.Intern(all)
}

// Filter returns the members that keep accepts. Keep must make no sets.
func (s *Table) Filter(set Set, keep func(Loc) bool) Set {
	kept := s.both[:0]
	for _, l := range s.Locs(set) {
		if keep(l) {
			kept = append(kept, l)
		}
	}
	s.both = kept
	if len(kept) == len(s.Locs(set)) {
		return set
	}
	return s.Intern(kept)
}

// Shift moves each member but Outside by offset: from structs to one of their fields.
func (s *Table) Shift(set Set, offset Loc) Set {
	if offset == 0 || set <= OnlyOutside {
		return set
	}
	if locs := s.Locs(set); len(locs) == 1 {
		return s.Singleton(locs[0] + offset)
	}
	shifted, known := s.shifts[shift{set, offset}]
	if known {
		return shifted
	}
	moved := s.both[:0]
	for _, l := range s.Locs(set) {
		if l != Outside {
			l += offset
		}
		moved = append(moved, l)
	}
	s.both, shifted = moved, s.Intern(moved)
	s.shifts[shift{set, offset}] = shifted
	return shifted
}

// Len returns how many sets there are.
func (s *Table) Len() int { return len(s.spans) }

// Bytes returns the size of the members of all sets.
func (s *Table) Bytes() int { return 4 * s.stored }

// Unions yields the operands of each call of Grow that is remembered.
func (s *Table) Unions() iter.Seq[[2]Set] { return maps.Keys(s.growths) }

// ForgetUnions frees what Grow remembers.
func (s *Table) ForgetUnions() { clear(s.growths) }
