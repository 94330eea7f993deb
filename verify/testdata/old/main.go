//go:build !nothing
// +build !nothing

package main

import "runtime"

func main() {
	var last *int
	for i := 0; i < 2; i++ {
		if last != nil && last != &i {
			panic("the loop variable is no longer shared")
		}
		last = &i
	}
	want := 17
	if _, _, line, _ := runtime.Caller(0); line != want {
		panic(line)
	}
}
