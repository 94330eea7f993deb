// Two definitions of x reach the return, so it needs a phi. One of y does.
package diamond

func F(c bool) int {
	var x int
	y := 10
	if c {
		x = 1
	} else {
		x = 2
	}
	return x + y
}
