// The loop has two ways in, so neither of its blocks dominates the other.
package irreducible

func F(c bool, n int) int {
	k := 7
	if !c {
		goto pong
	}
ping:
	k = 14 - k
pong:
	n -= k
	if n > 0 {
		goto ping
	}
	return k
}
