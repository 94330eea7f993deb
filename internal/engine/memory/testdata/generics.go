// What a generic function does to memory depends on its type arguments.
package main

func setFirst[T ~[]int | ~*[2]int | ~[2]int](x T) { x[0] = 9 }

func elements() {
	s := []int{1, 2}
	p := &s[0]
	*p = 1
	setFirst(s)
	n := *p
	println(n) // want: unknown

	var pointedTo, copied [2]int
	p, q := &pointedTo[0], &copied[0]
	*p, *q = 1, 1
	setFirst(&pointedTo)
	setFirst(copied)
	n = *p
	println(n) // want: unknown
	n = *q
	println(n) // want: 1
}

func throughLocalType[T any](p *int) {
	type holder[U any] struct{ p *int }
	if h, ok := any(holder[T]{p}).(holder[int]); ok {
		*h.p = 4
	}
}

func localTypes() {
	same, other := 1, 1
	throughLocalType[int](&same)
	throughLocalType[string](&other)
	println(same)  // want: unknown
	println(other) // want: 1
}

func main() {
	elements()
	localTypes()
}
