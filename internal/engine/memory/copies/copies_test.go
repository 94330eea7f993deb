package copies_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sparseflow/sparseflow/internal/engine/calls"
	"github.com/sparseflow/sparseflow/internal/engine/memory/copies"
	"github.com/sparseflow/sparseflow/internal/engine/memory/memssa"
	"github.com/sparseflow/sparseflow/internal/engine/memory/sharing"
	"github.com/sparseflow/sparseflow/internal/engine/modref"
	"github.com/sparseflow/sparseflow/internal/testkit/fixture"
	"github.com/sparseflow/sparseflow/ir"
)

func TestAFieldLeadsToItsLastChange(t *testing.T) {
	p := fixture.New(t, "type S struct { x, y, z"+strings.Repeat(", _", 100)+` int }
func f(a S) S { a.x = 1; return g(a) }
func g(b S) S { b.y = 2; return b }
func main()   { f(S{z: 3}) }`)
	g := calls.New(p.Program)
	x := modref.New(p.Program, g)
	ssa := memssa.New(p.Program, g, x, sharing.New(p.Program, g, x), memssa.Options{})
	forest := copies.Find(p.Program, g, x, ssa, copies.Options{})
	result := p.Sites("main", ir.OpCall)[0]
	assert.Equal(t, p.Sites("f", ir.OpLoad)[0], forest.Source(result, 0))
	assert.Equal(t, p.Sites("g", ir.OpLoad)[0], forest.Source(result, 1))
	assert.Equal(t, p.Sites("main", ir.OpComposite)[0], forest.Source(result, 2))
	assert.Equal(t, result, copies.Find(p.Program, g, x, ssa, copies.Options{KeepCrossings: true}).Source(result, 2))
}
