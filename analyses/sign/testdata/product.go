package main

func ranges(n int, x int32) {
	three := 3
	seven := three + 4
	println(seven) // want: +
	for i := 0; i < n; i++ {
		for j := i + 1; j < n; j++ {
			if i == j-2 {
				println(j) // want: +
			}
		}
		println(i) // want: 0+
	}
	for i := n; i > 0; i-- {
		println(i) // want: +
	}
	for d := 1 << 20; d != 2; d = d/2 + 1 {
		println(d) // want: +
	}
	if x != 0 && x > -10 && x < 10 {
		triple := x * 3
		println(triple) // want: -+
	}
	if x != 0 && x >= 0 {
		x--
		println(x) // want: 0+
	}
}

func constants(x int, p *int) {
	mode, scale := "fast", 2.5
	if mode != "fast" || scale < 1 {
		println(x) // want: dead
	}
	n := len(mode)
	println(n) // want: +
	if p == nil && p != nil {
		println(x) // want: dead
	}
	if x > 64 && x < 66 && string(rune(x)) != "A" {
		println(x) // want: dead
	}
}

func testedAfterTheStep(n int, m int32) {
	for i := 0; ; {
		i++
		println(i) // want: +
		if i >= n {
			break
		}
	}
	for i := int32(0); ; {
		i--
		println(i) // want: -
		if i <= m {
			break
		}
	}
	p := 1
again:
	p *= 3
	println(p) // want: +
	if p < 1000 {
		goto again
	}
	for i := 0; ; {
		i += 2
		println(i) // want: unknown
		if i >= n {
			break
		}
	}
}

func namedConditions(x, y int) {
	ok := x > 0
	if ok {
		println(x) // want: +
	}
	if zero := 0 == x; !zero {
		println(x) // want: -+
	}
	stale := x > 0
	x = y
	if stale {
		println(x) // want: unknown
	}
	var spoil func()
	var old bool
	for range 2 {
		old = y > 0
		spoil()
		if old {
			println(y) // want: unknown
		}
		spoil = func() { old = true }
	}
}
