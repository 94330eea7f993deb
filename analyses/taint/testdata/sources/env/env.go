package env

import "os"

func read() {
	os.Open(os.Getenv("A")) // taint: path
	value, _ := os.LookupEnv("A")
	os.Open(value)              // taint: path
	os.Open(os.ExpandEnv("$A")) // taint: path
	os.Open(os.Environ()[0])    // taint: path
	os.Open(os.TempDir())       // clean
}
