package arith_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sparseflow/sparseflow/internal/engine/arith"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
)

func exact(c ir.Constant) *big.Int {
	n, _ := new(big.Int).SetString(c.String(), 10)
	return n
}

// wrapped is the integer of the kind that is congruent to n.
func wrapped(kind ir.Kind, n *big.Int) string {
	size := new(big.Int).Lsh(big.NewInt(1), kind.Bits())
	n = new(big.Int).Mod(n, size)
	if kind.IsSigned() && n.Bit(int(kind.Bits())-1) == 1 {
		n.Sub(n, size)
	}
	return n.String()
}

func drawKind(t *rapid.T) ir.Kind {
	return ir.Kind(rapid.IntRange(int(ir.KindInt8), int(ir.KindUint64)).Draw(t, "kind"))
}

func drawInt(t *rapid.T, kind ir.Kind) ir.Constant {
	edges := rapid.SampledFrom([]int64{0, 1, -1, 63, 64, arith.Min(kind).Int(), ^arith.Min(kind).Int()})
	return ir.Int(kind, rapid.OneOf(edges, rapid.Int64()).Draw(t, "n"))
}

func TestAgreesWithUnboundedArithmetic(t *testing.T) {
	seeded.Check(t, 3000, func(t *rapid.T) {
		kind, other := drawKind(t), drawKind(t)
		x, y, count := drawInt(t, kind), drawInt(t, kind), drawInt(t, other)
		a, b := exact(x), exact(y)
		check := func(op ir.Op, y ir.Constant, defined bool, want func(*big.Int, *big.Int, *big.Int) *big.Int) {
			got, ok := arith.Binary(op, x, y)
			require.Equal(t, defined, ok, "%v %v %v", x, op, y)
			if ok {
				require.Equal(t, wrapped(kind, want(new(big.Int), a, exact(y))), got.String(), "%v %v %v", x, op, y)
			}
		}
		check(ir.OpAdd, y, true, (*big.Int).Add)
		check(ir.OpSub, y, true, (*big.Int).Sub)
		check(ir.OpMul, y, true, (*big.Int).Mul)
		check(ir.OpDiv, y, b.Sign() != 0, (*big.Int).Quo)
		check(ir.OpRem, y, b.Sign() != 0, (*big.Int).Rem)
		check(ir.OpAnd, y, true, (*big.Int).And)
		check(ir.OpOr, y, true, (*big.Int).Or)
		check(ir.OpXor, y, true, (*big.Int).Xor)
		check(ir.OpAndNot, y, true, (*big.Int).AndNot)
		places := uint(min(count.Bits, 200))
		check(ir.OpShl, count, exact(count).Sign() >= 0, func(z, a, _ *big.Int) *big.Int { return z.Lsh(a, places) })
		check(ir.OpShr, count, exact(count).Sign() >= 0, func(z, a, _ *big.Int) *big.Int { return z.Rsh(a, places) })
		low, high := a, b
		if a.Cmp(b) > 0 {
			low, high = b, a
		}
		check(ir.OpMin, y, true, func(_, _, _ *big.Int) *big.Int { return low })
		check(ir.OpMax, y, true, func(_, _, _ *big.Int) *big.Int { return high })

		require.Equal(t, wrapped(kind, new(big.Int).Neg(a)), arith.Unary(ir.OpNeg, x).String())
		require.Equal(t, wrapped(kind, new(big.Int).Not(a)), arith.Unary(ir.OpCom, x).String())
		require.Equal(t, wrapped(other, a), arith.Convert(other, x).String())
		require.Equal(t, a.Cmp(b), arith.Compare(x, y))
	})
}

func TestLimits(t *testing.T) {
	require.Equal(t, "-128", arith.Min(ir.KindInt8).String())
	require.Equal(t, "0", arith.Min(ir.KindUint16).String())
}
