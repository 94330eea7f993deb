package constprop_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/flowtest"
	"github.com/sparseflow/sparseflow/ir"
)

func TestLawfulAndSound(t *testing.T) { flowtest.Check(t, constprop.Analysis{}) }

func TestOnlyOneValueIsAConstant(t *testing.T) {
	var a constprop.Analysis
	for _, c := range []ir.Constant{ir.Int(ir.KindInt8, -3), ir.String(""), ir.Float(ir.KindFloat64, math.Inf(1)), {Kind: ir.KindMap}} {
		got, ok := constprop.Of(c).Constant()
		assert.True(t, ok)
		assert.Equal(t, c, got)
	}
	nan, pointer := constprop.Of(ir.Float(ir.KindFloat64, math.NaN())), constprop.Of(ir.Constant{Kind: ir.KindPointer, Bits: 8})
	for _, fact := range []constprop.Fact{a.Bottom(), a.Top(), nan, pointer} {
		_, ok := fact.Constant()
		assert.False(t, ok, "%v", fact)
	}
	assert.True(t, a.Contains(nan, ir.Constant{Kind: ir.KindFloat64, Bits: 0xfff8 << 48}))
	assert.True(t, a.Contains(pointer, ir.Constant{Kind: ir.KindPointer, Bits: 16}))
	assert.False(t, a.Contains(pointer, ir.Constant{Kind: ir.KindPointer}))
	assert.False(t, a.Contains(constprop.Of(ir.Float(ir.KindFloat64, 0)), ir.Float(ir.KindFloat64, math.Copysign(0, -1))))
}
