package p

import (
	"log"
	"sync"
)

type Box struct {
	n     int
	inner *Box
	items []int
	mu    sync.Mutex
}

func Field(b *Box) {
	if b.n == 5 {
		n := b.n
		println(n) // want: [5, 5]
	}
	n := b.n
	println(n) // want: unknown
}

func AfterFatal(b *Box) {
	if b.n != 5 {
		log.Fatal("bad")
	}
	n := b.n
	println(n) // want: [5, 5]
}

func Nested(b *Box) {
	if b.inner.n > 0 && b.inner.n < 10 {
		n := b.inner.n
		println(n) // want: [1, 9]
	}
}

func Either(b *Box) {
	if b.n == 1 || b.n == 3 {
		n := b.n
		println(n) // want: [1, 3]
	}
}

func Switch(b *Box) {
	switch b.n {
	case 2, 4:
		n := b.n
		println(n) // want: [2, 4]
	}
}

func Element(b *Box, i int) {
	if b.items[i] == 7 {
		n := b.items[i]
		println(n) // want: [7, 7]
		other := b.items[i+1]
		println(other) // want: unknown
	}
}

func AliasingWrite(b, c *Box, k int) {
	if b.n == 5 {
		c.n = k
		n := b.n
		println(n) // want: unknown
	}
}

func UnknownCall(b *Box, f func()) {
	if b.n == 5 {
		f()
		n := b.n
		println(n) // want: unknown
	}
}

func Synchronisation(b *Box, ready chan bool) {
	if b.n == 5 {
		<-ready
		n := b.n
		println(n) // want: unknown
	}
	if b.n == 6 {
		b.mu.Lock()
		n := b.n
		println(n) // want: unknown
	}
}

func WriteInLoop(b *Box, k int) {
	if b.n == 5 {
		for range 2 {
			n := b.n
			println(n) // want: unknown
			b.n = k
		}
	}
}

func OtherPointer(b *Box) {
	for b != nil {
		next := b.inner
		if b.n == 5 {
			b = next
			n := b.n
			println(n) // want: unknown
		}
		b = next
	}
}

func Captured(n int) func() {
	n++
	return func() {
		if n == 8 {
			println(n) // want: [8, 8]
		}
	}
}

type point struct{ x, y int }

func StructValue(p point) {
	if p.x == 2 {
		x := p.x
		println(x) // want: [2, 2]
		y := p.y
		println(y) // want: unknown
	}
}
