package sharing_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sparseflow/sparseflow/internal/engine/calls"
	"github.com/sparseflow/sparseflow/internal/engine/memory/sharing"
	"github.com/sparseflow/sparseflow/internal/engine/modref"
	"github.com/sparseflow/sparseflow/internal/testkit/fixture"
	"github.com/sparseflow/sparseflow/ir"
)

func analyse(t *testing.T, decls string) (fixture.Program, *sharing.Analysis) {
	p := fixture.New(t, decls)
	g := calls.New(p.Program)
	return p, sharing.New(p.Program, g, modref.New(p.Program, g))
}

func TestWhoCanGetAtAVariable(t *testing.T) {
	p, s := analyse(t, `
var kept **int
func work(p *int) { *p = 1 }
func use(p *int)  { *p = 2 }
func main() {
	var spawned, first, second, stored int
	go work(&spawned)
	use(&first)
	use(&second)
	q := &stored
	kept = &q
}`)
	for name, want := range map[string]struct{ published, raced, given bool }{
		"spawned": {true, true, true}, "stored": {true, false, true}, "first": {given: true}, "second": {},
	} {
		l := p.Loc(name)
		assert.Equal(t, want.published, s.IsPublished(l), name)
		assert.Equal(t, want.raced, s.IsRaced(p.Instance("main"), l, true), name)
		assert.Equal(t, want.given, s.MayGetAt(p.Sites("main", ir.OpCall)[1], l), name)
	}
}

func TestMeetingTheVariablesOfOtherActivations(t *testing.T) {
	p, s := analyse(t, `
func fresh() *int        { var x int; return &x }
func fedBack(p *int) *int { var y int; return &y }
func main()              { fresh(); fresh(); fedBack(fedBack(nil)) }`)
	assert.True(t, s.MeetsNoOlder(p.Instance("fresh"), p.Object(p.Loc("x"))))
	assert.False(t, s.MeetsNoOlder(p.Instance("fedBack"), p.Object(p.Loc("y"))))
}
