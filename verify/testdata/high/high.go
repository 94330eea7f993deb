package high

import "example.com/probed/low"

func Make() func() { return func() { low.F() } }
