package calls

import (
	"cmp"
	"slices"
)

// Ranks is a set of ranks, kept as a few intervals. It stands for the code that
// a call can reach. Ranks are in postorder, so where the call graph is a tree
// that is one interval, and each call across the tree adds at most a few:
//
//	main 4 ─┬─ f 1 ── log 0     f reaches 0-1
//	        └─ g 3 ─┬─ h 2      g reaches 0, 2-3
//	                └─ log 0    main reaches 0-4
//
// See Agrawal, Borgida and Jagadish, "Efficient Management of Transitive
// Relationships in Large Data and Knowledge Bases", 1989.
type Ranks []Interval

// An Interval holds the ranks from Lo to Hi, both included.
type Interval struct{ Lo, Hi Rank }

// maxIntervals keeps the cost linear. Past it, a set gains ranks, and never loses any.
const maxIntervals = 16

// Normalised sorts and merges the intervals in place. If too many are left, it
// closes the narrowest gaps between them.
func (s Ranks) Normalised() Ranks {
	slices.SortFunc(s, func(a, b Interval) int { return cmp.Compare(a.Lo, b.Lo) })
	for gap := Rank(1); gap == 1 || len(s) > maxIntervals; gap *= 2 {
		kept := s[:0]
		for _, next := range s {
			if last := len(kept) - 1; last >= 0 && next.Lo-kept[last].Hi <= gap {
				kept[last].Hi = max(kept[last].Hi, next.Hi)
			} else {
				kept = append(kept, next)
			}
		}
		s = kept
	}
	return s
}

// ContainsAny reports whether s holds one of some ranks, which must be in order.
func (s Ranks) ContainsAny(sorted []Rank) bool {
	return slices.ContainsFunc(s, func(in Interval) bool {
		k, _ := slices.BinarySearch(sorted, in.Lo)
		return k < len(sorted) && sorted[k] <= in.Hi
	})
}
