package interp_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/interp"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/ssa"
)

func compile(t *testing.T, src string) *ir.Package {
	t.Helper()
	pkg, err := source.Build(src)
	require.NoError(t, err, src)
	for _, fn := range pkg.Funcs {
		require.NoError(t, ssa.Verify(fn), src)
	}
	return pkg
}

func TestHooks(t *testing.T) {
	pkg := compile(t, `package main
type point struct{ x, y [2]int }
type mover interface{ move() }
func (p *point) move() { q := &p.y[1]; *q = 7 }
func main() {
	p := new(point)
	var m mover = p
	m.move()
	if n := p.y[1]; n < 0 {
		println(n)
	}
}`)
	var events []string
	entered := 0
	result, err := interp.Run(pkg, interp.Config{
		Block: func(fn *ir.Func, from, _ ir.BlockID) {
			if from == ir.NoBlock && fn.Role == ir.Declared {
				entered++
			}
		},
		Value: func(in ir.Instr, v interp.Value) {
			if in.IsRead() && in.VarName() == "n" {
				events = append(events, "n = "+v.String())
			}
		},
		Address: func(in ir.Instr, a interp.Address) {
			if in.IsRead() && in.VarName() == "q" {
				events = append(events, fmt.Sprint("q -> line ", a.Site.Position().Line, a.Path))
			}
		},
		Call: func(site ir.Instr, callee *ir.Func) {
			events = append(events, fmt.Sprint(site.Position().Line, " calls ", callee.Name()))
		},
	})
	require.NoError(t, err)
	assert.Zero(t, result)
	assert.Equal(t, 2, entered)
	assert.Equal(t, []string{"8 calls (*main.point).move", "q -> line 6 [1 -1]", "n = 7"}, events)
}

func TestEnds(t *testing.T) {
	for body, want := range map[string]struct {
		panic string
		err   error
	}{
		`panic("no")`:                       {panic: "panic: no"},
		`z := 0; println(1 / z)`:            {panic: "runtime error: integer divide by zero"},
		`for {}`:                            {err: interp.ErrLimit},
		`main()`:                            {err: interp.ErrLimit},
		`s := "a"; for { s += s }`:          {err: interp.ErrLimit},
		`<-make(chan int)`:                  {err: interp.ErrUnsupported},
		`go panic("far"); select {}`:        {panic: "panic: far"},
		`go func() { for {} }(); select {}`: {err: interp.ErrLimit},
	} {
		result, err := interp.Run(compile(t, "package main\nfunc main() { "+body+" }"), interp.Config{MaxSteps: 100_000})
		require.ErrorIs(t, err, want.err, body)
		assert.Equal(t, want.panic, result.Panic, body)
	}
}

func TestRejectsBrokenIR(t *testing.T) {
	pkg := compile(t, "package main\nfunc main() { x := 1; println(x + x) }")
	for _, fn := range pkg.Funcs {
		for in := range fn.Instrs() {
			if in.Op() == ir.OpSet {
				b := ir.NewBuilder(fn)
				b.Remove(in.Value())
			}
		}
	}
	_, err := interp.Run(pkg, interp.Config{})
	assert.ErrorContains(t, err, "has not been computed")
}
