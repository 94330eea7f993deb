package interval

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
)

var everyInterval = flag.Bool("exhaustive", false, "give each operator every 8-bit interval as its first operand")

var operators = []ir.Op{
	ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpDiv, ir.OpRem, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpAndNot, ir.OpShl, ir.OpShr,
	ir.OpMin, ir.OpMax, ir.OpEq, ir.OpNe, ir.OpLt, ir.OpLe, ir.OpGt, ir.OpGe, ir.OpNeg, ir.OpCom,
}

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

// run is the oracle: the compiler's own arithmetic. It returns false for a panic.
func run[N integer](op ir.Op, x, y N) (N, bool) {
	switch op {
	case ir.OpDiv, ir.OpRem:
		if y == 0 {
			return 0, false
		} else if op == ir.OpDiv {
			return x / y, true
		}
		return x % y, true
	case ir.OpShl, ir.OpShr:
		if y < 0 {
			return 0, false
		} else if op == ir.OpShl {
			return x << y, true
		}
		return x >> y, true
	}
	if op.IsComparison() {
		if [...]bool{x == y, x != y, x < y, x <= y, x > y, x >= y}[op-ir.OpEq] {
			return 1, true
		}
		return 0, true
	}
	return [...]N{
		ir.OpAdd: x + y, ir.OpSub: x - y, ir.OpMul: x * y, ir.OpAnd: x & y, ir.OpOr: x | y, ir.OpXor: x ^ y,
		ir.OpAndNot: x &^ y, ir.OpMin: min(x, y), ir.OpMax: max(x, y), ir.OpNeg: -x, ir.OpCom: ^x,
	}[op], true
}

func number[N integer](n N) wide {
	if n < 0 {
		return signed(int64(n))
	}
	return unsigned(uint64(n))
}

func from[N integer](lo, hi N) Interval { return Interval{number(lo), number(hi)} }

func outcome[N integer](op ir.Op, x, y N) Halves {
	if n, ok := run(op, x, y); ok {
		return halve(from(n, n))
	}
	return noResult
}

func TestEightBitOperators(t *testing.T) {
	seeded.Long(t)
	t.Run("int8", func(t *testing.T) { checkEightBits[int8](t, ir.KindInt8) })
	t.Run("uint8", func(t *testing.T) { checkEightBits[uint8](t, ir.KindUint8) })
}

// checkEightBits compares each operator with all its real results: on every
// pair of values, and on every pair of intervals between some awkward bounds.
func checkEightBits[N int8 | uint8](t *testing.T, kind ir.Kind) {
	var values, bounds []N
	for n := range 256 {
		values = append(values, N(n))
	}
	for _, n := range []int{0, 1, 2, 5, 7, 8, 12, 64, 91, 127, 128, 129, 202, 250, 254, 255} {
		bounds = append(bounds, N(n))
	}
	slices.Sort(values)
	slices.Sort(bounds)
	firstBounds := bounds
	if *everyInterval {
		firstBounds = values
	}
	exact := []ir.Op{ir.OpAnd, ir.OpOr, ir.OpAndNot, ir.OpMin, ir.OpMax, ir.OpEq, ir.OpNe, ir.OpLt, ir.OpLe, ir.OpGt, ir.OpGe, ir.OpNeg, ir.OpCom, ir.OpAdd, ir.OpSub}

	for _, op := range operators {
		for i, yLo := range bounds {
			var rows [256]Halves // by x: the real results for each y from yLo up to the last taken
			for x := range rows {
				rows[x] = noResult
			}
			next := int(yLo)
			for _, yHi := range bounds[i:] {
				for ; next <= int(yHi); next++ {
					for _, x := range values {
						rows[uint8(x)] = rows[uint8(x)].join(outcome(op, x, N(next)))
					}
				}
				for j, xLo := range firstBounds {
					want, x := noResult, int(xLo)
					for _, xHi := range firstBounds[j:] {
						for ; x <= int(xHi); x++ {
							want = want.join(rows[uint8(x)])
						}
						got := apply(op, kind, from(xLo, xHi), from(yLo, yHi))
						if got != want && (got.join(want) != got || slices.Contains(exact, op)) {
							require.Equal(t, want, got, "%v %s %v", from(xLo, xHi), op, from(yLo, yHi))
						}
					}
				}
			}
		}
		for _, x := range values {
			for _, y := range values {
				if got, want := apply(op, kind, from(x, x), from(y, y)), outcome(op, x, y); got != want {
					require.Equal(t, want, got, "%d %s %d", x, op, y)
				}
			}
		}
	}
}

func TestOperatorsAtEveryWidth(t *testing.T) {
	seeded.Long(t)
	checkWidth[int8](t, ir.KindInt8)
	checkWidth[int16](t, ir.KindInt16)
	checkWidth[int32](t, ir.KindInt32)
	checkWidth[int64](t, ir.KindInt64)
	checkWidth[uint8](t, ir.KindUint8)
	checkWidth[uint16](t, ir.KindUint16)
	checkWidth[uint32](t, ir.KindUint32)
	checkWidth[uint64](t, ir.KindUint64)
}

// nested returns a value, an interval around it, and a larger one around that.
func nested[N integer](r *rand.Rand) (n N, inner, outer Interval) {
	var points [5]N
	for i := range points {
		switch near := N(r.IntN(7) - 3); {
		case i > 0 && r.IntN(4) > 0:
			points[i] = points[i-1] + near
		case r.IntN(2) == 0:
			points[i] = N(1)<<r.IntN(66) + near
		default:
			points[i] = N(r.Int64()>>r.IntN(64)) * near
		}
	}
	slices.Sort(points[:])
	return points[2], from(points[1], points[3]), from(points[0], points[4])
}

// checkWidth checks that results are exact on single values and monotone, and so sound.
func checkWidth[N integer](t *testing.T, kind ir.Kind) {
	r := rand.New(rand.NewPCG(1, uint64(kind)))
	for range 20_000 {
		x, xInner, xOuter := nested[N](r)
		y, yInner, yOuter := nested[N](r)
		check := func(op ir.Op, kind ir.Kind, want Halves) {
			point, inner, outer := apply(op, kind, from(x, x), from(y, y)), apply(op, kind, xInner, yInner), apply(op, kind, xOuter, yOuter)
			if point != want || inner.join(point) != inner || outer.join(inner) != outer {
				require.Fail(t, "unsound or not monotone", "%s: %d, %d give %v, want %v\n%v, %v give %v\n%v, %v give %v",
					op, x, y, point, want, xInner, yInner, inner, xOuter, yOuter, outer)
			}
		}
		for _, op := range operators {
			check(op, kind, outcome(op, x, y))
		}
		check(ir.OpConvert, ir.KindInt8, halve(from(int8(x), int8(x))))
		check(ir.OpConvert, ir.KindUint16, halve(from(uint16(x), uint16(x))))
		check(ir.OpConvert, ir.KindInt64, halve(from(int64(x), int64(x))))
		check(ir.OpConvert, ir.KindUint64, halve(from(uint64(x), uint64(x))))
	}
}

func TestWhereIsExact(t *testing.T) {
	var intervals [][2]int8
	for lo := range int8(6) {
		for hi := lo; hi < 6; hi++ {
			intervals = append(intervals, [2]int8{lo - 2, hi - 2})
		}
	}
	for relation := ir.OpEq; relation <= ir.OpGe; relation++ {
		for _, xs := range intervals {
			for _, ys := range intervals {
				want := empty
				for x := xs[0]; x <= xs[1]; x++ {
					for y := ys[0]; y <= ys[1]; y++ {
						if holds, _ := run(relation, x, y); holds == 1 {
							want = want.Join(from(x, x))
						}
					}
				}
				require.Equal(t, want, from(xs[0], xs[1]).Where(relation, from(ys[0], ys[1])), "%v %s %v", xs, relation, ys)
			}
		}
	}
	require.Equal(t, empty, everything.Where(ir.OpLt, Between(math.MinInt64, math.MinInt64)))
	require.Equal(t, empty, everything.Where(ir.OpGt, Interval{greatest, greatest}))
}
