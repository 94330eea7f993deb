// A loop around a branch: small enough to follow through every stage.
package main

func countOdd(n int) int {
	odd := 0
	for i := 0; i < n; i++ {
		if i%2 == 1 {
			odd++
		}
	}
	return odd
}

func main() { println(countOdd(9)) }
