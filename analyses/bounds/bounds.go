// Package bounds proves that index and slice expressions are in range.
//
// A fact is an interval with some relations, such as i < len(s): the pentagons
// of Logozzo and Fähndrich (2008), with offsets. In
//
//	for i := len(s) - 1; i > 0; i-- {
//		use(s[i-1])
//	}
//
// s is named, and its fact says that its length is 0 from len(s). So i starts -1
// from len(s), the loop widens that to at most -1, and the condition adds i >= 1.
// Then i-1 cannot wrap, and is at least 0 and at most -2 from len(s).
//
// Relations need program scope. They hold within one call of a function, and only
// the interval goes into calls and memory.
package bounds

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// Analysis is the analysis of bounds. Its zero value is ready to use.
type Analysis struct {
	// Within, if not nil, picks the functions in which relations are kept. The
	// others have only intervals, which cost much less.
	Within func(*ir.Func) bool
}

func (a Analysis) relates(in ir.Instr) bool { return a.Within == nil || a.Within(in.Func()) }

var (
	ranges             interval.Analysis
	same, below, above = span{0, 0}, span{openLo, -1}, span{1, openHi}
	atMost, atLeast    = span{openLo, 0}, span{0, openHi}
	nonNegative        = interval.AtLeast(0)
)

func isMeasured(kind ir.Kind) bool { return kind.IsInteger() || interval.HasLength(kind) }

// valid returns a fact with only the numbers that a value of the kind can have.
func valid(f Fact, kind ir.Kind) Fact {
	if interval.HasLength(kind) {
		return f.within(f.Range.Meet(interval.Whole(ir.KindInt64)).Meet(nonNegative))
	}
	return f.within(f.Range.Meet(interval.Whole(kind)))
}

// operands returns the facts of an instruction's operands, or false if one is impossible.
func operands(in ir.Instr, args []Fact) ([]Fact, bool) {
	facts := make([]Fact, len(args))
	for i, arg := range args {
		if facts[i] = (Analysis{}).Top(); isMeasured(in.Arg(i).Kind()) {
			facts[i] = valid(arg, in.Arg(i).Kind())
		} else if i == 0 && in.IsIndexing() {
			facts[i].Range = interval.Length(in.Arg(0), everything)
		}
	}
	return facts, !slices.ContainsFunc(facts, func(f Fact) bool { return f.Range.IsEmpty() })
}

// Transfer finds the interval of a result, and then how it relates to the operands.
func (a Analysis) Transfer(in ir.Instr, args []Fact) Fact {
	intervals := make([]interval.Interval, 0, 4)
	for _, arg := range args {
		intervals = append(intervals, arg.Range)
	}
	result := Fact{Range: ranges.Transfer(in, intervals)}
	compares := in.Op().IsComparison() && in.Arg(0).Kind().IsInteger()
	if in.Op() == ir.OpRange && in.Arg(0).Kind() == ir.KindString { // an iterator has the relations of its keys
		return valid(args[0], ir.KindString).shifted(below)
	} else if in.Op() == ir.OpNext || in.Op() == ir.OpExtract && in.Arg(0).Op() == ir.OpNext && in.Index() == 0 {
		return result.meet(args[0].shifted(same))
	}
	if result.Range.IsEmpty() || len(args) == 0 || in.Op() == ir.OpComposite || !compares && !isMeasured(in.Kind()) {
		return result
	}
	args, possible := operands(in, args)
	switch {
	case !possible:
		return a.Bottom()
	case compares:
		return Fact{Range: result.Range.Meet(compare(in.Op(), args[0].minus(args[1])))}
	}
	return result.meet(related(in, args))
}

// compare returns the values of a comparison, given the difference of its operands.
func compare(relation ir.Op, difference span) interval.Interval {
	outcomes := ranges.Bottom()
	for truth, relation := range [...]ir.Op{relation.Negate(), relation} {
		if d := restricted(difference, relation); d.lo <= d.hi {
			outcomes = outcomes.Join(interval.Between(int64(truth), int64(truth)))
		}
	}
	return outcomes
}

// restricted returns the part of x-y in which "x relation y" holds.
func restricted(d span, relation ir.Op) span {
	if relation != ir.OpNe {
		return d.meet([...]span{same, anySpan, below, atMost, above, atLeast}[relation-ir.OpEq])
	}
	if d.hi <= 0 {
		d = d.meet(below)
	}
	if d.lo >= 0 {
		d = d.meet(above)
	}
	return d
}

// related returns what the operands' relations say of a result.
func related(in ir.Instr, args []Fact) Fact {
	x, y, top := args[0], args[len(args)-1], Analysis{}.Top()
	natural := func(f Fact) bool { return f.Range.Meet(nonNegative) == f.Range }
	upTo := func(f Fact, holds bool) Fact { // the result is at most f
		if holds {
			return f.shifted(atMost)
		}
		return top
	}
	switch op := in.Op(); {
	case op == ir.OpLen, op == ir.OpMakeSlice, op == ir.OpConvert && interval.Measures(in):
		return x.shifted(same)
	case op == ir.OpConvert && in.Kind().IsInteger() && x.Range.Meet(interval.Whole(in.Kind())) == x.Range:
		return x
	case op == ir.OpConvert && in.Kind().IsInteger(): // to drop high bits makes nothing larger
		return upTo(x, natural(x))
	case op == ir.OpCap:
		return x.shifted(atLeast)
	case op == ir.OpAdd, op == ir.OpBuiltin && in.Builtin() == ir.BuiltinAppend && len(args) == 2:
		return sum(x, y, in.Kind())
	case op == ir.OpSub:
		return difference(x, y, in.Kind())
	case op == ir.OpSlice:
		low, high := ir.SliceEnds(in, args, Fact{Range: interval.Between(0, 0)})
		return difference(high, low, ir.KindSlice).meet(Fact{Range: window(in)})
	case !in.Kind().IsInteger():
	case op == ir.OpMin, op == ir.OpBuiltin && in.Builtin() == ir.BuiltinCopy:
		return Analysis{}.Join(x, y).meet(upTo(x, true)).meet(upTo(y, true))
	case op == ir.OpMax:
		return Analysis{}.Join(x, y).meet(x.shifted(atLeast)).meet(y.shifted(atLeast))
	case op == ir.OpAnd:
		return upTo(x, natural(x)).meet(upTo(y, natural(y)))
	case op == ir.OpAndNot, op == ir.OpShr:
		return upTo(x, natural(x))
	case op == ir.OpDiv:
		return upTo(x, natural(x) && natural(y))
	case op == ir.OpRem && natural(y):
		return y.shifted(below).meet(upTo(x, natural(x)))
	}
	return top
}

// fits reports whether exact results need not wrap. A length that is too large panics.
func fits(exact interval.Interval, kind ir.Kind) bool {
	return interval.HasLength(kind) || exact.Meet(interval.Whole(kind)) == exact
}

func sum(x, y Fact, kind ir.Kind) Fact {
	if x.Range == everything || y.Range == everything || !fits(x.Range.Plus(y.Range), kind) {
		return Analysis{}.Top()
	}
	return x.shifted(spanOf(y.Range)).meet(y.shifted(spanOf(x.Range)))
}

func difference(x, y Fact, kind ir.Kind) Fact {
	exact := x.minus(y).limit(x.Range.Minus(y.Range))
	if !fits(exact, kind) {
		return Analysis{}.Top()
	}
	return x.shifted(spanOf(y.Range).negated()).within(exact.Meet(everything))
}

// window returns n for s[i:i+n]. The sum may wrap, but then the slicing panics.
func window(slice ir.Instr) interval.Interval {
	if !slice.Func().InSSA() || slice.Bounds()[0] == ir.NoValue || slice.Bounds()[1] == ir.NoValue {
		return everything
	}
	low, high := slice.Arg(1), slice.Arg(2)
	if high.Op() != ir.OpAdd || low.Op() != ir.OpGet || high.Arg(0).Op() != ir.OpGet || high.Arg(0).Arg(0) != low.Arg(0) || high.Arg(1).Op() != ir.OpConst {
		return everything
	}
	if n := interval.Of(high.Arg(1).Const()); n.Meet(nonNegative) == n {
		return n
	}
	return everything
}

// constrained returns x, given that x-y lies in d.
func constrained(x Fact, d span, y Fact) Fact {
	d = d.meet(x.minus(y))
	if d.lo > d.hi {
		return Analysis{}.Bottom()
	}
	r := x.Range
	if d.lo != openLo {
		r = r.Where(ir.OpGe, y.Range.Plus(interval.Between(int64(d.lo), int64(d.lo))))
	}
	if d.hi != openHi {
		r = r.Where(ir.OpLe, y.Range.Plus(interval.Between(int64(d.hi), int64(d.hi))))
	}
	return merge(r, x, y.shifted(d), span.meet)
}

// compared returns x, given that "x relation y" holds.
func compared(x Fact, relation ir.Op, y Fact) Fact {
	if x = x.within(x.Range.Where(relation, y.Range)); x.Range.IsEmpty() {
		return x
	}
	if relation == ir.OpNe {
		return constrained(x, restricted(x.minus(y), relation), y)
	}
	return constrained(x, restricted(anySpan, relation), y)
}

// Refine learns from a comparison.
func (a Analysis) Refine(in ir.Instr, x, y Fact) Fact {
	kind, refined := in.Kind(), x.within(ranges.Refine(in, x.Range, y.Range))
	if !kind.IsInteger() && !(interval.HasLength(kind) && in.Relation() == ir.OpEq) || refined.Range.IsEmpty() {
		return refined
	}
	return compared(refined, in.Relation(), valid(y, kind))
}

// Understands reports whether a test can be undone, to say something of an operand.
func (a Analysis) Understands(test ir.Instr) bool {
	switch test.Op() {
	case ir.OpAdd, ir.OpSub, ir.OpConvert:
		return test.Kind().IsInteger() && test.Arg(0).Kind().IsInteger() && a.relates(test)
	}
	return test.IsIndexing() && a.relates(test) || ranges.Understands(test)
}

// Assume learns from a test of a length, a sum or a conversion, and from a bounds check that passed.
func (a Analysis) Assume(guard flow.Guard, x Fact, args []Fact, bound Fact) Fact {
	test, k := guard.Test, guard.Operand
	args, possible := operands(test, args)
	switch {
	case !possible:
		return a.Bottom()
	case !isMeasured(test.Arg(k).Kind()) || test.IsIndexing() && guard.Result != flow.InRange:
		return x
	case test.IsIndexing():
		return inRange(test, k, args)
	}
	x, other := args[k], args[len(args)-1-k]
	if bound = valid(bound, test.Kind()); bound.Range.IsEmpty() {
		return bound
	}
	var exact Fact // the result of the test, had it not wrapped
	switch test.Op() {
	case ir.OpLen:
		return compared(x, guard.Relation, bound)
	case ir.OpConvert:
		return converted(test, x, guard.Relation, bound)
	case ir.OpAdd:
		exact = Fact{Range: x.Range.Plus(other.Range)}
	default:
		exact = Fact{Range: args[0].minus(args[1]).limit(args[0].Range.Minus(args[1].Range))}
	}
	if !fits(exact.Range, test.Kind()) || guard.Relation == ir.OpNe {
		return x
	}
	d := restricted(anySpan, guard.Relation)
	switch {
	case test.Op() == ir.OpAdd: // x + other - bound is in d
		return constrained(x, d.plus(spanOf(other.Range).negated()), bound)
	case k == 0: // x - other - bound is in d
		return constrained(constrained(x, d.plus(spanOf(other.Range)), bound), d.plus(spanOf(bound.Range)), other)
	}
	return constrained(x, d.plus(spanOf(bound.Range)).negated(), other)
}

// converted returns x, given a comparison of its conversion. In uint(i) < uint(len(s)),
// a negative i would have become too large to pass.
func converted(test ir.Instr, x Fact, relation ir.Op, bound Fact) Fact {
	from, to := test.Arg(0).Kind(), test.Kind()
	upper := relation == ir.OpLt || relation == ir.OpLe || relation == ir.OpEq
	if upper && from.IsSigned() && !to.IsSigned() && from.Bits() <= to.Bits() && fits(bound.Range, from) {
		x = x.within(x.Range.Meet(nonNegative))
	}
	if x.Range.IsEmpty() || !fits(x.Range, to) {
		return x
	}
	return compared(x, relation, bound)
}

// inRange returns operand k of an index or slice expression that did not panic.
func inRange(in ir.Instr, k int, args []Fact) Fact {
	x := args[k].within(args[k].Range.Meet(nonNegative))
	for _, c := range checksOf(in) {
		switch {
		case x.Range.IsEmpty() || c.capacity:
		case c.low == k:
			x = constrained(x, c.span(), args[c.high])
		case c.high == k:
			x = constrained(x, c.span().negated(), args[c.low].within(args[c.low].Range.Meet(nonNegative)))
		}
	}
	return x
}

// Names asks for a symbol for each number, string and slice. A length has that of its operand.
func (a Analysis) Names(in ir.Instr) bool {
	return isMeasured(in.Kind()) && !ranges.Understands(in) && a.relates(in)
}

// Name says that a value is 0 from its symbol.
func (Analysis) Name(symbol flow.Symbol, found Fact) Fact {
	return valid(found, symbol.Instr.Kind()).meet(Fact{longest(symbol.Instr), []term{{&symbol, same}}})
}

// longest returns the lengths that fit in memory, so that adding to one does not wrap.
func longest(in ir.Instr) interval.Interval {
	if in.Kind() == ir.KindString || in.Kind() == ir.KindSlice && takesRoom(in.Type().Underlying().(*types.Slice).Elem()) {
		return interval.Between(0, 1<<60)
	}
	return everything
}

func takesRoom(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(field *types.Var) bool { return takesRoom(field.Type()) })
	case *types.Array:
		return u.Len() > 0 && takesRoom(u.Elem())
	}
	_, generic := types.Unalias(t).(*types.TypeParam)
	return !generic
}

// Cross drops the relations with values that are out of scope.
func (Analysis) Cross(crossing flow.Crossing, f Fact) Fact {
	dropped := func(t term) bool { return !crossing.Keeps(*t.symbol) }
	if slices.ContainsFunc(f.terms, dropped) {
		f.terms = slices.DeleteFunc(slices.Clone(f.terms), dropped)
	}
	return f
}

// Decide reports which values a boolean may have.
func (Analysis) Decide(cond Fact) (mayBeTrue, mayBeFalse bool) { return ranges.Decide(cond.Range) }

// Contains checks the interval. A relation cannot be checked by one value.
func (Analysis) Contains(f Fact, value ir.Constant) bool { return ranges.Contains(f.Range, value) }
