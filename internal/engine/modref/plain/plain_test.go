package plain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sparseflow/sparseflow/internal/engine/modref/plain"
	"github.com/sparseflow/sparseflow/internal/testkit/fixture"
	"github.com/sparseflow/sparseflow/ir"
)

func TestMayChange(t *testing.T) {
	p := fixture.New(t, `
type T struct{ a, b int }
var n, m int
func bump() { n++ }
func deep() { bump() }
func f(p, q *T) { deep(); p.a = 1; println(n, m, p.a, p.b, q.b) }
func main() { m = 1; f(nil, nil) }`)
	f := p.Func(p.Instance("f"))
	region := plain.New([]*ir.Package{f.Pkg}).NewRegion(f)
	for in := range f.Instrs() {
		region.Add(in)
	}
	var changes []bool
	for _, load := range p.Printed("f") {
		changes = append(changes, region.MayChange(p.Instr(load)))
	}
	assert.Equal(t, []bool{true, false, true, false, true}, changes)
}
