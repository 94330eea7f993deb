package memory_test

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/equations"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/internal/engine/supergraph"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// In a shape, the text between << and >> is repeated, with # as a count and @ as the one after it.
var shapes = map[string]string{
	"locals between branches":  `func f(c bool) { <<x# := #; p# := &x#; >> <<if c { *p# = 1 }; >> <<println(x#); >> }`,
	"escaped locals":           `func f(c bool, out func(*int)) { <<x# := #; out(&x#); >> <<x# = 1; if c { out(nil) }; >> <<println(x#); >> }`,
	"objects from one site":    `func mk() *int { return new(int) }; func f() { <<p# := mk(); >> <<*p# = #; >> <<println(*p#); >> }`,
	"a closure for each":       `func f() { <<x# := #; g# := func() { x#++ }; >> <<g#(); >> <<println(x#); >> }`,
	"globals down a chain":     `<<var g# int; func f#() { g# = #; f@(); println(g#) }; >> func fN() { println(g0) }`,
	"a pointer down a chain":   `<<func f#(p *int) { *p++; f@(p); println(*p) }; >> func fN(p *int) {}; func f() { x := 1; f0(&x); println(x) }`,
	"fields down a chain":      `type s struct { <<a# int; >> }; <<func f#(p *s) { f@(p); p.a# = 1; println(p.a#) }; >> func fN(p *s) {}; func f() { var x s; f0(&x); <<println(x.a#); >> }`,
	"fields read down a chain": `type s struct { <<a# int; >> }; <<func f#(p *s) { println(p.a#); f@(p) }; >> func fN(p *s) {}; func f() { f0(&s{}) }`,
	"fields of an argument":    `type s struct { <<a# int; >> }; func f(p *s) { <<p.a# = #; >> <<println(p.a#); >> }`,
	"one callee":               `func set(p *int, n int) { *p = n }; func f() { <<x# := 0; set(&x#, #); println(x#); >> }`,
	"defers and returns":       `func f(c int) (n int) { <<defer func() { n++ }(); if c == # { return # }; >> return }; func g() { println(f(1)) }`,
	"one of many":              `func f(c int) { var p *int; <<x# := #; if c == # { p = &x# }; >> <<*p = #; println(x#); >> }`,
	"copies of a wide struct":  `type s struct { <<a# int; >> }; func f(p, q *s) { x := s{}; y := &x; <<*y = s{}; println(y.a#); >> }`,
}

func expand(shape string, n int) string {
	var out strings.Builder
	out.WriteString("package main\n")
	for rest := strings.ReplaceAll(shape, "fN", "f"+strconv.Itoa(n)); rest != ""; {
		var once, repeated string
		once, rest, _ = strings.Cut(rest, "<<")
		repeated, rest, _ = strings.Cut(rest, ">>")
		out.WriteString(once)
		for i := range n {
			out.WriteString(strings.NewReplacer("#", strconv.Itoa(i), "@", strconv.Itoa(i+1)).Replace(repeated))
		}
	}
	return out.String()
}

func pointsTo(t testing.TB, src string) *pointer.Result {
	t.Helper()
	pkg, err := source.Build(src)
	require.NoError(t, err)
	pts, err := pointer.Analyze(t.Context(), []*ir.Package{pkg}, pointer.Options{EnterUnreached: true})
	require.NoError(t, err)
	return pts
}

// allocated returns the bytes that building the graph takes, which follow the work done.
func allocated(t *testing.T, src string) float64 {
	t.Helper()
	pts := pointsTo(t, src)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	supergraph.New(&equations.System{Memory: memory.New(pts, memory.Options{})})
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func TestCostIsLinear(t *testing.T) {
	seeded.Long(t)
	for name, shape := range shapes {
		t.Run(name, func(t *testing.T) {
			assert.Less(t, allocated(t, expand(shape, 1400))/allocated(t, expand(shape, 700)), 2.8)
		})
	}
}

// Each of these passes a struct of n fields through n copies, and then reads every field.
var wideShapes = map[string]string{
	"down and up a chain": `<<func f#(a s) s { b := a; p := &b; p.a# = 1; return f@(*p) }; >> func fN(a s) s { return a }; func f(c bool) { x := f0(s{}); READ }`,
	"in one function":     `func f(c bool) { x0 := s{}; <<x@ := x#; x@.a# = 1; >> x := xN; READ }`,
	"through branches":    `func f(c bool) { x := s{}; <<if c { x = s{a#: 1} }; >> READ }`,
	"from two callers":    `<<func f#(a s, c bool) s { if c { return f@(a, c) }; return f@(s{}, c) }; >> func fN(a s, c bool) s { return a }; func f(c bool) { x := f0(s{}, c); READ }`,
}

func expandWide(shape string, n int) string {
	shape = strings.NewReplacer("READ", "<<println(x.a#); >>", "xN", "x"+strconv.Itoa(n)).Replace(shape)
	return expand("type s struct { <<a# int; >> }; "+shape, n)
}

// countEquations returns how many inputs the equations of a program have in all.
func countEquations(t *testing.T, src string) (inputs float64) {
	t.Helper()
	m := memory.New(pointsTo(t, src), memory.Options{})
	var work []memory.Input
	for i, instance := range m.Instances() {
		for in := range instance.Func.Instrs() {
			inputs, _ := m.Definition(analysed.At(pointer.InstanceID(i), in.Value()))
			work = append(work, inputs...)
		}
	}
	seen := map[memory.Term]bool{}
	for ; len(work) > 0; inputs++ {
		term := work[len(work)-1].Term
		work = work[:len(work)-1]
		if _, isValue := term.Value(); !isValue && !seen[term] {
			seen[term] = true
			work = append(work, m.Equation(term).Inputs...)
		}
	}
	return inputs
}

func TestWideStructsCostTheirFieldsPlusTheirCopies(t *testing.T) {
	for name, shape := range wideShapes {
		t.Run(name, func(t *testing.T) {
			assert.Less(t, countEquations(t, expandWide(shape, 1200))/countEquations(t, expandWide(shape, 600)), 2.1)
		})
	}
}

func BenchmarkShapes(b *testing.B) {
	for name, shape := range shapes {
		for _, n := range []int{300, 1000, 3000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				pts := pointsTo(b, expand(shape, n))
				b.ReportAllocs()
				for b.Loop() {
					supergraph.New(&equations.System{Memory: memory.New(pts, memory.Options{})})
				}
			})
		}
	}
}
