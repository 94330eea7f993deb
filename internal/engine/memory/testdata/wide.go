package main

type eight struct{ a, b, c, d, e, f, g, h int }

// wide has enough leaves for its copies to be skipped.
type wide struct {
	first, second, third, last int
	a, b, c, d, e, f, g, h     eight
}

var unknown = len(func() string { return string(rune(len(make(chan int)))) }())

func setFirst(w wide) wide { w.first = 1; return setSecond(w) }

func setSecond(w wide) wide {
	p := &w
	p.second = 2
	v, _ := pair(*p)
	return v
}

func pair(w wide) (wide, bool) { return w, true }

func chain() {
	w := setFirst(wide{first: 7, second: 8, last: 9})
	first, second, third, last := w.first, w.second, w.third, w.last
	println(first)  // want: 1
	println(second) // want: 2
	println(third)  // want: 0
	println(last)   // want: 9
}

func bump(n *int) { *n = 5 }

func writtenElsewhere() {
	w := wide{first: 1, second: 2, last: 3}
	before := w
	bump(&w.first)
	if unknown > 0 {
		w.second = 4
	}
	after := w
	old, first, second, last := before.first, after.first, after.second, after.last
	println(old)    // want: 1
	println(first)  // want: 5
	println(second) // want: unknown
	println(last)   // want: 3
}

func spin(w wide) wide { w.first = 3; return spin(w) }

func count(w wide, n int) wide {
	if n == 0 {
		return w
	}
	w.first++
	return count(w, n-1)
}

func recursive() {
	w := count(wide{last: 6}, unknown)
	first, last := w.first, w.last
	println(first) // want: unknown
	println(last)  // want: 6
	if unknown < 0 {
		println(spin(w).last)
	}
}

func main() {
	chain()
	writtenElsewhere()
	recursive()
}
