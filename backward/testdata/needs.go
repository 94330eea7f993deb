// The last read of x on a marked line has the need that the mark gives.
package needs

var saved *uint8
var global uint8

func low(n uint8) uint8         { return n & 0x0f }
func pair(n uint8) (a, b uint8) { return n & 1, n & 2 }
func put(p *uint8, n uint8)     { *p = n }
func get(p *uint8) uint8        { return *p & 0x30 }
func run(do func())             { do() }

func Calls(x uint8, unseen func(uint8)) uint8 {
	unseen(x)       // want: ff
	_, b := pair(x) // want: 02
	low(x)          // want: 0f
	return low(b)
}

func Effects(x uint8, s []int) {
	_ = 1 / x    // want: ff
	_ = x / 3    // want: 00
	_ = s[x&7]   // want: 07
	global = x   // want: ff
	if x&4 > 0 { // want: 04
		return
	}
}

func DeadCode(x uint8) uint8 {
	y, quiet := x, true // want: 01
	if !quiet {
		return y
	}
	return y & 1
}

func trace(on bool, x uint8) {
	if on {
		println(x) // program: 00
	}
}

func DeadInProgram(x uint8) {
	trace(false, x) // want: ff // program: 00
}

func Memory(x uint8) uint8 {
	var v struct{ a, b, c uint8 }
	v.a = x      // want: 00
	v.a = x      // want: 30
	v.b = x      // want: 00
	put(&v.c, x) // want: 03
	return get(&v.a) | v.c&3
}

func Closures(x uint8, unseen func(func())) uint8 {
	var a, b uint8
	run(func() {
		a = x // want: 00
	})
	unseen(func() {
		b = x // want: 80
	})
	a, b = 1, 1
	return a | b&0x80
}

func Escapes(x uint8) {
	v := x // want: 00
	v = x  // want: ff
	saved = &v
	v = x // want: ff
	v = 0
}
