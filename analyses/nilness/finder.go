package nilness

import (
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
	// Always says that the value is nil whenever At runs, not only on some paths.
	Always bool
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
				if op := in.Op(); fn.Role != ir.Wrapper && (op == ir.OpCall || op == ir.OpInvoke || op == ir.OpFunc && !isHandler(in.Object().(*types.Func))) {
					f.called[in.Object().(*types.Func).Origin()] = true
				}
			}
		}
	}
	return f
}

func isHandler(fn *types.Func) bool {
	params := fn.Signature().Params()
	return params.Len() == 2 && params.At(1).Type().String() == "*net/http.Request"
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
		(&reader{Finder: f, outcome: found, paths: paths{Result: facts}, blamed: map[ir.Instr]bool{}, firstSeen: map[ir.Instr]ir.Value{}, tests: map[ir.Instr]ir.Instr{}, targets: map[ir.Instr]ir.Instr{}, counted: map[ir.Instr]bool{}}).read()
	}
	return found
}

// body returns the function that a call surely runs, if it is loaded.
func (f *Finder) body(call ir.Instr) *ir.Func {
	switch call.Op() {
	case ir.OpCall:
		return f.bodies[call.Object().(*types.Func).Origin()]
	case ir.OpCallValue:
		if made := call.Arg(0).Origin(); made.Op() == ir.OpClosure && made.Closure().Role == ir.Literal {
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
