package pointer

import "slices"

// Set names a set of locations. Equal sets have equal names, and 0 is empty.
type Set int32

const (
	empty       Set = 0
	onlyOutside Set = 1
)

// sets interns sorted arrays of locations. Most pointers of a program share
// their set with many others, so an operation on two sets is done once and
// then looked up. Bitsets are as wide as the program, and most sets are tiny.
type sets struct {
	chunks     [][]Loc // never moved, so that growing copies nothing
	stored     int
	spans      []span // by Set
	singletons []Set  // by Loc
	byHash     map[uint64]Set
	growths    map[[2]Set]growth
	shifts     map[shift]Set

	seen        []uint32 // by Loc: the last round of unionAll that met it
	round       uint32
	both, added []Loc // scratch
}

type span struct {
	chunk, start, size int32
	sameHash           Set
}

type growth struct{ union, added Set }

type shift struct {
	set    Set
	offset Loc
}

func newSets() sets {
	return sets{
		chunks:     [][]Loc{{Outside}},
		spans:      []span{empty: {}, onlyOutside: {size: 1}},
		singletons: []Set{Outside: onlyOutside},
		seen:       []uint32{Outside: 0},
		byHash:     map[uint64]Set{},
		shifts:     map[shift]Set{},
		growths:    map[[2]Set]growth{},
	}
}

// admit makes room for n more locations.
func (s *sets) admit(n int) {
	s.singletons = append(s.singletons, make([]Set, n)...)
	s.seen = append(s.seen, make([]uint32, n)...)
}

func (s *sets) locs(set Set) []Loc {
	sp := s.spans[set]
	return s.chunks[sp.chunk][sp.start : sp.start+sp.size : sp.start+sp.size]
}

func (s *sets) hasOutside(set Set) bool {
	return set != empty && s.locs(set)[0] == Outside
}

func (s *sets) has(set Set, l Loc) bool {
	_, found := slices.BinarySearch(s.locs(set), l)
	return found
}

func (s *sets) singleton(l Loc) Set {
	if s.singletons[l] == empty {
		s.singletons[l] = s.store([]Loc{l}, empty)
	}
	return s.singletons[l]
}

// intern returns the set of the locations, which are sorted and distinct.
func (s *sets) intern(locs []Loc) Set {
	switch len(locs) {
	case 0:
		return empty
	case 1:
		return s.singleton(locs[0])
	}
	var hash uint64
	for _, l := range locs {
		hash = (hash + uint64(l) + 1) * 0x9e3779b97f4a7c15
	}
	first := s.byHash[hash]
	for set := first; set != empty; set = s.spans[set].sameHash {
		if slices.Equal(s.locs(set), locs) {
			return set
		}
	}
	set := s.store(locs, first)
	s.byHash[hash] = set
	return set
}

func (s *sets) store(locs []Loc, sameHash Set) Set {
	if s.stored += len(locs); s.stored > maxSetStorage {
		panic(tooLarge("its points-to sets fill more than 4 GiB"))
	}
	last := len(s.chunks) - 1
	if len(s.chunks[last])+len(locs) > cap(s.chunks[last]) {
		s.chunks, last = append(s.chunks, make([]Loc, 0, len(locs)+s.stored/4+64)), last+1
	}
	s.spans = append(s.spans, span{int32(last), int32(len(s.chunks[last])), int32(len(locs)), sameHash})
	s.chunks[last] = append(s.chunks[last], locs...)
	return Set(len(s.spans) - 1)
}

// grow returns the union of old and more, and the part of it that is not in old.
func (s *sets) grow(old, more Set) growth {
	switch {
	case old == empty:
		return growth{more, more}
	case more == empty || more == old:
		return growth{old, empty}
	}
	g, known := s.growths[[2]Set{old, more}]
	if known {
		return g
	}
	rest, added := s.locs(old), s.added[:0]
	for _, l := range s.locs(more) {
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
	s.added, g = added, growth{old, empty}
	if len(added) > 0 {
		s.both = mergeDisjoint(s.both[:0], s.locs(old), added)
		g = growth{s.intern(s.both), s.intern(added)}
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

// unionAll joins many sets at once, since joining them in turn would intern
// every partial result. It reorders parts.
func (s *sets) unionAll(parts []Set) Set {
	if len(parts) > 2 {
		slices.Sort(parts)
		parts = slices.Compact(parts)
	}
	switch len(parts) {
	case 0:
		return empty
	case 1:
		return parts[0]
	case 2:
		return s.grow(parts[0], parts[1]).union
	}
	s.round++
	all := s.both[:0]
	for _, part := range parts {
		for _, l := range s.locs(part) {
			if s.seen[l] != s.round {
				s.seen[l] = s.round
				all = append(all, l)
			}
		}
	}
	slices.Sort(all)
	s.both = all
	return s.intern(all)
}

// filter returns the members that keep accepts. Keep must make no sets.
func (s *sets) filter(set Set, keep func(Loc) bool) Set {
	kept := s.both[:0]
	for _, l := range s.locs(set) {
		if keep(l) {
			kept = append(kept, l)
		}
	}
	s.both = kept
	if len(kept) == len(s.locs(set)) {
		return set
	}
	return s.intern(kept)
}

// shift moves each member but Outside by offset: from structs to one of their fields.
func (s *sets) shift(set Set, offset Loc) Set {
	if offset == 0 || set <= onlyOutside {
		return set
	}
	if locs := s.locs(set); len(locs) == 1 {
		return s.singleton(locs[0] + offset)
	}
	shifted, known := s.shifts[shift{set, offset}]
	if known {
		return shifted
	}
	moved := s.both[:0]
	for _, l := range s.locs(set) {
		if l != Outside {
			l += offset
		}
		moved = append(moved, l)
	}
	s.both, shifted = moved, s.intern(moved)
	s.shifts[shift{set, offset}] = shifted
	return shifted
}
