package nilness

import (
	"slices"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/evidence"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// A Summary is all that the callers of a function need to know of it.
type Summary struct {
	Results []Result
	Needs   []Need // by parameter; a receiver is the first
	// MayEnd is [evidence.Program.MayEnd].
	MayEnd bool
}

// A Result says how a function returns nil in one of its results.
type Result struct {
	OnSuccess evidence.Trace // with a nil error, or as the only result
	OnFailure evidence.Trace // with an error, or an ok that is false
	Boxed     evidence.Trace // as a pointer in an interface, which is then not nil
	Plain     bool           // some return may give an interface that is nil itself
	Partial   bool           // some errors come with a value
}

// A Need leads to a use of a parameter that no test for nil guards.
type Need struct {
	Use evidence.Trace
	// Sometimes says that a call may succeed without getting there.
	Sometimes bool
}

// AFact makes a summary a fact of go/analysis.
func (*Summary) AFact() {}

// after returns the way of a nil through a call that has the need.
func (n Need) after(trace evidence.Trace, call ir.Instr) evidence.Trace {
	if n.Use == nil {
		return trace
	}
	return append(trace.Then(call, "it is passed to "+calleeName(call)), n.Use...)
}

// noteNeed remembers a use of a parameter or of a captured variable, for the callers.
func (r *reader) noteNeed(in, x ir.Instr, u use, onward Need) {
	if x.Op() == ir.OpLoad && x.Arg(0).Op() == ir.OpFreeVar && r.see(origin{at: x.Arg(0)}, in) && u.at == in && r.ways.IsOnMainPath(in) &&
		!onward.Sometimes && r.ways.Precedents(x.Arg(0), x, ir.Instr{}) == nil {
		r.captures = append(r.captures, u)
	}
	param := x.Origin()
	if param.Op() != ir.OpParam || !slices.Contains(r.originsOf(x), origin{cause: passed, at: param}) {
		return
	}
	old := r.Needs[param.Index()]
	if old.Use != nil && !old.Sometimes {
		return
	}
	need := Need{onward.after(nil, in), onward.Sometimes || !r.ways.IsOnMainPath(in)}
	if need.Sometimes && (old.Use != nil || r.tests[param] != ir.Instr{} || r.isSwitchedOn(in, false)) {
		return
	}
	if need.Use == nil {
		need.Use = need.Use.Then(in, "it is used here")
	}
	r.needs[param.Index()], r.Needs[param.Index()] = u, need
}

// isSwitchedOn reports whether a parameter, such as a flag or an error, decides if an instruction runs.
func (r *reader) isSwitchedOn(in ir.Instr, byComparison bool) bool {
	for cond := range r.ways.Conditions(in.Block()) {
		if evidence.Subject(cond).Origin().Op() == ir.OpParam && (!byComparison || cond.Op().IsComparison() && !cond.Arg(0).Kind().IsNilable()) {
			return true
		}
	}
	return false
}

// summarize notes each nil that a return gives, and what the last result says of it.
func (r *reader) summarize(ret ir.Instr) {
	last := len(ret.Args()) - 1
	for i := range ret.Args() {
		r.summarizeBox(ret, i)
	}
	if last < 0 || r.ways.IsRecovery(ret.Block()) || !isKindOfError(ret.Arg(last).Type()) && r.passesNilOn(ret) {
		return
	}
	status, hasStatus := ret.Arg(last), last > 0 && evidence.IsStatus(r.Func.Sig.Results().At(last).Type())
	outcome := r.Fact(status.Value())
	for i := range ret.Args() {
		x, result := ret.Arg(i), &r.Results[i]
		succeeds := outcome.IsNil() || constants.Equal(outcome.Value, constprop.Of(ir.Bool(true)))
		result.Partial = result.Partial || hasStatus && !succeeds && !r.Fact(x.Value()).IsNil() && !evidence.AreSiblings(x, status) && !evidence.IsStatusOf(status, x.Origin())
		for _, o := range r.originsOf(x) {
			forwards := evidence.IsStatusOf(status, o.at)
			result.Partial = result.Partial || o.cause == failure && r.result(o).Partial
			var kept *evidence.Trace
			switch {
			case o.cause == tested || hasStatus && i == last:
			case last == 0, i == last && isKindOfError(x.Type()), last == 1 && hasStatus && (outcome.IsNil() || forwards && o.cause == returned):
				kept = &result.OnSuccess
			case hasStatus && !outcome.IsNil() && (status.Kind() != ir.KindBool || forwards || constants.Equal(outcome.Value, constprop.Of(ir.Bool(false)))):
				kept = &result.OnFailure
			} // otherwise any of the other results may tell the caller
			if kept != nil && *kept == nil {
				*kept = r.returned(o, ret, x)
			}
		}
	}
}

func (r *reader) returned(o origin, ret, x ir.Instr) evidence.Trace {
	switch c := r.follow(o, ret, x); {
	case c.trace == nil:
		return nil
	case o.cause == literal && o.at.Position().Line == ret.Position().Line:
		return evidence.Trace{}.Then(o.at, "nil is returned")
	default:
		return c.trace.Then(ret, "it is returned")
	}
}

// passesNilOn reports whether a return follows from finding nil in a parameter
// or a field, as in a getter. Whether that happens is up to the caller.
func (r *reader) passesNilOn(ret ir.Instr) bool {
	return slices.ContainsFunc(r.ways.Triggers(ret.Block()), func(test ir.Instr) bool {
		op := evidence.Subject(test).Origin().Op()
		return test.Op().IsComparison() && test.Arg(0).Kind().IsNilable() && (op == ir.OpParam || op == ir.OpLoad || op == ir.OpField)
	}) && !r.ways.Fails(ret)
}

// summarizeBox notes a pointer that may be nil, and that is returned in an interface.
func (r *reader) summarizeBox(ret ir.Instr, i int) {
	box, result := ret.Arg(i).Origin(), &r.Results[i]
	result.Plain = result.Plain || r.Fact(ret.Args()[i]).mayBeNil()
	if call, isResult := flow.ResultOf(box); isResult && result.Boxed == nil && r.callee(call.Instr) != nil {
		if trace := r.callee(call.Instr).Results[call.Index].Boxed; trace != nil {
			result.Boxed = trace.Then(ret, "it is returned")
		}
	}
	if box.Op() != ir.OpBox || box.Arg(0).Kind() != ir.KindPointer {
		return
	}
	for _, o := range r.originsOf(box.Arg(0)) {
		trace := r.follow(o, ret, box.Arg(0)).trace
		if o.cause == returned { // the test is in vain even if this call never gives nil
			trace = r.result(o).OnSuccess
		}
		if trace != nil && result.Boxed == nil {
			result.Boxed = trace.Then(ret, "it is returned in an interface")
		}
	}
}
