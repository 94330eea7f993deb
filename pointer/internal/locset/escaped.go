package locset

import "github.com/bits-and-blooms/bitset"

// Escaped is the growing set of the locations that [Outside] stands for.
//
// A set that holds Outside need not list them: once b has escaped, {Outside, a, b}
// means the same as {Outside, a}. That keeps the sets of a real program small,
// most of all in a library, where nearly everything escapes.
type Escaped struct {
	sets    *Table
	locs    bitset.BitSet
	version int32     // rises with each Add
	trimmed []trimmed // by Set
}

// trimmed is what Trim last made of a set.
type trimmed struct {
	set     Set
	version int32 // 0 if it never has
}

// NewEscaped returns the set of Outside alone.
func NewEscaped(sets *Table) *Escaped {
	e := &Escaped{sets: sets}
	e.Add(Outside, 1)
	return e
}

// Add adds count locations from first on.
func (e *Escaped) Add(first Loc, count int32) {
	e.version++
	for i := range uint(count) {
		e.locs.Set(uint(first) + i)
	}
}

// Has reports whether l has escaped.
func (e *Escaped) Has(l Loc) bool { return e.locs.Test(uint(l)) }

// HasAny reports whether one of count locations from first on has escaped.
func (e *Escaped) HasAny(first Loc, count int32) bool {
	next, found := e.locs.NextSet(uint(first))
	return found && Loc(next) < first+Loc(count)
}

// Trim drops the escaped members of a set, other than Outside.
func (e *Escaped) Trim(set Set) Set {
	if set <= OnlyOutside {
		return set
	}
	if int(set) >= len(e.trimmed) {
		e.trimmed = append(e.trimmed, make([]trimmed, e.sets.Len()-len(e.trimmed))...)
	}
	t := &e.trimmed[set]
	if t.version == 0 {
		t.set = set
	}
	if t.version != e.version {
		*t = trimmed{e.sets.Filter(t.set, func(l Loc) bool { return l == Outside || !e.Has(l) }), e.version}
	}
	return t.set
}

// Canonical returns the smallest set that means the same as set.
func (e *Escaped) Canonical(set Set) Set {
	if e.sets.HasOutside(set) {
		return e.Trim(set)
	}
	return set
}
