// Package reuse sizes a table for the next function in the memory of the last.
package reuse

import "slices"

// Resized returns n stale elements, in the memory of s if they fit.
func Resized[E any](s []E, n int) []E { return slices.Grow(s[:0], n)[:n] }

// Zeroed is Resized with every element zero.
func Zeroed[E any](s []E, n int) []E {
	s = Resized(s, n)
	clear(s)
	return s
}

// Filled is Resized with every element set to value.
func Filled[E any](s []E, n int, value E) []E {
	s = Resized(s, n)
	for i := range s {
		s[i] = value
	}
	return s
}
