package reach

import (
	"cmp"
	"slices"
)

// A rankSet is kept as a few intervals. It stands for the code that
// a call can reach. rankSet are in postorder, so where the call graph is a tree
// that is one interval, and each call across the tree adds at most a few:
//
//	main 4 ─┬─ f 1 ── log 0     f reaches 0-1
//	        └─ g 3 ─┬─ h 2      g reaches 0, 2-3
//	                └─ log 0    main reaches 0-4
//
// See Agrawal, Borgida and Jagadish, "Efficient Management of Transitive
// Relationships in Large Data and Knowledge Bases", 1989.
type rankSet []interval

// An interval holds the ranks from lo to hi, both included.
type interval struct{ lo, hi Rank }

// maxIntervals keeps the cost linear. Past it, a set gains ranks, and never loses any.
const maxIntervals = 16

// normalised sorts and merges the intervals in place. If too many are left, it
// closes the narrowest gaps between them.
func (s rankSet) normalised() rankSet {
	slices.SortFunc(s, func(a, b interval) int { return cmp.Compare(a.lo, b.lo) })
	for gap := Rank(1); gap == 1 || len(s) > maxIntervals; gap *= 2 {
		kept := s[:0]
		for _, next := range s {
			if last := len(kept) - 1; last >= 0 && next.lo-kept[last].hi <= gap {
				kept[last].hi = max(kept[last].hi, next.hi)
			} else {
				kept = append(kept, next)
			}
		}
		s = kept
	}
	return s
}

// containsAny reports whether s holds one of some ranks, which must be in order.
func (s rankSet) containsAny(sorted []Rank) bool {
	return slices.ContainsFunc(s, func(in interval) bool {
		k, _ := slices.BinarySearch(sorted, in.lo)
		return k < len(sorted) && sorted[k] <= in.hi
	})
}
