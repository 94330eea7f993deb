package main

func set(p *int, n int) { *p = n }

func relay(p *int) { set(p, 7) }

func sometimes(p *int, do bool) {
	if do {
		*p = 1
	}
}

func show(p *int) {
	v := *p
	println(v) // want: 4
}

func intoAndOutOfCallees(do bool) {
	x := 1
	relay(&x)
	println(x) // want: 7
	x = 4
	show(&x)
	y := 1
	sometimes(&y, do)
	println(y) // want: 1
}

func twoNames(p, q *int) {
	*p = 1
	*q = 2
}

func aliasedArguments() {
	x := 0
	twoNames(&x, &x)
	println(x) // want: unknown
}

func closures() {
	x := 1
	read := func() {
		println(x) // want: 2
	}
	write := func() { x = 3 }
	x = 2
	read()
	write()
	println(x) // want: 3
}

type point struct{ x, y int }

func origin() point { return point{y: 2} }

func (p point) height() int { return p.y }

func pair() (point, string) { return origin(), "ok" }

func structValues() {
	p, s := pair()
	x, h, f := p.x, p.height(), p.height
	println(x) // want: 0
	println(h) // want: 2
	println(s) // want: "ok"
	var shape interface{ height() int } = p
	a, b := shape.height(), f()
	println(a) // want: 2
	println(b) // want: 2
}

func same[T any](x T) T { return x }

func sum[T int8 | int](x T) T {
	println(x) // want: unknown
	return x + x
}

type cell[T any] struct{ value T }

func (c *cell[T]) put(x T) { c.value = x }

func generics() {
	a, b, p := same(3), same("b"), same(point{5, 6})
	y := p.y
	println(a) // want: 3
	println(b) // want: "b"
	println(y) // want: 6
	n := sum[int8](100)
	println(n) // want: unknown
	var c cell[point]
	c.put(point{8, 9})
	v := c.value.y
	println(v) // want: 9
}

func cleanup() {}

func deferring() int {
	defer cleanup()
	return 7
}

func overridden() (n int) {
	defer func() { n = 5 }()
	return 1
}

func perhapsOverridden(do bool) (n int) {
	if do {
		defer func() { n = 5 }()
	}
	return 1
}

func lastDeferredRunsFirst() (n int) {
	defer func() { n = 5 }()
	defer func() { n = 6 }()
	return 1
}

func halfway(fail bool) (n int) {
	defer func() { _ = recover() }()
	n = 1
	if fail {
		panic("stop")
	}
	n = 2
	return
}

func once(yield func() bool) { yield() }

func deferredInALoopBody() (n int) {
	for range once {
		defer func() { n = 2 }()
	}
	return 1
}

func deferredCopy(p *int, s []int) {
	defer copy(s, []int{9})
	*p = 1
}

func defers(flag bool) {
	a, b, c, d, e, f := deferring(), overridden(), perhapsOverridden(flag), lastDeferredRunsFirst(), halfway(flag), deferredInALoopBody()
	println(a) // want: 7
	println(b) // want: 5
	println(c) // want: unknown
	println(d) // want: unknown
	println(e) // want: unknown
	println(f) // want: unknown
	s := []int{0}
	p := &s[0]
	deferredCopy(p, s)
	g := *p
	println(g) // want: unknown
}

func next(p *int) int {
	*p = 2
	return 0
}

func openOrder() {
	x := 1
	y := x + next(&x)
	println(y) // want: unknown
	z := 1
	w := z + next(&x)
	println(w) // want: 1
}

func unimplemented() int { panic("not yet") }

func neverCalled(n int) {
	a := 10
	p := &a
	*p = 20
	println(a) // want: 20
	println(n) // want: unknown
	if b := unimplemented(); b > 0 {
		println(a) // want: dead
	}
}

func calledFromDeadCode() {
	a := 1
	println(a) // want: 1
}

func main() {
	for _, flag := range []bool{true, false} {
		intoAndOutOfCallees(flag)
		defers(flag)
	}
	aliasedArguments()
	closures()
	structValues()
	generics()
	openOrder()
	if debug := false; debug {
		calledFromDeadCode()
	}
}
