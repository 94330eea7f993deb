package nilness

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// A Finding is a use that a nil can reach.
type Finding struct {
	// At is the dereference, or the call that leads to it if only a summary of the callee is known.
	At      ir.Instr
	Message string
	// From is At, or the call that leads there from the function that has the
	// evidence. Value is its operand that is nil.
	From, Value ir.Instr
	// Trace starts where the nil arose. If it is empty, the only evidence is that
	// Value is nil in every run.
	Trace Trace
	// TypedNil says that At is instead a test for nil of an interface that always
	// holds a pointer, and that it is the pointer that may be nil.
	TypedNil bool

	habit *habit // of the callee that returned the nil, if one did
}

// A Trace is the way that a nil takes. The empty trace says that there is none.
type Trace []Step

// A Step is a place in the source, and what happens there.
type Step struct {
	Position      token.Position
	Func, Message string
}

func (t Trace) then(at ir.Instr, message string) Trace {
	return append(slices.Clip(t), Step{at.Position(), at.Func().Name(), message})
}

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

// A Finder turns facts into findings. It serves one goroutine.
type Finder struct {
	solve    func(*ir.Func) flow.Result[Fact]
	imported func(*types.Func) *Summary
	bodies   map[*types.Func]*ir.Func
	visited  map[*ir.Func]*outcome
	loaded   map[*types.Package]bool
	called   map[types.Object]bool
	habits   map[token.Position]*habit // by the return
	unread   []*ir.Func                // of the targets
}

// An outcome is what was learned of one function.
type outcome struct {
	Summary
	findings []Finding
	needs    []use // by parameter
	captures []use // the same for the variables that a closure captures; each value is a load
}

// NewFinder returns a finder for the functions of pkgs. Solve gives the facts of
// [Analysis] for one of them, which must stay valid, or the zero Result. Imported
// gives the summary of a function in another package, or nil; it may be nil itself.
func NewFinder(pkgs []*ir.Package, solve func(*ir.Func) flow.Result[Fact], imported func(*types.Func) *Summary) *Finder {
	f := &Finder{
		solve: solve, imported: imported, bodies: map[*types.Func]*ir.Func{}, visited: map[*ir.Func]*outcome{},
		loaded: map[*types.Package]bool{}, called: map[types.Object]bool{}, habits: map[token.Position]*habit{},
	}
	for _, pkg := range pkgs {
		f.loaded[pkg.Types] = true
		for _, fn := range pkg.Funcs {
			if fn.Role == ir.Declared && fn.HasBody() {
				f.bodies[fn.Object] = fn
			}
			if pkg.Source.Target && fn.HasBody() && fn.Role != ir.Wrapper {
				f.unread = append(f.unread, fn)
			}
			for in := range fn.Instrs() {
				if (in.Op() == ir.OpCall || in.Op() == ir.OpInvoke) && fn.Role != ir.Wrapper {
					f.called[in.Object().(*types.Func).Origin()] = true
				}
			}
		}
	}
	return f
}

// isOpen reports whether a function has callers that are not seen, and so may get any arguments.
func (f *Finder) isOpen(fn *ir.Func) bool {
	return fn.Role == ir.Declared && (fn.Object.Exported() || !f.called[fn.Object])
}

// Findings returns a finding for each nil that fn has evidence of, at its first use.
func (f *Finder) Findings(fn *ir.Func) []Finding {
	for len(f.unread) > 0 { // the habits are those of all the targets
		next := f.unread[0]
		f.unread = f.unread[1:]
		f.visit(next)
	}
	return slices.DeleteFunc(slices.Clone(f.visit(fn).findings), func(found Finding) bool {
		return found.habit != nil && found.habit.isKnowing(f.isOpen(fn))
	})
}

// habitOf returns the habit of the callers, if an origin is a call that may return nil.
func (f *Finder) habitOf(o origin) *habit {
	if o.cause != returned || f.callee(o.at) == nil {
		return nil
	}
	way := f.callee(o.at).Results[o.result].OnSuccess
	if way == nil {
		return nil
	}
	key := way[len(way)-1].Position
	if f.habits[key] == nil {
		f.habits[key] = new(habit)
	}
	return f.habits[key]
}

// Summary returns the summary of fn.
func (f *Finder) Summary(fn *ir.Func) *Summary { return &f.visit(fn).Summary }

// visit reads a function once. Within a recursion, its outcome is what has been found so far.
func (f *Finder) visit(fn *ir.Func) *outcome {
	if known := f.visited[fn]; known != nil {
		return known
	}
	params := fn.Sig.Params().Len() + 1
	found := &outcome{Summary: Summary{Results: make([]Result, fn.Sig.Results().Len()), Needs: make([]Trace, params)}, needs: make([]use, params)}
	f.visited[fn] = found
	if facts := f.solve(fn); facts.Func != nil {
		(&reader{Finder: f, outcome: found, paths: paths{Result: facts}, blamed: map[ir.Instr]bool{}, firstUse: map[ir.Instr]ir.Value{}, tests: map[ir.Instr]ir.Instr{}, targets: map[ir.Instr]ir.Instr{}, counted: map[ir.Instr]bool{}}).read()
	}
	return found
}

// body returns the function that a call surely runs, if it is loaded.
func (f *Finder) body(call ir.Instr) *ir.Func {
	switch call.Op() {
	case ir.OpCall:
		return f.bodies[call.Object().(*types.Func).Origin()]
	case ir.OpCallValue:
		if made := source(call.Arg(0)); made.Op() == ir.OpClosure && made.Closure().Role == ir.Literal {
			return made.Closure()
		}
	}
	return nil
}

// callee returns what is known of the function that a call runs, or nil.
func (f *Finder) callee(call ir.Instr) *outcome {
	if fn := f.body(call); fn != nil {
		return f.visit(fn)
	}
	if call.Op() == ir.OpCall && f.imported != nil {
		if summary := f.imported(call.Object().(*types.Func).Origin()); summary != nil {
			return &outcome{Summary: *summary}
		}
	}
	return nil
}

// A reader goes through the instructions of one function.
type reader struct {
	*Finder
	*outcome
	paths
	blamed   map[ir.Instr]bool     // origins, and the definitions of what is always nil
	firstUse map[ir.Instr]ir.Value // by [identity]
	tests    map[ir.Instr]ir.Instr // by the origin of a load: the latest test of it for nil
	targets  map[ir.Instr]ir.Instr // by variable: the call of errors.As that sets it
	counted  map[ir.Instr]bool     // the calls that are part of a habit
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
	for _, o := range r.originsOf(x) {
		if o.cause == loaded && source(x).Op() == ir.OpLoad {
			r.tests[o.at] = test
		}
		if h := r.habitOf(o); h != nil && !r.counted[o.at] {
			r.counted[o.at] = true
			h.tested++
		}
	}
	if result, isResult := flow.ResultOf(source(x)); isResult && x.Kind() == ir.KindInterface && r.callee(result.Instr) != nil {
		boxed := r.callee(result.Instr).Results[result.Index].Boxed
		if _, fixed := r.Fact(test.Value()).Value.Constant(); fixed && boxed != nil && !r.counted[result.Instr] {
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
		binding := source(call.Arg(0)).Arg(source(u.value).Arg(0).Index())
		if value, found := written(binding, call); found && (call.Mode() == ir.Now || source(binding).Block() == call.Block() && value.Op() != ir.OpConst) {
			r.check(call, value, u, Trace{}.then(u.at, "it is used here"))
		}
	}
}

// isFirstCapture reports whether x is the first use of a captured variable, which the closure only reads.
func (r *reader) isFirstCapture(x ir.Instr) bool {
	if x.Op() != ir.OpLoad || x.Arg(0).Op() != ir.OpFreeVar {
		return false
	}
	if _, used := r.firstUse[x.Arg(0)]; used {
		return false
	}
	r.firstUse[x.Arg(0)] = x.Value()
	for in := range x.Func().Instrs() {
		if in.Op() != ir.OpLoad && slices.Contains(in.Args(), x.Args()[0]) {
			return false
		}
	}
	return true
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
	id := identity(r.originsOf(x), x)
	if _, used := r.firstUse[id]; !used {
		r.firstUse[id] = in.Value()
		if u.at == in && r.isFirstCapture(x) && r.isOnMainPath(in) {
			r.captures = append(r.captures, u)
		}
	}
	for _, o := range r.originsOf(x) {
		if o.cause == passed && r.Needs[o.at.Index()] == nil && source(x) == o.at && r.isOnMainPath(in) {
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
	if def := definition(x); fact.IsNil() && u.at == in && !r.blamed[def] {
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
	r.findings = append(r.findings, Finding{u.at, u.harm + ": " + cmp.Or(u.value.VarName(), "it") + state, in, x, trace, false, h})
}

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
	box := source(ret.Arg(i))
	if box.Op() != ir.OpBox || box.Arg(0).Kind() != ir.KindPointer || r.Results[i].Boxed != nil {
		return
	}
	for _, o := range r.originsOf(box.Arg(0)) {
		if trace := r.evidence(o, ret, box.Arg(0)); trace != nil {
			r.Results[i].Boxed = trace.then(ret, "it is returned in an interface")
			return
		}
	}
}

func isFalse(f Fact) bool {
	c, known := f.Value.Constant()
	return known && c == ir.Bool(false)
}

func (r *reader) originsOf(x ir.Instr) origins {
	if all := r.Fact(x.Value()).origins; !all.isTop() {
		return all
	}
	return nil
}
