package nilness

// A nil that may reach a use often cannot, for a reason that no guard sees: the
// two branches go together, or the caller knows what the callee will find. This
// file looks for the signs of such reasons. It only ever takes a finding away.

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// isDoubtful reports whether something may keep the nil of an origin from a use.
// The nil is there from the start of a block, or from the origin if that is in it.
func (r *reader) isDoubtful(o origin, from ir.BlockID, in ir.Instr) bool {
	region := r.between(from, in.Block(), o.failing())
	if region == nil || r.mayStopIn(region, o.at, in) || o.cause != tested && o.at.Value() > in.Value() { // or it takes another trip of a loop
		return true
	}
	// The choices decide whether there is a nil, and the exits whether it is used.
	var choices, exits []ir.Instr
	var decisive []ir.VarID
	for _, b := range region {
		switch branch := r.last(b); {
		case branch.Op() != ir.OpIf || b == in.Block() || onSuccess(branch, o.failing()) != ir.NoBlock:
		case isConstant(r.Fact(branch.Args()[0])):
		case !slices.Contains(region, branch.Succs()[0]) || !slices.Contains(region, branch.Succs()[1]),
			o.cause == failure && slices.Contains(branch.Succs(), from):
			exits = append(exits, branch)
		case !isErrorTest(branch):
			choices, decisive = append(choices, branch), mentioned(branch, decisive)
		}
	}
	trusted := o.cause == returned || o.cause == failure && fateOf(o.at) == dropped
	if trusted || o.cause == tested {
		decisive = mentioned(o.at, decisive)
	}
	isRelated := func(branch ir.Instr) bool {
		return !isErrorTest(branch) && slices.ContainsFunc(mentioned(branch, nil), func(v ir.VarID) bool { return slices.Contains(decisive, v) })
	}
	if (trusted || o.cause == literal) && slices.ContainsFunc(r.branchesAbove(from), isRelated) {
		return true
	}
	for _, exit := range exits {
		switch {
		case o.cause == failure && picksErrorOf(exit, o.at) && !r.result(o).Partial && !isRelated(exit):
			decisive = mentioned(exit, decisive)
		case o.cause == tested && goTogether(exit.Arg(0), o.at):
			return true
		case isErrorTest(exit), o.cause == returned && testsTwin(exit, o.at), o.cause == tested && r.isAlternative(exit, o.at, region):
		case isRelated(exit) || !r.readsOnlyParameters(exit) || o.cause == tested && len(choices) > 0:
			return true
		default:
			decisive = mentioned(exit, decisive)
		}
	}
	return o.cause == literal && (len(choices) > 1 && !slices.ContainsFunc(choices, r.takesInput) || r.needsNoTrip(o, region))
}

// failing returns the operation whose failure an origin is, or the zero Instr.
func (o origin) failing() ir.Instr {
	if o.cause != failure {
		return ir.Instr{}
	}
	return o.at
}

// isAlternative reports whether a branch is the b of "err != nil || b", so that it lets the nil through on purpose.
func (r *reader) isAlternative(branch, test ir.Instr, region []ir.BlockID) bool {
	first := r.last(test.Block())
	if first.Op() != ir.OpIf || test.Op() != ir.OpNe || !ir.IsError(test.Arg(0).Type()) {
		return false
	}
	body := first.Succs()[0]
	if last := r.last(body); last.Op() == ir.OpJump { // past what the edge assumes
		body = last.Succs()[0]
	}
	return branch.Block() == first.Succs()[1] && slices.Contains(region, body)
}

// mentioned adds the named variables that an expression reads.
func mentioned(in ir.Instr, variables []ir.VarID) []ir.VarID {
	for work, steps := []ir.Instr{in}, 0; len(work) > 0 && steps < 64; steps++ {
		in, work = work[0], work[1:]
		if in.VarName() != "" {
			variables = append(variables, in.Var())
			continue
		}
		for i := range in.Args() {
			work = append(work, in.Arg(i))
		}
	}
	return variables
}

// isInput reports whether a variable is a parameter. A receiver is none: its methods keep its invariants.
func (r *reader) isInput(v ir.VarID) bool {
	for in := range r.Func.Code(ir.Entry) {
		if in.Op() == ir.OpParam && in.Var() == v {
			return in.Index() > 0 || r.Func.Sig.Recv() == nil
		}
	}
	return false
}

// readsOnlyParameters reports whether a branch is up to the caller alone.
func (r *reader) readsOnlyParameters(branch ir.Instr) bool {
	test := branch.Arg(0).Origin()
	if test.Op().IsComparison() && test.Arg(1).Op() == ir.OpConst {
		test = test.Arg(0).Origin()
	}
	return test.Op() == ir.OpParam && r.isOpen(r.Func)
}

// isErrorTest reports whether a branch tests the error of a call that was told of no other.
func isErrorTest(branch ir.Instr) bool {
	test := branch.Arg(0)
	if !test.Op().IsComparison() || !ir.IsError(test.Arg(0).Type()) || subjectOf(test) == test.Arg(0) && test.Arg(1).Op() != ir.OpConst {
		return false
	}
	result, isResult := flow.ResultOf(subjectOf(test).Origin())
	return isResult && !slices.ContainsFunc(result.Args, func(arg ir.Instr) bool { return ir.IsError(arg.Type()) })
}

// picksErrorOf reports whether a branch tells some errors of op from the others.
func picksErrorOf(branch, op ir.Instr) bool {
	test := branch.Arg(0).Origin()
	if test.Op().IsComparison() {
		return isStatusOf(test.Arg(0), op) && test.Arg(1).Op() != ir.OpConst
	}
	call, isCall := flow.CallOf(test)
	return isCall && call.Callee != nil && isStandard(call.Callee) && len(call.Args) > 0 && isStatusOf(call.Args[0], op)
}

// testsTwin reports whether a branch tests what another call of the same function has returned.
func testsTwin(branch, call ir.Instr) bool {
	if !branch.Arg(0).Op().IsComparison() {
		return false
	}
	twin, isResult := flow.ResultOf(subjectOf(branch.Arg(0)).Origin())
	return isResult && twin.Instr != call && fullName(call) != "" && twin.Name() == fullName(call)
}

// goTogether reports whether two comparisons test results of one call.
func goTogether(a, b ir.Instr) bool {
	return a.Op().IsComparison() && areSiblings(subjectOf(a), subjectOf(b))
}

func areSiblings(a, b ir.Instr) bool {
	a, b = a.Origin(), b.Origin()
	return a.Op() == ir.OpExtract && b.Op() == ir.OpExtract && a.Arg(0) == b.Arg(0)
}

// isStatusOf reports whether x is the error or the ok of op.
func isStatusOf(x, op ir.Instr) bool {
	x = x.Origin()
	return x.Op() == ir.OpOK && x.Arg(0) == op || x.Op() == ir.OpExtract && x.Arg(0) == op && x.Index() == resultsOf(op).Len()-1
}

// needsNoTrip reports whether a nil survives a loop only if that never runs, and no caller can arrange that.
func (r *reader) needsNoTrip(o origin, region []ir.BlockID) bool {
	for _, b := range region {
		for phi := range r.Func.Phis(b) {
			loops, survives := false, false
			for k, pred := range r.Func.Preds(b) {
				if r.tree().Dominates(b, pred) {
					loops, survives = true, survives || r.Fact(phi.Args()[k]).origins.has(o)
				}
			}
			if loops && !survives && r.Fact(phi.Value()).origins.has(o) && !r.takesInput(r.last(b)) {
				return true
			}
		}
	}
	return false
}

// takesInput reports whether an instruction depends on a parameter that may be anything.
func (r *reader) takesInput(in ir.Instr) bool {
	return r.isOpen(r.Func) && slices.ContainsFunc(mentioned(in, nil), r.isInput)
}

// takesKey reports whether a call is given a string or a number that passes a test.
func takesKey(in ir.Instr, test func(ir.Instr) bool) bool {
	call, _ := flow.CallOf(in)
	return slices.ContainsFunc(call.Args, func(arg ir.Instr) bool { return (arg.Kind() == ir.KindString || arg.Kind().IsInteger()) && test(arg) })
}

// mayStopIn reports whether unseen code may end a run between two instructions.
func (r *reader) mayStopIn(region []ir.BlockID, from, to ir.Instr) bool {
	for _, b := range region {
		for call := range r.Func.Code(b) {
			if call == to {
				break
			}
			if (b != from.Block() || call.Value() > from.Value()) && r.mayStop(call) {
				return true
			}
		}
	}
	return false
}

// mayStop reports whether a call may be a logger that ends the program, or an
// assertion: it is not known to return, and it ends a branch or is told of an
// error, a condition or a test.
func (r *reader) mayStop(in ir.Instr) bool {
	call, isCall := flow.CallOf(in)
	if !isCall || in.Mode() != ir.Now {
		return false
	}
	if in.Kind() == ir.KindVoid && len(call.Args) > 0 && call.Args[0].Kind() == ir.KindBool && call.Args[0].Op() != ir.OpConst {
		return true // within a recursion, the guards do not know what an assertion proves
	}
	if callee := r.callee(in); callee != nil && !callee.MayStop ||
		callee == nil && call.Callee != nil && isStandard(call.Callee) && !r.loaded[call.Callee.Pkg()] && !isOfTests(call.Callee) {
		return false // the contracts name the exits of the standard library
	}
	return in.Kind() == ir.KindVoid && r.Func.Instr(in.Next()).Op().IsTerminator() ||
		slices.ContainsFunc(call.Args, func(arg ir.Instr) bool { return isStatus(arg.Type()) && arg.Op() != ir.OpConst || isTest(arg.Type()) })
}

func isOfTests(object types.Object) bool {
	return object.Pkg() != nil && object.Pkg().Path() == "testing"
}

func isTest(t types.Type) bool {
	if pointer, isPointer := t.(*types.Pointer); isPointer {
		t = pointer.Elem()
	}
	named, isNamed := t.(*types.Named)
	return isNamed && isOfTests(named.Obj())
}

// waitsForever reports whether in is under a case of a select whose channel is nil.
func (r *reader) waitsForever(in ir.Instr) bool {
	return slices.ContainsFunc(r.branchesAbove(in.Block()), func(branch ir.Instr) bool {
		test := branch.Arg(0)
		if test.Op() != ir.OpEq || test.Arg(0).Op() != ir.OpSelect || !r.tree().Dominates(branch.Succs()[0], in.Block()) {
			return false
		}
		chosen := int(test.Arg(1).Const().Int())
		return chosen >= 0 && r.Fact(test.Arg(0).Arg(chosen).Args()[0]).IsNil()
	})
}

// A habit counts what the callers of a function do with a result that may be nil.
type habit struct{ tested, trusted int }

// isKnowing reports whether so many callers trust the result that they must know why.
func (h *habit) isKnowing(open bool) bool {
	if open {
		return h.trusted > max(3, h.tested)
	}
	return h.trusted > 1
}
