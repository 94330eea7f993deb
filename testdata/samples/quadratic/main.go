// Each function writes x in n places and then reads it in n places. Every write
// reaches every read, so there are n*n def-use edges without SSA. A phi gathers
// the writes first, and leaves about 2n.
package main

func n4(k int) {
	var x int
	switch k {
	case 1:
		x = 1
	case 2:
		x = 2
	case 3:
		x = 3
	}
	println(x, x, x, x)
}

func n8(k int) {
	var x int
	switch k {
	case 1:
		x = 1
	case 2:
		x = 2
	case 3:
		x = 3
	case 4:
		x = 4
	case 5:
		x = 5
	case 6:
		x = 6
	case 7:
		x = 7
	}
	println(x, x, x, x)
	println(x, x, x, x)
}

func n16(k int) {
	var x int
	switch k {
	case 1:
		x = 1
	case 2:
		x = 2
	case 3:
		x = 3
	case 4:
		x = 4
	case 5:
		x = 5
	case 6:
		x = 6
	case 7:
		x = 7
	case 8:
		x = 8
	case 9:
		x = 9
	case 10:
		x = 10
	case 11:
		x = 11
	case 12:
		x = 12
	case 13:
		x = 13
	case 14:
		x = 14
	case 15:
		x = 15
	}
	println(x, x, x, x)
	println(x, x, x, x)
	println(x, x, x, x)
	println(x, x, x, x)
}

func n32(k int) {
	var x int
	switch k {
	case 1:
		x = 1
	case 2:
		x = 2
	case 3:
		x = 3
	case 4:
		x = 4
	case 5:
		x = 5
	case 6:
		x = 6
	case 7:
		x = 7
	case 8:
		x = 8
	case 9:
		x = 9
	case 10:
		x = 10
	case 11:
		x = 11
	case 12:
		x = 12
	case 13:
		x = 13
	case 14:
		x = 14
	case 15:
		x = 15
	case 16:
		x = 16
	case 17:
		x = 17
	case 18:
		x = 18
	case 19:
		x = 19
	case 20:
		x = 20
	case 21:
		x = 21
	case 22:
		x = 22
	case 23:
		x = 23
	case 24:
		x = 24
	case 25:
		x = 25
	case 26:
		x = 26
	case 27:
		x = 27
	case 28:
		x = 28
	case 29:
		x = 29
	case 30:
		x = 30
	case 31:
		x = 31
	}
	println(x, x, x, x)
	println(x, x, x, x)
	println(x, x, x, x)
	println(x, x, x, x)
	println(x, x, x, x)
	println(x, x, x, x)
	println(x, x, x, x)
	println(x, x, x, x)
}

func main() {
	n4(1)
	n8(1)
	n16(1)
	n32(1)
}
