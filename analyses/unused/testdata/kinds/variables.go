package kinds

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"unsafe"
)

const debug = false

func Overwritten(a, b string) error {
	err := os.Remove(a) // bug: value/unused
	err = os.Remove(b)
	return err
}

func LastErrorDropped(a, b string) (int, error) {
	x, err := strconv.Atoi(a)
	if err != nil {
		return 0, err
	}
	y, err := strconv.Atoi(b) // bug: value/unused
	return x + y, nil
}

func OverwrittenOnEveryPath(s string, upper bool) string {
	out := strings.TrimSpace(s) // bug: value/unused
	if upper {
		out = strings.ToUpper(s)
	} else {
		out = strings.ToLower(s)
	}
	return out
}

func OverwrittenOnOnePath(s string, upper bool) string {
	out := strings.TrimSpace(s)
	if upper {
		out = strings.ToUpper(s)
	}
	return out
}

func Shadowed(name string) (err error) {
	if _, err := os.Stat(name); err != nil {
		err = fmt.Errorf("stat: %w", err) // bug: value/unused
	}
	return err
}

func AppendToParameter(list []string, s string) {
	list = append(list, s) // bug: value/unused
}

func TrimRangeVariable(lines []string) {
	for _, line := range lines {
		line = strings.TrimSpace(line) // bug: value/unused
	}
}

func ReplacedByReturn(name string) (err error) {
	err = os.Remove(name) // bug: value/unused
	return nil
}

func ReplacedUnderLock(mu *sync.Mutex, name string) (err error) {
	mu.Lock()
	defer mu.Unlock()
	err = os.Remove(name) // bug: value/unused
	return nil
}

func BareReturn(name string) (err error) {
	err = os.Remove(name)
	return
}

func ReturnedAfterPanic(f func() int) (n int) {
	defer func() { _ = recover() }()
	n = f()
	n = f()
	return n
}

func NextTrip(xs []int) (sum int) {
	previous := 0
	for _, x := range xs {
		sum += previous
		previous = x * 2
	}
	return sum
}

func BeforeItsAddressIsTaken(s string) int {
	n := len(s) // bug: value/unused
	n = strings.Count(s, " ")
	fmt.Sscan(s, &n)
	return n
}

func ReadThroughPointer(s string) int {
	n := 0
	p := &n
	n = len(s)
	return *p
}

func Escaped(s string, keep func(*int)) {
	n := 0
	keep(&n)
	n = len(s)
}

func Defaults(c bool, fallback string) (int, string, []int, error) {
	n, s, list := -1, fallback, []int{}
	var err error = nil
	if c {
		n, s, list, err = 1, "a", []int{1}, errors.New("a")
	} else {
		n, s, list, err = 2, "b", nil, nil
	}
	return n, s, list, err
}

func Released(big []byte) {
	println(len(big))
	big = nil
}

func Blank(name string) {
	err := os.Remove(name)
	_ = err
	_, _ = os.Stat(name)
}

func OnlyWhenDebugging(name string) {
	err := os.Remove(name)
	if debug {
		println(err)
	}
}

func OnlyItsSize(get func() [4]int) int {
	array := get()
	other := get()
	return len(array) + int(unsafe.Sizeof(other))
}

func Cursor(b []byte) (x, y byte) {
	i := 0
	x = b[i]
	i++
	y = b[i]
	i++
	return x, y
}

func Switch(x any) int {
	switch v := x.(type) {
	case int:
		return v
	case string:
		return 1
	}
	return 0
}

func Swap(a, b int) int {
	if a > b {
		a, b = b, a
	}
	return a
}

func next(b []byte) ([]byte, byte) { return b[1:], b[0] }

func Threaded(b []byte) (x, y byte) {
	b, x = next(b)
	b, y = next(b)
	return x, y
}
