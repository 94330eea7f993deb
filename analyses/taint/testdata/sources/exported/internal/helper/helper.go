package helper

import "os"

func Remove(name string) {
	os.Remove(name) // clean
}
