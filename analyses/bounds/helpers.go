package bounds

// This file finds the guards that are off by one in another function.

import (
	"slices"

	"github.com/sparseflow/sparseflow/evidence"
	"github.com/sparseflow/sparseflow/ir"
)

// isRangeCheck reports whether a call is what has bounded the index: it is given
// that, and the length or what has the length, while nothing relates the two.
func (s suspect) isRangeCheck(call ir.Instr) bool {
	if call.Op() != ir.OpCall {
		return false
	}
	var index, length ir.Instr
	for i := range call.Args() {
		if arg := call.Arg(i); arg.Origin() == s.in.Arg(1).Origin() {
			index = arg
		} else if s.equals(arg, s.length) || arg.Origin() == s.in.Arg(0).Origin() {
			length = arg
		}
	}
	return index.Func() != nil && length.Func() != nil && s.Fact(index.Value()).minus(s.Fact(length.Value())).hi > 0
}

// lenientMethod returns the call in "if t.has(i) { t.rows[i] }", if the one test that
// the method makes of the two is i <= len(t.rows), and nothing comes between. No fact
// says so, since a relation with memory does not leave its function.
func (s suspect) lenientMethod(bodies evidence.Bodies) ir.Instr {
	owner, field, isField := fieldOf(s.in.Arg(0))
	for cond := range s.ways.Conditions(s.in.Block()) {
		call := evidence.Subject(cond).Origin()
		if !isField || call.Op() != ir.OpCall || len(call.Args()) != 2 || call.Arg(0).Origin() != owner || call.Arg(1).Origin() != s.in.Arg(1).Origin() ||
			bodies.Of(call) == nil || !slices.Equal(s.Func.Preds(s.in.Block()), []ir.BlockID{call.Block()}) || s.followsEffect() {
			break
		}
		if admitsLength(bodies.Of(call), field) {
			return call
		}
	}
	return ir.Instr{}
}

// followsEffect reports whether the block of the index makes a call or a store before it.
func (s suspect) followsEffect() bool {
	for in := range s.Func.Code(s.in.Block()) {
		if in.Value() < s.in.Value() && (in.Op().IsCall() || in.Op() == ir.OpStore) {
			return true
		}
	}
	return false
}

// admitsLength reports whether a method only tests, and compares its parameter with the length of a field by <= or >.
func admitsLength(method *ir.Func, field int) (admits bool) {
	isLength := func(in ir.Instr) bool {
		if in = source(in); in.Op() != ir.OpLen {
			return false
		}
		owner, other, isField := fieldOf(in.Arg(0))
		return isField && other == field && owner.Op() == ir.OpParam
	}
	for in := range method.Instrs() {
		if in.Op() == ir.OpStore || in.Op().IsCall() && in.Kind() == ir.KindVoid {
			return false
		}
		if !in.Op().IsComparison() || !isLength(in.Arg(0)) && !isLength(in.Arg(1)) {
			continue
		}
		low, high, strict, isOrder := ordered(in, true)
		if strict {
			low, high = high, low
		}
		if admits = isOrder && source(low).Op() == ir.OpParam && isLength(high); !admits {
			return false
		}
	}
	return admits
}

// fieldOf takes p.items apart.
func fieldOf(in ir.Instr) (owner ir.Instr, field int, isField bool) {
	if in = in.Origin(); in.Op() != ir.OpLoad || in.Arg(0).Op() != ir.OpFieldAddr {
		return owner, 0, false
	}
	return in.Arg(0).Arg(0).Origin(), in.Arg(0).Index(), true
}
