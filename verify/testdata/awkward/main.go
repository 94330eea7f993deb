// Everything here must compile, and behave the same, with a probe in each read.
package main

import (
	"os"
	"runtime"
	"sync"
)

type (
	uint64 string
	uint32 struct{}
	level  int8
	word   string
	flag   bool
)

var true, nil = "shadowed", 7

func (l level) twice() level { return l * 2 }
func (l *level) bump()       { *l++ }

func expect(ok bool, what string) {
	if !ok {
		panic(what)
	}
}

func kinds() {
	var l level = -3
	var w word = "a\n"
	var f flag = 1 < 2
	var small float32 = 0.1
	var none error
	var list []int
	var hook func()
	var big = ^uint(0)
	wave := 2i
	println(l.twice(), w, f, small, none, list, hook, big, wave, len(os.Args), true, nil)
}

func updates() {
	n, m := 1, map[int]level{}
	n++
	n <<= n
	(n) += 2
	for i := uint8(0); i < 3; i++ {
		m[n]--
	}
	l := m[n]
	l.bump()
	expect(n == 10 && l == -2, "updates")
}

var counter uint

func next() uint { counter += 10; return 0 }

func order() {
	expect(counter+next() == 10, "the compiler reads a variable after the call")
}

func labels(n int) int {
	off := 1 > 2
	if off {
		goto inside
	}
	return n
inside:
	n++
loop:
	for range n {
		switch {
		case n > 2:
			n--
			fallthrough
		default:
			continue loop
		}
	}
	select {}
}

func generic[T ~int | ~string](x T) T { times := 2; _ = times; return x + x }

func goroutines() {
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for i := range 100_000 {
				_ = i
			}
		})
	}
	group.Wait()
}

func main() {
	kinds()
	updates()
	order()
	labels(1)
	generic(1)
	goroutines()
	_, _, line, _ := runtime.Caller(0)
	expect(line == 105, "line numbers")
}
