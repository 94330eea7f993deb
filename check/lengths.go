package check

import (
	"math"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
)

// withLengths keeps the length of a slice or a string where a number has its range.
// It also knows that a new error is not nil.
type withLengths struct{ values }

var anyLength = interval.AtLeast(0)

func hasLength(kind ir.Kind) bool { return kind == ir.KindSlice || kind == ir.KindString }

func lengthOf(f fact) interval.Interval {
	if c, known := f.Second.Constant(); known {
		return rangeOf(f).Meet(exactly(int64(len(c.Text))))
	}
	return rangeOf(f).Meet(anyLength)
}

func exactly(n int64) interval.Interval { return interval.Between(n, n) }

// limits returns the bounds of the part of x that could be a length.
func limits(x interval.Interval) (lo, hi int64, ok bool) {
	least, most, ok := x.Meet(anyLength).Bounds(ir.KindInt64)
	return least.Int(), most.Int(), ok
}

func (a withLengths) Transfer(in ir.Instr, args []fact) fact {
	f := a.values.Transfer(in, args)
	switch op := in.Op(); {
	case isBottom(f):
	case op == ir.OpLen && hasLength(in.Arg(0).Kind()):
		return withRange(f, rangeOf(f).Meet(lengthOf(args[0])))
	case op == ir.OpCall && makesError(in):
		f.Second = constprop.Of(ir.Constant{Kind: ir.KindInterface, Bits: 1})
	case !hasLength(in.Kind()):
	case op == ir.OpMakeSlice:
		return withRange(f, rangeOf(args[0]).Meet(anyLength))
	case op == ir.OpComposite:
		n := 0
		for i := range args {
			n = max(n, in.Key(i)+1)
		}
		return withRange(f, exactly(int64(n)))
	case op == ir.OpBuiltin && in.Builtin() == ir.BuiltinAppend && len(args) == 2 && hasLength(in.Arg(1).Kind()):
		return withRange(f, sum(lengthOf(args[0]), lengthOf(args[1])))
	case op == ir.OpSlice:
		return withRange(f, slicedLength(in, args))
	default:
		return withRange(f, lengthOf(f))
	}
	return f
}

// makesError reports whether a call returns an error that is never nil.
func makesError(call ir.Instr) bool {
	name := calleeName(call)
	return name == "errors.New" || name == "fmt.Errorf"
}

func sum(x, y interval.Interval) interval.Interval {
	xLo, xHi, xOK := limits(x)
	yLo, yHi, yOK := limits(y)
	if !xOK || !yOK {
		return x.Meet(y)
	}
	add := func(a, b int64) int64 { return a + min(b, math.MaxInt64-a) }
	return interval.Between(add(xLo, yLo), add(xHi, yHi))
}

func slicedLength(in ir.Instr, args []fact) interval.Interval {
	low, high, rest := exactly(0), extent(in.Arg(0), args[0]), args[1:]
	if in.Bounds()[0] != ir.NoValue {
		low, rest = rangeOf(rest[0]), rest[1:]
	}
	if in.Bounds()[1] != ir.NoValue {
		high = rangeOf(rest[0])
	}
	lowLo, lowHi, lowOK := limits(low)
	highLo, highHi, highOK := limits(high)
	if !lowOK || !highOK {
		return interval.Analysis{}.Bottom()
	}
	return interval.Between(highLo-lowHi, highHi-lowLo).Meet(anyLength)
}

// extent returns the length of whatever can be indexed.
func extent(x ir.Instr, f fact) interval.Interval {
	if hasLength(x.Kind()) {
		return lengthOf(f)
	}
	if n, ok := arrayLength(x.Type()); ok {
		return exactly(n)
	}
	return anyLength
}

// guards knows what branches say about lengths, as in "if len(s) == 0". The
// solver refines only the variables that a condition compares.
type guards struct {
	bySubject map[ir.Value][]guard
	dom       graph.Dominators[ir.BlockID]
}

// A guard says that a length is in a range wherever a block dominates.
type guard struct {
	block  ir.BlockID
	length interval.Interval
}

// maxGuards bounds the work for each index into one value.
const maxGuards = 16

func (g *guards) find(r result) {
	fn := r.Func
	clear(g.bySubject)
	for block := range fn.Blocks() {
		last := fn.Instr(fn.Last(block))
		if !r.Executable[block] || last.Op() != ir.OpIf || !last.Arg(0).Op().IsComparison() {
			continue
		}
		cond := last.Arg(0)
		for side, relation := range [...]ir.Op{cond.Op(), cond.Op().Swap()} {
			if length := origin(cond.Arg(side)); length.Op() == ir.OpLen {
				subject, other := origin(length.Arg(0)).Value(), rangeOf(r.Fact(cond.Args()[1-side]))
				g.add(fn, subject, guard{fn.Succs(block)[0], anyLength.Where(relation, other)})
				g.add(fn, subject, guard{fn.Succs(block)[1], anyLength.Where(relation.Negate(), other)})
			}
		}
	}
	if len(g.bySubject) > 0 {
		g.dom.Compute(fn, ir.Entry)
	}
}

func (g *guards) add(fn *ir.Func, subject ir.Value, next guard) {
	_, most, ok := limits(next.length)
	if ok && most < math.MaxInt32-1 && len(fn.Preds(next.block)) == 1 && len(g.bySubject[subject]) < maxGuards {
		g.bySubject[subject] = append(g.bySubject[subject], next)
	}
}

// lengthAt returns the length of x, an operand of use.
func (g *guards) lengthAt(r result, use, x ir.Instr) interval.Interval {
	length := extent(x, r.Fact(x.Value()))
	if len(g.bySubject) > 0 {
		for _, guard := range g.bySubject[origin(x).Value()] {
			if g.dom.Dominates(guard.block, use.Block()) {
				length = length.Meet(guard.length)
			}
		}
	}
	return length
}
