// What generated programs leave out.
package main

type namer interface{ name() string }

type leaf struct{ n int }

func (l *leaf) name() string { l.n++; return "green" }

type twig struct{ *leaf }

type branch struct {
	namer
	weight int
}

type rescuer struct{}

func (rescuer) rescue() { println(recover() != nil) }

func attempt(f func()) {
	defer func() { println(recover() != nil) }()
	f()
}

func replaced() (r int) {
	defer func() { r = recover().(int) }()
	defer func() { panic(2) }()
	panic(1)
}

func throughMethodValue() {
	rescue := rescuer{}.rescue
	defer rescue()
	panic("x")
}

func tooDeep() {
	defer func() { func() { println(recover() != nil) }() }()
	panic("x")
}

// rangeOverArrays shows which range expressions are evaluated: those panic.
func rangeOverArrays(rows [][3]int, p *[3]int, i int) {
	attempt(func() {
		for range rows[i] {
		}
	})
	attempt(func() {
		for _, _ = range rows[i] {
		}
	})
	attempt(func() {
		for _, _ = range *p {
		}
	})
	attempt(func() {
		for _, _ = range p {
		}
	})
	attempt(func() {
		for range func() [][3]int { return rows }()[i] {
		}
	})
	attempt(func() {
		for range *func() *[3]int { return p }() {
		}
	})
}

func main() {
	l := &leaf{}
	var n namer = branch{namer: twig{l}}
	println(n.name())
	println(namer.name(n))
	println(l.n, replaced())
	throughMethodValue()
	attempt(tooDeep)

	bytes, runes := []byte("hé"), []rune("hé\xff")
	bytes = append(bytes, "llo"...)
	println(copy(bytes, "H"))
	println(string(bytes), string(runes), len(runes), [2]byte(bytes)[1])
	attempt(func() { _ = [9]byte(bytes) })
	attempt(func() { _ = any(bytes) == any(bytes) })
	attempt(func() { map[any]int{}[bytes] = 1 })
	attempt(func() { var m map[int]int; m[0] = 1 })
	attempt(func() { size := -1; _ = make([]int, size) })
	attempt(func() { var p *[3]int; println(len(p), cap(p)) })
	attempt(func() { panic(nil) })
	rangeOverArrays(nil, nil, 5)

	m := map[string]int{"a": 1, "b": 2}
	visits := 0
	for range m {
		visits++
		clear(m)
	}
	print(visits, len(m), "\n")

	c := make(chan int, 2)
	c <- 1
	select {
	case c <- 2:
	default:
	}
	println(len(c), cap(c))
	close(c)
	for v := range c {
		println(v)
	}
	select {
	case v, ok := <-c:
		println(v, ok)
	}
	attempt(func() { c <- 3 })
	attempt(func() { close(c) })
}
