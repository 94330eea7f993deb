package main

import "reflect"

type shape interface{ area() int }

type square struct{ side int }

func (s square) area() int { return s.side * s.side }

type framed struct{ *square }

func same[T any](x T) T { return x }

func once(yield func(int) bool) { yield(1) }

func cleanUp() {}

func rarely(int) int { return 0 }

func (square) Draw() {}

type box[T any] struct{}

func (box[T]) open() {}

func generic[T any]() {
	open := box[T].open
	open(box[T]{})
	identity := same[*T]
	identity(nil)
}

func main() {
	generic[int]()
	defer cleanUp()
	var s shape = framed{&square{2}}
	bound := s.area
	s.area()
	bound()
	for range once {
		defer func() {}()
	}
	for i := range 1_000_000 {
		f := same[int]
		if i == 777_777 {
			f = rarely
		}
		f(i)
	}
	rarely(0)
	reflect.TypeOf(square{}).Method(0).Func.Interface().(func(square))(square{})
}
