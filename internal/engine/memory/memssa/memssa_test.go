package memssa_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/engine/calls"
	"github.com/sparseflow/sparseflow/internal/engine/memory/memssa"
	"github.com/sparseflow/sparseflow/internal/engine/memory/sharing"
	"github.com/sparseflow/sparseflow/internal/engine/modref"
	"github.com/sparseflow/sparseflow/internal/testkit/fixture"
	"github.com/sparseflow/sparseflow/ir"
)

func form(t *testing.T, decls string) (fixture.Program, *memssa.Form) {
	p := fixture.New(t, "type T struct { m, n int; next *T }\n"+decls)
	g := calls.New(p.Program)
	x := modref.New(p.Program, g)
	return p, memssa.New(p.Program, g, x, sharing.New(p.Program, g, x), memssa.Options{})
}

func TestReaching(t *testing.T) {
	p, s := form(t, `
func g(p *T) { p.n++ }
func h(p *T) { p.m++ }
func f(p *T, c bool) {
	println(p.n)
	p.n = 1
	h(p)
	println(p.n)
	if c {
		g(p)
		println(p.n)
	}
	println(p.n)
}
func main() { f(new(T), true); f(new(T), false) }`)
	loads := p.Printed("f")
	for k, want := range []memssa.Def{
		{Kind: memssa.Origin},
		{Kind: memssa.Update, Instr: p.Sites("f", ir.OpStore)[0].Value},
		{Kind: memssa.Update, Instr: p.Sites("f", ir.OpCall)[1].Value},
		{Kind: memssa.Phi, Block: p.Instr(loads[3]).Block()},
	} {
		c, exists := s.CellAt(p.Operand(loads[k], 0), 0)
		require.True(t, exists && s.IsTracked(c))
		assert.Equal(t, want, s.Reaching(c, loads[k].Value), k)
	}
}

func TestAccessPaths(t *testing.T) {
	for body, same := range map[string]bool{
		"q := p; println(&p.n, &q.n)":                            true,
		"println(&p.n, &p.m)":                                    false,
		"s := struct{ q *T }{p}; println(p, s.q)":                true,
		"var x T; x.next = p; println(p, x.next)":                true,
		"var x T; println(&x.n, &id(&x).n)":                      true,
		"for range 2 { var x T; println(&x.n, &id(&x).n) }":      false,
		"println(&global.n, &id(&global).n)":                     true,
		"println(p.next); p.n++; println(p.next)":                true,
		"println(p.next); p.next.next = new(T); println(p.next)": false,
	} {
		p, s := form(t, "var global T; func id(p *T) *T { return p }; func f(p *T) { "+body+" }\n"+
			"func main() { a := new(T); a.next = &T{next: a}; f(a); f(a.next) }")
		pointers := p.Printed("f")
		assert.Equal(t, same, s.AddressOf(pointers[0]) == s.AddressOf(pointers[1]), body)
	}
}
