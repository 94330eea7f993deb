package lattice

import (
	"cmp"
	"iter"
	"slices"
)

// Map gives each key of type K a fact of the lattice L, and orders such
// mappings key by key. The analysis must see to it that only finitely many
// keys arise, or use [WideningMap].
type Map[K cmp.Ordered, V any, L Lattice[V]] struct{ Values L }

// A Mapping is a fact of [Map]. Start from Bottom or Top, not from the zero value.
type Mapping[K cmp.Ordered, V any] struct {
	entries []entry[K, V] // sorted by key; no fact equals rest
	rest    V
}

type entry[K cmp.Ordered, V any] struct {
	key  K
	fact V
}

// Bottom maps every key to bottom.
func (l Map[K, V, L]) Bottom() Mapping[K, V] { return Mapping[K, V]{rest: l.Values.Bottom()} }

// Top maps every key to top.
func (l Map[K, V, L]) Top() Mapping[K, V] { return Mapping[K, V]{rest: l.Values.Top()} }

// With returns a copy of m that maps key to fact.
func (l Map[K, V, L]) With(m Mapping[K, V], key K, fact V) Mapping[K, V] {
	i, found := m.search(key)
	before, after := m.entries[:i], m.entries[i:]
	if found {
		after = after[1:]
	}
	var changed []entry[K, V]
	if !l.Values.Equal(fact, m.rest) {
		changed = []entry[K, V]{{key, fact}}
	}
	return Mapping[K, V]{slices.Concat(before, changed, after), m.rest}
}

// Join joins the facts of each key.
func (l Map[K, V, L]) Join(a, b Mapping[K, V]) Mapping[K, V] { return l.merge(a, b, l.Values.Join) }

func (l Map[K, V, L]) merge(a, b Mapping[K, V], combine func(V, V) V) Mapping[K, V] {
	merged := Mapping[K, V]{rest: combine(a.rest, b.rest)}
	for as, bs := a.entries, b.entries; len(as)+len(bs) > 0; {
		var e entry[K, V]
		switch {
		case len(bs) == 0 || len(as) > 0 && cmp.Less(as[0].key, bs[0].key):
			e, as = entry[K, V]{as[0].key, combine(as[0].fact, b.rest)}, as[1:]
		case len(as) == 0 || cmp.Less(bs[0].key, as[0].key):
			e, bs = entry[K, V]{bs[0].key, combine(a.rest, bs[0].fact)}, bs[1:]
		default:
			e, as, bs = entry[K, V]{as[0].key, combine(as[0].fact, bs[0].fact)}, as[1:], bs[1:]
		}
		if !l.Values.Equal(e.fact, merged.rest) {
			merged.entries = append(merged.entries, e)
		}
	}
	return merged
}

// Equal reports whether a and b have equal facts for each key.
func (l Map[K, V, L]) Equal(a, b Mapping[K, V]) bool {
	return l.Values.Equal(a.rest, b.rest) && slices.EqualFunc(a.entries, b.entries, func(x, y entry[K, V]) bool {
		return cmp.Compare(x.key, y.key) == 0 && l.Values.Equal(x.fact, y.fact)
	})
}

func (m Mapping[K, V]) search(key K) (int, bool) {
	return slices.BinarySearchFunc(m.entries, key, func(e entry[K, V], key K) int { return cmp.Compare(e.key, key) })
}

// Get returns the fact for key.
func (m Mapping[K, V]) Get(key K) V {
	if i, found := m.search(key); found {
		return m.entries[i].fact
	}
	return m.rest
}

// Rest returns the fact for every key that [Mapping.Entries] leaves out.
func (m Mapping[K, V]) Rest() V { return m.rest }

// Entries yields, in rising order, the keys whose facts differ from the rest.
func (m Mapping[K, V]) Entries() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for _, e := range m.entries {
			if !yield(e.key, e.fact) {
				return
			}
		}
	}
}

func (m Mapping[K, V]) String() string {
	var texts []string
	for key, fact := range m.Entries() {
		texts = append(texts, text(key)+": "+text(fact))
	}
	return braced(append(texts, "else: "+text(m.rest)))
}
