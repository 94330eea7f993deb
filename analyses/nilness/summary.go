package nilness

import "github.com/sparseflow/sparseflow/ir"

// A Summary is all that the callers of a function need to know of it.
type Summary struct {
	Results []Result
	// Needs leads, for each parameter, to a use of it that every successful call
	// gets to. A receiver is the first.
	Needs []Trace
	// MayStop says that unseen code may end the program or the goroutine in its place.
	MayStop bool
}

// A Result says how a function returns nil in one of its results.
type Result struct {
	OnSuccess Trace // with a nil error, or as the only result
	OnFailure Trace // with an error, or an ok that is false
	Boxed     Trace // as a pointer in an interface, which is then not nil
	Partial   bool  // some errors come with a value
}

// AFact makes a summary a fact of go/analysis.
func (*Summary) AFact() {}

// summarize notes each nil that a return gives, and what the last result says of it.
func (r *reader) summarize(ret ir.Instr) {
	last := len(ret.Args()) - 1
	if last < 0 || r.passesNilOn(ret) {
		return
	}
	status, hasStatus := ret.Arg(last), last > 0 && isStatus(r.Func.Sig.Results().At(last).Type())
	for i := range ret.Args() {
		r.summarizeBox(ret, i)
		if hasStatus && !r.Fact(status.Value()).IsNil() && !r.Fact(ret.Args()[i]).IsNil() && !areSiblings(ret.Arg(i), status) {
			r.Results[i].Partial = true
		}
		for _, o := range r.originsOf(ret.Arg(i)) {
			forwards := isStatusOf(status, o.at)
			if o.cause == failure && r.result(o).Partial {
				r.Results[i].Partial = true
			}
			var kept *Trace
			switch outcome := r.Fact(status.Value()); {
			case o.cause == tested || hasStatus && i == last:
				continue
			case last == 0, last == 1 && hasStatus && (outcome.IsNil() || forwards && o.cause == returned):
				kept = &r.Results[i].OnSuccess
			case hasStatus && !outcome.IsNil() && (status.Kind() != ir.KindBool || forwards || isFalse(outcome)):
				kept = &r.Results[i].OnFailure
			default: // any of the other results may tell the caller
				continue
			}
			if *kept != nil {
				continue
			}
			*kept = r.evidence(o, ret, ret.Arg(i))
			if *kept != nil && o.cause == literal && o.at.Position().Line == ret.Position().Line {
				*kept = Trace{}.then(o.at, "nil is returned")
			} else if *kept != nil {
				*kept = kept.then(ret, "it is returned")
			}
		}
	}
}

// summarizeBox notes a pointer that may be nil, and that is returned in an interface.
func (r *reader) summarizeBox(ret ir.Instr, i int) {
	box := ret.Arg(i).Origin()
	if box.Op() != ir.OpBox || box.Arg(0).Kind() != ir.KindPointer || r.Results[i].Boxed != nil {
		return
	}
	for _, o := range r.originsOf(box.Arg(0)) {
		trace := r.evidence(o, ret, box.Arg(0))
		if o.cause == returned { // the test is in vain even if this call never gives nil
			trace = r.result(o).OnSuccess
		}
		if trace != nil {
			r.Results[i].Boxed = trace.then(ret, "it is returned in an interface")
			return
		}
	}
}

func isConstant(f Fact) bool {
	_, known := f.Value.Constant()
	return known
}

func isFalse(f Fact) bool {
	c, known := f.Value.Constant()
	return known && c == ir.Bool(false)
}
