package gen

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// This file is the grammar of errors, goroutines and the standard library. A
// template that names a package, as ~fmt.Sprint does, is only for the programs
// that import.

// imports gives the path of each package.
var imports = map[string]string{
	"atomic": "sync/atomic", "bits": "math/bits", "bytes": "bytes", "errors": "errors", "fmt": "fmt", "log": "log", "os": "os",
	"runtime": "runtime", "sort": "sort", "strconv": "strconv", "strings": "strings", "sync": "sync", "utf8": "unicode/utf8",
}

// libraryRules are by kind, with "int" for every integer. They have no effects.
var libraryRules = map[kind][]rule{
	"int": {
		{2, "~T(~strings.Index($string, $string))"}, {1, "~T(~strings.LastIndex($string, $string))"},
		{2, "~T(~strings.IndexByte($string, 'a'))"}, {1, "~T(~strings.Count($string, $string))"}, {1, "~T(~strings.Compare($string, $string))"},
		{2, "~T(len(~strings.Split($string, $string)))"}, {1, "~T(len(~strings.SplitN($string, $string, int(#I%3))))"},
		{1, "~T(len(~strings.Fields($string)))"}, {1, "~T(len(~strconv.Quote($string)))"},
		{1, "~T(~bits.Len8(uint8(#I)))"}, {1, "~T(~bits.Len64(uint64(#I)))"}, {1, "~T(~bits.OnesCount8(uint8(#I)))"},
		{1, "~T(~bits.TrailingZeros8(uint8(#I)))"}, {1, "~T(~bits.TrailingZeros32(uint32(#I)))"}, {1, "~T(~bits.LeadingZeros16(uint16(#I)))"},
		{1, "~T(~utf8.RuneLen(rune(#I)))"}, {1, "~T(~utf8.RuneCountInString($string))"},
		{1, "~T(~bytes.IndexByte([]byte($string), 'b'))"}, {1, "~T(~sort.SearchInts([]int{0, 2}, $int))"},
	},
	"bool": {
		{2, "~strings.HasPrefix($string, $string)"}, {1, "~strings.HasSuffix($string, $string)"}, {1, "~strings.Contains($string, $string)"},
		{1, "~strings.Index($string, $string) >= 0"}, {1, "~bytes.Equal([]byte($string), []byte($string))"},
		{2, "~errors.Is($error, $error)"}, {1, "~errors.Unwrap($error) != nil"},
	},
	"string": {
		{1, "~strings.TrimSpace($T)"}, {1, "~strings.TrimPrefix($T, $T)"}, {1, "~strings.ToUpper($T)"}, {1, "~strings.Repeat(?lit_T, int(#I&1))"},
		{2, "~strconv.Itoa($int)"}, {1, "~strconv.FormatBool($bool)"}, {1, "~fmt.Sprint($I)"}, {1, `~fmt.Sprintf("%v", $pair)`},
	},
	// Each wraps one error that can be large, or the text of a loop's would double on each trip.
	"error": {
		{3, "~errors.New(?lit_string)"}, {2, "~errEnd"}, {2, `~fmt.Errorf("%v: %w", $E, $T)`}, {1, `~fmt.Errorf("%v", $T)`},
		{1, "~errors.Join($T)"}, {1, "~errors.Join(~errEnd, $T)"}, {1, "~errors.Unwrap($T)"},
	},
}

// What can hold an address is formatted, and the text is dropped.
var libraryStatements = []rule{
	{3, "~fmt.Println($S, $ppair)"}, {1, "~fmt.Println($slice, $array, $table)"}, {1, `~fmt.Printf("%v %v\n", $error, $pair)`},
	{4, "_ = ~fmt.Sprint($C)"}, {2, "_ = ~fmt.Sprintln($ptr, &@C)"}, {1, "defer ~fmt.Println($ppair)"},
	{3, "~fmt.Println(~counted{$ptr}, $ppair)"}, {1, "~fmt.Println([]any{&~counted{$ptr}})"},
	{1, "_ = ~fmt.Sprint(struct{ Seen, unseen ~counted }{counted{$ptr}, counted{$ptr}})"},
	{1, `~fmt.Sscan("7", $ptr)`}, {1, "~fmt.Sscan($string, &@E)"},
	{2, "?let_int, ?let_error := ~strconv.Atoi($string)"}, {1, "?let_bool, ?let_error := ~strconv.ParseBool($string)"},
	{1, `if ?let_int64, err := ~strconv.ParseInt($string+"300", 10, 8); err != nil {` + "\n?body}"},
	{1, "if ?let_int, err := ~strconv.Atoi(~strconv.Itoa($int)); err == nil {\n?body}"},
	{2, "?let_string, ?let_string, ?let_bool := ~strings.Cut($string, $string)"},
	{1, "if ?let_string, ok := ~strings.CutPrefix($string, $string); ok {\n?body}"},
	{1, "?let_int32, ?let_int := ~utf8.DecodeRuneInString($string)"},
	{1, "if s := $string; ~strings.HasPrefix(s, ?lit_string) {\nprintln(len(s))\n} else {\nprintln(len(s))\n}"},
	{1, "{\ns := $string\nif i := ~strings.Index(s, $string); i >= 0 {\nprintln(i, len(s), s[i:], i < len(s))\n}\n}"},
	{1, "{\ns := $string\nif i := ~strings.IndexFunc(s, func(r rune) bool { return r > 'a' }); i != -1 {\nprintln(i, s[i])\n}\n}"},
	{1, "if f := (*~fault)(nil); ~errors.As($error, &f) {\nprintln(f == nil)\n}"},
	{1, "{\ns := []int{2, $int, 1}\n~sort.Ints(s)\nprintln(s[0], s[2])\n}"},
	{1, "{\nb := [4]byte{1}\ns := ~strconv.AppendInt(b[:0], int64(#I), 10)\ns[0]++\nprintln(b[0], len(s))\n}"},
	{1, "{\nb := []byte{' ', 1, 2, 3}\ns := ~bytes.TrimSpace(b)\ns[0] = 5\nprintln(b[1])\nprintln(~utf8.EncodeRune(b, rune(#I)))\nprintln(b[0], s[0])\n}"},
	{1, "{\nvar b ~strings.Builder\nn, _ := b.WriteString($string)\nprintln(n, b.Len())\n?var_string = b.String()\n}"},
	{1, "{\nn := int32(1)\n~atomic.AddInt32(&n, int32(#I))\nprintln(n, ~atomic.LoadInt32(&n))\n}"},
	{1, "?var_int = ~sort.Search(int(#I%4), func(i int) bool { return i > 1 })"},
	{1, "if #bool && #bool {\n~quit(#E)\n}"},
}

// Code that is drawn freely runs in a goroutine only while all the others wait, so it
// has no race. Goroutines that do run together lock, and their writes commute.
var goroutineStatements = []rule{
	{4, "{\ndone := make(chan bool)\ngo func() {\ndefer ~finish(done)\n?inner}()\n<-done\n}"},
	{2, "{\nstart, done := make(chan bool), make(chan bool)\ngo func() {\ndefer ~finish(done)\n<-start\n?inner}()\n{\n?body}\nstart <- true\n<-done\n}"},
	{2, "{\nc := make(chan ~C)\ngo func(x ~C) { c <- x }($C)\n?var_C = <-c\n}"},
	{2, "{\nc, done := make(chan *~E, 1), make(chan bool)\ngo func() {\ndefer ~finish(done)\n*<-c = ?lit_E\n}()\nc <- $ptr\n<-done\n}"},
	{1, "{\nc := make(chan ~E, #I&1)\ngo ~produce(c, $E)\nfor ?let_E := range c {\n?body}\n}"},
	{1, "{\nc, never := make(chan ~E, 1), make(chan ~E)\ngo ~produce(c, $E)\nselect {\ncase ?var_E = <-c:\ncase <-never:\n}\n}"},
	{1, "{\ndone := make(chan bool)\ngo ~assign($ptr, $E, done)\n<-done\n}"},
	{2, "{\np, lock, done := $ptr, make(chan bool, 1), make(chan bool)\nfor i := range ~E(2) {\ngo func() {\nlock <- true\n*p += i + 1\n<-lock\ndone <- true\n}()\n}\n<-done\n<-done\n}"},
	{3, "{\nvar mu ~sync.Mutex\nvar wg ~sync.WaitGroup\np := $ptr\nfor i := range ~E(2) {\nwg.Add(1)\ngo func() {\ndefer wg.Done()\nmu.Lock()\ndefer mu.Unlock()\n*p += i + 1\n}()\n}\nwg.Wait()\n}"},
	// What seen holds depends on the schedule, so it is not printed.
	{3, "{\nb, done := &~guarded{}, make(chan bool)\ngo b.raise(done)\nb.Lock()\nif b.n == 0 {\nb.Unlock()\nb.Lock()\nseen := b.n\n_ = seen\n}\nb.Unlock()\n<-done\nprintln(b.n)\n}"},
	{1, "{\ndone := make(chan bool)\ngo func() {\ndefer ~finish(done)\ndefer func() {\n?inner}()\nif $bool {\n~runtime.Goexit()\n}\n?inner}()\n<-done\n}"},
}

var libraryHelpers = map[string]string{
	"errEnd":   `var errEnd = ~errors.New("end")`,
	"errFixed": "var errFixed error = &~fault{}",
	"fault": "type fault struct{ code ~E }\n\n" +
		"func (f *fault) Error() string {\nif f == nil {\nreturn \"nil\"\n}\nreturn \"failed\"\n}",
	"wrapper": "type wrapper struct{ cause error }\n\n" +
		"func (w wrapper) Error() string { return \"wrapped\" }\nfunc (w wrapper) Unwrap() error { return w.cause }",
	"faulty": "func faulty(bad bool) *~fault {\nif bad {\nreturn &fault{}\n}\nreturn nil\n}",

	"counted": "type counted struct{ p *~E }\n\nfunc (c counted) String() string { *c.p++; return \"shown\" }",
	"quit":    "func quit(x ~E) {\nif x&1 == 0 {\n~os.Exit(3)\n}\n~fatal(x)\n}",
	"fatal":   "func fatal(x any) { ~log.SetFlags(0); ~log.Fatal(x) }",

	"finish":  "func finish(done chan bool) { println(recover() != nil); close(done) }",
	"produce": "func produce(c chan<- ~E, x ~E) { c <- x; c <- 1; close(c) }",
	"assign":  "func assign(p *~E, x ~E, done chan bool) { defer ~finish(done); *p = x }",
	"guarded": "type guarded struct {\n~sync.Mutex\nn ~E\n}\n\n" +
		"func (b *guarded) raise(done chan bool) { b.Lock(); b.n = 1; b.Unlock(); done <- true }",
}

func init() {
	maps.Copy(helpers, libraryHelpers)
	maps.Copy(helpers, guardHelpers)
}

// importing matches a package, or a helper that needs one.
var importing = regexp.MustCompile(`~(` + strings.Join(slices.Collect(maps.Keys(imports)), "|") + `|errEnd|quit|fatal|guarded)\b`)

// allowed picks a template that this program can use.
func (g *generator) allowed(rules []rule) string {
	for {
		if template := g.pick(rules); g.imports || !importing.MatchString(template) {
			return template
		}
	}
}
