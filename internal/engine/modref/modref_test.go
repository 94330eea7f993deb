package modref_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sparseflow/sparseflow/internal/engine/calls"
	"github.com/sparseflow/sparseflow/internal/engine/modref"
	"github.com/sparseflow/sparseflow/internal/testkit/fixture"
	"github.com/sparseflow/sparseflow/ir"
)

func index(t *testing.T, decls string) (fixture.Program, *modref.Index) {
	p := fixture.New(t, decls)
	return p, modref.New(p.Program, calls.New(p.Program))
}

func TestACallWritesWhatItReaches(t *testing.T) {
	p, x := index(t, `
var n int
func set(p *int) { *p = 1 }
func log()       { n++ }
func f(p *int)   { set(p) }
func local()     { var own int; q := &own; own = 1; println(*q) }
func main()      { x := 0; f(&x); log(); local() }`)
	for k, written := range []string{"x", "main.n", ""} {
		r := x.ReachOf(p.Sites("main", ir.OpCall)[k])
		for _, name := range []string{"x", "main.n", "own"} {
			assert.Equal(t, name == written, x.MayWrite(r, p.Loc(name)), "call %d, %s", k, name)
		}
		assert.False(t, r.May(modref.Synchronises|modref.WritesOpen))
	}
	assert.Len(t, x.WritesIn(p.Loc("x"), p.Instance("set")), 1)
	assert.Empty(t, x.WritesIn(p.Loc("x"), p.Instance("f")))
	assert.True(t, x.Is(p.Loc("own"), modref.Written))
	assert.False(t, x.Is(p.Loc("own"), modref.WrittenByOthers))
}

func TestOpenMemoryAndSynchronisation(t *testing.T) {
	p, x := index(t, `import "flag"
var c = make(chan int)
var raced int
func wait()      { <-c }
func set(p *int) { *p = 1 }
func main() {
	var given, kept int
	flag.IntVar(&given, "", 0, "")
	wait()
	set(&given)
	go func() { raced++ }()
	println(&kept)
}`)
	assert.True(t, x.IsOpen(p.Loc("given")))
	assert.False(t, x.IsOpen(p.Loc("kept")))
	assert.True(t, x.Is(p.Loc("main.raced"), modref.WrittenConcurrently))
	for k, synchronises := range []bool{true, true, false} {
		r := x.ReachOf(p.Sites("main", ir.OpCall)[k])
		assert.Equal(t, synchronises, r.May(modref.Synchronises), k)
		assert.True(t, r.May(modref.WritesOpen), k)
	}
}

func TestARegionGrows(t *testing.T) {
	p, x := index(t, `
var stored, called, raced, fixed int
var c = make(chan int)
func bump() { called++ }
func main() { go func() { raced++ }(); stored = 1; bump(); <-c; println(stored, called, raced, fixed) }`)
	main := p.Func(p.Instance("main"))
	all := x.NewRegion(main)
	for added, op := range []ir.Op{ir.OpStore, ir.OpCall, ir.OpRecv} {
		part := x.NewRegion(main)
		part.Add(p.Instr(p.Sites("main", op)[0]))
		all.Absorb(part)
		for k, load := range p.Printed("main") {
			assert.Equal(t, k <= added, all.MayChange(p.Instr(load)), "load %d after %s", k, op)
		}
	}
}
