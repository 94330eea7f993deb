package calls_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sparseflow/sparseflow/internal/engine/calls"
	"github.com/sparseflow/sparseflow/internal/testkit/fixture"
)

func TestShape(t *testing.T) {
	p := fixture.New(t, `
func once()    { inner() }
func inner()   {}
func twice()   {}
func looped()  {}
func spawned() { helper() }
func helper()  {}
func even()    { odd() }
func odd()     { even() }
func main()    { once(); twice(); twice(); go spawned(); even(); for range 3 { looped() } }`)
	g := calls.New(p.Program)
	for name, want := range map[string]struct{ once, concurrent, recursive bool }{
		"main": {once: true}, "inner": {once: true}, "twice": {}, "looped": {},
		"helper": {once: true, concurrent: true}, "odd": {recursive: true},
	} {
		i := p.Instance(name)
		assert.Equal(t, want.once, g.RunsOnce(i), name)
		assert.Equal(t, want.concurrent, g.IsConcurrent(i), name)
		assert.Equal(t, want.recursive, g.IsRecursive(i), name)
	}
	assert.Len(t, g.Callers(p.Instance("twice")), 2)
	assert.Less(t, g.Rank(p.Instance("inner")), g.Rank(p.Instance("once")))
	assert.Equal(t, g.Rank(p.Instance("even")), g.Rank(p.Instance("odd")))
}

func TestOnlyARecoveryAddsAReturn(t *testing.T) {
	p := fixture.New(t, `
func stop()     { recover() }
func direct()   { defer stop() }
func indirect() { defer func() { stop() }() }
func main()     { direct(); indirect() }`)
	g := calls.New(p.Program)
	assert.Len(t, g.Returns(p.Instance("direct")), 2)
	assert.Len(t, g.Returns(p.Instance("indirect")), 1)
}
