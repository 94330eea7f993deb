package main

func signs(x, y int8, u uint, s []int) {
	println(x) // want: unknown
	println(u) // want: 0+
	n := len(s)
	println(n) // want: 0+
	if y > 0 && x >= y {
		println(x) // want: +
		sum, rest := x+y, x%y
		println(sum)  // want: -+
		println(rest) // want: 0+
		if sum == 0 {
			println(sum) // want: dead
		}
	}
	if x != 0 {
		negated, mixed := -x, x|y
		println(negated) // want: -+
		println(mixed)   // want: -+
	}
	if x < 0 {
		negated := -x
		println(negated) // want: -+
	}
	three := 3
	seven := three + 4
	println(seven) // want: -+
}
