// The program that the examples of the solver packages analyse.
package fee

func fee(days int) int {
	rate := 20
	for range days {
		if rate != 20 {
			rate = 50
		}
	}
	return rate + 1
}
