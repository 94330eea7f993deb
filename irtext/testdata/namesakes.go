// Things that Go spells alike, and names that the text form has a use for.
package main

import (
	html "html/template"
	"text/template"
	"unsafe"
)

type (
	T      struct{ n int }
	error  struct{ code int }
	alias  = T
	embeds struct {
		alias
		*template.Template `json:"a b // c"`
		_                  [0]func()
	}
	pair[K comparable, V any] struct {
		key   K
		value V
	}
	getter[V any] interface{ get() V }
)

func (p pair[_, V]) get() V { return p.value }
func (pair[_, _]) _()       {}
func (T) init()             {}

func init() { println(1) }
func init() { func() { println(2) }() }
func _()    {}
func _()    {}

func zero[V any]() (v V)   { return }
func outer() T             { return T{} }
func hides[T any](x T) T   { _ = outer(); return x }
func first[int any](x int) { _ = len([]int{x}) }

func local[V any](v V) any {
	type node struct {
		v    V
		next *node
	}
	return node{v: v}
}

func locals() (any, any) {
	type T struct{ n int }
	a := T{}
	{
		type T struct{ n int }
		return a, T{}
	}
}

func words(v1, add, b0, nil, true int, 日本 string) int {
	x := v1
	if x := add; x > b0 {
		return x + nil + true + len(日本)
	}
	return x
}

func constants(c chan (<-chan int), f func(...int) func()) {
	println(1e300, float32(0.1), 1+2i, complex64(0), uint64(1<<64-1), -1<<63, "a\"\n\xff // \u00e9", unsafe.Pointer(nil))
}

func main() {
	var g getter[int] = pair[string, int]{}
	println(g.get(), zero[int](), zero[uint](), hides(1), local("a"), error{}.code)
	_, _, _ = new(html.Template), embeds{}.n, g.get
	_, _ = g.get, g.(interface{ Unwrap() int }).Unwrap()
}
