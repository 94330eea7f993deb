package gen

// The parts of a guard are templates with slots:
//
//	%x      the subject               %type   its type
//	%value  a value for it            %next   one that may be made from it
//	%test   a condition on it         %other  another
//	%use    a read of it              %write  a write that may or may not change it
//	%event  what happens after the test; a %calm one needs nothing prepared
//	%leave  a statement that seems not to return, and mostly does not
//	%place  one of the program's own, of that type
//	%risk   nothing, but the guard gets a function that recovers
//
// The keys of helperBodies are slots too, each for a call of a new function.

// content is what a subject holds.
type content struct {
	typ                          string
	values, updates, tests, uses []rule
	forms                        []rule // beside the common ones
	public                       string // its kind, if any of its values may go in a place of the program's
}

var numbers = content{
	typ: "~E", public: "E",
	values:  []rule{{3, "~E(?small)"}, {3, "~E(#I & 3)"}, {3, "~E(~in(?small))"}, {1, "~E($E)"}},
	updates: []rule{{2, "%x + 1"}, {1, "%x - 1"}, {1, "%x ^ 1"}},
	tests: []rule{
		{5, "%x == ?small"}, {3, "%x != ?small"}, {2, "%x < ?small"}, {2, "%x > ?small"}, {1, "?small >= %x"},
		{1, "%x == $E"}, {1, "%x+1 > ?lit_E"}, {1, "%x-1 < 2"}, {1, "uint8(%x) == ?small"},
	},
	uses: []rule{{3, "println(%x)"}, {1, "println(%x+1, %x < 2)"}},
}

// How much room an append leaves is not specified. So a slice starts with none, or
// with an array of its own, and its elements are never printed.
var sequences = content{
	typ: "[]~E",
	values: []rule{
		{3, "make([]~E, #I&3)"}, {2, "make([]~E, ?small, 4)"}, {1, "[]~E(nil)"}, {1, "([]~E{$E})"}, {1, "$slice[:2:2]"},
		{2, "make([]~E, ~in(?small))"},
	},
	updates: []rule{
		{3, "append(%x, 1)"}, {1, "append(%x, make([]~E, #I&1)...)"}, {2, "%x[:len(%x)/2]"}, {2, "%x[min(len(%x), 1):]"}, {1, "%x[:0]"},
		{1, "~longer(%x)"}, {1, "~shorter(%x)"}, {1, "append(%x[:0:0], 1)[:1:1][:0][:1]"},
	},
	tests: []rule{
		{3, "len(%x) == ?small"}, {2, "len(%x) != ?small"}, {3, "len(%x) > ?small"}, {1, "?small >= len(%x)"}, {1, "%x != nil"}, {1, "%x == nil"},
		{1, "len(%x)-1 >= 1"}, {1, "int(#I&3) < len(%x)"},
	},
	uses:  []rule{{4, "println(len(%x))"}, {1, "println(%x == nil, len(%x) > 1)"}, {1, "%risk _ = %x[?small]\nprintln(len(%x))"}, {1, "%risk _ = %x[len(%x)-1]"}},
	forms: indexForms,
}

var texts = content{
	typ: "string", public: "string",
	values:  []rule{{2, "?lit_string"}, {2, "~word(?lit_string)"}, {1, "string($string)"}},
	updates: []rule{{2, `%x + "a"`}, {1, "%x[:len(%x)/2]"}, {1, "%x[min(len(%x), 1):]"}, {1, `~strings.TrimPrefix(%x, "a")`}},
	tests: []rule{
		{2, "len(%x) == ?small"}, {2, "len(%x) > ?small"}, {2, "%x == ?lit_string"}, {1, `%x != ""`},
		{2, "~strings.HasPrefix(%x, ?lit_string)"}, {1, "~strings.IndexByte(%x, 'a') >= 0"},
	},
	uses:  []rule{{4, "println(%x, len(%x))"}, {1, "%risk println(%x[?small])"}, {1, "%risk println(len(%x[1:]))"}},
	forms: indexForms,
}

// Repeats are weights.
var contents = []content{
	numbers, numbers, numbers, numbers, sequences, sequences, sequences, texts,
	{
		typ: "*~E", values: []rule{{1, "(*~E)($ptr)"}, {1, "(*~E)(nil)"}, {1, "~pick($bool, new(~E), nil)"}}, updates: []rule{{1, "~pick($bool, %x, nil)"}},
		tests: []rule{{2, "%x != nil"}, {1, "%x == nil"}, {1, "%x != nil && *%x == ?small"}},
		uses:  []rule{{2, "println(%x == nil)"}, {1, "%risk println(*%x)"}},
	},
	{
		typ: "error", public: "error", values: []rule{{2, "error($error)"}, {1, "error(nil)"}}, updates: []rule{{1, "error(~wrapper{%x})"}},
		tests: []rule{{3, "%x != nil"}, {2, "%x == nil"}, {1, "%x == ~errFixed"}, {1, "~errors.Is(%x, nil)"}},
		uses:  []rule{{3, "println(%x == nil)"}, {1, "%risk println(%x.Error())"}},
	},
	{
		typ: "bool", public: "bool", values: []rule{{1, "?lit_bool"}, {2, "bool(#bool)"}}, updates: []rule{{1, "!%x"}},
		tests: []rule{{1, "%x"}, {1, "!%x"}}, uses: []rule{{1, "println(%x)"}},
	},
}

// holder is where a subject is kept.
type holder struct {
	setup, read           string
	writes                []rule
	public                bool // the program's other statements can write it
	global, unaddressable bool
}

var field = holder{
	setup: "b, c := &struct{ x, y %type }{x: %value}, &struct{ x, y %type }{x: %value}\nq := ~pick($bool, b, c)\n_ = q", read: "b.x",
	writes: []rule{{2, "b.x = %next"}, {3, "q.x = %next"}, {1, "c.x = %next"}, {1, "b.y = %next"}, {1, "*q = *c"}, {1, "*b = *c"}, {1, "b = c"}, {1, "~put(&q.x, %next)"}},
}

var local = holder{setup: "x, y := %value, %value\n_, _ = x, y", read: "x", writes: []rule{{3, "x = %next"}, {1, "y = %next"}, {1, "x, y = y, x"}}}

var holders = []holder{
	local, local, field, field,
	{
		setup: "x := %value\nchange := func(to %type) { x = to }\n_ = change", read: "x",
		writes: []rule{{3, "change(%next)"}, {1, "x = %next"}, {1, "_ = change"}},
	},
	{
		setup: "x, y := %value, %value\np, q := &x, ~pick($bool, &x, &y)\n_, _ = p, q", read: "(*p)",
		writes: []rule{{3, "*q = %next"}, {1, "x = %next"}, {1, "y = %next"}, {1, "p = q"}, {1, "p = &y"}, {1, "~put(q, %next)"}},
	},
	{
		setup: "b := struct{ x, y %type }{%value, %value}\nc := b\n_ = c", read: "b.x",
		writes: []rule{{2, "b.x = %next"}, {1, "c.x = %next"}, {1, "b.y = %next"}, {1, "b.x, b.y = b.y, b.x"}, {1, "b = c"}},
	},
	{
		setup: "x, y := %value, %value\nb := &struct{ p *%type }{&x}\nc := ~pick($bool, b, &struct{ p *%type }{&x})\n_, _ = c, y", read: "(*b.p)",
		writes: []rule{{2, "c.p = &y"}, {2, "*c.p = %next"}, {1, "x = %next"}, {1, "y = %next"}},
	},
	{
		setup: "s, k := []%type{%value, %value}, #I&1\n_, _ = s, k", read: "s[k]",
		writes: []rule{{3, "s[?index] = %next"}, {1, "s[1-k] = %next"}, {1, "k ^= 1"}, {1, "copy(s, s[1:])"}, {1, "_ = append(s[:1], %next)"}, {1, "clear(s)"}},
	},
	{
		setup: "m := map[int]%type{0: %value}\n_ = m", read: "m[0]", unaddressable: true,
		writes: []rule{{3, "m[int(#I&1)] = %next"}, {1, "delete(m, 0)"}, {1, "clear(m)"}},
	},
	{setup: "%global = %value", read: "%global", global: true, writes: []rule{{2, "%global = %next"}, {1, "~put(&%global, %next)"}}},
	{setup: "p := &%place\n*p = %value", read: "(*p)", public: true, writes: []rule{{1, "*p = %next"}, {3, "%place = %next"}}},
}

var events = []rule{
	{4, "_ = 0"}, {8, "%write"}, {2, "if #bool {\n%write\n}"}, {1, "for range #I & 1 {\n%write\n}"}, {3, "{\n?body}"},
	{1, "func() {\n%write\n}()"}, {1, "func() {\ndefer func() {\n%write\n}()\n}()"}, {1, "~apply(func() {\n%write\n})"},
	{1, "func() {\ndefer ~survive()\n%write\npanic(0)\n}()"}, {1, "for range ~three {\n%write\n}"},
	{2, "_ = ~fmt.Sprint(%x)"}, {1, "_ = ~fmt.Sprint(~stringer(func() {\n%write\n}))"},
	{1, "_ = ~strings.Map(func(r rune) rune {\n%write\nreturn r\n}, ?lit_string)"},
}

// A prepared event has what comes before the test, then " | ", then what comes after.
// After it no call can be seen to write, or none is made at all.
var preparedEvents = []rule{
	{3, "w := func() {\n%write\n} | w()"},
	{1, "w := any(~stringer(func() {\n%write\n})) | _ = w.(interface{ String() string }).String()"},
	{3, "start, done := make(chan bool), make(chan bool)\ngo func() {\ndefer ~finish(done)\n<-start\n%write\n}() | start <- true\n<-done"},
	{1, "start, done := make(chan bool), make(chan bool)\ngo func() {\ndefer ~finish(done)\n<-start\n%write\n}() | close(start)\nfor range done {\n}"},
	{1, "start, done := make(chan bool), make(chan bool)\ngo func() {\ndefer ~finish(done)\n<-start\n%write\n}() | ~meet(start, done)"},
	{3, "var start, done ~sync.Mutex\nstart.Lock()\ndone.Lock()\ngo func() {\ndefer done.Unlock()\ndefer ~survive()\nstart.Lock()\n%write\n}() | start.Unlock()\ndone.Lock()"},
	{1, "var start, done ~sync.WaitGroup\nstart.Add(1)\ndone.Add(1)\ngo func() {\ndefer done.Done()\ndefer ~survive()\nstart.Wait()\n%write\n}() | start.Done()\ndone.Wait()"},
	{1, "var start ~sync.Mutex\nvar done ~atomic.Bool\nstart.Lock()\ngo func() {\ndefer done.Store(true)\ndefer ~survive()\nstart.Lock()\n%write\n}() | " +
		"start.Unlock()\nfor !done.Load() {\n~runtime.Gosched()\n}"},
	{1, "var first ~sync.Once\nw := func() {\n%write\n} | first.Do(w)"},
	{2, "w := ~stringer(func() {\n%write\n}) | ~fmt.Println(w)"},
	{1, "w := &struct{ Seen any }{[]~stringer{func() {\n%write\n}}} | _ = ~fmt.Sprint(w)"},
	{1, "w := struct{ unseen any }{~stringer(func() {\n%write\n})} | _ = ~fmt.Sprint(w)"},
	{1, "w := ~thrower{~failure(func() {\n%write\n})} | _ = ~fmt.Sprint(w)"},
	{1, "w := ~failure(func() {\n%write\n}) | _ = ~fmt.Errorf(\"%w\", w)"},
	{1, "w := ~errors.Join(~failure(func() {\n%write\n})) | _ = w.Error()"},
	{1, "w := ~errors.Join(~failure(func() {\n%write\n})) | _ = ~fmt.Sprint(w)"},
	{1, "w := ~fmt.Errorf(\"%w\", ~failure(func() {\n%write\n})) | _ = ~errors.Is(w, ~errEnd)"},
	{1, "w := ~writer(func() {\n%write\n}) | ~fmt.Fprint(w, 1)"},
	{1, "w := ~log.New(~writer(func() {\n%write\n}), \"\", 0) | w.Print(1)"},
}

var departures = []rule{
	{5, "return"}, {2, "panic(1)"}, {2, "~fail()"}, {1, "~failIf(#bool)"}, {1, "~failSafely()"}, {1, "defer ~fail()"},
	{1, "~fataler(~lenient{}).Fatal()"}, {1, "~log.SetFlags(0)\n~log.Panic(1)"}, {1, "if #bool {\n~fatal(1)\n}\nreturn"}, {1, "~quit(#E)"},
}

var forms = []rule{
	{8, "if %test {\n%use\n%event\n%use\n} else {\n%event\n%use\n}"},
	{2, "if %test && %other {\n%event\n%use\n} else {\n%use\n}"},
	{1, "if %test || #bool {\n%event\n%use\n} else {\n%use\n}"},
	{1, "if %test {\n%event\nif %other {\n%use\n}\n}\n%use"},
	{1, "switch {\ncase %test:\n%calm\nfallthrough\ncase %other:\n%use\ndefault:\n%event\n%use\n}"},
	{2, "for i := 0; i < 3 && (%test); i++ {\n%use\n%calm\n%use\n}\n%use"},
	{1, "if %test {\nfor range 2 {\n%use\n%calm\n}\n}"},
	{1, "if %test {\nlater := func() {\n%use\n}\n%event\nlater()\n}"},
	{1, "%risk if %test {\ndefer func() {\n%use\n}()\n%event\n}"},
	{2, "old := %x\n%event\nif %test {\n%use\n%x = old\n%use\n}"},
	{5, "if !(%test) {\n%leave\n}\n%event\n%use"},

	// A condition that is saved, or tested twice.
	{3, "ok := %test\n%event\nif ok {\n%use\n} else {\n%use\n}"},
	{1, "ok := %test\nif #bool {\nok = !ok\n}\nif !ok {\n%use\n}"},
	{1, "ok := %test && %other\n%event\nif !ok {\n%use\n} else {\n%use\n}"},
	{1, "ok := false\nfor range 3 {\nif ok {\n%use\n}\n%calm\nok = %test\n%calm\n}"},
	{3, "n := 0\nif %test {\nn = 1\n}\n%event\nif %test {\nprintln(n)\n} else {\nprintln(n)\n}"},
	{1, "if %test {\n%event\nprintln(%test)\n}"},

	// A flag that is set with a value.
	{2, "ok := false\nif #bool {\n%x = %value\nok = true\n}\n%event\nif ok {\n%use\n} else {\n%use\n}"},
	{1, "ok := false\nif #bool {\n%x, ok = %value, true\n} else if #bool {\nok = true\n}\nif ok {\n%use\n}"},
	{1, "n, ok := 0, false\nfor range 3 {\nif ok {\nprintln(n)\nn = 2\n}\nif %test {\nn, ok = 1, true\n}\n%calm\n}"},
	{1, "var err error\nif %test {\nerr = $error\n}\n%event\nif err == nil {\n%use\n} else {\n%use\n}"},

	// Helpers.
	{4, "if %predicate {\n%event\n%use\n} else {\n%use\n}"},
	{3, "if err := %check; err == nil {\n%event\n%use\n} else {\n%use\n}"},
	{1, "err := %check\n%event\nif err != nil {\n%leave\n}\n%use"},
	{3, "%risk %require\n%event\n%use"},
	{1, "%risk defer func() {\n%use\n}()\n%require\n%use"},
	{3, "if n, err := %find; err == nil {\nprintln(n)\n%use\n} else {\nprintln(n)\n}"},
	{1, "n, err := %find\nif #bool {\nerr = $error\n}\nif err != nil {\n%leave\n}\nprintln(n)"},
	{1, "n, err := %find\nif err != nil {\n%calm\n_, err = %find\n}\nif err == nil {\nprintln(n)\n}"},
	{2, "if n, ok := %lookup; ok {\nprintln(n)\n%use\n} else {\nprintln(n)\n}"},
}

// indexForms are right, off by one, or undone by their events.
var indexForms = []rule{
	{3, "%risk for i := 0; i < len(%x) && i < 4; i++ {\n%calm\n_ = %x[i]\nprintln(i)\n}"},
	{1, "%risk for i := 0; i <= len(%x); i++ {\n_ = %x[i]\n}"},
	{2, "%risk for i := range len(%x) {\nif i > 3 {\nbreak\n}\n%calm\n_ = %x[i]\n}"},
	{2, "%risk for i := min(len(%x), 4) - 1; i >= 0; i-- {\n%calm\n_ = %x[i]\n}"},
	{3, "%risk if i := $int; i >= 0 && i < len(%x) {\n%event\n_ = %x[i]\nprintln(i)\n}"},
	{2, "%risk if i := $int; i < len(%x) {\n_ = %x[i]\nprintln(i)\n}"},
	{2, "%risk if i := $int; i >= 0 && i+1 < len(%x) {\n_ = %x[i]\nprintln(i)\n}"},
	{2, "n := len(%x)\n%event\nif n == ?small {\n%use\n}"},
}

// helperBodies follow the parameters. The first of each is honest.
var helperBodies = map[string][]rule{
	"predicate": {
		{4, "bool { return %test }"},
		{2, "bool {\nif %test {\nreturn true\n}\nreturn #bool\n}"},
		{2, "bool {\nif %test {\nreturn false\n}\nreturn %other\n}"},
		{2, "bool {\nok := %test\n%write\nreturn ok\n}"},
		{1, "bool {\n%write\nreturn %test\n}"},
		{1, "(ok bool) {\ndefer func() { ok = !ok }()\nreturn %test\n}"},
		{1, "bool {\ndefer func() {\n%write\n}()\nreturn %test\n}"},
		{1, "bool {\ndefer ~survive()\nif #bool {\npanic(2)\n}\nreturn %test\n}"},
	},
	"check": {
		{4, "error {\nif %test {\nreturn &~fault{}\n}\nreturn nil\n}"},
		{3, "error {\nif %test {\nreturn ~errors.New(\"bad\")\n}\nreturn nil\n}"},
		{3, "error {\nif %test {\nreturn $error\n}\nreturn nil\n}"},
		{1, "error { return ~faulty(%test) }"},
		{1, "error {\nif %test {\nreturn ~errFixed\n}\n%write\nreturn nil\n}"},
		{1, "(err error) {\ndefer func() { err = ~pick($bool, err, nil) }()\nif %test {\nerr = &~fault{}\n}\nreturn\n}"},
		{1, "error {\ndefer ~survive()\nif %test {\npanic(2)\n}\nreturn nil\n}"},
	},
	"require": {
		{6, "{\nif %test {\n%leave\n}\n}"},
		{2, "{\nif %test {\npanic(2)\n}\n%write\n}"},
		{1, "{\n%write\nif %test {\npanic(2)\n}\n}"},
		{2, "{\ndefer ~survive()\nif %test {\n~fail()\n}\n}"},
	},
	"find": {
		{4, "(int, error) {\nif %test {\nreturn 0, &~fault{}\n}\nreturn ?small, nil\n}"},
		{3, "(int, error) {\nif %test {\nreturn -1, ~fmt.Errorf(\"bad\")\n}\nreturn ?small, nil\n}"},
		{3, "(int, error) {\nif %test {\nreturn -1, $error\n}\nreturn ?small, nil\n}"},
		{1, "(int, error) {\nif %test {\nreturn -1, ~faulty(#bool)\n}\nreturn 1, ~faulty(false)\n}"},
		{1, "(n int, err error) {\ndefer func() { err = nil }()\nif %test {\nreturn -1, &~fault{}\n}\nreturn 1, nil\n}"},
		{1, "(int, error) {\ndefer ~survive()\nif %test {\npanic(2)\n}\nreturn 1, nil\n}"},
	},
	"lookup": {
		{4, "(int, bool) {\nif %test {\nreturn 1, true\n}\nreturn 0, false\n}"},
		{2, "(int, bool) {\nif %test {\nreturn 1, true\n}\nreturn 0, #bool\n}"},
		{1, "(n int, ok bool) {\nif %test {\nn, ok = 1, true\n}\n%write\nreturn\n}"},
		{1, "(n int, ok bool) {\ndefer func() { n++ }()\nreturn 1, %test\n}"},
	},
}

var guardHelpers = map[string]string{
	"survive": "func survive() { println(recover() != nil) }",
	"apply":   "func apply(f func()) { f() }",
	"meet":    "func meet(start, done chan bool) { start <- true; <-done }",
	"longer":  "func longer(s []~E) []~E { return append(s, 1, 2) }",
	"shorter": "func shorter(s []~E) []~E { return s[:max(len(s)-1, 0)] }",

	"fail":       "func fail() { panic(3) }",
	"failIf":     "func failIf(bad bool) {\nif bad {\n~fail()\n}\n}",
	"failSafely": "func failSafely() { defer ~survive(); ~fail() }",
	"fataler":    "type fataler interface{ Fatal() }",
	"lenient":    "type lenient struct{}\n\nfunc (lenient) Fatal() {}",

	"stringer": "type stringer func()\n\nfunc (f stringer) String() string { defer ~survive(); f(); return \"shown\" }",
	"failure":  "type failure func()\n\nfunc (f failure) Error() string { f(); return \"failed\" }\nfunc (f failure) Unwrap() error { f(); return nil }",
	"writer":   "type writer func()\n\nfunc (f writer) Write(p []byte) (int, error) { f(); return len(p), nil }",
	"thrower":  "type thrower struct{ err error }\n\nfunc (t thrower) String() string { panic(t.err) }",
}
