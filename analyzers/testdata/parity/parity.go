package parity

func Half(n int) int {
	odd := 2*n + 1
	return odd / 2 // want `odd is odd`
}
