package main

func loops(n int) {
	i := 0
	for ; i < 100; i++ {
		println(i) // want: [0, 99]
		for j := i; j >= 0; j-- {
			if j == i {
				continue
			}
			println(j) // want: [0, 99]
		}
		println(i) // want: [0, 99]
	}
	println(i) // want: [100, 100]
	for k := 10; k >= -10; k -= 3 {
		println(k) // want: [-10, 10]
	}
	for k := range uint8(n) {
		println(k) // want: [0, 254]
	}
	for b := uint8(0); b <= 255; b++ {
		println(b) // want: unknown
	}
	println(n) // want: dead
}

func branches(x, y int16, u uint64, ok bool) {
	if y < 10 && x < y {
		println(x) // want: [-32768, 8]
		println(y) // want: [-32767, 9]
		if x > 8 {
			println(x) // want: dead
		}
	}
	if x != -32768 && x != 32767 && x != 5 {
		println(x) // want: [-32767, 32766]
	}
	if u != 0 {
		println(u) // want: [1, 18446744073709551615]
		u--
		println(u) // want: [0, 18446744073709551614]
	}
	if ok {
		if !ok {
			println(x) // want: dead
		}
		println(ok) // want: unknown
	}
}

func wrapping(b uint8, u uint64, x int32) {
	if b >= 200 {
		high := b + 100
		println(high) // want: [44, 99]
		across := b + 50
		println(across) // want: unknown
		signed := int8(b)
		println(signed) // want: [-56, -1]
	}
	top := u | 1<<63
	println(top) // want: [9223372036854775808, 18446744073709551615]
	digit := u % 10
	println(digit) // want: [0, 9]
	low := x & 0xff
	println(low) // want: [0, 255]
	sign := x >> 31
	println(sign) // want: [-1, 0]
}

func given(s string, data []byte, m map[int]int) {
	n, copied := int64(len(m)), copy(data, s)
	if n < 0 || copied < 0 {
		println(n) // want: dead
	}
	for at, r := range s {
		println(r) // want: [0, 1114111]
		if at < 0 {
			println(at) // want: dead
		}
	}
	for key := range m {
		println(key) // want: unknown
	}
}

func generic[T int8 | int64](f float64) {
	var x T = 127
	n, whole := int(x+1), int(f)
	println(n)     // want: unknown
	println(whole) // want: unknown
}
