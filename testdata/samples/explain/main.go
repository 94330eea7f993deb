// A program whose facts come through branches, stores and calls.
package main

import (
	"fmt"
	"os"
)

type config struct{ retries, timeout int }

func configure(c *config, retries int) {
	c.retries = retries
	c.timeout = retries * 10
}

func main() {
	var c config
	configure(&c, 3)
	limit, verbose := c.timeout, false
	if verbose {
		limit = 60
	}
	step := 1
	if len(os.Args) > 1 {
		step = 2
	}
	total := 0
	for i := 0; i < limit; i++ {
		total += step
	}
	port := 80
	fmt.Sscan(os.Args[0], &port)
	fmt.Println(limit, total, port)
}
