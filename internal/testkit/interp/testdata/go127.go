//go:build go1.27

// What Go 1.27 added to the language.
package main

func trace(n int) int {
	println("trace", n)
	return n
}

type Core struct{ Pad, ID int }

type Base struct {
	Core
	Name string
	Any  any
}

type User struct {
	Age int
	Base
	Pad  int // hides Core's
	Next *User
}

type Holder[T any] struct{ Held T }

type Shelf[T any] struct {
	Holder[T]
	Count int
}

func shelve[T any](v T) Shelf[T] { return Shelf[T]{Count: 1, Held: v} }

func literalOf[S User]() S { return S{ID: 12} }

var global = User{ID: 3, Name: "global"}

func promotedKeys() {
	u := User{ID: trace(1), Age: trace(2), Any: trace(3), Pad: trace(4), Name: "n"}
	println(u.ID, u.Age, u.Any.(int), u.Pad, u.Core.Pad, u.Name, u.Next == nil)
	whole := &User{Core: Core{5, 6}, Any: nil, Next: &User{ID: 7}}
	println(whole.Core.Pad, whole.ID, whole.Any == nil, whole.Next.ID, whole.Name == "")
	list, table := []*User{{ID: 8}, {Age: 8, ID: 8}}, map[Base]User{{ID: 9}: {ID: 10}}
	println(list[0].ID, list[0].Age, list[1].ID, table[Base{Core: Core{ID: 9}}].ID)
	println(shelve("s").Held, shelve(11).Count, literalOf[User]().ID, global.ID, global.Name)
	println(struct{ Base }{ID: 13}.ID, User{ID: 1} == User{Base: Base{Core: Core{ID: 1}}})
}

type Box struct{ calls int }

func (b *Box) Same[T any](v T) T {
	b.calls++
	return v
}

func (b Box) Pair[A, B any](a A, c B) (B, A) { return c, a }

func (Box) Sum[T int8 | int](values ...T) (sum T) {
	for _, v := range values {
		sum += v
	}
	return sum
}

func (Box) Zero[T any]() (zero T) { return zero }

func (Box) Rescue[T any](tag T) { println("rescued", recover().(int)) }

func (Box) Each[T any](a, b T) func(func(T) bool) {
	return func(yield func(T) bool) { _ = yield(a) && yield(b) }
}

func (b Box) Down[T int8](n T) T {
	if n == 0 {
		return 100
	}
	return b.Down(n-1) + 100
}

type Outer struct {
	n int
	*Box
}

// Its type is that of (*Box).Same, and that of pair is that of Box.Pair.
func same[T any](b *Box, v T) T { return v }

func pair[A, B any](b Box, a A, c B) (B, A) { return c, a }

func two() (int, string) { return 2, "two" }

func genericMethods() {
	var b Box
	println(b.Same(1), b.Same[int8](2), b.Same("3"), (b.Same[any])(4).(int), b.Same[*Box](nil) == nil)
	println(b.Pair(two()))
	println(b.Pair[float32](1.5, true))
	println(b.Pair[string, int]("a", 5))
	println(b.Sum[int8](100, 100), b.Sum(100, 100), b.Sum([]int{1, 2}...), b.Sum[int](), b.Zero[string]() == "", b.Down(2))
	println(Outer{Box: &b}.Same(6))
	for v := range b.Each("x", "y") {
		println(v)
	}

	value, values := b.Same[int], b.Pair[int, string]
	var inferred func(string) string = b.Same
	println(value(7), inferred("8"))
	println(values(9, "nine"))

	expr := (*Box).Same[bool]
	println(expr(&b, true), same(&b, false), same[bool](&b, true))
	println(pair[uint, bool](b, 1, true))
	println(Box.Pair[uint, bool](b, 2, false))
	println((*Box).Pair(&b, 3, "c"))
	println(Outer.Same(Outer{Box: &b}, 10), b.calls)

	defer b.Rescue("tag")
	defer b.Same[int](trace(11))
	panic(12)
}

type Cell[T any] struct{ v T }

func (c Cell[T]) Map[U any](f func(T) U) Cell[U] { return Cell[U]{f(c.v)} }

func (c *Cell[T]) Both[U any](u U) (any, any) { return c.v, func() any { return u }() }

func (c Cell[_]) Wrap[U int8 | int16](u U) U { return u * 100 }

func (c Cell[T]) Into[S ~[]T](s S) S { return append(s, c.v) }

func (c Cell[T]) Swap[U any](u U) (any, any) {
	both := (&Cell[U]{u}).Both[T]
	return both(c.v)
}

func genericReceivers() {
	c := Cell[int]{20}
	println(c.Map(func(n int) string { return "mapped" }).Map(func(s string) int { return len(s) }).v)
	first, second := c.Both("u")
	println(first.(int), second.(string))
	first, second = c.Swap(true)
	println(first.(bool), second.(int))
	println(c.Wrap(int8(3)), c.Wrap(int16(3)), c.Into([]int{1})[1], Cell[int].Wrap[int8](c, 2))
}

// A generic method implements no interface.
type Named interface{ Name() string }

type Plain struct{}

func (Plain) Name() string { return "plain" }

type Generic struct{}

func (Generic) Name[T any]() string { return "generic" }

func interfaces() {
	_, plain := any(Plain{}).(Named)
	_, generic := any(Generic{}).(Named)
	println(plain, generic, Generic{}.Name[int]())
}

func double[T int8 | int](v T) T { return v + v }

func second[A, B any](a A, b B) B { return b }

type Op func(int8) int8

type Ops struct {
	Holder[Op]
	wide func(int) int
}

func inference() {
	var b Box
	keyed, ordered := Ops{Held: double, wide: b.Same[int]}, Ops{Holder[Op]{double}, double}
	list, table := []Op{double, b.Same[int8]}, map[int]func(int, string) string{1: second[int, string], 2: second}
	println(keyed.Held(100), keyed.wide(100), ordered.Held(100), ordered.wide(100), list[0](100), list[1](100))
	println(table[1](1, "one"), table[2](2, "two"), Op(double)(100), (func(int) int)(double)(100))
	list[1], keyed.wide = double, double
	list = append(list, double[int8])
	println(list[1](100), list[2](100), keyed.wide(100))
}

func main() {
	promotedKeys()
	genericMethods()
	genericReceivers()
	interfaces()
	inference()
}
