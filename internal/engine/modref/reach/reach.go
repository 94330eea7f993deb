package reach

import "math"

// Effects is what code may do besides the writes that are listed by location.
type Effects uint8

// The effects.
const (
	Synchronises Effects = 1 << iota // it may come to see what other goroutines wrote
	WritesOpen                       // it may write locations whose writers are not all listed
	Dispatches                       // it may call a method that it does not name
	Polls                            // it may take the length of a channel

	AllEffects = Synchronises | WritesOpen | Dispatches | Polls
)

// Reach describes all the code that a call may run. The zero Reach runs none.
type Reach struct {
	effects Effects
	ranks   rankSet // never modified
}

// Everything returns the reach of code that may run any function, and do anything.
func Everything() Reach { return Reach{AllEffects, rankSet{{0, math.MaxInt32}}} }

// With returns r with some more effects.
func (r Reach) With(effects Effects) Reach { return Reach{r.effects | effects, r.ranks} }

// IsEmpty reports whether there is no code and no effect.
func (r Reach) IsEmpty() bool { return r.effects == 0 && len(r.ranks) == 0 }

// May reports whether the code may have one of some effects.
func (r Reach) May(effects Effects) bool { return r.effects&effects != 0 }

// MayRunAny reports whether the code may include one of some ranks, which must be in order.
func (r Reach) MayRunAny(sorted []Rank) bool { return r.ranks.containsAny(sorted) }

// Union returns the reach of code that may run any of the parts.
func Union(parts ...Reach) (all Reach) {
	if len(parts) == 1 {
		return parts[0]
	}
	for _, part := range parts {
		all.effects, all.ranks = all.effects|part.effects, append(all.ranks, part.ranks...)
	}
	all.ranks = all.ranks.normalised()
	return all
}
