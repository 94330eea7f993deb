package main

func rare() {
	for i := 0; i <= 3_000_000; i++ {
		_ = i
	}
}

func jump(n int) {
	if n > 0 {
		goto late
	}
	return
late:
	println()
}

func kinds(text string, scale float32, p *int, ok bool) { println(text, scale, p, ok) }

func main() {
	rare()
	jump(1)
	for range 100 {
		kinds("", 0, nil, false)
	}
	kinds("late\n", 0.1, new(int), true)
}
