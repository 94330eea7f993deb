package bounds

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/evidence"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// A Slip is an index that the program's own guard or loop lets be equal to the length, or be -1.
type Slip struct {
	Index ir.Instr
	// Cause is a comparison such as i <= len(s), a call of a helper that makes one,
	// the len that an index is clamped to, or the assignment that starts a loop.
	Cause    ir.Instr
	Negative bool
}

// Slips returns the indices of a function that are off by one. Not being proved
// is no evidence, so each has a cause that names this very index and this very length.
// Bodies, which may be nil, has the methods that a guard may call.
func Slips(r flow.Result[Fact], bodies evidence.Bodies) (slips []Slip) {
	ways := evidence.Of(r.Func)
	for _, verdict := range Verdicts(r) {
		in := verdict.Instr
		if verdict.Safe || in.Op() == ir.OpSlice {
			continue
		}
		args, _ := factsOf(r, in)
		s, slip := suspect{r, ways, in, args[0], args[1]}, Slip{Index: in}
		if s.index.minus(s.length).hi == 0 {
			slip.Cause = s.causeAtLength()
		} else if spanOf(s.index.Range).lo == -1 {
			slip.Cause, slip.Negative = s.causeBelowZero(), true
		} else {
			slip.Cause = s.lenientMethod(bodies)
		}
		if slip.Cause.Func() != nil {
			slips = append(slips, slip)
		}
	}
	return slips
}

// A suspect is an index that may be out of range by one, and never by more.
type suspect struct {
	flow.Result[Fact]
	ways          *evidence.Func
	in            ir.Instr
	length, index Fact
}

func (s suspect) equals(in ir.Instr, f Fact) bool {
	in = unconverted(in)
	return in.Kind().IsInteger() && !s.Fact(in.Value()).Range.IsEmpty() && s.Fact(in.Value()).minus(f) == same
}

// causeAtLength returns the test or the assignment that lets the index be the length, or the zero Instr.
func (s suspect) causeAtLength() ir.Instr {
	if clamp := s.clamp(); clamp.Func() != nil {
		return clamp
	}
	bound := s.index // or what it may equal by a nearer test, such as i <= last
	for cond, truth := range s.ways.Conditions(s.in.Block()) {
		if helper := evidence.Subject(cond).Origin(); s.isRangeCheck(helper) {
			return helper
		}
		low, high, strict, isOrder := ordered(cond, truth)
		isGuard := isOrder && namesLength(high, s.in) && s.equals(high, s.length)
		if isOrder && !strict && (s.equals(low, s.index) || s.equals(low, bound)) {
			if isGuard {
				return cond
			}
			bound = s.Fact(high.Value())
		}
		// A constant often follows from the data, as a character's second byte does
		// from its first. So only the nearest branch counts as its guard.
		if s.in.Arg(1).Op() == ir.OpConst {
			if isGuard && low.Op() == ir.OpConst && low.Const().Int() > 0 && low.Const().Int()+1 == s.in.Arg(1).Const().Int() {
				return cond
			}
			break
		} else if isGuard { // the author relies on this one, not on one further up
			if base, offset := split(s.in.Arg(1)); strict && offset == 1 && base == low.Origin() && base.Op() == ir.OpParam {
				return cond
			}
			break
		}
	}
	switch l, isLoop := s.loop(); {
	case !isLoop:
	case l.offset == 0 && namesLength(l.start, s.in) && s.equals(l.start, s.length):
		return l.start
	case l.offset == 1 && l.step == 1 && l.test.Op() == ir.OpLt && l.test.Arg(0).Origin() == l.counter && s.equals(l.test.Arg(1), s.length):
		return l.test
	}
	return ir.Instr{}
}

// clamp returns the len of "if i > len(s) { i = len(s) }" or of "min(i, len(s))", if
// no branch comes between that and the index. Otherwise it returns the zero Instr.
func (s suspect) clamp() ir.Instr {
	if index := s.in.Arg(1).Origin(); isClamp(index) && index.Block() == s.in.Block() {
		for i := range index.Args() {
			if limit := index.Arg(i).Origin(); limit.Op() == ir.OpLen && s.equals(limit, s.length) {
				return limit
			}
		}
	}
	return ir.Instr{}
}

func isClamp(in ir.Instr) bool {
	chooses := in.Op() == ir.OpPhi && len(in.Func().Succs(in.Block())) < 2 || in.Op() == ir.OpMin
	return chooses && slices.ContainsFunc(in.Args(), func(v ir.Value) bool { return in.Func().Instr(v).Origin().Op() == ir.OpLen })
}

// causeBelowZero returns the start or the test of a loop that lets s[i-1] have i == 0, or the zero Instr.
func (s suspect) causeBelowZero() ir.Instr {
	isZero := func(in ir.Instr) bool { return in.Origin().Op() == ir.OpConst && in.Origin().Const().Int() == 0 }
	switch l, isLoop := s.loop(); {
	case !isLoop || l.offset != -1:
	case l.step == 1 && isZero(l.start), l.step == -1 && l.test.Op() == ir.OpGe && l.test.Arg(0).Origin() == l.counter && isZero(l.test.Arg(1)):
		return l.test
	}
	return ir.Instr{}
}

// A loop has a counter, from which an index is some offset away.
type loop struct {
	counter, start, test ir.Instr
	offset, step         int64 // the step is 0 unless it is constant
}

// loop finds one that cannot go round without the index. If there is an offset, no other test may come before it.
func (s suspect) loop() (l loop, found bool) {
	l.counter, l.offset = split(s.in.Arg(1))
	if l.counter.Op() != ir.OpPhi || len(l.counter.Args()) != 2 {
		return l, false
	}
	head := l.counter.Block()
	latch, branch := s.Func.Preds(head)[1], s.Func.Instr(s.Func.Last(head))
	if !s.ways.Dominates(head, latch) || !s.ways.Dominates(s.in.Block(), latch) {
		return l, false
	}
	l.start = l.counter.Arg(0)
	if before, step := split(l.counter.Arg(1)); before == l.counter {
		l.step = step
	}
	if branch.Op() == ir.OpIf && branch.Succs()[0] == s.in.Block() {
		l.test = branch.Arg(0)
	}
	return l, l.offset == 0 || l.test.Func() != nil
}

// split takes a constant off a sum or a difference.
func split(in ir.Instr) (rest ir.Instr, offset int64) {
	switch in = in.Origin(); {
	case in.Op() == ir.OpAdd && in.Arg(1).Op() == ir.OpConst:
		return in.Arg(0).Origin(), in.Arg(1).Const().Int()
	case in.Op() == ir.OpSub && in.Arg(1).Op() == ir.OpConst:
		return in.Arg(0).Origin(), -in.Arg(1).Const().Int()
	}
	return in, 0
}

// ordered takes apart a comparison that says low < high or low <= high when it has some truth.
func ordered(cond ir.Instr, truth bool) (low, high ir.Instr, strict, isOrder bool) {
	op := cond.Op()
	if !op.IsComparison() || op == ir.OpEq || op == ir.OpNe || !cond.Arg(0).Kind().IsInteger() {
		return low, high, false, false
	}
	if !truth {
		op = op.Negate()
	}
	if op == ir.OpLt || op == ir.OpLe {
		return cond.Arg(0), cond.Arg(1), op == ir.OpLt, true
	}
	return cond.Arg(1), cond.Arg(0), op == ir.OpGt, true
}

func unconverted(in ir.Instr) ir.Instr {
	if in.Op() == ir.OpConvert || in.Op() == ir.OpCopy {
		return in.Arg(0)
	}
	return in
}

// source returns what a number starts as, before any conversion or loop.
func source(in ir.Instr) ir.Instr {
	for range 4 {
		if in = in.Origin(); in.Op() == ir.OpPhi || in.Op() == ir.OpConvert {
			in = in.Arg(0)
		}
	}
	return in.Origin()
}

// namesLength reports whether a value starts as a len, or as the size that an indexed
// operand was made with. Its fact says whether it still is the length.
func namesLength(in, index ir.Instr) bool {
	return source(in).Op() == ir.OpLen || sizeOf(index) == size{of: source(in)} || source(in).Op() == ir.OpConst && sizeOf(index) == size{array: source(in).Const().Int()}
}

// A size is the first operand of a make, or the length of an array.
type size struct {
	of    ir.Instr
	array int64
}

func sizeOf(index ir.Instr) size {
	if made := index.Arg(0).Origin(); made.Op() == ir.OpMakeSlice {
		return size{of: source(made.Arg(0))}
	}
	t := ir.CoreType(index.Arg(0).Type())
	if pointer, isPointer := t.(*types.Pointer); isPointer {
		t = ir.CoreType(pointer.Elem())
	}
	if array, isArray := t.(*types.Array); isArray {
		return size{array: array.Len()}
	}
	return size{array: -1}
}

// MaySlip reports whether [Slips] can find anything in a function. It is quick,
// and rules out most: see [Analysis.Within].
func MaySlip(fn *ir.Func) bool {
	var indexed, limits []size // a limit that is a len is the zero size
	var checked []ir.Instr     // the numbers that the latest helpers in conditions were given
	for in := range fn.Instrs() {
		if in.Op() == ir.OpCall && len(in.Args()) > 1 && (in.Kind() == ir.KindBool || ir.IsError(in.Type())) {
			for i := range in.Args() {
				if in.Arg(i).Kind().IsInteger() {
					checked = append(checked[max(len(checked)-8, 0):], in.Arg(i).Origin())
				}
			}
		}
		if in.IsIndexing() && in.Op() != ir.OpSlice {
			counter, offset := split(in.Arg(1))
			if counter.Op() == ir.OpPhi && (offset == 1 || offset == -1 || source(counter).Op() == ir.OpLen) ||
				counter.Op() == ir.OpParam && offset == 1 || isClamp(counter) || slices.Contains(checked, counter) {
				return true
			}
			indexed = append(indexed, size{}, sizeOf(in))
		}
		for _, truth := range [...]bool{true, false} {
			switch low, high, strict, isOrder := ordered(in, truth); {
			case !isOrder || strict && (low.Op() != ir.OpConst || low.Const().Int() <= 0):
			case source(high).Op() == ir.OpLen:
				limits = append(limits, size{})
			case source(high).Op() == ir.OpConst && source(high).Const().Int() > 0:
				limits = append(limits, size{array: source(high).Const().Int()})
			default:
				limits = append(limits, size{of: source(high)})
			}
		}
	}
	isIndexed := map[size]bool{}
	for _, s := range indexed {
		isIndexed[s] = true
	}
	return slices.ContainsFunc(limits, func(s size) bool { return isIndexed[s] })
}
