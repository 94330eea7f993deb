package initorder_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sparseflow/sparseflow/internal/engine/calls"
	"github.com/sparseflow/sparseflow/internal/engine/memory/initorder"
	"github.com/sparseflow/sparseflow/internal/engine/modref"
	"github.com/sparseflow/sparseflow/internal/testkit/fixture"
)

func TestAMethodMaySeeAVariableEarly(t *testing.T) {
	p := fixture.New(t, `
type I interface{ Get() int }
type T struct{}
func (T) Get() int { return before + late }
func seven() int   { return 7 }
var before = seven()
var early = I(T{}).Get()
var late = seven()
var unset int
func main() { println(early, unset) }`)
	got := initorder.Initialised(p.Program, modref.New(p.Program, calls.New(p.Program)))
	for name, want := range map[string]bool{"before": true, "late": false, "unset": false} {
		assert.Equal(t, want, got[p.Loc("main."+name)], name)
	}
}
