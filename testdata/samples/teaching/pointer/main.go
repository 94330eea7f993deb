// The address of a is taken, so a lives in memory, where put changes it.
package main

func main() {
	a := 1
	b := 2
	p := &a
	put(p, b)
	println(a, b)
}

func put(p *int, x int) {
	*p = x
}
