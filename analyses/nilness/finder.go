package nilness

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/evidence"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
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
	Trace evidence.Trace
	// Always says that the value is nil whenever At runs, not only on some paths.
	Always bool
	// TypedNil says that At is instead a test for nil of an interface that always
	// holds a pointer, and that it is the pointer that may be nil.
	TypedNil bool

	habit *habit // of the callee that returned the nil, if one did
}

// Options configures a [Finder].
type Options struct {
	// Models has the contracts of unseen code. Nil means the standard ones.
	Models *model.Set
	// Imported, if set, returns the summary of a function in another package, or nil.
	Imported func(*types.Func) *Summary
}

// A Finder turns facts into findings. It serves one goroutine.
type Finder struct {
	program  *evidence.Program
	solve    func(*ir.Func) flow.Result[Fact]
	imported func(*types.Func) *Summary
	visited  map[*ir.Func]*outcome
	habits   map[resultOfFunc]*habit
	unread   []*ir.Func // of the targets
}

// An outcome is what was learned of one function.
type outcome struct {
	Summary
	findings []Finding
	needs    []use // by parameter
	captures []use // the same for the variables that a closure captures; each value is a load
}

// NewFinder returns a finder for the functions of pkgs. Solve gives the facts of
// [Analysis] for one of them, which must stay valid, or the zero Result.
func NewFinder(pkgs []*ir.Package, solve func(*ir.Func) flow.Result[Fact], opts Options) *Finder {
	f := &Finder{solve: solve, imported: opts.Imported, visited: map[*ir.Func]*outcome{}, habits: map[resultOfFunc]*habit{}}
	if f.imported == nil {
		f.imported = func(*types.Func) *Summary { return nil }
	}
	f.program = evidence.NewProgram(pkgs, opts.Models, func(fn *types.Func) (mayEnd, known bool) {
		summary := f.imported(fn)
		return summary != nil && summary.MayEnd, summary != nil
	})
	for _, pkg := range pkgs {
		for _, fn := range pkg.Funcs {
			if pkg.Source.Target && fn.HasBody() && fn.Role != ir.Wrapper {
				f.unread = append(f.unread, fn)
			}
		}
	}
	return f
}

// Findings returns a finding for each nil that fn has evidence of, at its first use.
func (f *Finder) Findings(fn *ir.Func) []Finding {
	for ; len(f.unread) > 0; f.unread = f.unread[1:] { // the habits are those of all the targets
		f.visit(f.unread[0])
	}
	return slices.DeleteFunc(slices.Clone(f.visit(fn).findings), func(found Finding) bool {
		return found.habit != nil && found.habit.isKnowing(f.program.IsOpen(fn))
	})
}

// Summary returns the summary of fn.
func (f *Finder) Summary(fn *ir.Func) *Summary {
	summary := f.visit(fn).Summary
	summary.MayEnd = f.program.MayEnd(fn)
	return &summary
}

// visit reads a function once. Within a recursion, its outcome is what has been found so far.
func (f *Finder) visit(fn *ir.Func) *outcome {
	if known := f.visited[fn]; known != nil {
		return known
	}
	params := fn.Sig.Params().Len() + 1
	found := &outcome{Summary: Summary{Results: make([]Result, fn.Sig.Results().Len()), Needs: make([]Need, params)}, needs: make([]use, params)}
	f.visited[fn] = found
	if facts := f.solve(fn); facts.Func != nil {
		newReader(f, found, facts).read()
	}
	return found
}

// callee returns what is known of the function that a call runs, or nil.
func (f *Finder) callee(call ir.Instr) *outcome {
	if fn := f.program.Bodies.Of(call); fn != nil && (fn.Role == ir.Declared || fn.Role == ir.Literal) {
		return f.visit(fn)
	}
	if call.Op() == ir.OpCall {
		if summary := f.imported(call.Object().(*types.Func).Origin()); summary != nil {
			return &outcome{Summary: *summary}
		}
	}
	return nil
}

// A habit counts the callers of a function that test one of its results for nil, and those that use it blindly.
type habit struct{ tested, trusted int }

type resultOfFunc struct {
	fn    *types.Func
	index int32
}

// habitOf returns that of the callers, if an origin is a call that may return nil without failing.
func (f *Finder) habitOf(o origin) *habit {
	if o.cause != returned || o.at.Op() != ir.OpCall || f.callee(o.at) == nil {
		return nil
	}
	key := resultOfFunc{o.at.Object().(*types.Func).Origin(), o.result}
	if f.habits[key] == nil {
		f.habits[key] = new(habit)
	}
	return f.habits[key]
}

// isKnowing reports whether so many callers trust the result that they must know why.
func (h *habit) isKnowing(open bool) bool {
	if open {
		return h.trusted > max(4, h.tested)
	}
	return h.trusted > 1
}
