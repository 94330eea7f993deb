// Loops has a dead branch and an invariant product.
package main

func scale(n, k int) {
	verbose := false
	for n > 0 {
		if verbose {
			println(n)
		}
		n -= k * k
	}
}

func main() { scale(10, 2) }
