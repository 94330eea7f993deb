package nilness

import (
	"cmp"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// A reader goes through the instructions of one function.
type reader struct {
	*Finder
	*outcome
	paths
	blamed    map[ir.Instr]bool     // origins, and the definitions of what is always nil
	firstSeen map[ir.Instr]ir.Value // by [identity]
	tests     map[ir.Instr]ir.Instr // by the origin of a load: the latest test of it for nil
	targets   map[ir.Instr]ir.Instr // by variable: the call of errors.As that sets it
	counted   map[ir.Instr]bool     // the calls that are part of a habit
}

// A use is an instruction that panics if a value is nil.
type use struct {
	at    ir.Instr
	value ir.Instr
	harm  string
}

func (r *reader) read() {
	for in := range r.Func.Instrs() {
		switch {
		case !r.Executable[in.Block()]:
		case in.Op() == ir.OpReturn:
			r.summarize(in)
		case in.Op().IsComparison() && r.Fact(in.Args()[1]).IsNil():
			r.noteTest(in)
		case fullName(in) == "errors.As" && len(r.targets) < maxOrigins:
			r.noteTarget(in)
		case harmOf(in) != "" && in.Arg(0).Op() == ir.OpConst: // "*(*int)(nil) = 0" is meant to crash
			r.MayStop = true
		case harmOf(in) != "":
			r.check(in, in.Arg(0), use{in, in.Arg(0), harmOf(in)}, nil)
		}
		if r.Executable[in.Block()] && (in.Op() == ir.OpCall || in.Op() == ir.OpCallValue) {
			r.checkArguments(in)
		}
		if in.Op().IsCall() && r.Executable[in.Block()] && !r.MayStop && r.Func.Sig.Results().Len() == 0 {
			r.MayStop = r.mayStop(in)
		}
	}
}

// noteTest learns from a comparison with nil.
func (r *reader) noteTest(test ir.Instr) {
	x := test.Arg(0)
	r.see(identity(r.originsOf(x), x), test)
	for _, o := range r.originsOf(x) {
		if o.cause == loaded && x.Origin().Op() == ir.OpLoad && (test.Op() == ir.OpEq || x.VarName() == "" && !r.guardsTest(test)) {
			r.tests[o.at] = test
		}
		if h := r.habitOf(o); h != nil && !r.counted[o.at] {
			r.counted[o.at] = true
			h.tested++
		}
	}
	if result, isResult := flow.ResultOf(x.Origin()); isResult && x.Kind() == ir.KindInterface && r.callee(result.Instr) != nil {
		boxed := r.callee(result.Instr).Results[result.Index].Boxed
		if isConstant(r.Fact(test.Value())) && boxed != nil && !r.counted[result.Instr] {
			r.counted[result.Instr] = true
			message := nameOf(x) + " is never nil: it holds a pointer, even if that is nil"
			r.findings = append(r.findings, Finding{At: test, Message: message, From: test, Value: x, Trace: boxed, TypedNil: true})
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
		case callee == nil && i == 0 && needsReceiver(call):
			r.check(call, arg, here, nil)
		case i+1 < len(args) && areSiblings(arg, r.Func.Instr(args[i+1])): // its error goes with it
		case callee == nil || i >= len(callee.Needs) || callee.Needs[i] == nil:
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
		if value, found := written(binding, call); found && (call.Mode() == ir.Now || binding.Origin().Block() == call.Block() && value.Op() != ir.OpConst) {
			r.check(call, value, u, Trace{}.then(u.at, "it is used here"))
		}
	}
}

// see notes a use or a test of a value, and reports whether it is the first.
func (r *reader) see(value, at ir.Instr) bool {
	_, seen := r.firstSeen[value]
	if !seen {
		r.firstSeen[value] = at.Value()
	}
	return !seen
}

// check looks for evidence that x is nil at in. If that is a call, onward leads from there to the use.
func (r *reader) check(in, x ir.Instr, u use, onward Trace) {
	fact := r.Fact(x.Value())
	if len(fact.origins) == 0 && !fact.IsNil() {
		return
	}
	wayOn := func(t Trace) Trace {
		if onward == nil {
			return t
		}
		return append(t.then(in, "it is passed to "+calleeName(in)), onward...)
	}
	r.see(identity(r.originsOf(x), x), in)
	if x.Op() == ir.OpLoad && x.Arg(0).Op() == ir.OpFreeVar && r.see(x.Arg(0), in) && u.at == in && r.isOnMainPath(in) && len(otherUses(x.Arg(0))) == 0 {
		r.captures = append(r.captures, u)
	}
	for _, o := range r.originsOf(x) {
		if o.cause == passed && r.Needs[o.at.Index()] == nil && x.Origin() == o.at && r.isOnMainPath(in) {
			r.needs[o.at.Index()], r.Needs[o.at.Index()] = u, wayOn(nil)
			if onward == nil {
				r.Needs[o.at.Index()] = Trace{}.then(in, "it is used here")
			}
		}
		if r.blamed[o.at] {
			return
		}
		h := r.habitOf(o)
		if h != nil && !r.counted[o.at] {
			r.counted[o.at] = true
			h.trusted++
		}
		if fact.IsNil() {
			h = nil
		}
		if trace := r.evidence(o, in, x); trace != nil {
			r.blamed[o.at] = true
			trace = wayOn(trace)
			if onward != nil && u.at != in {
				trace = trace[:len(trace)-1] // the last step is the finding itself
			}
			r.report(u, in, x, trace, fact.IsNil() && u.value == x, h)
			return
		}
	}
	if def := x.Definition(); fact.IsNil() && u.at == in && !r.blamed[def] {
		r.blamed[def] = true
		r.report(u, in, x, nil, true, nil)
	}
}

func (r *reader) report(u use, in, x ir.Instr, trace Trace, always bool, h *habit) {
	if r.waitsForever(in) {
		return
	}
	state := " may be nil here"
	if always {
		state = " is always nil here"
	}
	r.findings = append(r.findings, Finding{u.at, u.harm + ": " + cmp.Or(u.value.VarName(), "it") + state, in, x, trace, always, false, h})
}

func (r *reader) originsOf(x ir.Instr) origins {
	if all := r.Fact(x.Value()).origins; !all.isTop() {
		return all
	}
	return nil
}
