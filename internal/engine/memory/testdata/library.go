package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"reflect"
	"sort"
	"strings"
	"sync"
)

type plain struct {
	n    int
	Next *plain
}

func printed() {
	s := plain{n: 1}
	fmt.Println(s)
	got := s.n
	println(got) // want: 1
	fmt.Printf("%v %d\n", &s, s.n)
	got = s.n
	println(got) // want: 1
	s.n = 2
	log.Printf("%v", &s)
	fmt.Fprintln(os.Stderr, &s)
	_ = fmt.Errorf("%v", &s)
	_, _ = json.Marshal(&s)
	_, _ = os.Getwd()
	got = s.n
	println(got) // want: 2
}

type (
	throwing struct{}
	thrown   struct{}
)

var timesPrinted int

func (throwing) String() string { throw(); return "" }
func (thrown) Error() string    { timesPrinted++; return "" }
func throw()                    { panic(thrown{}) }

// fmt recovers from the panic, and prints its value.
func printedPanic() {
	timesPrinted = 1
	_ = fmt.Sprint(throwing{})
	got := timesPrinted
	println(got) // want: unknown
}

func printedBehindAPointer() {
	inner := plain{n: 3}
	outer := plain{Next: &inner}
	fmt.Println(outer, []*plain{&outer}, map[int]any{1: &inner})
	got := inner.n
	println(got) // want: 3
}

type counting struct{ calls, other int }

func (c *counting) String() string { c.calls++; return "" }

type holding struct {
	Shown  counting
	hidden counting
}

func stringWrites() {
	var c counting
	c.calls, c.other = 1, 1
	fmt.Println(c)
	got := c.calls
	println(got) // want: 1
	fmt.Println(&c)
	got = c.calls
	println(got) // want: unknown
	got = c.other
	println(got) // want: 1
	c.calls = 5
	fmt.Println("something else")
	got = c.calls
	println(got) // want: 5
}

func stringWritesDeepDown() {
	var c counting
	fmt.Println([]any{map[string]*counting{"": &c}})
	got := c.calls
	println(got) // want: unknown
	var h holding
	fmt.Println(&h)
	got = h.hidden.calls
	println(got) // want: 0
}

type through struct{ n *int }

func (t through) Format(fmt.State, rune) { *t.n = 9 }

func formatWritesThroughACopy() {
	n := 1
	_ = fmt.Sprint(through{&n})
	println(n) // want: unknown
}

type leaking struct{ n int }

var leaked *leaking

func (l *leaking) String() string { leaked = l; return "" }

func stringKeepsItsReceiver() {
	var l leaking
	fmt.Println(&l)
	l.n = 1
	leaked.n = 2
	got := l.n
	println(got) // want: 2
}

type panicking struct{ n int }

func (p *panicking) String() string {
	p.n = 1
	if len(os.Args) > 0 {
		panic("printed by fmt")
	}
	p.n = 0
	return ""
}

func stringPanics() {
	var p panicking
	fmt.Println(&p)
	got := p.n
	println(got) // want: unknown
}

type absent struct{}

var calledOnNil int

func (*absent) String() string { calledOnNil = 1; return "" }

func stringOfNil() {
	calledOnNil = 0
	fmt.Println((*absent)(nil))
	println(calledOnNil) // want: unknown
}

type level int

func (l level) String() string {
	println(l) // want: unknown
	return ""
}

func stringHasOtherCallers() {
	_ = level(1).String()
	fmt.Println(level(2))
}

type writer struct{ written int }

func (w *writer) Write(p []byte) (int, error) { w.written = 1; return len(p), nil }

func aWriterRuns() {
	var w writer
	fmt.Fprint(&w, "text")
	got := w.written
	println(got) // want: unknown

	var logged writer
	log.SetOutput(&logged)
	logged.written = 0
	log.Print("text")
	got = logged.written
	println(got) // want: unknown
}

type failure struct{ code int }

func (*failure) Error() string { return "" }

func wrapped() {
	f, p := &failure{}, &plain{}
	err := fmt.Errorf("%v: %w", p, f)
	f.code, p.n = 1, 1
	errors.Unwrap(err).(*failure).code = 2
	got := f.code
	println(got) // want: unknown
	got = p.n
	println(got) // want: 1
}

type config struct {
	Port  int
	Inner *config
}

func decoded(data []byte) {
	inner := config{Port: 1}
	c := config{Port: 2, Inner: &inner}
	_, _ = os.Getwd()
	got := c.Port
	println(got) // want: 2
	_ = json.Unmarshal(data, &c)
	got = c.Port
	println(got) // want: unknown
	got = inner.Port
	println(got) // want: unknown
	c.Port = 3
	_, _ = os.Getwd()
	got = c.Port
	println(got) // want: 3
}

func decodedIntoNewMemory(data []byte) {
	var c config
	_ = json.Unmarshal(data, &c)
	got := c.Inner.Port
	println(got) // want: unknown
	m := map[string]int{"": 0}
	_ = json.Unmarshal(data, &m)
	n := m[""]
	println(n) // want: unknown
}

func decode(data []byte, c *config) { _ = json.Unmarshal(data, c) }

func decodedByAHelper(data []byte) {
	c, other := config{}, config{}
	decode(data, &c)
	got := c.Port
	println(got) // want: unknown
	c.Port = 1
	decode(data, &other)
	got = c.Port
	println(got) // want: 1
}

func decodedLate(data []byte) (c config) {
	defer func() {
		got := c.Port
		println(got) // want: unknown
	}()
	defer json.Unmarshal(data, &c)
	return config{Port: 1}
}

type made struct{}

var madeByDecoder int

func (*made) UnmarshalJSON([]byte) error { madeByDecoder = 1; return nil }

func aDecoderMakesValues(data []byte) {
	var all []*made
	madeByDecoder = 0
	_ = json.Unmarshal(data, &all)
	println(madeByDecoder) // want: unknown
}

type optional struct{ asked *int }

func (o *optional) IsZero() bool { *o.asked = 1; return false }

func anEncoderCopiesAValue() {
	asked := 0
	_, _ = json.Marshal(struct {
		O optional `json:",omitzero"`
	}{optional{&asked}})
	println(asked) // want: unknown
}

func scanned() {
	n := 1
	_, _ = fmt.Sscan("2", &n)
	println(n) // want: unknown
}

func appended() {
	b := make([]byte, 1, 8)
	longer := fmt.Append(b, 1)
	b[0] = 0
	longer[0] = 1
	first := b[0]
	println(first) // want: unknown
}

func sorted() {
	a, compared, untouched := [2]int{}, 0, 0
	a[0] = 2
	sort.Slice(a[:], func(i, j int) bool { compared = 1; return a[i]+untouched < a[j] })
	println(compared)  // want: unknown
	println(untouched) // want: 0
}

type guarded struct {
	mu          sync.Mutex
	name        strings.Builder
	shared, own int
}

func locked() {
	var g guarded
	g.own = 1
	go func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.shared = 1
	}()
	var locker sync.Locker = &g.mu
	locker.Lock()
	g.shared = 2
	g.name.WriteString("text")
	got := g.shared
	println(got) // want: 2
	g.mu.Unlock()
	g.mu.Lock()
	got = g.shared
	println(got) // want: unknown
	got = g.own
	println(got) // want: 1
}

type later struct {
	n    int
	done chan bool
}

func (l *later) String() string { <-l.done; l.n = 1; l.done <- true; return "" }

func printedByAGoroutine() {
	l := later{done: make(chan bool)}
	go fmt.Println(&l)
	l.n = 0
	l.done <- true
	<-l.done
	got := l.n
	println(got) // want: unknown
}

type reflected struct{ n int }

func (r *reflected) String() string { r.n = 1; return "" }

func printedByReflection() {
	var r reflected
	v := reflect.ValueOf(&r)
	r.n = 0
	_ = fmt.Sprint(v)
	got := r.n
	println(got) // want: unknown
}

func main() {
	data, _ := io.ReadAll(os.Stdin)
	printed()
	printedPanic()
	printedBehindAPointer()
	stringWrites()
	stringWritesDeepDown()
	formatWritesThroughACopy()
	stringKeepsItsReceiver()
	stringPanics()
	stringOfNil()
	stringHasOtherCallers()
	aWriterRuns()
	wrapped()
	decoded(data)
	decodedIntoNewMemory(data)
	decodedByAHelper(data)
	decodedLate(data)
	aDecoderMakesValues(data)
	anEncoderCopiesAValue()
	scanned()
	appended()
	sorted()
	locked()
	printedByAGoroutine()
	printedByReflection()
}
