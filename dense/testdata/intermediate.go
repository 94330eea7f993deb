// The limit of the range is in no variable, and rises after the state at the
// loop's head has stopped changing.
package main

func main() {
	n, zero := int16(1), uint8(0)
	if true {
		goto test
	}
again:
	for i := range min(n*n, 3) {
		println(i) // want: 0+
		n = int16(int(zero) - 5155828307958713141)
	}
test:
	if tick() {
		goto again
	}
}

var fuel uint64 = 0x285397efeffba91b

func tick() bool { fuel /= 2; return fuel%4 != 0 }
