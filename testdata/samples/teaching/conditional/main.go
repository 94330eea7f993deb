// After Wegman and Zadeck: j stays 1 only because j = 2 never runs, and the reverse.
package conditional

func F(n int) int {
	j := 1
	for {
		if j != 1 {
			j = 2
		}
		n--
		if n <= 0 {
			return j
		}
	}
}
