package unused

import (
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// vainAppends returns the first "s = append(s, x)" of each variable that is read by
// nothing else. In a loop, each of them is live, but only for the next. The
// variable must own its array, or else another slice may show what is appended.
func vainAppends(fn *ir.Func) (first []ir.Instr) {
	otherUses, grown := map[ir.VarID]int{}, map[ir.VarID]bool{}
	for in := range fn.Instrs() {
		if in.Op() == ir.OpSet && appendsToItself(in) && !grown[in.Var()] && in.VarName() != "" && !isResult(in) {
			first, grown[in.Var()] = append(first, in), true
		}
	}
	if first == nil {
		return nil
	}
	for in := range fn.Instrs() {
		switch {
		case in.Op() == ir.OpSet && appendsToItself(in):
			otherUses[in.Var()]-- // for its own read
		case in.Op() == ir.OpGet, in.Op() == ir.OpParam, in.Op() == ir.OpSet && !isNew(assigned(in)):
			otherUses[in.Var()]++
		}
	}
	return slices.DeleteFunc(first, func(in ir.Instr) bool { return otherUses[in.Var()] > 0 })
}

func appendsToItself(write ir.Instr) bool {
	value := assigned(write)
	return value.Op() == ir.OpBuiltin && value.Builtin() == ir.BuiltinAppend && value.Arg(0).Op() == ir.OpGet && value.Arg(0).Var() == write.Var()
}

func isNew(slice ir.Instr) bool {
	op := slice.Op()
	return op == ir.OpConst || op == ir.OpZero || op == ir.OpMakeSlice || op == ir.OpComposite
}
