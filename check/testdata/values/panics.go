// Package values holds a case for each rule. A line that ends in "want: RULE text"
// has a finding whose message contains the text, and no other line has any.
package values

import (
	"errors"
	"io"
	"os"
	"runtime"
)

type node struct {
	next *node
	n    int
}

func DivideByZero(a, b int) int {
	if b == 0 {
		return a / b // want: value/divzero b is always 0
	}
	if a > 0 {
		return b % (a &^ a >> 70) // want: value/divzero the divisor
	}
	return a / b
}

func EmptyAverage(total int) int {
	var all []int
	return total / len(all) // want: value/divzero
}

func MaybeZero(a int, flag bool) (int, float64) {
	d, f := 0, 0.0
	if flag {
		d = 2
	}
	return a / d, 1 / f
}

const size = 4

func Indices(which int, s []int, text string) int {
	var array [size]int
	switch which {
	case 0:
		i := size
		return array[i] // want: value/bounds it is 4, and the length is 4
	case 1:
		return make([]int, size)[size] // want: value/bounds the length is 4
	case 2:
		pair := append([]int{1}, 2)
		return pair[1] + pair[2] // want: value/bounds it is 2, and the length is 2
	case 3:
		return s[len(s)] // want: value/bounds it equals the length
	case 4:
		if len(s) == 0 {
			return s[0] // want: value/bounds the length is 0
		}
		return s[0]
	case 5:
		if len(text) < 3 {
			return int(text[2]) // want: value/bounds the length is from 0 to 2
		}
	case 6:
		tail := array[1:]
		return tail[3] // want: value/bounds the length is 3
	case 7:
		empty := make([]int, 0, 10)
		empty[0] = 1 // want: value/bounds the length is 0
	case 8:
		i := 0
		for i < size {
			i++
		}
		return array[i] // want: value/bounds it is 4
	}
	if which < 0 {
		return s[which] // want: value/bounds it is at most -1
	}
	return 0
}

func InRange(s []int, n int) int {
	if len(s) == 0 {
		s = append(s, 1)
		return s[0]
	}
	var grown []int
	for i := range n {
		grown = append(grown, i)
	}
	for _, x := range []int{} {
		n += x
	}
	short := make([]int, 0, 8)
	return grown[5] + short[:4][3] + s[len(s)-1] + len(s[len(s):])
}

func Sizes(n int, s []byte) any {
	low, high, word := 3, 2, "ab"
	switch {
	case n < 0:
		return make([]int, n) // want: value/bounds at most -1
	case n == 1:
		return make(chan int, n-2) // want: value/bounds it is -1
	case n == 2:
		return make([]int, low, high) // want: value/bounds the capacity is 2
	case n == 3:
		return s[low:high] // want: value/bounds the high bound is 2, and the low bound is 3
	case n == 4:
		return word[:low] // want: value/bounds the length is 2
	case n == 5:
		return [4]byte(s[:low]) // want: value/bounds the array needs 4
	}
	return make(map[int]int, -n)
}

func Nils(p *node, r io.Reader, f func(), which int) int {
	if p == nil {
		if which > 0 {
			return p.n // want: value/nil p is always nil
		}
		return p.next.n
	}
	if r == nil && which > 0 {
		r.Read(nil) // want: value/nil nil interface
	}
	if f == nil {
		f() // want: value/nil nil function
	}
	var counts map[string]int
	if counts["a"] > which {
		counts["a"]++ // want: value/nil nil map
	}
	return p.n
}

func (p *node) Len() int {
	if p == nil {
		return 0
	}
	return 1 + p.next.Len()
}

func HarmlessNils() int {
	var p *node
	var array *[2]int
	for i := range array {
		println(i)
	}
	return p.Len() + len(array)
}

func Crash() { *(*int)(nil) = 0 }

func Recovers() {
	defer func() { recover() }()
	var p *int
	*p = 1
}

func Dead(a int) int {
	zero := 0
	if runtime.GOOS == "none" {
		println(func() int { var p *node; return p.n }())
		return a / zero
	}
	return a
}

type limits struct{ workers int }

func perWorker(l limits, total int) int {
	return total / l.workers // want: value/divzero
}

func Share(total int) int { return perWorker(limits{}, total) }

var (
	cache map[string]int
	hook  func()
)

func Remember(key string) {
	cache[key] = 1 // want: value/nil cache is always nil
}

func OnOtherPlatform(name string) {
	if name == "other" {
		hook()
	}
}

func NeverReturns() {
	for {
		var p *int
		*p = 0
	}
}

func unsupported() (*node, error) { return nil, errors.ErrUnsupported }

func notYet() (*node, error) { return nil, errors.New("not yet") }

func none() *node { return nil }

func count(p *node) int { return p.n }

func Stubs(which int) int {
	if p, err := unsupported(); err == nil {
		return p.n
	}
	if p, err := notYet(); err == nil {
		return count(p)
	}
	if which > 0 {
		return none().n // want: value/nil
	}
	p := none()
	if p == nil {
		os.Exit(1)
	}
	return p.n
}

var Closure = func(n int) func() int {
	return func() int {
		var p *node
		return n + p.n // want: value/nil
	}
}
