// Package library gets no pointer analysis, so only the places of addresses count.
package library

type pair struct{ a, b int }

var (
	limit, total, lent, never int
	Exported                  int
	keep                      *int
)

func bump()      { total++ }
func bumpDeep()  { bump() }
func set(p *int) { *p = 1 }
func Prepare()   { limit, keep = 3, &lent }

func scratch() *pair {
	p := new(pair)
	p.a = 1
	return p
}

func Globals(n int, p *int, f func()) {
	for range n {
		bumpDeep()
		*p = 1
		println(limit)    // hoisted: load limit
		println(total)    // stays: load total
		println(lent)     // stays: load lent
		println(Exported) // stays: load Exported
	}
	for range n {
		total++
		scratch()
		println(lent)     // hoisted: load lent
		println(Exported) // hoisted: load Exported
	}
	for range n {
		set(p)
		println(lent) // stays: load lent
	}
	for range n {
		f()
		println(never)    // hoisted: load never
		println(limit)    // stays: load limit
		println(Exported) // stays: load Exported
	}
}

func Parameters(p, q *pair, s []int) {
	for i := 0; i < p.a; i++ { // hoisted: load
		p.b = i
	}
	for i := 0; i < p.a; i++ { // stays: load
		q.b = i
	}
	for i := 0; i < p.a; i++ { // stays: load
		*p = pair{}
	}
	for i := 0; i < p.a; i++ { // stays: load
		lent = i
	}
	for i := 0; i < p.a; i++ { // stays: load
		s = append(s, i)
	}
	made := make([]int, 9)
	for i := 0; i < p.a; i++ { // hoisted: load
		made[i], total = i, i
	}
	println(made)
}

func Captured(n int, call func(func())) {
	fixed, own, nested := 1, 1, 1
	own++
	call(func() {
		for range n {
			call(func() { nested++ })
			println(fixed) // hoisted: load fixed
			println(own)   // stays: load own
		}
	})
	for range n {
		call(nil)
		println(own)    // hoisted: load own
		println(nested) // stays: load nested
	}
}

func (p *pair) grow() { p.a++ }

func Leaks(n int, c bool, call func(func())) {
	var bound, merged, other pair
	var sliced, copied [2]int
	grow, p, s := bound.grow, &other, sliced[:]
	if c {
		p = &merged
	}
	for range n {
		grow()
		println(bound.a) // stays: load
	}
	for range n {
		p.a++
		println(merged.a) // stays: load
	}
	for i := range n {
		s[i] = 1
		println(sliced[0]) // stays: load
	}
	for range n {
		copy(copied[:], s)
		println(copied[0]) // stays: load
	}
	var late int
	for range n {
		set(keep)
		println(late) // stays: load late
		keep = &late
	}
}

func Generic[P *int, S ~[]int](n int, p P, s S) {
	for range n {
		*p = 1
		println(lent) // stays: load lent
	}
	var local int
	q := P(&local)
	for range n {
		*q++
		println(local) // stays: load local
	}
	for range n {
		clear(s)
		println(lent) // stays: load lent
	}
}
