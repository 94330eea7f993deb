package p

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

var (
	errEmpty = errors.New("empty")
	ErrOpen  = errors.New("any importer may set this to nil")
)

type failure struct{}

func (*failure) Error() string { return "failure" }

func parse(s string) (int, error) {
	switch s {
	case "":
		return 0, errEmpty
	case "a":
		return -1, errors.New("a")
	case "b":
		return -2, fmt.Errorf("%s", s)
	case "c":
		return -3, &failure{}
	}
	return 8, nil
}

func forwards(s string) (int, error) { return parse(s) }

func wraps(s string) (int, error) {
	defer println("done")
	n, err := parse(s)
	if err != nil {
		return 0, err
	}
	return n + 1, nil
}

func open(s string) (int, error) {
	if s == "" {
		return 0, ErrOpen
	}
	return 8, nil
}

func passes(err error) (int, error) {
	if err == errEmpty {
		return 8, nil
	}
	return 0, err
}

func recovers(s string) (n int, err error) {
	defer func() { recover() }()
	if s == "" {
		panic("empty")
	}
	return 8, nil
}

func find(s string) (int, bool) {
	if s == "" {
		return -1, false
	}
	return 3, true
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func Siblings(s string, e error) {
	if h, err := parse(s); err == nil {
		println(h) // want: [8, 8]
	} else {
		println(h) // want: [-3, 0]
	}
	if h, err := forwards(s); err == nil {
		println(h) // want: [8, 8]
	}
	if h, err := wraps(s); err == nil {
		println(h) // want: [9, 9]
	}
	if h, err := open(s); err == nil {
		println(h) // want: [0, 8]
	}
	if h, err := passes(e); err == nil {
		println(h) // want: [0, 8]
	}
	if h, err := recovers(s); err == nil {
		println(h) // want: [0, 8]
	}
	if h, ok := find(s); ok {
		println(h) // want: [3, 3]
	}
	h, err := parse(s)
	println(h) // want: [-3, 8]
	check(err)
	println(h) // want: [8, 8]
}

func OtherCall(s string) {
	h, err := parse(s)
	_, err = parse(s + s)
	if err == nil {
		println(h) // want: [-3, 8]
	}
}

func TwoCalls(s string) {
	var h int
	var err error
	if len(s) > 3 {
		h, err = parse(s)
	} else {
		h, err = wraps(s)
	}
	if err == nil {
		println(h) // want: [8, 9]
	}
}

func Replaced(s string) {
	h, err := parse(s)
	if err != nil {
		h = 7
	}
	println(h) // want: [7, 8]
}

func Missing(m map[string]int, v any) {
	if n, ok := m["a"]; !ok {
		println(n) // want: [0, 0]
	}
	if n, ok := v.(int); !ok {
		println(n) // want: [0, 0]
	}
}

func Cloned() {
	b := bytes.Clone([]byte("abc"))
	n := len(b)
	println(n) // want: [3, 3]
}

func Modelled(s string) {
	i := strings.Index("abc", s)
	println(i) // want: [-1, 3]
	if strings.HasPrefix(s, "abc") && len(s) < 6 {
		n := len(s)
		println(n) // want: [3, 5]
	}
}

func CapturedError(s string) (err error) {
	defer func() { println(err) }()
	h, err := parse(s)
	if err != nil {
		return err
	}
	println(h) // want: [8, 8]
	return nil
}

func CapturedErrorThatIsCleared(s string) {
	h, err := parse(s)
	func() { err = nil }()
	if err == nil {
		println(h) // want: [-3, 8]
	}
}

func CapturedErrorThatAGoroutineClears(s string, start, done chan bool) {
	var err error
	go func() { <-start; err = nil; close(done) }()
	h, err := parse(s)
	close(start)
	<-done
	if err == nil {
		println(h) // want: [-3, 8]
	}
}

func observed(s string) (_ int, err error) {
	defer func() { println(err) }()
	if s == "" {
		return 0, errEmpty
	}
	return 8, nil
}

func forgiven(s string) (_ int, err error) {
	defer func() { err = nil }()
	if s == "" {
		return 0, errEmpty
	}
	return 8, nil
}

func ResultThatIsCaptured(s string) {
	if h, err := observed(s); err == nil {
		println(h) // want: [8, 8]
	}
	if h, err := forgiven(s); err == nil {
		println(h) // want: [0, 8]
	}
}
