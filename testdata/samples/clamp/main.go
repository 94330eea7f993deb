// One branch, one assumption and one phi.
package main

func clamp(x int) int {
	if x < 0 {
		x = 0
	}
	return x
}

func main() { println(clamp(-3), clamp(3)) }
