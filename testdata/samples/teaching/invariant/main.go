// k * k is the same in every trip, and i stays within [0, 9] in the body.
package invariant

func F(k int) int {
	sum := 0
	for i := 0; i < 10; i++ {
		sum += k * k
	}
	return sum
}
