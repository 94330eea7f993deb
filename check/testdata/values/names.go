package values

import (
	"log"
	"os"
	"testing"
)

type Scanner struct{ at int }

func (s *Scanner) Skip() { s.at++ }

func Width(s *Scanner) int {
	var width *int
	s.Skip()
	return *width // want: value/nil
}

func AfterInterface(l interface{ Fatal(...any) }) int {
	var p *int
	l.Fatal()
	return *p // want: value/nil
}

func leave() { os.Exit(1) }

func fatal(loud bool) {
	if loud {
		log.Fatal("stop")
	}
	leave()
}

func throw() {
	defer func() { recover() }()
	panic("caught")
}

func AfterHelpers(which int, t *testing.T, tb testing.TB) int {
	var p, q *int
	stop := func() { leave() }
	switch which {
	case 0:
		fatal(t != nil)
	case 1:
		t.Skip()
	case 2:
		tb.Fatal()
	case 3:
		stop()
	default:
		throw()
		return *q // want: value/nil
	}
	return *p
}

func assert(ok bool) {
	if !ok {
		panic("assertion")
	}
}

func abort() { println() }

func countErr() { println() }

func complain(format string, args ...any) {}

type rangeError struct{}

func (*rangeError) Error() string { return "range" }

func DefencesByBody(x int) error {
	if x < 0 || x > 100 {
		return nil
	}
	if x == -1 {
		assert(false)
	}
	if x == -2 {
		leave()
	}
	if x == -3 { // want: value/condition
		abort()
	}
	if x > 200 { // want: value/condition
		countErr()
	}
	if x > 250 {
		complain("%d is too large", x)
	}
	if x > 300 {
		return &rangeError{}
	}
	if x > 400 {
		return os.ErrInvalid
	}
	return nil
}
