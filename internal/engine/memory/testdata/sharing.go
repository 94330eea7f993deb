package main

import (
	"errors"
	"os"
	"sort"
	"sync"
	"unsafe"
)

type reader interface{ read() int }

type hidden struct{}

func (hidden) read() int { return late }

func three() int { return 3 }

var (
	errEarly = errors.New("early")
	computed = three()
	plain    = 4
	version  = "dev"
	copied   = version
	config   = struct{ name string }{"fixed"}
	sneaked  = reader(hidden{}).read()
	late     = three()
	later    = 5
	level    int
)

func raise() { level = 9 }

func packageVariables() {
	println(computed) // want: 3
	println(plain)    // want: 4
	println(version)  // want: unknown
	println(copied)   // want: unknown
	name := config.name
	println(name)    // want: "fixed"
	println(sneaked) // want: unknown
	println(later)   // want: 5
	raise()
	println(level) // want: 9
	os.Hostname()
	println(level) // want: 9
}

func afterWaiting() {
	var wg sync.WaitGroup
	x, mine := 1, 1
	p := &mine
	wg.Add(1)
	begin := make(chan bool)
	go func() {
		<-begin
		x = 3
		wg.Done()
	}()
	x, *p = 2, 2
	println(x) // want: 2
	close(begin)
	wg.Wait()
	println(x)    // want: unknown
	println(mine) // want: 2
}

func handOver(c chan bool) {
	c <- true
	<-c
}

// The writer is the activation that made the variable, on the first goroutine.
func writtenByItsOwner() {
	x, c := 0, make(chan bool)
	go func() {
		<-c
		x = 1
		handOver(c)
		println(x) // want: unknown
		c <- true
	}()
	handOver(c)
	x = 2
	handOver(c)
}

func calledBack() {
	calls := 0
	sort.Search(4, func(int) bool { calls = 1; return true })
	println(calls) // want: unknown
}

type guarded struct {
	mu sync.Mutex
	n  int
}

func besideALock() {
	var g guarded
	g.n = 1
	g.mu.Lock()
	n := g.n
	println(n) // want: 1
}

func pointerArithmetic() {
	s := struct{ a, b int32 }{1, 2}
	*(*int32)(unsafe.Add(unsafe.Pointer(&s.a), 4)) = 3
	b := s.b
	println(b) // want: unknown
}

type record struct{ a, b int }

// Nothing calls it, so its pointers may be any, and may be the same.
func fromOutside(p, q *record) {
	p.a, p.b = 1, 2
	a := p.a
	println(a) // want: 1
	q.a = 3
	a = p.a
	println(a) // want: unknown
	p.a = 4
	os.Hostname()
	a = p.a
	println(a) // want: unknown
}

func main() {
	packageVariables()
	afterWaiting()
	writtenByItsOwner()
	calledBack()
	besideALock()
	pointerArithmetic()
	println(errEarly != nil)
}
