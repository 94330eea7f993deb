package values

func Each(p *int, n int, u uint, s []int) int { // want Each:"."
	switch {
	case p == nil:
		return *p // want `p is always nil`
	case n == 0:
		return 1 / n // want `division by zero`
	case n < 0:
		return s[n] // want `index out of range`
	case u < 0: // want `always false`
	case u > 0 && u < 1: //sparseflow:ignore value/condition on purpose
	}
	//sparseflow:ignore nothing // want `unknown rule`
	return 0
}

type counter struct{ n int }

func (c counter) add(n int) {
	c.n += n // want `c.n is assigned in a copy`
}
