package check

import (
	"go/types"
	"math"

	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/ir"
)

// portable forgets what holds only in this build, or only until someone flips a
// switch. A condition that it still decides is not constant on purpose.
type portable struct{ values }

func (a portable) Transfer(in ir.Instr, args []fact) fact {
	if in.Op() == ir.OpConst && isSetting(in) {
		return a.Top()
	}
	f := a.values.Transfer(in, args)
	if dependsOnWordSize(in, args, f) {
		return a.Top()
	}
	return f
}

// isSetting reports whether a constant is there to be changed. A named one is,
// unless it only serves to compare a variable with.
func isSetting(c ir.Instr) bool {
	if c.Kind() == ir.KindBool {
		return c.IsNamed() || c.Next() != ir.NoValue && c.Func().Instr(c.Next()).Op() == ir.OpIf
	}
	return c.IsNamed() && !isCompared(c)
}

// isCompared looks for a comparison with c close after it, where lowering puts one.
func isCompared(c ir.Instr) bool {
	const reach = 4
	for in, n := c, 0; n < reach && in.Next() != ir.NoValue; n++ {
		if in = c.Func().Instr(in.Next()); in.Op().IsComparison() {
			return in.Arg(0) == c && in.Arg(1).Op() != ir.OpConst || in.Arg(1) == c && in.Arg(0).Op() != ir.OpConst
		}
	}
	return false
}

// dependsOnWordSize reports whether f would be different if int had another width.
func dependsOnWordSize(in ir.Instr, args []fact, f fact) bool {
	if !in.Kind().IsInteger() || !interval.IsOperator(in) || isBottom(f) {
		return false
	}
	toWord, fromWord := isWord(in.Type()), isWord(in.Arg(0).Type())
	switch op := in.Op(); {
	case op == ir.OpConvert && fromWord && !toWord:
		x := in.Arg(0).Kind()
		return x.Bits() < in.Kind().Bits() && rangeOf(args[0]).Meet(interval.Whole(x)) != rangeOf(args[0]).Meet(interval.Between(math.MinInt32+1, math.MaxInt32-1))
	case op == ir.OpConvert && !fromWord, op == ir.OpAdd, op == ir.OpMul, op == ir.OpShl:
		narrow := ir.KindUint32
		if in.Kind().IsSigned() {
			narrow = ir.KindInt32
		}
		return toWord && rangeOf(f).Meet(interval.Whole(narrow)) != rangeOf(f)
	}
	return false
}

func isWord(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && (basic.Kind() == types.Int || basic.Kind() == types.Uint || basic.Kind() == types.Uintptr)
}
