package main

import (
	"flag"
	"os"
)

var (
	out      = flag.String("out", "", "")
	settings struct{ in, fixed string }
)

func main() {
	flag.StringVar(&settings.in, "in", "", "")
	flag.Func("each", "", func(name string) error {
		return os.Remove(name) // taint: path
	})
	flag.Parse()
	os.Open(os.Args[1])     // taint: path
	os.Open(flag.Arg(0))    // taint: path
	os.Open(*out)           // taint: path
	os.Open(settings.in)    // taint: path
	os.Open(settings.fixed) // clean
}
