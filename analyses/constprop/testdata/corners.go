package main

func absorbing(x int, u uint8) {
	zero, ones, one, wide := 0, -1, 1, 8
	a, b, c, d := x*zero, zero&x, x|ones, x%one
	println(a) // const: 0
	println(b) // const: 0
	println(c) // const: -1
	println(d) // const: 0
	e, f, g := u>>wide, int8(x)>>wide, x&^ones
	println(e) // const: 0
	println(f) // const: unknown
	println(g) // const: 0
}

// What panics has no value, so the other arm alone reaches the end.
func panicking(x, which int) {
	zero, minus, s := 0, -1, "ab"
	n := 5
	switch which {
	case 0:
		n = x / zero
	case 1:
		n = x << minus
	case 2:
		n = int(s[zero+2])
	case 3:
		n = len(s[zero+1 : zero])
	}
	println(n) // const: 5
}

func fused(z float64) {
	a, b, c := 0.1, 10.0, -1.0
	p := a * b
	println(p) // const: 1
	sum, negated, doubled, rounded := p+c, -p-c, p*2+c, float64(p)+c
	println(sum)     // const: unknown
	println(negated) // const: unknown
	println(doubled) // const: unknown
	println(rounded) // const: 0
	exact := b*b + c
	println(exact) // const: 99
	if z > 0 {
		p = 1
	}
	println(p) // const: 1
	either := p + c
	println(either) // const: unknown

	huge, tiny, half := 1e308, 5e-324, 0.5
	overflow, underflow, quotient := huge*2-huge, tiny*half+tiny, tiny/2+tiny
	println(overflow)  // const: unknown
	println(underflow) // const: unknown
	println(quotient)  // const: unknown
	var f, g float32 = 0.1, 10
	narrow := f*g - 1
	println(narrow) // const: unknown
}

func noLiteral() {
	zero := 0.0
	nan, inf, minus := zero/zero, 1/zero, -zero
	println(nan)   // const: unknown
	println(inf)   // const: unknown
	println(minus) // const: unknown
	differs, same, least := nan != nan, minus == zero, 1/min(zero, minus) < 0
	println(differs) // const: true
	println(same)    // const: true
	println(least)   // const: true
}

func conversions() {
	big, minus, edge, huge := 300.0, -1.5, 0x1p63, 1e300
	a, b, c, d, e := uint8(big), uint(minus), int64(edge), uint64(edge), int64(-edge)
	println(a) // const: unknown
	println(b) // const: unknown
	println(c) // const: unknown
	println(d) // const: 9223372036854775808
	println(e) // const: -9223372036854775808
	positive := float32(huge) > 0
	println(positive) // const: unknown
	var n int64 = 1<<60 + 1<<36 + 1
	once := int64(float32(n)) - 1<<60
	println(once) // const: 137438953472
	var r, bad int64 = 'é', 1<<32 + 'a'
	s, replaced := string(rune(r)), len(string(bad))
	println(s)        // const: "é"
	println(replaced) // const: 3
}

func texts(t string) {
	s, i := "hello", 1
	b, middle, tail := s[i], s[i:3], s[:i]+s[4:]
	println(b)      // const: 101
	println(middle) // const: "el"
	println(tail)   // const: "ho"
	if t == s {
		n := len(t)
		println(n) // const: 5
	}
}

func nils(err error, q *int) {
	var p *int
	var array *[4]int
	var m map[int]int
	println(p) // const: nil
	size, none := len(func() *[4]int { return array }()), len(m)
	println(size) // const: 4 or unknown
	println(none) // const: 0
	var boxed any = p
	if boxed == nil {
		println(p) // dead
	}
	if err != nil {
		println(err) // const: unknown
		if err == nil {
			println(err) // dead
		}
		return
	}
	println(err) // const: nil
	x, y := new(int), new(int)
	same, other := x == y, x == q
	println(same)  // const: unknown
	println(other) // const: unknown
}

func booleans(a, b bool) {
	if a != true {
		println(a) // const: false
	}
	if b {
		println(b) // const: true
	}
}

// Live code in the entry block stands between two dead statements of one depth.
func resumed() {
	x := 1
	switch {
	default:
		break
		return // dead
	}
	{
		println(x) // const: 1
		return
		println(x) // dead
	}
}

// For its length alone an array is not evaluated, unless that takes a call.
func unevaluated(c bool, id func(bool) bool) {
	x, zero := 1, 0
	for range [1]bool{1/zero > 0 && c} {
		println(x) // const: 1
	}
	for range &[1]bool{bool(len("a")/zero > 0) && c} {
		println(x) // const: 1
	}
	for range [1]bool{id(1/zero > 0 && c)} {
		println(x) // dead
	}
}

func main() {}
