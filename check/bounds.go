package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/sparseflow/sparseflow/analyses/bounds"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// The methods here return a message if the instruction always panics, and the
// operand that is most to blame.

func (p *prover) index(in ir.Instr) (string, ir.Instr) {
	x, i := in.Arg(0), in.Arg(1)
	length := p.lengthOf(x)
	switch index := p.rangeOf(i); {
	case always(index, ir.OpLt, exactly(0)):
		return "index out of range: it is " + spell(index), i
	case always(index, ir.OpGe, length):
		return fmt.Sprintf("index out of range: it is %s, and the length is %s", spell(index), spell(length)), i
	case isLengthOf(i, x):
		return "index out of range: it equals the length", i
	}
	return "", i
}

func (p *prover) slice(in ir.Instr) (string, ir.Instr) {
	x, names := in.Arg(0), [...]string{"low", "high", "max"}
	earlier := -1
	for n, v := range in.Bounds() {
		if v == ir.NoValue {
			continue
		}
		bound := in.Func().Instr(v)
		at := p.rangeOf(bound)
		lead := func() string { return "slice bounds out of range: the " + names[n] + " bound is " + spell(at) }
		// A slice may be extended past its length, up to a capacity that is not tracked.
		lengthLimits := x.Kind() == ir.KindString || x.Kind() == ir.KindPointer || in.Bounds()[1] == ir.NoValue || p.Fact(x.Value()).Second.IsNil()
		if always(at, ir.OpLt, exactly(0)) {
			return lead(), bound
		}
		if length := p.lengthOf(x); lengthLimits && always(at, ir.OpGt, length) {
			return lead() + ", and the length is " + spell(length), bound
		}
		if earlier >= 0 {
			if below := p.rangeOf(in.Func().Instr(in.Bounds()[earlier])); always(at, ir.OpLt, below) {
				return lead() + ", and the " + names[earlier] + " bound is " + spell(below), bound
			}
		}
		earlier = n
	}
	return "", x
}

func (p *prover) size(in ir.Instr) (string, ir.Instr) {
	for i := range in.Args() {
		if size := p.rangeOf(in.Arg(i)); always(size, ir.OpLt, exactly(0)) {
			return "size out of range: it is " + spell(size), in.Arg(i)
		}
	}
	if len(in.Args()) == 2 {
		if length, capacity := p.rangeOf(in.Arg(0)), p.rangeOf(in.Arg(1)); always(length, ir.OpGt, capacity) {
			return fmt.Sprintf("size out of range: the length is %s, and the capacity is %s", spell(length), spell(capacity)), in.Arg(0)
		}
	}
	return "", in
}

func (p *prover) toArray(in ir.Instr) (string, ir.Instr) {
	if x := in.Arg(0); x.Kind() == ir.KindSlice {
		needed := interval.Length(in, interval.AtLeast(0))
		if length := p.lengthOf(x); always(length, ir.OpLt, needed) {
			return fmt.Sprintf("slice too short: the length is %s, and the array needs %s", spell(length), spell(needed)), x
		}
	}
	return "", in
}

// addSlips reports the indices that are off by one, but for those that always
// panic: they are among the findings from first on.
func (p *prover) addSlips(first int) {
	if !p.maySlip[p.Func] {
		return
	}
	relations := flow.Result[bounds.Fact]{Func: p.Func, Analysis: bounds.Analysis{}, Executable: p.Executable}
	for _, fact := range p.Facts {
		relations.Facts = append(relations.Facts, fact.First)
	}
	for _, slip := range bounds.Slips(relations, p.exits.bodies()) {
		in, cause := slip.Index, "this test lets the length through"
		if slices.ContainsFunc(p.found[first:], func(f Finding) bool { return f.Pos == in.Pos() }) || p.excusesHere().coverEvidence(in, in.Arg(1)) {
			continue
		}
		wrong := "equal the length"
		if slip.Negative {
			wrong, cause = "be -1", "the loop has a trip with 0"
		} else if slip.Cause.Op() == ir.OpSet {
			cause = "the loop starts at the length"
		} else if slip.Cause.Op() == ir.OpLen {
			cause = "it is limited to the length, not to the last index"
		}
		p.found = append(p.found, Finding{
			Rule: Bounds, Pos: in.Pos(), Place: placeOf(in, "index out of range: it is off by one, and may "+wrong),
			Trace: []Place{placeOf(slip.Cause, cause)},
		})
	}
}

func (p *prover) rangeOf(in ir.Instr) interval.Interval {
	return p.Fact(in.Value()).First.Range.Meet(interval.Whole(in.Kind()))
}

func (p *prover) lengthOf(x ir.Instr) interval.Interval {
	return interval.Length(x, p.Fact(x.Value()).First.Range)
}

// always reports whether there are values in x and y, and all are so related.
func always(x interval.Interval, relation ir.Op, y interval.Interval) bool {
	return !x.IsEmpty() && !y.IsEmpty() && x.Where(relation.Negate(), y).IsEmpty()
}

func isLengthOf(n, x ir.Instr) bool {
	n = n.Origin()
	return n.Op() == ir.OpLen && n.Arg(0).Origin() == x.Origin()
}

// spell puts a range in words. A bound as far out as the end of a word says nothing.
func spell(x interval.Interval) string {
	lo, hi, ok := x.Bounds(ir.KindInt64)
	switch {
	case !ok:
		return "more than the greatest int"
	case lo == hi:
		return lo.String()
	case hi.Int() >= math.MaxInt32-1:
		return "at least " + lo.String()
	case lo.Int() <= math.MinInt32:
		return "at most " + hi.String()
	}
	return "from " + lo.String() + " to " + hi.String()
}
