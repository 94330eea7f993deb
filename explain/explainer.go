package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/internal/engine/whole"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// An Explainer says why the facts that [sparseflow.Analyze] finds hold, or why
// it finds none. Any number of goroutines may use it.
type Explainer[T any] struct {
	prog     *sparseflow.Program
	analysis flow.Analysis[T]
	options  flow.Options
	whole    *graph[T] // nil at function scope
	failures whole.Failures

	mu    sync.Mutex // guards the steps of every graph
	alone sync.Map   // of *ir.Func to *graph[T]
}

// New runs a on prog with the sparse solver, whatever opts.Solver is, and keeps
// what it needs to explain the result. As with [sparseflow.SolveProgram], an
// error may come with an explainer, for what did not fail.
func New[T any](ctx context.Context, prog *sparseflow.Program, a flow.Analysis[T], opts sparseflow.Options) (*Explainer[T], error) {
	if prog == nil || a == nil {
		return nil, errors.New("the program or the analysis is nil")
	}
	e := &Explainer[T]{prog: prog, analysis: a, options: opts.Options}
	switch cmp.Or(opts.Scope, sparseflow.ProgramScope) {
	case sparseflow.FuncScope:
	case sparseflow.ProgramScope:
		e.failures.Run(ctx, prog.Packages, func(pts *pointer.Result, model *memory.Model) error {
			w := &world{Program: defuse.FromProgram(model), pts: pts, model: model}
			return whole.Solve(ctx, &e.failures, &w.Graph, a, e.options, func() (err error) {
				e.whole, err = solve(ctx, a, &w.Graph, w, e.options)
				return err
			})
		})
	default:
		return nil, fmt.Errorf("unknown scope %q", opts.Scope)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return e, e.failures.Err()
}

// graphOf falls back to function scope as [sparseflow.Solution.Solve] does.
func (e *Explainer[T]) graphOf(ctx context.Context, fn *ir.Func) (*graph[T], error) {
	switch {
	case fn == nil:
		return nil, errors.New("there is no function to explain")
	case e.failures.Of(fn) != nil:
		return nil, e.failures.Of(fn)
	case !fn.InSSA():
		return nil, fmt.Errorf("%s has no body in SSA form", fn.Name())
	case e.whole != nil && len(e.whole.instances(fn)) > 0:
		return e.whole, nil
	}
	cached, _ := e.alone.Load(fn)
	if g, ok := cached.(*graph[T]); ok {
		return g, nil
	}
	g, err := solve(ctx, e.analysis, defuse.FromSSA(fn), nil, e.options)
	if err == nil {
		e.alone.Store(fn, g)
	}
	return g, err
}

// Solve returns what holds in fn, so an explainer is a [flow.Solver]. Do not modify the result.
func (e *Explainer[T]) Solve(ctx context.Context, fn *ir.Func) (flow.Result[T], error) {
	g, err := e.graphOf(ctx, fn)
	if err != nil {
		return flow.Result[T]{}, err
	}
	results := g.results(fn)
	all := results[0]
	if len(results) > 1 {
		all = all.Clone()
	}
	for _, r := range results[1:] {
		whole.Join(all, r)
	}
	return all, nil
}

// Result returns what [sparseflow.Analyze] would.
func (e *Explainer[T]) Result(ctx context.Context) (*sparseflow.Result[T], error) {
	return sparseflow.Collect(ctx, e.prog, e.analysis, func() flow.Solver[T] { return e })
}

// Why explains the fact of an instruction, such as a [sparseflow.Fact.Read], or why it never runs.
func (e *Explainer[T]) Why(ctx context.Context, in ir.Instr) (*Step, error) {
	g, err := e.graphOf(ctx, in.Func())
	if err != nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	return g.why(in), nil
}
