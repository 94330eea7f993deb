// A variable is followed out of the function that returns its address.
package main

type box struct{ n int }

func made() *box {
	b := new(box)
	b.n = 3
	return b
}

func relayed(fail bool) (bool, *box) {
	if fail {
		return false, nil
	}
	b := made()
	b.n++
	return true, b
}

func changedLate() *box {
	b := &box{1}
	defer func() { b.n = 2 }()
	return b
}

func either(first bool) *box {
	if first {
		return &box{1}
	}
	return made()
}

func use(flag bool) {
	n := made().n
	println(n) // want: 3
	if ok, b := relayed(flag); ok {
		n = b.n
		println(n) // want: 4
	}
	n = changedLate().n
	println(n) // want: unknown
	n = either(flag).n
	println(n) // want: unknown
}

func main() {
	use(true)
	use(false)
}
