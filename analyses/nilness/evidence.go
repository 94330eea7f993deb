package nilness

// This file decides which origins are evidence. Each rule that says no stands for
// a way in which correct programs keep a nil from its use.

import (
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// evidence returns the way of a nil from an origin to x, an operand of in, or nil.
func (r *reader) evidence(o origin, in, x ir.Instr) Trace {
	var trace Trace
	switch {
	case o.at.Func() != r.Func:
	case o.cause == literal:
		trace = Trace{}.then(o.at, nameOf(o.at)+" is nil")
	case o.cause == tested:
		return r.test(comparisonWith(o.at), in, x)
	case o.cause == loaded && r.tests[o.at] != ir.Instr{}:
		return r.test(r.tests[o.at], in, x)
	case o.cause == loaded && r.targets[o.at.Arg(0).Origin()] != ir.Instr{}:
		return r.unmatched(r.targets[o.at.Arg(0).Origin()], in)
	case o.cause == loaded:
		return r.stored(o.at, in)
	case o.cause == returned && (r.Fact(x.Value()).IsNil() || r.mayFindNothing(o.at)):
		trace = r.result(o).OnSuccess
	case o.cause == failure && r.mayFail(o.at, in):
		trace = r.result(o).OnFailure
	}
	if trace == nil || !r.Fact(x.Value()).IsNil() && r.isDoubtful(o, o.at.Block(), in) {
		return nil
	}
	return trace
}

// test is the evidence of a test for nil. A test of what has been used or tested
// already may be needless, and so may one in a function whose callers are all known.
func (r *reader) test(test, in, x ir.Instr) Trace {
	subject, from := subjectOf(test), test.Block()
	if branch := r.last(from); branch.Op() == ir.OpIf && branch.Arg(0).Origin() == test {
		from = onNil(branch, test)
	}
	first, used := r.firstSeen[identity(r.originsOf(subject), subject)]
	if !r.Fact(x.Value()).IsNil() && (used && first < test.Value() || r.isCautious(test) || !r.isOpen(r.Func) || r.isDoubtful(origin{cause: tested, at: test}, from, in)) {
		return nil
	}
	return Trace{}.then(subject, nameOf(subject)+" is tested here")
}

// isCautious reports whether a test only guards a use of a result, which is not
// known to be nil unless its call fails.
func (r *reader) isCautious(test ir.Instr) bool {
	return test.Op() == ir.OpNe && !ir.IsError(test.Arg(0).Type()) && slices.ContainsFunc(r.originsOf(subjectOf(test)), func(o origin) bool {
		return o.cause == returned && (o.at.Kind() == ir.KindTuple || r.callee(o.at) != nil) && r.result(o).OnSuccess == nil
	})
}

// mayFindNothing reports whether a call has arguments that its function does not control.
func (r *reader) mayFindNothing(call ir.Instr) bool {
	isComputed := func(x ir.Instr) bool { return x.Op() != ir.OpConst && (x.Op() != ir.OpLoad || r.takesInput(x)) }
	switch {
	case r.callee(call) == nil:
		return r.takesInput(call) || len(call.Args()) > 0 && call.Arg(0).Origin().Op() == ir.OpExtract && call.Arg(0).Origin().Arg(0).Op().IsCall()
	case r.isOpen(r.Func):
		return r.takesInput(call) || takesKey(call, isComputed) || r.Func.Sig.Recv() == nil && r.Func.Sig.Params().Len() == 0 && takesKey(call, func(ir.Instr) bool { return true })
	}
	return takesKey(call, func(x ir.Instr) bool { return x.Kind() == ir.KindString && isComputed(x) })
}

// unmatched is the evidence that errors.As has left its target alone.
func (r *reader) unmatched(as, in ir.Instr) Trace {
	from, branch := as.Block(), r.last(as.Block())
	if branch.Op() == ir.OpIf && branch.Arg(0).Origin() == as {
		from = branch.Succs()[1]
	} else if slices.Contains(r.Func.Instr(as.Next()).Args(), as.Value()) {
		return nil
	}
	if slices.Contains(r.between(from, in.Block(), ir.Instr{}), as.Block()) && from != as.Block() || r.isDoubtful(origin{cause: loaded, at: as}, from, in) {
		return nil
	}
	return Trace{}.then(as, "errors.As leaves its target nil if nothing matches")
}

// noteTarget remembers a variable that starts as nil, and that only one call of errors.As sets.
func (r *reader) noteTarget(as ir.Instr) {
	call, _ := flow.CallOf(as)
	target := call.Args[1].Origin()
	if target.Op() == ir.OpAlloc && (len(target.Args()) == 0 || r.Fact(target.Args()[0]).IsNil()) && len(otherUses(target)) == 1 {
		r.targets[target] = as
	}
}

// otherUses returns the instructions that do more with an address than load from it.
func otherUses(address ir.Instr) (uses []ir.Instr) {
	for in := range address.Func().Instrs() {
		if in.Op() != ir.OpLoad && slices.Contains(in.Args(), address.Value()) {
			uses = append(uses, in)
		}
	}
	return uses
}

// identity returns one instruction for all the reads of a value.
func identity(from origins, x ir.Instr) ir.Instr {
	if len(from) > 0 && from[len(from)-1].cause != anyNil {
		return from[len(from)-1].at
	}
	return x.Origin()
}

// result returns how a call, a lookup or an assertion gives nil.
func (f *Finder) result(o origin) (result Result) {
	switch op := o.at.Op(); {
	case op == ir.OpLookup:
		return Result{OnFailure: Trace{}.then(o.at, "the lookup gives nil if the key is absent")}
	case op == ir.OpTypeAssert:
		return Result{OnFailure: Trace{}.then(o.at, "the assertion gives nil if it fails")}
	case op == ir.OpBuiltin:
		return result
	}
	name, callee := calleeName(o.at), f.callee(o.at)
	switch {
	case callee != nil:
		result = callee.Results[o.result]
		if result.OnFailure != nil {
			result.OnFailure = result.OnFailure.then(o.at, "the failure of "+name+" is not ruled out")
		}
		if result.OnSuccess != nil {
			result.OnSuccess = result.OnSuccess.then(o.at, name+" is called")
		}
	case o.result == 0 && slices.Contains(findsNothing, fullName(o.at)):
		result.OnSuccess = Trace{}.then(o.at, name+" gives nil if it finds nothing")
	case o.cause == failure && isNilOnError(o.at, int(o.result)):
		result.OnFailure = Trace{}.then(o.at, name+" gives nil if it fails")
	}
	return result
}

// findsNothing holds functions of the standard library whose first result is nil for some inputs, with no error.
var findsNothing = []string{"encoding/pem.Decode", "errors.Unwrap"}

// isNilOnError applies Go's convention to a call of unseen code.
func isNilOnError(call ir.Instr, index int) bool {
	results := resultsOf(call)
	return results.Len() == 2 && index == 0 && ir.IsError(results.At(1).Type())
}

// needsReceiver reports whether a call is of a method of the standard library
// that is not documented to take a nil pointer.
func needsReceiver(call ir.Instr) bool {
	if call.Op() != ir.OpCall || len(call.Args()) == 0 || call.Arg(0).Kind() != ir.KindPointer {
		return false
	}
	method := call.Object().(*types.Func)
	return method.Signature().Recv() != nil && keepsConvention(method) && method.Name() != "String" &&
		!slices.Contains([]string{"*os.File", "*net/url.Userinfo", "*time.Location"}, method.Signature().Recv().Type().String())
}

func isStandard(fn *types.Func) bool {
	if fn.Pkg() == nil {
		return true
	}
	first, _, _ := strings.Cut(fn.Pkg().Path(), "/")
	return !strings.Contains(first, ".")
}

// mayFail reports whether the failure of an operation, which no guard has ruled
// out at in, is to be expected there.
func (r *reader) mayFail(op, in ir.Instr) bool {
	if call, isCall := flow.CallOf(op); isCall && r.callee(op) == nil && !keepsConvention(call.Callee) && !r.expectsFailure(op, in) {
		return false
	}
	switch fateOf(op) {
	case dropped:
		if op.Op() == ir.OpTypeAssert {
			return op.Arg(0).Origin().Op() == ir.OpParam && r.isOpen(r.Func) && r.Func.Sig.Recv() == nil
		}
		const few = 3 // with more arguments, it is seldom the input that decides
		return !strings.HasSuffix(op.Position().Filename, "_test.go") && in.Op() != ir.OpReturn &&
			(len(op.Args()) <= few && takesKey(op, r.takesInput) || asksTheWorld(op))
	case inMemory: // no guard follows it there
		return op.Block() == in.Block()
	}
	return true
}

// keepsConvention reports whether a function is known to give nothing of use with
// an error. The packages under go/ give what they can.
func keepsConvention(fn *types.Func) bool {
	return fn != nil && fn.Pkg() != nil && isStandard(fn) && !strings.HasPrefix(fn.Pkg().Path(), "go/")
}

// expectsFailure reports whether the error of op is tested, and in is not just where it has failed.
// Code that uses a result only then, or returns it with the error, knows that there is one.
func (r *reader) expectsFailure(op, in ir.Instr) bool {
	for b := range r.Func.Blocks() {
		if branch := r.last(b); onSuccess(branch, op) != ir.NoBlock {
			return in.Value() < branch.Value() || r.between(onSuccess(branch, op), in.Block(), ir.Instr{}) != nil
		}
	}
	return false
}

// asksTheWorld reports whether a call of the standard library can fail whatever its arguments are.
func asksTheWorld(in ir.Instr) bool {
	call, _ := flow.CallOf(in)
	return call.Callee != nil && doesIO.MatchString(call.Name())
}

var doesIO = regexp.MustCompile(`^\(?\*?(os|net|net/http|database/sql)\.(\w+\)\.)?(Accept|Begin|Cookie|Create|Dial|Do|FormFile|Get|Head|Listen|Lstat|Open|Post|Prepare|Query|Stat)`)

// stored is the evidence for what the block of a load has just written there.
func (r *reader) stored(load, in ir.Instr) Trace {
	value, found := written(load.Arg(0), load)
	if !found || load.Block() != in.Block() {
		return nil
	}
	for _, o := range r.originsOf(value) {
		if trace := r.evidence(o, in, value); trace != nil {
			return trace
		}
	}
	return nil
}

func resultsOf(call ir.Instr) *types.Tuple { return call.Type().(*types.Tuple) }

func isStatus(t types.Type) bool { return ir.IsError(t) || types.Identical(t, types.Typ[types.Bool]) }

// subjectOf returns what a comparison with a constant tests.
func subjectOf(test ir.Instr) ir.Instr {
	if test.Arg(0).Op() == ir.OpConst {
		return test.Arg(1)
	}
	return test.Arg(0)
}

// nameOf returns the variable that in reads, or that it is assigned to.
func nameOf(in ir.Instr) string {
	if next := in.Func().Instr(in.Next()); in.VarName() == "" && next.VarName() != "" && slices.Contains(next.Args(), in.Value()) {
		return next.VarName()
	} else if in.VarName() == "" {
		return "the value"
	}
	return in.VarName()
}

func calleeName(call ir.Instr) string {
	if call.Op() == ir.OpCallValue {
		return "the function"
	}
	return call.Object().Name()
}

func fullName(call ir.Instr) string {
	if call.Op() != ir.OpCall {
		return ""
	}
	return ir.ObjectName(call.Object().(*types.Func))
}
