package main

import "os"

type node struct {
	next *node
	v    int
}

func set(p *int) { *p = 5 }

func sharedHelper() {
	a, b := 1, 1
	set(&a)
	println(b) // want: 1
	set(&b)
	println(a) // want: 5
}

var parked *int

func setParked(p *int) { set2(parked) }

func set2(p *int) { *p = 6 }

func reachedOtherwise() {
	a, b, c := 1, 1, 1
	parked = &a
	setParked(&b)
	println(a) // want: unknown
	run(func() { set2(&c) })
	println(c) // want: unknown
}

func run(f func()) { f() }

func reloaded(n *node) {
	n.next.v = 8
	v := n.next.v
	println(v) // want: 8
}

func stored(pp **int, q *int) {
	*pp = q
	**pp = 4
	v := *q
	println(v) // want: 4
}

func relink(n *node) int {
	n.next = &node{v: 3}
	return 0
}

func relinked(n, alias *node) {
	n.next.v = 8
	alias.next = &node{v: 2}
	v := n.next.v
	println(v) // want: unknown
	n.next.v = 8
	relink(alias)
	v = n.next.v
	println(v) // want: unknown
	n.next.v = 8
	for range 2 {
		v = n.next.v
		println(v) // want: unknown
		alias.next = &node{v: 2}
	}
	n.next.v = 8
	v, _ = n.next.v, relink(alias)
	println(v) // want: unknown
}

func relinkedByGoroutine(n *node) {
	turn := make(chan bool)
	go func() {
		<-turn
		relink(n)
		turn <- true
	}()
	n.next.v = 8
	turn <- true
	<-turn
	v := n.next.v
	println(v) // want: unknown
}

type guard struct{}

func (guard) stop() { _ = recover() }

// Only a recover in the deferred function itself stops a panic.
func defersNoRecover(fail bool) int {
	defer func() {
		os.Getpid()
		guard{}.stop()
	}()
	if fail {
		panic("no")
	}
	return 4
}

func defersMethodValue(fail bool) int {
	stop := guard{}.stop
	defer stop()
	if fail {
		panic("no")
	}
	return 4
}

func defersDeferredRecover(fail bool) int {
	defer func() { defer recover() }()
	if fail {
		panic("no")
	}
	return 4
}

func main() {
	sharedHelper()
	reachedOtherwise()
	reloaded(&node{next: &node{}})
	stored(new(*int), new(int))
	n := &node{next: &node{}}
	relinked(n, n)
	relinkedByGoroutine(&node{next: &node{}})
	for _, fail := range []bool{false, true} {
		a, b := defersMethodValue(fail), defersDeferredRecover(fail)
		println(a) // want: unknown
		println(b) // want: unknown
		c := defersNoRecover(fail && len(os.Args) > 9)
		println(c) // want: 4
	}
}
