package bounds

import (
	"slices"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// A comparison is part of a bounds check: one operand must be below another.
// Operand 0 stands for its length.
type comparison struct {
	low, high int
	strict    bool
	capacity  bool // the high one is a slice, and its capacity would do
}

func (c comparison) span() span {
	if c.strict {
		return below
	}
	return atMost
}

// checksOf returns what Go checks of an index or slice expression, besides that
// no bound is negative.
func checksOf(in ir.Instr) (checks []comparison) {
	if in.Op() != ir.OpSlice {
		return []comparison{{low: 1, high: 0, strict: true}}
	}
	last := len(in.Args()) - 1
	for k := 1; k < last; k++ {
		checks = append(checks, comparison{low: k, high: k + 1})
	}
	if last > 0 {
		kind := in.Arg(0).Kind()
		checks = append(checks, comparison{low: last, high: 0, capacity: in.Bounds()[1] != ir.NoValue && (kind == ir.KindSlice || kind == ir.KindGeneric)})
	}
	return checks
}

// A Verdict says what is known of one index or slice expression.
type Verdict struct {
	Instr ir.Instr
	// Safe says that it is in range whenever it runs, if it ever does.
	Safe bool
}

// Verdicts returns one for each index and slice expression of a function, maps aside.
func Verdicts(r flow.Result[Fact]) []Verdict {
	verdicts := Unproved(r.Func)
	for i, v := range verdicts {
		verdicts[i].Safe = isSafe(r, v.Instr) || slices.ContainsFunc(verdicts[max(0, i-maxRepeats):i], func(earlier Verdict) bool {
			return repeats(r, v.Instr, earlier.Instr)
		})
	}
	return verdicts
}

// Unproved returns the verdicts for a function that could not be solved.
func Unproved(fn *ir.Func) (verdicts []Verdict) {
	for in := range fn.Instrs() {
		if in.IsIndexing() {
			verdicts = append(verdicts, Verdict{Instr: in})
		}
	}
	return verdicts
}

func factsOf(r flow.Result[Fact], in ir.Instr) (facts []Fact, possible bool) {
	for _, arg := range in.Args() {
		if r.Fact(arg).Range.IsEmpty() {
			return nil, false
		}
		facts = append(facts, r.Fact(arg))
	}
	return operands(in, facts)
}

func isSafe(r flow.Result[Fact], in ir.Instr) bool {
	args, possible := factsOf(r, in)
	if !possible || !r.Executable[in.Block()] {
		return true
	}
	if len(args) > 1 && args[1].Range.Meet(nonNegative) != args[1].Range { // the others are no less
		return false
	}
	return !slices.ContainsFunc(checksOf(in), func(c comparison) bool { return args[c.low].minus(args[c.high]).hi > c.span().hi })
}

// maxRepeats is how many earlier expressions one is compared with.
const maxRepeats = 4

// repeats reports whether an index has passed the same check just before, as the
// targets of s[i], s[j] = s[j], s[i] have. Their operands are read too early to know it.
func repeats(r flow.Result[Fact], in, earlier ir.Instr) bool {
	if in.Op() == ir.OpSlice || earlier.Op() == ir.OpSlice || earlier.Block() != in.Block() ||
		earlier.CheckedBefore() == ir.NoValue || earlier.CheckedBefore() > in.Value() {
		return false
	}
	now, possible := factsOf(r, in)
	before, _ := factsOf(r, earlier)
	return possible && before != nil && now[0].minus(before[0]) == same && now[1].minus(before[1]) == same
}
