package unused

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/backward"
	"github.com/sparseflow/sparseflow/ir"
)

// habits holds what the rest of a function says about its dead stores.
type habits struct {
	read     map[ir.VarID]bool
	passed   map[ir.Instr]token.Pos // the last call that gets the address of a variable
	written  map[string]token.Pos   // the last live assignment to a target
	advanced map[string]bool        // a live assignment moves the target on
	patched  map[ir.Instr]bool      // a part of the variable is assigned
	shelved  map[ir.Instr]bool      // the variable is captured by a closure that is never used
	recovers bool
}

func habitsOf(fn *ir.Func, live *backward.Result[bool]) *habits {
	h := &habits{read: map[ir.VarID]bool{}, passed: map[ir.Instr]token.Pos{}, written: map[string]token.Pos{}, advanced: map[string]bool{},
		patched: map[ir.Instr]bool{}, shelved: shelvedVariables(fn)}
	for in := range fn.Instrs() {
		switch {
		case in.Op() == ir.OpGet || in.Op() == ir.OpParam:
			h.read[in.Var()] = true
		case isAssignment(in):
			t := targetOf(in)
			h.patched[t.variable] = h.patched[t.variable] || t.isPart
			if !isDead(live, in) {
				h.written[t.name], h.advanced[t.name] = max(h.written[t.name], in.Pos()), h.advanced[t.name] || advances(in)
			}
		case in.Op().IsCall():
			h.recovers = h.recovers || in.Mode() == ir.Defer && mayRecover(in)
			for i := range in.Args() {
				if in.Arg(i).Kind() == ir.KindPointer {
					variable := pointee(in.Arg(i)).variable
					h.passed[variable] = max(h.passed[variable], in.Pos())
				}
			}
		}
	}
	return h
}

// shelvedVariables returns those that a closure captures, if at most "_ = f" uses that.
func shelvedVariables(fn *ir.Func) map[ir.Instr]bool {
	uses, shelved := make([]int, fn.NumValues()), map[ir.Instr]bool{}
	for in := range fn.Instrs() {
		for _, arg := range in.Args() {
			uses[arg]++
		}
	}
	for in := range fn.Instrs() {
		if in.Op() == ir.OpGet && uses[in.Value()] == 0 && in.Origin().Op() == ir.OpClosure {
			for i := range in.Origin().Args() {
				shelved[pointee(in.Origin().Arg(i)).variable] = true
			}
		}
	}
	return shelved
}

func (h *habits) judge(write ir.Instr) (_ Finding, worthwhile bool) {
	t := targetOf(write)
	switch {
	case t.name == "" || strings.HasPrefix(t.name, "_"):
	case write.Op() == ir.OpSet && !h.read[write.Var()] && !isResult(write): // it is used in a constant, as in len(array), or by code after a return
	case write.Op() == ir.OpSet && h.recovers && isResult(write):
	case write.Op() != ir.OpSet && t.variable.Op() == ir.OpParam: // the callers of today do not need it
	case h.passed[t.variable] > write.Pos(): // the callee may read it in another build
	case h.shelved[t.variable]:
	case write.Op() == ir.OpAlloc && h.patched[write]: // the assignment to its part is the finding
	case advances(write) && h.advanced[t.name]: // the last of a series, written like the others
	case isNil(assigned(write)) && !isReceiver(t.variable): // for the collector
	case t.isPart && isCopy(t.variable) && h.written[t.name] < write.Pos():
		return Finding{write, t.name + " is assigned in a copy, and never read", t.variable}, true
	case isComputed(assigned(write), write.Declares() || write.Op() == ir.OpAlloc):
		return Finding{At: write, Message: "the value assigned to " + t.name + " is never read"}, true
	}
	return Finding{}, false
}

func isNil(in ir.Instr) bool { return in.Op() == ir.OpConst && in.Const().IsNil() }

func isReceiver(variable ir.Instr) bool {
	fn := variable.Func()
	return fn != nil && fn.Sig.Recv() != nil && fn.Sig.Recv().Name() == variable.VarName()
}

// isCopy reports whether a variable starts as a value that exists elsewhere.
func isCopy(variable ir.Instr) bool {
	if variable.Op() != ir.OpAlloc || len(variable.Args()) == 0 {
		return false
	}
	switch from := variable.Arg(0); from.Op() {
	case ir.OpParam, ir.OpGet, ir.OpLoad, ir.OpLookup, ir.OpIndex, ir.OpField, ir.OpTypeAssert, ir.OpRecv, ir.OpExtract, ir.OpCall, ir.OpInvoke:
		return true
	}
	return false
}

// isComputed reports whether it took work to get a value. An empty container is a
// zero value, and what a declaration merely copies or spells out is a default.
func isComputed(value ir.Instr, declares bool) bool {
	switch value.Op() {
	case ir.OpConst, ir.OpZero, ir.OpFunc, ir.OpGlobal, ir.OpMakeMap, ir.OpMakeSlice, ir.OpMakeChan:
		return false
	case ir.OpGet:
		return !declares && (value.Origin().Op().IsCall() || value.Origin().Op() == ir.OpExtract)
	case ir.OpLoad, ir.OpField, ir.OpFieldAddr, ir.OpClosure:
		return !declares && value.Var() == ir.NoVar
	case ir.OpCopy, ir.OpConvert, ir.OpBox, ir.OpAlloc, ir.OpComposite:
		for i := range value.Args() {
			if isComputed(value.Arg(i), true) {
				return true
			}
		}
		return false
	}
	return true
}

// advances reports whether an assignment is like "i++", "b = b[4:]" or "b, x = next(b)".
func advances(write ir.Instr) bool {
	switch value := assigned(write); value.Op() {
	case ir.OpAdd, ir.OpSub, ir.OpShl, ir.OpShr, ir.OpSlice:
		return write.Var() != ir.NoVar && value.Arg(0).Var() == write.Var() && (value.Kind().IsInteger() || value.Op() == ir.OpSlice)
	case ir.OpExtract:
		isTarget := func(arg ir.Value) bool {
			return write.Var() != ir.NoVar && write.Func().Instr(arg).Var() == write.Var()
		}
		return value.Kind() != ir.KindInterface && slices.ContainsFunc(value.Arg(0).Args(), isTarget)
	}
	return false
}

func isResult(write ir.Instr) bool {
	for result := range write.Func().Sig.Results().Variables() {
		if result.Name() == write.VarName() {
			return true
		}
	}
	return false
}

// mayRecover reports whether a deferred call may stop a panic, so that the
// results are returned as they stand. Calls that release something are taken not to.
func mayRecover(call ir.Instr) bool {
	if call.Op() == ir.OpCall {
		return call.Object().(*types.Func).Signature().Recv() == nil || call.Object().Pkg() == call.Func().Pkg.Types
	}
	if call.Op() != ir.OpCallValue || call.Arg(0).Op() != ir.OpClosure {
		return false
	}
	for in := range call.Arg(0).Closure().Instrs() {
		if in.Op() == ir.OpBuiltin && in.Builtin() == ir.BuiltinRecover {
			return true
		}
	}
	return false
}
