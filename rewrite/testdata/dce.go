package main

type pair struct{ a, b any }

func unused(n, d int, u uint, x, y any, p *pair, s []int, m map[any]int, c chan int, a [4]int) {
	_ = n * d          // erased: mul
	_ = n / d          // kept: div
	_ = n % 2          // erased: rem
	_ = n << d         // kept: shl
	_ = n << u         // erased: shl
	_ = x == y         // kept: eq
	_ = x == nil       // erased: eq
	_ = *p == *p       // kept: eq
	_ = x.(int)        // kept: typeassert
	_, _ = x.(int)     // erased: typeassert
	_ = p.a            // kept: fieldaddr
	_ = &*p            // kept: load
	_ = s[n]           // kept: indexaddr
	_ = s[n:]          // kept: slice
	_ = a[n]           // kept: index
	_ = a[n&3]         // erased: index
	_ = [2]int(s)      // kept: convert
	_ = m[x]           // kept: lookup
	_ = make([]int, n) // kept: makeslice
	_ = new(int)       // erased: alloc
	_ = <-c            // kept: recv
	_ = func() {}      // erased: closure
	if d != 0 {
		_ = n / d // erased: div
	}
}

func cycle(n int) {
	sum := 0
	for i := 0; i < n; i++ { // kept: add
		sum += i // erased: add
	}
}

func folded(n int) {
	zero, debug := 0, false
	println(zero + 2) // erased: add
	println(zero / n) // kept: div
	if debug {        // erased: if
		println(n) // erased: builtin
	}
	println(n / zero) // kept: div
}

func methodValue[E error](e E, n int) {
	_ = e.Error                 // kept: closure
	_ = func() int { return n } // erased: closure
}
