// Package rankset numbers a few chosen integers among many.
//
// A table with an entry for each location costs the fields of a struct times its
// variables. A [Set] costs two bits for each location, and gives in constant time
// an index into a table that has entries only for its members.
package rankset

import "math/bits"

// Set holds non-negative integers, which are added in order. Its zero value is empty.
type Set[N ~int32] struct {
	words []word
	len   int32
}

type word struct {
	members uint64
	before  int32 // the members of earlier words
}

// Append adds n, which must be greater than every member.
func (s *Set[N]) Append(n N) {
	for len(s.words) <= int(n>>6) {
		s.words = append(s.words, word{before: s.len})
	}
	s.words[n>>6].members |= 1 << (n & 63)
	s.len++
}

// Contains reports whether n is a member.
func (s *Set[N]) Contains(n N) bool {
	return int(n>>6) < len(s.words) && s.words[n>>6].members&(1<<(n&63)) != 0
}

// Rank returns how many members are less than n.
func (s *Set[N]) Rank(n N) int {
	if int(n>>6) >= len(s.words) {
		return int(s.len)
	}
	w := s.words[n>>6]
	return int(w.before) + bits.OnesCount64(w.members&(1<<(n&63)-1))
}
