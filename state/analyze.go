package state

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/guard"
	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/state/internal/access"
)

// Analyze follows the objects of a protocol through the targets among pkgs. The
// report is never nil. With an error, it lacks the functions that the error names.
func Analyze(ctx context.Context, pkgs []*ir.Package, protocol Protocol, opts Options) (*Report, error) {
	if protocol == nil {
		return new(Report), errors.New("the protocol is nil")
	}
	if err := cmp.Or(ir.RequireTarget(pkgs), rules.RequireAsLoaded(pkgs)); err != nil {
		return new(Report), err
	}
	return newProgram(pkgs, protocol, opts).analyze(ctx, pkgs)
}

// program answers questions about functions, each once and when it is first asked.
type program struct {
	protocol Protocol
	shared   bool
	opts     Options
	declared map[types.Object]*ir.Func
	exits    *guard.Exits
	solve    func(*walk, []entry) // a test puts the oracle here

	names   map[*ir.Func]*access.Names
	bodies  map[*ir.Func]*body
	started map[*ir.Func]started
	answers map[question][]outcome
	makers  map[*ir.Func]ir.Instr // of closures
}

// started is what becomes of the objects that a function starts.
type started struct {
	objects []Object
	left    []outcome // to its caller
}

// A question asks what a function does to an object that its inputs lead to.
type question struct {
	fn      *ir.Func
	state   State
	holders string
}

func newProgram(pkgs []*ir.Package, protocol Protocol, opts Options) *program {
	opts.Models = cmp.Or(opts.Models, model.Standard())
	p := &program{
		protocol: protocol, opts: opts, declared: map[types.Object]*ir.Func{}, solve: solveSparsely,
		names: map[*ir.Func]*access.Names{}, bodies: map[*ir.Func]*body{}, started: map[*ir.Func]started{}, answers: map[question][]outcome{},
		makers: map[*ir.Func]ir.Instr{},
	}
	if sharer, ok := protocol.(Sharer); ok {
		p.shared = sharer.Shared()
	}
	for _, pkg := range pkgs {
		for _, fn := range pkg.Funcs {
			if fn.Role == ir.Declared && fn.HasBody() && (pkg.Source.Target || !pkg.Source.Standard) {
				p.declared[fn.Object] = fn
			}
		}
	}
	p.exits = guard.NewExits(opts.Models, p.callee)
	if opts.Imported != nil {
		p.exits.Imported = func(fn *types.Func) bool { return opts.Imported(fn) != nil && opts.Imported(fn).halts }
	}
	return p
}

func (p *program) analyze(ctx context.Context, pkgs []*ir.Package) (*Report, error) {
	report := &Report{}
	if p.opts.Summarize {
		report.Summaries = map[*types.Func]*Summary{}
	}
	var errs []error
	for _, pkg := range pkgs {
		for _, fn := range pkg.Funcs {
			if ctx.Err() != nil {
				return report, ctx.Err()
			}
			if !pkg.Source.Target || !fn.HasBody() {
				continue
			}
			errs = append(errs, rules.Guard(fn, func() error {
				if fn.Role != ir.Wrapper {
					report.Objects = append(report.Objects, p.startedBy(fn).objects...)
				}
				if p.opts.Summarize && fn.Role == ir.Declared && fn.Object.Exported() {
					report.Summaries[fn.Object] = p.summarize(fn)
				}
				return nil
			}))
		}
	}
	return report, errlist.Join(errs...)
}

// callee returns the one body that a call runs, or nil.
func (p *program) callee(call ir.Instr) *ir.Func {
	if call.Op() == ir.OpCall {
		return p.declared[call.Object().(*types.Func).Origin()]
	}
	return p.closureOf(call).fn
}

func (p *program) namesOf(fn *ir.Func) *access.Names {
	if p.names[fn] == nil {
		p.names[fn] = access.Name(fn, p.namesOf)
	}
	return p.names[fn]
}

func (p *program) bodyOf(fn *ir.Func) *body {
	if p.bodies[fn] == nil {
		p.bodies[fn] = newBody(p.namesOf(fn), guard.FindHalts(fn, p.exits.NeverReturns, false), p.siteOf)
	}
	return p.bodies[fn]
}

// A site is a call, and what is known of the code that it runs.
type site struct {
	flow.Call
	moves   []Move
	body    *ir.Func
	summary *Summary // in place of a body
}

func (p *program) siteOf(in ir.Instr) (s site, isCall bool) {
	if s.Call, isCall = flow.CallOf(in); !isCall {
		return s, false
	}
	s.moves, s.body = p.protocol.Moves(s.Call), p.callee(in)
	if s.body == nil && in.Op() == ir.OpCall && p.opts.Imported != nil {
		s.summary = p.opts.Imported(s.Callee)
	}
	if guesser, ok := p.protocol.(Guesser); ok && s.body == nil && s.summary == nil && !slices.ContainsFunc(s.moves, starts) {
		s.moves = slices.Concat(s.moves, guesser.Guess(s.Call))
	}
	return s, true
}

func starts(m Move) bool { return m.Starts }

// leftBy returns the objects that a callee starts and leaves to its caller.
func (p *program) leftBy(s site) []outcome {
	switch {
	case slices.ContainsFunc(s.moves, starts):
	case s.body != nil:
		return p.startedBy(s.body).left
	case s.summary != nil:
		return s.summary.left
	}
	return nil
}

// startedBy walks a function only if one of its calls starts an object.
func (p *program) startedBy(fn *ir.Func) started {
	if known, asked := p.started[fn]; asked {
		return known
	}
	p.started[fn] = started{} // a recursive call starts nothing
	for in := range fn.Instrs() {
		if s, isCall := p.siteOf(in); isCall && in.Mode() == ir.Now && (slices.ContainsFunc(s.moves, starts) || len(p.leftBy(s)) > 0) {
			p.started[fn] = followObjects(p, p.bodyOf(fn))
			break
		}
	}
	return p.started[fn]
}

// ask returns the ways in which a function can leave an object that it is given.
func (p *program) ask(fn *ir.Func, state State, holders []access.Place) []outcome {
	q := question{fn, state, fmt.Sprint(holders)}
	if _, asked := p.answers[q]; !asked {
		p.answers[q] = []outcome{{State: Unknown}} // a recursive call takes ownership
		p.answers[q] = followInput(p, p.bodyOf(fn), state, holders)
	}
	return p.answers[q]
}
