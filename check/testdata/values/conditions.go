package values

import (
	"errors"
	"math"
	"math/bits"
	"os"
	"runtime"
	"unsafe"
)

const (
	least, most = 1, 9
	debug       = false
	retries     = 0
)

var tracing = false

func Contradictions(x int, s string) bool {
	if x > 10 {
		if x < 5 { // want: value/condition x < 5 is always false
			println()
		}
		if x > 5 { // want: value/condition x > 5 is always true
			println()
		}
	}
	if x < least && x > most { // want: value/condition always false
		println()
	}
	if s != "a" || s != "b" { // want: value/condition always true
		println()
	}
	switch x & 3 {
	case 1:
	case 4: // want: value/condition case 4 never matches
	}
	return !(x == least && x == most) // want: value/condition always true
}

func Unsigned(a, b uint, s []int) error {
	for i := a; i >= 0; i-- { // want: value/condition i >= 0 is always true
		if i == b {
			break
		}
	}
	left := a - b
	if left < 0 { // want: value/condition always false
		left = 0
	}
	if len(s) < 0 { // want: value/condition always false
		return errors.New("empty")
	}
	return nil
}

func Forgotten(name string) error {
	count := 0
	err := os.Remove(name)
	if err != nil {
		return err
	}
	if os.Remove(name + "~"); err != nil { // want: value/condition err != nil is always false
		panic(err)
	}
	if count > 0 { // want: value/condition always false
		println()
	}
	return nil
}

func Settings(x int) {
	verbose, goos, tries := false, runtime.GOOS, retries
	logLevel := 0
	var dump bool
	if debug || tracing {
		x = 1
	}
	if verbose {
		println()
	}
	if dump && x > 0 {
		println()
	}
	if logLevel > 2 {
		println()
	}
	if goos == "plan9" || tries > 0 {
		println()
	}
	n := 0
	if runtime.GOARCH == "wasm" {
		n = 1
	}
	if false {
		n = 2
	}
	if n == 1 {
		println()
	}
	if n == 2 {
		println()
	}
}

func Platforms(u uint32, n int) {
	word, width, all := unsafe.Sizeof(n), bits.UintSize, ^uint(0)
	if word == 3 || width == 16 || all == 1 {
		println()
	}
	if int(u) < 0 {
		println()
	}
	if uint64(u) > math.MaxInt {
		println()
	}
	if int64(n) > 1<<40 {
		println()
	}
}

func Defences(x int, u uint, ok bool) error {
	if x < 0 || x > 100 {
		return errors.ErrUnsupported
	}
	if x == -1 {
		panic("unreachable")
	}
	if x > 255 {
		return errors.New("too large")
	}
	if u < 0 || u > 7 {
		return nil
	}
	var seen map[int]bool
	if seen == nil {
		seen = map[int]bool{}
	}
	if x > 50 {
		println()
	} else if x <= 50 {
		println()
	}
	switch {
	case ok:
	case !ok:
	}
	if x >= 0 {
		println()
	}
	return nil
}

func helper(p *node, limit int) {
	if p != nil && limit > 0 {
		println()
	}
}

func OneCaller() { helper(nil, 0) }

func Disabled(name string, next func() int) {
	var extra []string
	// extra = append(extra, name)
	if len(extra) > 0 {
		println()
	}
	var p *node
	if name != "" {
		p = new(node)
		panic("not yet")
	}
	if p != nil {
		println()
	}
	for n := 0; n == 0; {
		n = next()
		if n != 0 {
			break
		}
	}
}
