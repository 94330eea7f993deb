// A program with constants that the compiler's own rules do not call constant.
package main

import "os"

func main() {
	retries, verbose := 3, false
	timeout := retries * 10
	if verbose {
		println("waiting")
		timeout = 60
	}
	for range os.Args {
		if timeout != 30 {
			retries++
		}
	}
	level := uint8(250)
	level += 10
	println(retries, timeout, level)
}
