package main

import "os"

func main() {
	println(ReadRequest(), readRequestLine(), readRequest(), sum(len(os.Args), 2))
}

func ReadRequest() int     { return 1 }
func readRequestLine() int { return 2 }
func readRequest() int     { return 3 }

func init() { println("first") }
func init() { println("second") }

func sum(n, step int) (total int) {
	for i := 0; i < n; i += step {
		if i%3 == 0 && total < 100 {
			total += i * step
		}
		total = total - 1 + n/step
	}
	return n + total
}
