package pointer_test

import (
	"context"
	"fmt"
	"go/types"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// program is an analysed file, with the operands of the println calls in main.
type program struct {
	*pointer.Result
	main    pointer.InstanceID
	printed []pointer.Set
	calls   []ir.Value // the other calls in main
}

func analyze(t *testing.T, opts pointer.Options, src string) program {
	t.Helper()
	pkg, err := source.Build(src)
	require.NoError(t, err)
	r, err := pointer.Analyze(t.Context(), []*ir.Package{pkg}, opts)
	require.NoError(t, err)
	main := declaration(pkg, pkg.Types.Scope().Lookup("main").(*types.Func))
	p := program{Result: r, main: r.InstancesOf(main)[0]}
	for in := range main.Instrs() {
		if in.Op() == ir.OpBuiltin {
			for _, arg := range in.Args() {
				p.printed = append(p.printed, r.PointsTo(p.main, arg))
			}
		} else if in.Op().IsCall() {
			p.calls = append(p.calls, in.Value())
		}
	}
	return p
}

// external is a function without a body, for a test that imports nothing.
var external = pointer.Options{Bodiless: func(fn *types.Func) bool { return fn.Name() == "external" }}

func TestMayAlias(t *testing.T) {
	p := analyze(t, external, `package main
func external(*int) *int { return nil }
func main() {
	var s struct{ given, kept int }
	var other int
	println(&s, &s.given, &s.kept, &other, external(&s.given))
}`)
	const s, given, kept, other, outside = 0, 1, 2, 3, 4
	aliases := map[[2]int]bool{{s, given}: true, {s, kept}: true, {s, outside}: true, {given, outside}: true}
	for i := range outside + 1 {
		for j := range outside + 1 {
			assert.Equal(t, i == j || aliases[[2]int{min(i, j), max(i, j)}], p.MayAlias(p.printed[i], p.printed[j]), "%d and %d", i, j)
		}
	}
	assert.False(t, p.MayAlias(p.printed[other], 0))
}

func TestOutsideCodeWritesThroughTheClosuresThatItHas(t *testing.T) {
	p := analyze(t, external, `package main
func external(func(), *int) {}
func quiet() {}
func main() {
	var captured, onlyRead, given, private int
	external(func() { captured = onlyRead }, &given)
	external(nil, nil)
	quiet()
	println(&captured, &onlyRead, &given, &private)
}`)
	effects := p.Effects(nil)
	later, quiet := effects.OfCall(p.main, p.calls[1]), effects.OfCall(p.main, p.calls[2])
	for i, want := range [][2]bool{{false, true}, {true, false}, {true, true}, {false, false}} {
		l := p.Locs(p.printed[i])[0]
		assert.Equal(t, want, [2]bool{effects.MayRead(later, l), effects.MayWrite(later, l)}, p.Name(l))
		assert.False(t, effects.MayWrite(quiet, l), p.Name(l))
	}
}

func TestTheBudgetBoundsATreeOfCalls(t *testing.T) {
	var src strings.Builder
	src.WriteString("package main\nfunc main() { println(f0(new(int))) }\nfunc f60(p *int) *int { return p }\n")
	for i := range 60 {
		fmt.Fprintf(&src, "func f%d(p *int) *int { return f%d(f%[2]d(p)) }\n", i, i+1)
	}
	p := analyze(t, pointer.Options{CloneDepth: 100, CloneBudget: 5000}, src.String())
	assert.Len(t, p.Locs(p.printed[0]), 1)
	cloned, merged := 0, 0
	for _, in := range p.Instances() {
		if in.Caller != pointer.NoInstance {
			cloned += in.Func.NumValues()
		} else if in.Merged {
			merged++
		}
	}
	assert.InDelta(t, 4990, cloned, 10)
	assert.Positive(t, merged)
}

func TestAHugeSetEscapes(t *testing.T) {
	const appends = 1000
	p := analyze(t, pointer.Options{}, "package main\nfunc main() {\nvar s []int\n"+strings.Repeat("s = append(s, s...)\n", appends)+"println(s)\n}")
	last := p.printed[len(p.printed)-1]
	assert.Less(t, len(p.Locs(last)), appends/2)
	require.Equal(t, 1+appends, len(p.Objects()))
	for _, o := range p.Objects() {
		require.True(t, p.Contains(last, o.Base))
	}
}

func TestATypeOfAMillionFieldsIsRefused(t *testing.T) {
	seeded.Long(t)
	src := "package main\nvar p *t20\nfunc main() { p = new(t20) }\ntype t0 struct{ p *int }\n"
	for i := range 20 {
		src += fmt.Sprintf("type t%d struct{ a, b t%d }\n", i+1, i)
	}
	pkg, err := source.Build(src)
	require.NoError(t, err)
	_, err = pointer.Analyze(t.Context(), []*ir.Package{pkg}, pointer.Options{})
	require.ErrorIs(t, err, pointer.ErrTooLarge)
	assert.ErrorContains(t, err, "main.t17")
}

func TestNoPackages(t *testing.T) {
	r, err := pointer.Analyze(t.Context(), nil, pointer.Options{EnterUnreached: true})
	require.NoError(t, err)
	assert.Empty(t, r.Instances())
}

func TestCancelled(t *testing.T) {
	pkg, err := source.Build("package main; func main() { println(new(int)) }")
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = pointer.Analyze(ctx, []*ir.Package{pkg}, pointer.Options{EnterUnreached: true})
	require.ErrorIs(t, err, context.Canceled)
}
