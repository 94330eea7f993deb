package taint_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/internal/source"
	"github.com/sparseflow/sparseflow/ir"
)

// run analyses a program that can call input and query, and also returns the bytes that this took.
func run(t *testing.T, code string) (*taint.Result, uint64) {
	t.Helper()
	models, err := taint.Models{}.With("", []byte("{version: 1, sources: {function: main.input}, sinks: {kind: sql, function: main.query}}"))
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

func TestCostIsLinear(t *testing.T) {
	// In each, $ is the size, and the part between the bars is repeated.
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
		"a run of checks": `var known = map[string]bool{"a": true}
			func main() { last := input()
			|s@ := input(); if !known[s@] { return }; query(s@)|
			query(last) }`,
	} {
		t.Run(name, func(t *testing.T) {
			cost := func(n int) uint64 {
				parts := strings.Split(strings.ReplaceAll(shape, "$", fmt.Sprint(n)), "|")
				result, bytes := run(t, parts[0]+repeat(n, parts[1])+parts[2])
				assert.Len(t, result.Findings, 1)
				return bytes
			}
			assert.Less(t, cost(2000), 20*cost(200))
		})
	}
}

func TestMergedCallsAreReported(t *testing.T) {
	chain := func(n int) string {
		return repeat(n, "func f@(s string) string { return f#(s) }") + fmt.Sprintf(`func f%d(s string) string { return s }
			func main() { f0(input()); query(f0("a")) }`, n)
	}
	shallow, _ := run(t, chain(25))
	assert.Empty(t, shallow.Findings)
	assert.Empty(t, shallow.Gaps)

	deep, _ := run(t, chain(50))
	assert.Len(t, deep.Findings, 1)
	require.Len(t, deep.Gaps, 1)
	assert.Contains(t, deep.Gaps[0].Message, "too deep or too many to tell apart")
}

func TestUnknownImplementationIsReported(t *testing.T) {
	result, _ := run(t, "var store interface{ save(string) }\nfunc main() { store.save(input()); store.save(\"a\") }")
	require.Len(t, result.Gaps, 1)
	assert.Equal(t, "untrusted data goes to save, whose implementation is not known", result.Gaps[0].Message)
}
