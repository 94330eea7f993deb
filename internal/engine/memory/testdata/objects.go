package main

func identity(p *int) *int { return p }

func oneObject() {
	x := 1
	*identity(&x) = 2
	println(x) // want: 2
}

func pass(p *int) *int { return p }

func oneObjectEachTime() {
	x := 1
	*pass(&x) = 2
	println(x) // want: 2
}

func handedBack(earlier *int) *int {
	x := 1
	p := earlier
	if p == nil {
		p = &x
	}
	*p = 2
	println(x) // want: unknown
	return &x
}

func nested(depth int) *int {
	x := 1
	p := &x
	if depth > 0 {
		p = nested(depth - 1)
	}
	*p = 2
	println(x) // want: unknown
	return &x
}

func oneForEachTurn() {
	var first *int
	for range 2 {
		x := 1
		if first == nil {
			first = &x
		}
		*first = 2
		println(x) // want: unknown
	}
}

var kept *int

// Two calls make two objects, and the second call writes the first.
func twoActivations() {
	x := 1
	if kept == nil {
		kept = &x
	}
	*kept = 2
	println(x) // want: unknown
}

func chosen(left bool) {
	a, b := 0, 0
	p := &a
	a = 5
	if left {
		p = &b
		b = 5
	}
	v := *p
	println(v) // want: 5
}

func containers(i int) {
	fives := []int{5, 5}
	a := fives[i]
	println(a) // want: 5
	sparse := []int{1: 5}
	b := sparse[i]
	println(b) // want: unknown
	grown := append([]int{5, 5}, 5)
	c := grown[:4][3]
	println(c) // want: unknown
	text := append([]byte{'a'}, "b"...)
	d := text[i]
	println(d) // want: unknown
	table := [2]struct{ x, y int }{{1, 7}, {2, 7}}
	e := table[i].y
	println(e) // want: 7

	m := map[string]int{"k": 3}
	for k, v := range m {
		println(k) // want: "k"
		println(v) // want: 3
	}
	f := m["other"]
	println(f) // want: unknown
}

func channels() {
	zeros, ones := make(chan int, 1), make(chan int, 1)
	zeros <- 0
	select {
	case ones <- 1:
	default:
	}
	for range 2 {
		select {
		case a := <-zeros:
			println(a) // want: 0
		case b := <-ones:
			println(b) // want: unknown
		}
	}
}

func boxes(flag bool) {
	var x any = 4
	if flag {
		x = "four"
	}
	switch v := x.(type) {
	case string:
		println(len(v))
	default:
		n := x.(int)
		println(n) // want: 4
	}
	n, _ := x.(int)
	println(n) // want: unknown
}

func main() {
	oneObject()
	for i := range 2 {
		twoActivations()
		oneObjectEachTime()
		chosen(i == 0)
		containers(i)
		boxes(i == 0)
	}
	handedBack(handedBack(nil))
	nested(1)
	oneForEachTurn()
	channels()
}
