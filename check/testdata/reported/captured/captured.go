// Package captured sets a captured variable on some ways only, and asks a nil file for its name.
package captured

import "os"

type T struct{ N int }

func InGoroutine(on bool) {
	var t *T
	if on {
		t = &T{}
	}
	go func() {
		println(t.N) // bug: value/nil
	}()
}

func NameOfNoFile(p string) string {
	f, err := os.Open(p)
	if err != nil {
		return f.Name() // bug: value/nil
	}
	f.Close()
	return ""
}

func InClosure(on bool) {
	var t *T
	if on {
		t = &T{}
	}
	show := func() {
		println(t.N) // bug: value/nil
	}
	show()
}
