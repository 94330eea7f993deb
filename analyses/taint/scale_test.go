package taint_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
)

// run analyses a program that can call input and query, and also returns the bytes that this took.
func run(t *testing.T, code string) (*taint.Result, uint64) {
	t.Helper()
	models, err := taint.Models{}.With("", []byte("{version: 1, sources: {function: main.input}, sinks: {kind: sql, function: main.query}, stores: [{put: main.bag.put, value: 0}, {get: main.bag.get}]}"))
	require.NoError(t, err)
	pkg, err := source.Build("package main\n" + code + "\nfunc input() string { return \"\" }\nfunc query(string) {}\n")
	require.NoError(t, err)
	pkg.Source.Target = true
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	result := analyze(t, []*ir.Package{pkg}, taint.Options{Models: models})
	runtime.ReadMemStats(&after)
	return result, after.TotalAlloc - before.TotalAlloc
}

// repeat writes a line n times, with @ as its number and # as the next.
func repeat(n int, line string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.NewReplacer("@", fmt.Sprint(i), "#", fmt.Sprint(i+1)).Replace(line) + "\n")
	}
	return text.String()
}

// sized writes n for $, and repeats the part between the bars.
func sized(shape string, n int) string {
	parts := strings.Split(strings.ReplaceAll(shape, "$", fmt.Sprint(n)), "|")
	return parts[0] + repeat(n, parts[1]) + parts[2]
}

func TestCostIsLinear(t *testing.T) {
	seeded.Long(t)
	for name, shape := range map[string]string{
		"a chain of calls": `|func f@(s string) string { return f#(s + "a") }|
			func f$(s string) string { return s }
			func main() { query(f0(input())) }`,
		"calls that double": `|func f@(s string) string { return f#(s) + f#(s) }|
			func f$(s string) string { return s }
			func main() { query(f0(input())) }`,
		"a ring of recursion": `|func f@(s string, n int) string { if n == @ { return s }; return f#(s, n) + f0(s, n+1) }|
			func f$(s string, n int) string { return f0(s, n) }
			func main() { query(f0(input(), len(input()))) }`,
		"a chain of constructors": `|type t@ struct{ next *t# }; func new@(s string) *t@ { return &t@{new#(s)} }; func (t *t@) get() string { return t.next.get() }|
			type t$ struct{ s string }; func new$(s string) *t$ { return &t${s} }; func (t *t$) get() string { return t.s }
			func main() { query(new0(input()).get()) }`,
		"a chain of decorators": `type getter interface{ get() string }
			|type t@ struct{ getter }; func new@(s string) getter { return &t@{new#(s)} }|
			type text string; func (t text) get() string { return string(t) }; func new$(s string) getter { return text(s) }
			func main() { query(new0(input()).get()) }`,
		"a chain of setters": `type box struct{ s, other string }
			|func f@(b *box) { b.other = b.s; f#(b) }|
			func f$(b *box) { b.s = input() }
			func main() { b := new(box); f0(b); query(b.s) }`,
		"a table of constants": `func main() { table := map[string]string{|"k@": "v@", "l@": "w@", "m@": "x@", "n@": "y@",|"last": input()}
			query(table[input()]) }`,
		"objects that may each point to any": `type step interface{ do(string) string }; var all []step
			func main() { for _, x := range all { query(x.do(input())) } }
			func last() step { return all[len(all)-1] }
			|type t@ struct{ next step }; func (t *t@) do(s string) string { return s + t.next.do("") }; func init() { all = append(all, &t@{last()}) }|`,
		"a run of checks that panic": `func must(s string) { if s != "a" { panic(s) } }
			func main() { last := input()
			|s@ := input(); must(s@); query(s@)|
			query(last) }`,
		"a run of checks": `var known = map[string]bool{"a": true}
			func main() { last := input()
			|s@ := input(); if !known[s@] { return }; query(s@)|
			query(last) }`,
	} {
		t.Run(name, func(t *testing.T) {
			cost := func(n int) uint64 {
				result, bytes := run(t, sized(shape, n))
				assert.Len(t, result.Findings, 1)
				return bytes
			}
			assert.Less(t, cost(2000), 20*cost(200))
		})
	}
}

func TestCallsAreToldApartAtAnyDepth(t *testing.T) {
	result, _ := run(t, sized(`|func f@(s string) string { return f#(s + "a") }|
		func f$(s string) string { return s }
		func main() { f0(input()); query(f0("a")) }`, 500))
	assert.Empty(t, result.Findings)
	assert.Empty(t, result.Gaps)
}

func TestEachWayInIsAFinding(t *testing.T) {
	result, _ := run(t, sized(`func inner(s string) { query(s) }; func outer(s string) { inner(s) }
		|func h@() { outer("a"); outer(input()) }|`, 300))
	require.Len(t, result.Findings, 300)
	for i, f := range result.Findings {
		assert.Equal(t, "main.inner", f.Func)
		assert.Equal(t, fmt.Sprint("main.h", i), f.WayIn.Func)
	}
}

func TestUnknownImplementationIsReported(t *testing.T) {
	result, _ := run(t, "var store interface{ save(string) }\nfunc main() { store.save(input()); store.save(\"a\") }")
	require.Len(t, result.Gaps, 1)
	assert.Equal(t, "untrusted data goes to save, whose implementation is not known", result.Gaps[0].Message)
}

// Past any limit, a flow must be found or a gap reported.
func TestNoLimitIsSilent(t *testing.T) {
	seeded.Long(t)
	for name, shape := range map[string]string{
		"objects from unseen code in one variable": `type T struct{ s string }; func unseen(string) *T
			var all []*T
			func main() {|all = append(all, unseen("@"))|
			all = append(all, unseen(input())); query(all[len(all)-1].s) }`,
		"arrays in one variable": `var last []string
			|func f@() { last = []string{"@"} }|
			func g() { last = []string{input()} }
			func h() { query(last[len(last)-1]) }`,
		"a write through a crowded variable": `var last []string
			|func f@() { last = []string{"@"} }|
			func g() { own := make([]string, 1); last = own; h(); query(own[0]) }
			func h() { last[len(last)-1] = input() }`,
		"a chain of appends": `func main() { s := []string{}
			|s = append(s, "@")|
			s = append(s, input()); query(s[len(s)-1]) }`,
		"objects that one call writes": `type T struct{ S string; Next *T }; func decode(string, *T)
			func main() { t0 := new(T)
			|t# := &T{Next: t@}|
			top := T{Next: t$}; decode(input(), &top); query(t0.S) }`,
		"implementations of an interface": `type saver interface{ save(string) }; func inject() saver
			|type t@ struct{}; func (t@) save(string) {}|
			type last struct{}; func (last) save(s string) { query(s) }
			func main() { inject().save(input()) }`,
		"values in one container": `type bag struct{}; func (*bag) put(any) {}; func (*bag) get() any { return nil }
			type T struct{ s string }
			func main() { b := new(bag)
			|b.put(&T{"@"})|
			b.put(&T{input()}); query(b.get().(*T).s) }`,
		"stores to one map": `func main() { m := map[string]string{}
			|m["@"] = "a"|
			m["k"] = input(); query(m["k"]) }`,
		"a panic from deep calls": `|func f@(s string) { f#(s) }|
			func f$(s string) { panic(s) }
			func main() { defer func() { query(recover().(string)) }(); f0(input()) }`,
	} {
		t.Run(name, func(t *testing.T) {
			small, _ := run(t, sized(shape, 3))
			assert.Len(t, small.Findings, 1)
			assert.Empty(t, small.Gaps)
			for _, n := range []int{40, 600} {
				large, _ := run(t, sized(shape, n))
				assert.Positive(t, len(large.Findings)+len(large.Gaps), n)
			}
		})
	}
}

func TestMergedObjectsKeepTheirLabels(t *testing.T) {
	const box = "type box struct{ s, other string }; var shared []*box\n"
	for name, shape := range map[string]string{
		"in a function": `func main() { first := &box{s: input()}; all := []*box{first}
			if len(input()) > 0 { first.s = ""
			|all = append(all, &box{s: "@"})|
			return }
			query(first.s); query(first.other) }`,
		"written through the set": `func main() { first := new(box); all := []*box{first}
			|all = append(all, &box{s: "@"})|
			all[len(input())].s = input(); query(first.s); query(first.other) }`,
		"in the world": `var first = new(box); func init() { shared = append(shared, first) }
			|func init() { shared = append(shared, &box{s: "@"}) }|
			func write() { shared[len(input())].s = input() }
			func main() { query(first.s); query(first.other) }`,
	} {
		result, _ := run(t, box+sized(shape, 600))
		assert.Len(t, result.Findings, 1, name)
	}
}

func TestStreamsKeepNothing(t *testing.T) {
	result, _ := run(t, `import ("fmt"; "io")
		type settings struct{ log io.Writer }
		func drop() { fmt.Fprint(io.Discard, input()) }
		func main() { query(fmt.Sprint(settings{io.Discard})); query(input()) }`)
	assert.Len(t, result.Findings, 1)
}

func TestLabelStaysInItsPartOfALargeObject(t *testing.T) {
	result, _ := run(t, `type part struct{ s string }; type store struct{ last *part; dir string }
		type server struct{ store *store; `+repeat(60, "p@ *part")+`}
		func newServer(name *part) *server { return &server{store: &store{&part{input()}, "/srv"}, `+repeat(60, "p@: &part{name.s},")+`} }
		func main() { s := newServer(&part{"a"}); query(s.store.last.s); query(s.store.dir) }`)
	require.Len(t, result.Findings, 1)
}

func TestLabelKeepsItsFieldPastALimit(t *testing.T) {
	for name, shape := range map[string]string{
		"in a deep object": `|type t@ struct{ Next *t#; Dir string }; func new@(s string) *t@ { return &t@{new#(s), "/srv"} }|
			type t$ struct{ Name, Dir string }; func new$(s string) *t$ { return &t${s, "/srv"} }
			func main() { last := new0(input())` + strings.Repeat(".Next", 100) + `
			query(last.Dir)
			hit(last.Name) }`,
		"beside a store of another type": `type row struct{ tags []string }; type store interface{ put(row) }
			type logged struct{ store }; func (l logged) put(r row) { l.store.put(r) }
			type memory struct{ rows map[int]row }; func (m *memory) put(r row) { m.rows[len(r.tags)] = r }
			type remote struct{ address string }; func (m *remote) put(row) { query(m.address) }
			||func open() store; func split(string) []string
			func main() { s := open(); r := row{split(input())}; s.put(r); s.put(r)
			hit(r.tags[0]) }`,
	} {
		result, _ := run(t, sized(shape, 100)+"\nfunc hit(s string) { query(s) }")
		require.Len(t, result.Findings, 1, name)
		assert.Equal(t, "main.hit", result.Findings[0].Func, name)
	}
}
