// The compiler sets some variables before any initialiser runs. Through one of
// them, a method can read a variable that it does not name before that is set.
package main

type early struct{}

func (early) run() {
	n := *address
	println(n) // want: unknown
	read()
}

var _ = func(r interface{ run() }) int { r.run(); return 0 }(early{})

var (
	address = &pointedTo
	read    = func() {
		println(captured) // want: unknown
	}
	pointedTo, captured = five(), five()
	plain               = 5
)

//go:noinline
func five() int { return 5 }

func main() {
	println(plain) // want: 5
}
