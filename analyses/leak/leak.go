// Package leak finds the resources that some way through a function neither
// releases nor hands on: files, connections, response bodies, rows, statements,
// transactions, cancel functions, and those that the user's models name.
//
// It is a protocol for package state with two states for each object: the name
// of its resource, and released. What is left here is which calls move between
// them, and which unseen code only borrows.
package leak

import (
	"context"
	_ "embed"
	"fmt"
	"go/types"
	"slices"
	"sync"

	"github.com/sparseflow/sparseflow/evidence"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/state"
)

//go:embed resources.yaml
var builtinFile []byte

var builtin = sync.OnceValue(func() []*model.Resource {
	set, err := new(model.Set).WithBuiltin("resources.yaml", builtinFile)
	if err != nil {
		panic(err)
	}
	return set.Resources
})

const released state.State = "released"

// Analyze returns the leaks in the targets among pkgs, each at its acquisition,
// and the report that they were read from. That is never nil.
func Analyze(ctx context.Context, pkgs []*ir.Package, opts state.Options) ([]state.Finding, *state.Report, error) {
	report, err := state.Analyze(ctx, pkgs, Protocol(opts.Models), opts)
	var findings []state.Finding
	for _, object := range report.Objects {
		if f, leaks := findingOf(object); leaks {
			findings = append(findings, f)
		}
	}
	return findings, report, err
}

func findingOf(object state.Object) (_ state.Finding, leaks bool) {
	isLeak := func(e state.End) bool {
		return e.State == object.State && !e.Returned && !e.Doubtful && !endsProcess(e.At) && !closesSource(e.At, object.Start)
	}
	at := slices.IndexFunc(object.Ends, isLeak)
	if at < 0 || object.State == released {
		return state.Finding{}, false
	}
	how := "never released"
	if slices.ContainsFunc(object.Ends, func(e state.End) bool { return !isLeak(e) }) {
		how = "not released on every way out"
	}
	return state.Finding{At: object.Start, Message: fmt.Sprintf("this %s is %s", object.State, how), Trace: object.Ends[at].Trace}, true
}

// endsProcess reports whether an end is in main, with no loop that would acquire again.
func endsProcess(at ir.Instr) bool {
	fn := at.Func()
	if fn.Role != ir.Declared || fn.Name() != "main.main" {
		return false
	}
	seen := map[ir.BlockID]bool{}
	for work := slices.Clone(fn.Succs(at.Block())); len(work) > 0; work = work[1:] {
		if !seen[work[0]] {
			seen[work[0]], work = true, append(work, fn.Succs(work[0])...)
		}
	}
	return !seen[at.Block()]
}

// closesSource reports whether a way out closes what the resource came from, as a
// session closes its streams. A listener of the standard library does no such thing.
func closesSource(end, start ir.Instr) bool {
	source, _ := flow.CallOf(start)
	if source.Callee == nil || source.Callee.Signature().Recv() == nil || evidence.IsStandard(source.Callee) {
		return false
	}
	for in := range end.Func().Code(end.Block()) {
		if call, _ := flow.CallOf(in); call.Callee != nil && call.Callee.Name() == "Close" && len(call.Args) == 1 && call.Args[0].Origin() == source.Args[0].Origin() {
			return true
		}
	}
	return false
}

// Protocol returns that of the built-in resources and those of models, which may
// be nil. It serves one analysis at a time.
func Protocol(models *model.Set) state.Protocol {
	p := &protocol{resources: builtin(), moves: map[*types.Func][]state.Move{}, guesses: map[*types.Func][]state.Move{}}
	if models != nil {
		p.resources = slices.Concat(p.resources, models.Resources)
	}
	for _, r := range p.resources {
		if r.Called {
			p.byCalling = append(p.byCalling, release(r, state.Called(), state.Always))
		}
	}
	return p
}

type protocol struct {
	resources      []*model.Resource
	byCalling      []state.Move
	moves, guesses map[*types.Func][]state.Move // by callee
}

func acquire(r *model.Resource) (moves []state.Move) {
	for _, in := range r.In {
		moves = append(moves, state.Move{
			Object: state.Result(in.Index, in.Fields...), Starts: true, To: state.State(r.Name),
			Note: "the " + r.Name + " is acquired here",
		})
	}
	return moves
}

func release(r *model.Resource, object state.Operand, condition state.Condition) state.Move {
	return state.Move{Object: object, From: state.State(r.Name), To: released, If: condition}
}

func (p *protocol) Moves(call flow.Call) []state.Move {
	fn := call.Callee
	if fn == nil {
		return p.byCalling
	}
	moves, known := p.moves[fn]
	if known {
		return moves
	}
	for _, r := range p.resources {
		if r.Acquire.MatchFunc(fn) {
			moves = append(moves, acquire(r)...)
		}
		// The receiver is the resource itself, whichever interface or embedded type the method is of.
		isMethod := fn.Signature().Recv() != nil
		switch {
		case r.Release.MatchFunc(fn):
			for i := range fn.Signature().Params().Len() + 1 {
				moves = append(moves, release(r, state.Arg(i), state.Always))
			}
		case isMethod && r.Release.MatchMethod(fn.Name()):
			moves = append(moves, release(r, state.Arg(0), state.Always))
		case isMethod && r.Drain.MatchMethod(fn.Name()):
			moves = append(moves, release(r, state.Arg(0), state.ReturnsFalse))
		}
	}
	p.moves[fn] = moves
	return moves
}

// Guess takes an unseen function for a constructor if it has the results of one.
// A getter has no error, and a function that returns more has often used the resource up.
func (p *protocol) Guess(call flow.Call) []state.Move {
	results, several := call.Instr.Type().(*types.Tuple)
	if !several || results.Len() != 2 {
		return nil
	}
	moves, known := p.guesses[call.Callee]
	if known {
		return moves
	}
	for _, r := range p.resources {
		at := r.In[0].Index
		fits := at < 2 && r.Type.MatchType(results.At(at).Type()) && (r.Called || ir.IsError(results.At(1).Type()))
		if fits && (call.Callee == nil || !r.Except.MatchFunc(call.Callee) && call.Callee.Signature().TypeParams() == nil && call.Callee.Signature().RecvTypeParams() == nil) {
			moves = append(moves, acquire(r)...)
		}
	}
	if call.Callee != nil {
		p.guesses[call.Callee] = moves
	}
	return moves
}

// Lends goes by the type of the parameter. Code that asks for an io.Reader has no
// means to close it, and code that asks for an io.ReadCloser probably will.
func (p *protocol) Lends(loan state.Loan) state.Terms {
	param, isReceiver, hasResults := parameterOf(loan)
	switch {
	case isReceiver && loan.Direct, loan.MovedLater:
		return state.Borrows
	case isReceiver && loan.Wrapped:
		return state.Wraps
	case isReceiver || param == nil || !hasResults: // as log.SetOutput, it is called to keep it
		return state.Takes
	case loan.Wrapped:
		return state.Wraps
	}
	methods, isInterface := param.Underlying().(*types.Interface)
	canRelease := func(r *model.Resource) bool { return state.State(r.Name) == loan.State && hasRelease(r, param) }
	if !isInterface || methods.NumMethods() == 0 || slices.ContainsFunc(p.resources, canRelease) {
		return state.Takes
	}
	return state.Wraps
}

func parameterOf(loan state.Loan) (param types.Type, isReceiver, hasResults bool) {
	var sig *types.Signature
	if callee := loan.Call.Callee; callee != nil {
		sig = callee.Signature()
	} else if sig, _ = ir.CoreType(loan.Call.Instr.Arg(0).Type()).(*types.Signature); sig == nil {
		return nil, false, false
	}
	i, last := loan.Arg, sig.Params().Len()-1
	if loan.Call.Callee != nil && sig.Recv() != nil {
		if i == 0 {
			return sig.Recv().Type(), true, sig.Results().Len() > 0
		}
		i--
	}
	param = sig.Params().At(min(i, last)).Type()
	if elements, isSlice := param.(*types.Slice); isSlice && sig.Variadic() && i >= last {
		param = elements.Elem()
	}
	return param, false, sig.Results().Len() > 0
}

func hasRelease(r *model.Resource, t types.Type) bool {
	for method := range types.NewMethodSet(t).Methods() {
		if r.Release.MatchMethod(method.Obj().Name()) {
			return true
		}
	}
	return false
}

// States names the resources that a value of a type may be, and can release.
// Summaries leave out the rest, which [protocol.Lends] then decides.
func (p *protocol) States(t types.Type) (states []state.State) {
	_, isFunc := t.Underlying().(*types.Signature)
	for _, r := range p.resources {
		fits := r.Type.MatchType(t) && r.In[0].Fields == nil || r.Called && isFunc ||
			r.Release != nil && (types.IsInterface(t) || r.Type == nil) && hasRelease(r, t)
		if fits && !slices.Contains(states, state.State(r.Name)) {
			states = append(states, state.State(r.Name))
		}
	}
	return states
}
