package p

import "errors"

func isDigit(n int) bool { return n >= 0 && n <= 9 }

func isNotDigit(n int) bool { return !isDigit(n) }

func validate(n int) error {
	if n < 1 {
		return errors.New("small")
	}
	if n > 4 {
		return errors.New("large")
	}
	return nil
}

func mustFit(n int, s string) {
	if n < 0 || n >= len(s) {
		panic("out of range")
	}
}

func assert(holds bool) {
	if !holds {
		panic("failed")
	}
}

func isShort(s string) bool { return len(s) <= 2 }

func changes(n int) bool {
	n -= 100
	return n >= 0 && n <= 9
}

func Helpers(a, b, c, d, e, f int, s string) {
	if isDigit(a) {
		println(a) // want: [0, 9]
	} else {
		println(a) // want: unknown
	}
	if !isNotDigit(b) {
		println(b) // want: [0, 9]
	}
	if err := validate(c); err == nil {
		println(c) // want: [1, 4]
	}
	mustFit(d, "abc")
	println(d) // want: [0, 2]
	assert(e == 6)
	println(e) // want: [6, 6]
	if changes(f) {
		println(f) // want: unknown
	}
	if isShort(s) {
		n := len(s)
		println(n) // want: [0, 2]
	}
}

func Default(n int) {
	if !isDigit(n) {
		n = 0
	}
	println(n) // want: [0, 9]
}

func Saved(n int, other bool) {
	small := n >= 0 && n < 4
	if other {
		println("between")
	}
	if small {
		println(n) // want: [0, 3]
	}
	n++
	if small {
		println(n) // want: unknown
	}
}

func Copy(n int) {
	m := n
	if n == 2 {
		println(m) // want: [2, 2]
	}
}

func Flag(s string) {
	n, ok := 0, false
	if s != "" {
		n, ok = 8, true
	}
	if ok {
		println(n) // want: [8, 8]
	}
}

func TestedTwice(k int) {
	n := 0
	if k > 3 {
		n = 8
	}
	if 3 < k {
		println(n) // want: [8, 8]
	}
	if k <= 3 {
		println(n) // want: [0, 0]
	}
	k--
	if k > 3 {
		println(n) // want: [0, 8]
	}
}

func EarlierTrip(next func() int) {
	seen := false
	for {
		n := next()
		if seen {
			println(n) // want: unknown
		}
		if !isDigit(n) {
			return
		}
		seen = true
	}
}

func NotANumber(x float64) {
	n := 0
	if x < 1 {
		n = 8
	}
	if !(x >= 1) {
		println(n) // want: [0, 8]
	}
}

func Lengths(s []int, m map[int]int) {
	if len(s) > 2 && len(s) < 5 {
		n := len(s)
		println(n) // want: [3, 4]
		n = len(s[1:])
		println(n) // want: [2, 3]
	}
	if len(s) > 8 {
		s = s[:8]
	}
	n := len(s)
	println(n) // want: [0, 8]
	if len(m) == 1 {
		clear(m)
		n = min(len(m), 5)
		println(n) // want: [0, 5]
	}
}
