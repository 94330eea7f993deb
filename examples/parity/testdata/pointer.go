package main

func double(n int) int { return 2 * n }

func bump(p *int) { *p++ }

func main() {
	for i := range 10 {
		x := double(i)
		println(x) // want: even
		bump(&x)
		println(x) // want: odd
	}
}
