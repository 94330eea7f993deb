package nilness

// This file finds the uses that need a value, and asks of each origin there whether it is evidence.

import (
	"cmp"

	"github.com/sparseflow/sparseflow/evidence"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// A reader goes through the instructions of one function.
type reader struct {
	*Finder
	*outcome
	flow.Result[Fact]
	ways      *evidence.Func
	blamed    map[ir.Instr]bool     // origins, and the definitions of what is always nil
	firstSeen map[origin]ir.Value   // by [reader.identity]
	tests     map[ir.Instr]ir.Instr // by the origin of a load or a parameter: the latest test of it for nil
	firstRead map[ir.Instr]ir.Instr // by parameter
	counted   map[origin]bool       // in a habit
}

func newReader(f *Finder, found *outcome, facts flow.Result[Fact]) *reader {
	return &reader{f, found, facts, evidence.In(f.program, facts), map[ir.Instr]bool{}, map[origin]ir.Value{}, map[ir.Instr]ir.Instr{}, map[ir.Instr]ir.Instr{}, map[origin]bool{}}
}

// A use is an instruction that panics if a value is nil.
type use struct {
	at    ir.Instr
	value ir.Instr
	harm  string
}

func (r *reader) read() {
	for in := range r.Func.Instrs() {
		switch harm := harmOf(in); {
		case !r.Executable[in.Block()]:
			continue
		case in.Op() == ir.OpGet && in.Origin().Op() == ir.OpParam:
			r.firstRead[in.Origin()] = cmp.Or(r.firstRead[in.Origin()], in)
		case in.Op() == ir.OpReturn:
			r.summarize(in)
		case in.Op().IsComparison() && r.Fact(in.Args()[1]).IsNil():
			r.noteTest(in)
			r.checkBox(in)
		case harm != "" && in.Arg(0).Op() != ir.OpConst: // "*(*int)(nil) = 0" is meant to crash
			r.check(in, in.Arg(0), use{in, in.Arg(0), harm}, Need{})
		}
		if in.Op() == ir.OpCall || in.Op() == ir.OpCallValue {
			r.checkArguments(in)
		}
	}
}

// harmOf says what in does with its first operand, if that must not be nil.
func harmOf(in ir.Instr) string {
	switch in.Op() {
	case ir.OpLoad, ir.OpStore, ir.OpFieldAddr, ir.OpIndexAddr, ir.OpSlice:
		if in.Arg(0).Kind() == ir.KindPointer {
			return "nil dereference"
		}
	case ir.OpMapStore:
		return "write to a nil map"
	case ir.OpCallValue:
		return "call of a nil function"
	case ir.OpInvoke:
		return "method call on a nil interface"
	case ir.OpTypeAssert:
		if !in.CommaOK() {
			return "use of a nil interface"
		}
	}
	return ""
}

// noteTest learns from a comparison with nil.
func (r *reader) noteTest(test ir.Instr) {
	x := test.Arg(0)
	r.see(r.identity(x), test)
	for _, o := range r.originsOf(x) {
		if o.cause == passed || o.cause == loaded && x.Origin().Op() == ir.OpLoad && (test.Op() == ir.OpEq || x.VarName() == "") {
			r.tests[o.at] = test
		}
		r.count(o, func(h *habit) { h.tested++ })
	}
}

// count returns the habit that an origin is part of, or nil. Only the first thing that is done with a result counts.
func (r *reader) count(o origin, add func(*habit)) *habit {
	h := r.habitOf(o)
	if h != nil && !r.counted[o] {
		r.counted[o] = true
		add(h)
	}
	return h
}

// checkBox reports a test for nil of a result that holds a pointer, nil or not.
func (r *reader) checkBox(test ir.Instr) {
	x := test.Arg(0)
	call, isResult := flow.ResultOf(x.Origin())
	if !isResult || x.Kind() != ir.KindInterface || r.callee(call.Instr) == nil || r.blamed[x.Origin()] {
		return
	}
	if result := r.callee(call.Instr).Results[call.Index]; result.Boxed != nil && !result.Plain {
		r.blamed[x.Origin()] = true
		message := nameOf(x) + " is never nil: it holds a pointer, even if that is nil"
		r.findings = append(r.findings, Finding{At: test, Message: message, From: test, Value: x, Trace: result.Boxed, TypedNil: true})
	}
}

// checkArguments treats a call as a use of each argument that its callee needs.
func (r *reader) checkArguments(call ir.Instr) {
	args, callee := call.Args(), r.callee(call)
	if call.Op() == ir.OpCallValue {
		args = args[1:]
		r.checkCaptures(call, callee)
	}
	for i, v := range args {
		arg := r.Func.Instr(v)
		here := use{call, arg, "nil dereference in " + calleeName(call)}
		switch {
		case i+1 < len(args) && evidence.AreSiblings(arg, r.Func.Instr(args[i+1])): // its error goes with it
		case callee == nil && i == 0 && needsReceiver(call):
			r.check(call, arg, here, Need{})
		case callee == nil && needsArgument(call, i):
			r.check(call, arg, here, Need{Sometimes: true})
		case callee == nil || i >= len(callee.Needs) || callee.Needs[i].Use == nil:
		case callee.needs != nil && callee.needs[i].at.Func().Pkg.Source.Target:
			r.check(call, arg, callee.needs[i], callee.Needs[i])
		default:
			r.check(call, arg, here, callee.Needs[i])
		}
	}
}

// checkCaptures does the same for the variables that a closure captures.
func (r *reader) checkCaptures(call ir.Instr, callee *outcome) {
	for i := 0; callee != nil && i < len(callee.captures); i++ {
		u := callee.captures[i]
		binding := call.Arg(0).Origin().Arg(u.value.Origin().Arg(0).Index())
		precedents := r.ways.Precedents(binding, call, ir.Instr{})
		for _, p := range precedents {
			if p.Value.Func() != nil && p.At.Block() == call.Block() && (call.Mode() == ir.Now || binding.Origin().Block() == call.Block() && p.Value.Op() != ir.OpConst) {
				r.check(call, p.Value, u, Need{Use: evidence.Trace{}.Then(u.at, "it is used here")})
			}
		}
		if len(precedents) > 1 && call.Mode() != ir.Defer { // only some ways have set it
			if c := r.stored(binding, call, call); c.trace != nil {
				r.report(u, Finding{At: u.at, From: call, Value: binding, Trace: c.trace.Then(call, "the function is called")})
			}
		}
	}
}

// see notes a use or a test of a value, and reports whether it is the first.
func (r *reader) see(value origin, at ir.Instr) bool {
	_, seen := r.firstSeen[value]
	if !seen {
		r.firstSeen[value] = at.Value()
	}
	return !seen
}

// check looks for evidence that x is nil at in. If that is a call, the need leads from there to the use.
func (r *reader) check(in, x ir.Instr, u use, need Need) {
	isNil := r.Fact(x.Value()).IsNil()
	if len(r.originsOf(x)) == 0 && !isNil {
		r.checkRepeat(in, x, u, need)
		return
	}
	if !need.Sometimes {
		r.see(r.identity(x), in)
	}
	r.noteNeed(in, x, u, need)
	for _, o := range r.originsOf(x) {
		if r.blamed[o.at] {
			return
		}
		if need.Sometimes && (o.cause != failure || !o.at.Op().IsCall() || r.ways.FateOf(o.at) == evidence.Dropped) {
			continue // any other nil may be meant for the ways that do not use it
		}
		c := r.follow(o, in, x)
		found := Finding{At: u.at, From: in, Value: x, Trace: need.after(c.trace, in), Always: isNil && u.value == x}
		if !isNil {
			found.habit = r.count(cmp.Or(c.origin, o), func(h *habit) { h.trusted++ })
		}
		if c.trace == nil {
			continue
		}
		if need.Use != nil && u.at != in {
			found.Trace = found.Trace[:len(found.Trace)-1] // the last step is the finding itself
		}
		r.blamed[o.at] = true
		r.report(u, found)
		return
	}
	if def := x.Definition(); isNil && u.at == in && !need.Sometimes && !r.blamed[def] && !(def.Op() == ir.OpParam && r.isSwitchedOn(in, true)) {
		r.blamed[def] = true
		r.report(u, Finding{At: in, From: in, Value: x, Always: true})
	}
}

// checkRepeat looks for evidence that x is an entry which a lookup has just found absent.
func (r *reader) checkRepeat(in, x ir.Instr, u use, need Need) {
	earlier, found := r.ways.AskedBefore(x.Origin())
	if !found || need.Sometimes || r.blamed[earlier] || x.Origin().Block() != in.Block() {
		return
	}
	if c := r.follow(origin{cause: failure, at: earlier}, in, x); c.trace != nil {
		r.blamed[earlier] = true
		r.report(u, Finding{At: u.at, From: in, Value: x, Trace: need.after(c.trace, in)})
	}
}

func (r *reader) report(u use, found Finding) {
	for cond, truth := range r.ways.Conditions(found.From.Block()) {
		if truth && cond.Op() == ir.OpEq && cond.Arg(0).Op() == ir.OpSelect {
			if chosen := int(cond.Arg(1).Const().Int()); chosen >= 0 && r.Fact(cond.Arg(0).Arg(chosen).Args()[0]).IsNil() {
				return // a case on a nil channel never runs
			}
		}
	}
	found.Message = u.harm + ": " + cmp.Or(u.value.VarName(), "it") + " may be nil here"
	if found.Always {
		found.Message = u.harm + ": " + cmp.Or(u.value.VarName(), "it") + " is always nil here"
	}
	r.findings = append(r.findings, found)
}

func (r *reader) originsOf(x ir.Instr) origins {
	if all := r.Fact(x.Value()).origins; !all.isTop() {
		return all
	}
	return nil
}

// identity returns one key for all the reads of a value.
func (r *reader) identity(x ir.Instr) origin {
	if from := r.originsOf(x); len(from) > 0 && from[len(from)-1].cause != anyNil {
		return origin{result: from[len(from)-1].result, at: from[len(from)-1].at}
	}
	return origin{at: x.Origin()}
}

// nameOf returns the variable that in reads, or that it is assigned to.
func nameOf(in ir.Instr) string {
	if next := in.Func().Instr(in.Next()); in.VarName() == "" && len(next.Args()) > 0 && next.Arg(len(next.Args())-1) == in {
		in = next
	}
	return cmp.Or(in.VarName(), "the value")
}

func calleeName(call ir.Instr) string {
	if call.Op() == ir.OpCallValue {
		return "the function"
	}
	return call.Object().Name()
}
