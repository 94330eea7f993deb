package constprop

import (
	"math"

	"github.com/sparseflow/sparseflow/ir"
)

// binaryFloat computes in float64. For float32 that rounds twice, which gives
// the same result: float64 has more than twice the digits.
func binaryFloat(op ir.Op, kind ir.Kind, x, y float64) Fact {
	switch op {
	case ir.OpAdd:
		return Of(ir.Float(kind, x+y))
	case ir.OpSub:
		return Of(ir.Float(kind, x-y))
	case ir.OpMin:
		return Of(ir.Float(kind, min(x, y)))
	case ir.OpMax:
		return Of(ir.Float(kind, max(x, y)))
	case ir.OpMul:
		product := ir.Float(kind, x*y)
		return rounded(product, x == 0 || y == 0 || inRange(product) && math.FMA(x, y, -product.Float()) == 0)
	case ir.OpDiv:
		// A compiler may divide by a power of two by multiplying, and that
		// product is exact unless it leaves the range.
		quotient := ir.Float(kind, x/y)
		return rounded(quotient, x == 0 || y == 0 || inRange(quotient))
	}
	return top
}

// rounded returns the fact for a product. Go may fuse one into later
// arithmetic, even across statements, which matters unless it is exact.
func rounded(c ir.Constant, isExact bool) Fact {
	f := Of(c)
	if !isExact {
		f.level = fusable
	}
	return f
}

// inRange reports whether c is finite, and so far from zero that neither it
// nor the error of rounding to it can have underflowed.
func inRange(c ir.Constant) bool {
	least := 0x1p-900
	if c.Kind == ir.KindFloat32 {
		least = 0x1p-125
	}
	size := math.Abs(c.Float())
	return least <= size && size <= math.MaxFloat64
}

// intToFloat converts in one step: going through float64 would round twice.
func intToFloat(to ir.Kind, x ir.Constant) Fact {
	switch signed := x.Kind.IsSigned(); {
	case to == ir.KindFloat32 && signed:
		return Of(ir.Float(to, float64(float32(x.Int()))))
	case to == ir.KindFloat32:
		return Of(ir.Float(to, float64(float32(x.Bits))))
	case signed:
		return Of(ir.Float(to, float64(x.Int())))
	}
	return Of(ir.Float(to, float64(x.Bits)))
}

// floatToInt claims nothing out of range, where each machine has its own answer.
func floatToInt(to ir.Kind, x float64) Fact {
	x, size := math.Trunc(x), math.Ldexp(1, int(to.Bits()))
	switch {
	case to.IsSigned() && -size/2 <= x && x < size/2:
		return Of(ir.Int(to, int64(x)))
	case !to.IsSigned() && 0 <= x && x < size:
		return Of(ir.Constant{Kind: to, Bits: uint64(x)})
	}
	return top
}

// floatToFloat rounds, which ends any fusing. An overflow is left to the machine.
func floatToFloat(to ir.Kind, x float64) Fact {
	if to == ir.KindFloat32 && math.Abs(x) > math.MaxFloat32 && !math.IsInf(x, 0) {
		return top
	}
	return Of(ir.Float(to, x))
}
