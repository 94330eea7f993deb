//go:build go1.27

package main

type base struct{ pad, id int }

type user struct {
	base
	age int
}

func promotedKey() {
	u := user{id: 7}
	pad, id, age := u.pad, u.id, u.age
	println(pad) // want: 0
	println(id)  // want: 7
	println(age) // want: 0
}

type box[T any] struct{ held T }

func (b *box[T]) set[U any](held T, to *U, v U) { b.held, *to = held, v }

func (b box[T]) same[U any](v U) U { return v }

func (b box[T]) clobber[U any](to *U, v U) { *to = v }

func genericMethods() {
	b, text := box[int]{1}, "old"
	b.set(2, &text, "new")
	held := b.held
	println(held) // want: 2
	println(text) // want: "new"

	small, large := b.same[int8](3), box[int].same(b, 4)
	println(small) // want: 3
	println(large) // want: 4

	n, write := 5, b.clobber[int]
	if len(text) > 1 {
		write(&n, 6)
	}
	println(n) // want: 6
}

func main() {
	promotedKey()
	genericMethods()
}
