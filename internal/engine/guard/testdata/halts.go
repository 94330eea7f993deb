package p

import (
	"log"
	"os"
	"runtime"
)

func die(why string) { log.Fatal(why) }

func dieLater(why string) {
	if why == "" {
		panic("no reason")
	}
	die(why)
}

func mayDie(now bool) {
	if now {
		os.Exit(1)
	}
}

func recovers() {
	defer func() { recover() }()
	panic("caught")
}

func cleansUp() {
	defer func() { println("bye") }()
	runtime.Goexit()
}

func Direct(n int) {
	if n != 3 {
		log.Fatal("bad")
	}
	println(n) // want: [3, 3]
}

func ThroughHelpers(n int) {
	if n < 0 {
		die("negative")
	}
	if n > 9 {
		dieLater("large")
	}
	println(n) // want: [0, 9]
}

func ThroughClosure(n int) {
	fail := func() { os.Exit(2) }
	if n != 4 {
		fail()
	}
	println(n) // want: [4, 4]
}

func HelperThatMayReturn(n int) {
	if n != 3 {
		mayDie(n > 5)
	}
	println(n) // want: unknown
}

func HelperThatRecovers(n int) {
	if n != 3 {
		recovers()
	}
	println(n) // want: unknown
}

func HelperThatOnlyDefers(n int) {
	if n != 3 {
		cleansUp()
	}
	println(n) // want: [3, 3]
}

func NotNow(n int) {
	if n != 3 {
		defer os.Exit(1)
		go os.Exit(1)
	}
	println(n) // want: unknown
}

func five(n int) int {
	if n < 0 {
		log.Fatal("negative")
		return 0
	}
	return 5
}

type logger interface{ Fatal(...any) }

type lenient struct{}

func (lenient) Fatal(...any) {}

func ByNameAlone(n int) {
	var l logger = lenient{}
	if n != 3 {
		l.Fatal()
	}
	println(n) // want: unknown
}

func Results(n int) {
	got := five(n)
	println(got) // want: [5, 5]
	Direct(n)
	println(n) // want: [3, 3]
}

var (
	exit        = os.Exit
	Replaceable = os.Exit
)

func ThroughValue(n int) {
	if n < 0 {
		exit(1)
	}
	if n > 9 {
		var logger interface{ Fatal(...any) } = new(log.Logger)
		logger.Fatal("large")
	}
	println(n) // want: [0, 9]
}

func ThroughValueThatMayReturn(n uint8, quiet bool) {
	report := log.Fatal
	if quiet {
		report = log.Print
	}
	if n > 99 {
		return
	}
	if n > 9 {
		report("large")
	}
	if n < 3 {
		Replaceable(1)
	}
	println(n) // want: [0, 99]
}
