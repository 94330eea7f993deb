package nilness

// This file decides which origins are evidence. Each rule that says no stands for
// a way in which correct programs keep a nil from its use.

import (
	"go/types"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/evidence"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// A clue is the way of a nil to a use. It has no trace if there is no evidence.
type clue struct {
	trace  evidence.Trace
	origin origin // behind any store and load
}

// follow returns the clue that leads from an origin to x, an operand of in.
func (r *reader) follow(o origin, in, x ir.Instr) clue {
	c, way := clue{origin: o}, evidence.Way{From: o.at, To: in, Carries: func(v ir.Value) bool { return r.Fact(v).origins.has(o) }}
	switch {
	case o.at.Func() != r.Func:
	case o.cause == literal:
		c.trace = c.trace.Then(o.at, nameOf(o.at)+" is nil")
	case o.cause == tested:
		return clue{trace: r.test(comparisonWith(o.at), in, x)}
	case o.cause == loaded && r.tests[o.at] != ir.Instr{}:
		return clue{trace: r.test(r.tests[o.at], in, x)}
	case o.cause == loaded:
		return r.stored(o.at.Arg(0), in, x)
	case o.cause == passed:
		return clue{trace: r.unreadEntry(o.at, in)}
	case o.cause == returned && r.result(o).OnSuccess != nil && r.mayFindNothing(o.at, x):
		way.Cause, c.trace = evidence.Returned, r.result(o).OnSuccess
	case o.cause == failure && r.mayFail(o.at, in):
		way.Cause, way.Partial, c.trace = evidence.Failed, r.result(o).Partial, r.result(o).OnFailure
	}
	if c.trace != nil && !r.Fact(x.Value()).IsNil() && r.ways.IsDoubtful(way) {
		return clue{}
	}
	return c
}

// test is the evidence of a test for nil. A test of what has been used or tested
// already may be needless, and so may a guard in a function whose callers are all known.
func (r *reader) test(test, in, x ir.Instr) evidence.Trace {
	subject := evidence.Subject(test)
	first, used := r.firstSeen[r.identity(subject)]
	needless := used && first < test.Value() || r.isCautious(test) || test.Op() != ir.OpEq && (!r.ways.IsOpen() || r.guardsTest(test))
	if !r.Fact(x.Value()).IsNil() && (needless || r.ways.IsDoubtful(evidence.Way{Cause: evidence.Tested, From: test, To: in})) {
		return nil
	}
	return evidence.Trace{}.Then(subject, nameOf(subject)+" is tested here")
}

// guardsTest reports whether a test is the first half of "s.p != nil && s.p.ok", for a field that no caller supplies.
func (r *reader) guardsTest(test ir.Instr) bool {
	branch := r.Func.Instr(r.Func.Last(test.Block()))
	if branch.Op() != ir.OpIf || test.Arg(0).Op() != ir.OpLoad || r.ways.TakesInput(test) {
		return false
	}
	next := r.Func.Instr(r.Func.Last(branch.Succs()[0]))
	return next.Op() == ir.OpIf && next.Arg(0).Position().Line == test.Position().Line
}

// isCautious reports whether a test only guards a use of a result, which is not
// known to be nil unless its call fails.
func (r *reader) isCautious(test ir.Instr) bool {
	return test.Op() == ir.OpNe && !ir.IsError(test.Arg(0).Type()) && slices.ContainsFunc(r.originsOf(evidence.Subject(test)), func(o origin) bool {
		return o.cause == returned && (o.at.Kind() == ir.KindTuple || r.callee(o.at) != nil) && r.result(o).OnSuccess == nil
	})
}

// stored is the evidence of what the function has done to the memory that x is loaded from.
func (r *reader) stored(address, in, x ir.Instr) (c clue) {
	for _, p := range r.ways.Precedents(address, x.Origin(), ir.Instr{}) {
		survives := func(failed ir.Instr) bool {
			return slices.Contains(r.ways.Precedents(address, x.Origin(), failed), p)
		}
		isClear := func(cause evidence.Cause) bool {
			return !r.ways.IsDoubtful(evidence.Way{Cause: cause, From: p.At, To: in})
		}
		switch {
		case r.blamed[p.At]:
		case p.At.Op().IsComparison():
			c.trace = r.test(p.At, in, x)
		case fullName(p.At) == "errors.As" && r.startsNil(address, p.At) && survives(p.At) && isClear(evidence.Failed):
			c.trace = c.trace.Then(p.At, "errors.As leaves its target nil if nothing matches")
		case p.At.Op() == ir.OpAlloc && p.Value.Func() == nil && isClear(evidence.Assigned):
			c.trace = c.trace.Then(p.At, "it starts as nil")
		case p.Value.Func() != nil && r.firstSeen[r.identity(p.Value)] == 0: // or its test may lead to another store
			for _, o := range r.originsOf(p.Value) {
				if c.trace == nil && (o.cause == literal || o.cause == returned || o.cause == failure && survives(o.at)) {
					c = r.follow(o, in, x)
				}
			}
		}
		if c.trace != nil {
			r.blamed[p.At] = true
			break
		}
	}
	return c
}

func (r *reader) startsNil(address, before ir.Instr) bool {
	all := r.ways.Precedents(address, before, ir.Instr{})
	return len(all) == 1 && all[0].At.Op() == ir.OpAlloc && (all[0].Value.Func() == nil || r.Fact(all[0].Value.Value()).IsNil())
}

// unreadEntry is the evidence that a function for filepath.Walk uses its entry before it looks at its error.
func (r *reader) unreadEntry(param, in ir.Instr) evidence.Trace {
	params := r.Func.Sig.Params()
	if r.Func.Role != ir.Literal || params.Len() != 3 || param.Index() != 1 || !ir.IsError(params.At(2).Type()) ||
		!slices.Contains(walkedEntries, types.Unalias(param.Type()).String()) {
		return nil
	}
	for read := range r.Func.Instrs() {
		if read.IsRead() && read.Value() < in.Value() && ir.IsError(read.Type()) || read.Op().IsComparison() && read.Arg(0).Origin() == param {
			return nil
		}
	}
	return evidence.Trace{}.Then(param, "a walk passes nil with an error")
}

// mayFindNothing reports whether a call is given a key or a collection that its
// function does not control, or returns a kind of error, of which nil is the usual one.
func (r *reader) mayFindNothing(call, x ir.Instr) bool {
	hasArg := func(test func(ir.Instr) bool) bool {
		return slices.ContainsFunc(call.Args(), func(v ir.Value) bool { return test(r.Func.Instr(v)) })
	}
	isFlag := func(arg ir.Instr) bool { return arg.Op() == ir.OpConst && arg.Kind() == ir.KindBool }
	isComputed := func(key ir.Instr) bool {
		op := key.Origin().Op()
		return r.ways.TakesInput(key) || key.Kind() == ir.KindString && op != ir.OpConst && op != ir.OpLoad
	}
	switch {
	case r.Fact(x.Value()).IsNil(), isKindOfError(x.Type()):
		return true
	case hasArg(isFlag): // such as "required"
		return false
	case r.callee(call) == nil:
		return r.ways.TakesInput(call) || len(call.Args()) > 0 && call.Arg(0).Origin().Op() == ir.OpExtract && call.Arg(0).Origin().Arg(0).Op().IsCall()
	case r.ways.IsOpen() && r.Func.Sig.Recv() == nil && r.Func.Sig.Params().Len() == 0: // a program in itself
		return takesKey(call, func(key ir.Instr) bool { return !r.isKnownKey(call, key) })
	}
	return takesKey(call, isComputed) || r.asksStranger(call) || call.Kind() == ir.KindTuple && r.ways.ComesFromInput(call) || hasArg(func(arg ir.Instr) bool {
		isData := arg.Kind() == ir.KindSlice || arg.Kind() == ir.KindBool || isEmptyInterface(arg.Type())
		return isData && r.ways.TakesInput(arg)
	})
}

// asksStranger reports whether a call such as q.Peek() is the first thing that
// its function does with an input, whose state it therefore cannot know.
func (r *reader) asksStranger(call ir.Instr) bool {
	if call.Op() != ir.OpCall || len(call.Args()) == 0 || call.Arg(0).Kind() != ir.KindPointer || !r.ways.TakesInput(call.Arg(0)) {
		return false
	}
	object := call.Arg(0).Origin()
	return object.Op() == ir.OpParam && r.firstRead[object] == call.Arg(0)
}

func isEmptyInterface(t types.Type) bool {
	methods, isInterface := t.Underlying().(*types.Interface)
	return isInterface && methods.Empty()
}

// isKnownKey reports whether a constant is one that the callee tests for.
func (r *reader) isKnownKey(call, key ir.Instr) bool {
	if body := r.program.Bodies.Of(call); body != nil && key.Op() == ir.OpConst && key.Kind() == ir.KindString && key.Const() != (ir.Constant{Kind: ir.KindString}) {
		for in := range body.Instrs() {
			if in.Op() == ir.OpEq && in.Arg(1).Op() == ir.OpConst && in.Arg(1).Const() == key.Const() {
				return true
			}
		}
	}
	return false
}

// takesKey reports whether a call is given a string or a number that passes a test.
func takesKey(in ir.Instr, test func(ir.Instr) bool) bool {
	call, _ := flow.CallOf(in)
	return slices.ContainsFunc(call.Args, func(arg ir.Instr) bool { return (arg.Kind() == ir.KindString || arg.Kind().IsInteger()) && test(arg) })
}

// mayFail reports whether the failure of an operation, which no guard has ruled
// out at in, is to be expected there.
func (r *reader) mayFail(op, in ir.Instr) bool {
	fate := r.ways.FateOf(op)
	if call, isCall := flow.CallOf(op); isCall && r.callee(op) == nil && !keepsConvention(call.Callee) && fate != evidence.Forgotten && !r.ways.ExpectsFailure(op, in) {
		return false
	}
	switch {
	case fate == evidence.Dropped && op.Op() == ir.OpTypeAssert:
		return r.Func.Sig.Recv() == nil && r.ways.TakesInput(op) && op.Arg(0).Origin().Op() != ir.OpLoad
	case fate == evidence.Dropped:
		const few = 3 // with more arguments, it is seldom the input that decides
		return !strings.HasSuffix(op.Position().Filename, "_test.go") && in.Op() != ir.OpReturn &&
			(len(op.Args()) <= few && takesKey(op, r.ways.TakesInput) || doesIO.MatchString(fullName(op)))
	case fate == evidence.InMemory:
		return op.Block() == in.Block()
	}
	return true
}

// result returns how a call, or an operation with an ok, gives nil.
func (f *Finder) result(o origin) (result Result) {
	var start evidence.Trace
	if how, hasOK := withOK[o.at.Op()]; hasOK {
		return Result{OnFailure: start.Then(o.at, how)}
	} else if o.at.Op() == ir.OpBuiltin {
		return result
	}
	name, callee := calleeName(o.at), f.callee(o.at)
	switch {
	case callee != nil:
		result = callee.Results[o.result]
		if results, several := o.at.Type().(*types.Tuple); several && result.Partial && !ir.IsError(results.At(results.Len()-1).Type()) {
			result.OnFailure = nil // its boolean is no ok
		} else if result.OnFailure != nil {
			result.OnFailure = result.OnFailure.Then(o.at, "the failure of "+name+" is not ruled out")
		}
		if result.OnSuccess != nil {
			result.OnSuccess = result.OnSuccess.Then(o.at, name+" is called")
		}
	case o.result == 0 && slices.Contains(findsNothing, fullName(o.at)):
		result.OnSuccess = start.Then(o.at, name+" gives nil if it finds nothing")
	case o.cause == failure && isNilOnFailure(o.at, int(o.result)):
		result.OnFailure = start.Then(o.at, name+" gives nil if it fails")
	}
	return result
}

var withOK = map[ir.Op]string{
	ir.OpLookup:     "the lookup gives nil if the key is absent",
	ir.OpTypeAssert: "the assertion gives nil if it fails",
	ir.OpRecv:       "a closed channel gives nil",
}
