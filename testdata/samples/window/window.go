// Package window compares neighbours.
package window

// Steps writes the difference between each number and the one before it.
func Steps(out, s []int) {
	for i := 1; i < len(s); i++ {
		step := s[i] - s[i-1]
		out[i] = step
	}
}
