// Each store here is read by a way that a simpler engine would miss.
package main

type pair struct {
	a, b int
	in   struct{ c, d int }
	xs   [3]int
}

var (
	kept  func()
	saved *int
)

func run(do func())   { do() }
func twice(do func()) { do(); do() }
func keep(do func())  { kept = do }
func try(do func()) {
	defer func() { recover() }()
	do()
}
func fail()             { var m map[int]int; m[0] = 0 }
func set(p *int, n int) { *p = n }
func peek()             { println(*saved) }

func aliased(p, q *int) {
	*p = 1
	println(*q)
	*p = 2
}

func interleaved(f, g func()) { f(); g() }

func repeated() {
	n := 3
	twice(func() { println(n); n = 4 })
}

func recovered() {
	n := 5
	try(func() { n = 6; fail(); n = 7 })
	println(n)
}

func result() (n int) {
	defer func() { recover() }()
	set(&n, 8)
	n++
	fail()
	n = 9
	return 10
}

func unwound() (n int) {
	defer func() { recover() }()
	run(func() { n = 11; fail(); n = 12 })
	return 13
}

func deferred() (n int) {
	m := 14
	defer func() { n = m }()
	defer func() { m += 15 }()
	for range 2 {
		defer func() { println(m); m = 16 }()
		k := 17
		defer func() { println(k) }()
		k = 18
	}
	m = 19
	return 20
}

func later() {
	n := 21
	keep(func() { println(n); n = 22 })
	n = 23
	kept()
	println(n)
	n = 24
}

func escapesOnce() {
	n, first := 25, true
	twice(func() {
		if first {
			saved, first = &n, false
			return
		}
		n = 26
		peek()
		n = 27
	})
}

func nested() {
	n := 28
	outer := func(inner func()) { n = 29; inner(); n = 30 }
	outer(func() { println(n) })
	interleaved(func() { n = 31 }, func() { println(n) })
}

func (p *pair) show() { println(p.in.d) }

func parts(i int) {
	var p pair
	p.a, p.in.c, p.in.d = 32, 33, 34
	p.xs[0] = 35
	p.xs[i] = 36
	set(&p.b, 37)
	p.show()
	in := p.in
	println(in.c, p.xs[0], p.b)
	p = pair{a: 38}
	println(p.a)
}

func concurrent() {
	n, step := 39, make(chan bool)
	go func() { <-step; println(n); n = 40; step <- true }()
	n = 41
	step <- true
	<-step
	println(n)
	n = 42
}

func each(yield func(int) bool) { _ = yield(43) && yield(44) }

func ranged() (sum int) {
	for n := range each {
		defer func() { sum++ }()
		sum += n
	}
	return sum
}

func main() {
	n := 0
	aliased(&n, &n)
	repeated()
	recovered()
	println(result(), unwound(), deferred(), ranged())
	later()
	kept()
	escapesOnce()
	nested()
	parts(1)
	concurrent()
}
