package evidence

// This file reads the error or the ok that tells whether an operation has failed.

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// IsStatus reports whether t is error or bool.
func IsStatus(t types.Type) bool { return ir.IsError(t) || types.Identical(t, types.Typ[types.Bool]) }

// IsStatusOf reports whether x is the ok of op, or the last of its results.
func IsStatusOf(x, op ir.Instr) bool {
	switch x = x.Origin(); x.Op() {
	case ir.OpOK:
		return x.Arg(0) == op
	case ir.OpExtract:
		return x.Arg(0) == op && x.Index() == op.Type().(*types.Tuple).Len()-1
	}
	return x == op && op.Op().IsCall() && IsStatus(op.Type())
}

// AreSiblings reports whether two values are results of one call.
func AreSiblings(a, b ir.Instr) bool {
	a, b = a.Origin(), b.Origin()
	return a.Op() == ir.OpExtract && b.Op() == ir.OpExtract && a.Arg(0) == b.Arg(0)
}

// Subject returns what a condition tests: the other operand of a comparison with
// a constant, and otherwise the first, or the condition itself.
func Subject(cond ir.Instr) ir.Instr {
	switch {
	case !cond.Op().IsComparison():
		return cond
	case cond.Arg(0).Op() == ir.OpConst:
		return cond.Arg(1)
	}
	return cond.Arg(0)
}

// ifEqual returns where a branch on == or != leads if the operands are equal.
func ifEqual(branch ir.Instr) ir.BlockID {
	if branch.Arg(0).Origin().Op() == ir.OpEq {
		return branch.Succs()[0]
	}
	return branch.Succs()[1]
}

// onSuccess returns where a branch leads if op has succeeded, or NoBlock if it tests something else.
func onSuccess(branch, op ir.Instr) ir.BlockID {
	if branch.Op() != ir.OpIf || op.Func() == nil {
		return ir.NoBlock
	}
	switch test := branch.Arg(0).Origin(); {
	case IsStatusOf(test, op):
		return branch.Succs()[0]
	case test.Op().IsComparison() && test.Arg(1).Op() == ir.OpConst && ir.IsError(test.Arg(0).Type()) && IsStatusOf(test.Arg(0), op):
		return ifEqual(branch)
	}
	return ir.NoBlock
}

// isErrorTest reports whether a branch tests the error of a call that was told of no other.
func isErrorTest(branch ir.Instr) bool {
	test := branch.Arg(0)
	if !test.Op().IsComparison() || !ir.IsError(test.Arg(0).Type()) || Subject(test) == test.Arg(0) && test.Arg(1).Op() != ir.OpConst {
		return false
	}
	result, isResult := flow.ResultOf(Subject(test).Origin())
	return isResult && !slices.ContainsFunc(result.Args, func(arg ir.Instr) bool { return ir.IsError(arg.Type()) })
}

// picksErrorOf reports whether a branch tells some errors of op from the others.
func picksErrorOf(branch, op ir.Instr) bool {
	test := branch.Arg(0).Origin()
	if test.Op().IsComparison() {
		return IsStatusOf(test.Arg(0), op) && test.Arg(1).Op() != ir.OpConst
	}
	call, isCall := flow.CallOf(test)
	return isCall && call.Callee != nil && IsStandard(call.Callee) && len(call.Args) > 0 && IsStatusOf(call.Args[0], op)
}

// A Fate is what becomes of the error or the ok of an operation.
type Fate uint8

// The fates.
const (
	Dropped   Fate = iota // on purpose, as by _
	Forgotten             // in a variable that is not read
	InMemory              // where no guard follows it
	Read
)

// FateOf looks at the assignment that lowering puts right after an operation.
func (f *Func) FateOf(op ir.Instr) Fate {
	status := ir.NoValue
	for in, steps := op, 0; steps < maxBlocks; steps++ {
		switch {
		case status == ir.NoValue && IsStatusOf(in, op):
			status = in.Value()
		case !slices.Contains(in.Args(), status):
		case in.Op() == ir.OpSet && in.VarName() != "" && !f.isUsed(in):
			return Forgotten
		case in.Op() == ir.OpSet, in.Op() == ir.OpIf, in.Op() == ir.OpReturn:
			return Read
		default:
			return InMemory
		}
		if in.Next() == ir.NoValue {
			break
		}
		in = f.fn.Instr(in.Next())
	}
	return Dropped
}

func (f *Func) isUsed(in ir.Instr) bool {
	if f.used == nil {
		f.used = make([]bool, f.fn.NumValues())
		for user := range f.fn.Instrs() {
			for _, v := range user.Args() {
				f.used[v] = true
			}
		}
	}
	return f.used[in.Value()]
}

// ExpectsFailure reports whether the status of op is tested, and in is not just where it has failed.
// Code that uses a result only then, or returns it with the error, knows that there is one.
func (f *Func) ExpectsFailure(op, in ir.Instr) bool {
	for b := range f.fn.Blocks() {
		if branch := f.last(b); onSuccess(branch, op) != ir.NoBlock {
			return in.Value() < branch.Value() || f.between(onSuccess(branch, op), in.Block(), ir.Instr{}) != nil
		}
	}
	return false
}

// Fails reports whether a return gives an error: one that cannot be nil, a package
// variable such as io.EOF, or any other beside constants.
func (f *Func) Fails(ret ir.Instr) bool {
	last := len(ret.Args()) - 1
	if last < 0 || !ir.IsError(ret.Arg(last).Type()) {
		return false
	}
	def, err := ret.Arg(last).Definition(), ret.Arg(last).Origin()
	switch call, _ := flow.CallOf(err); {
	case !f.allows(ret.Arg(last), ir.Constant{Kind: ir.KindInterface}), err.Op() == ir.OpLoad && err.Arg(0).Op() == ir.OpGlobal,
		def.Op() == ir.OpAssume && def.Relation() == ir.OpNe && def.Arg(1).Op() == ir.OpConst, call.Name() == "errors.New", call.Name() == "fmt.Errorf":
		return true
	case last == 0 || !err.Op().IsCall():
		return false
	}
	return !slices.ContainsFunc(ret.Args()[:last], func(v ir.Value) bool { return f.fn.Instr(v).Op() != ir.OpConst })
}
