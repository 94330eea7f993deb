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
	"github.com/sparseflow/sparseflow/internal/engine/driver"
	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/internal/engine/supergraph"
	"github.com/sparseflow/sparseflow/ir"
)

// An Explainer says why the facts that [sparseflow.Analyze] finds hold, or why
// it finds none. Any number of goroutines may use it.
type Explainer[T any] struct {
	prog     *sparseflow.Program
	analysis flow.Analysis[T]
	options  flow.Options
	whole    *graph[T] // nil at function scope
	failures driver.Failures

	alone sync.Map // of *ir.Func to *graph[T]
}

// New runs a on prog with the sparse solver, whatever opts.Solver is, and keeps
// what it needs to explain the result. As with [sparseflow.SolveProgram], an
// error may come with an explainer, for what did not fail.
func New[T any](ctx context.Context, prog *sparseflow.Program, a flow.Analysis[T], opts sparseflow.Options) (*Explainer[T], error) {
	if prog == nil || a == nil {
		return nil, errors.New("the program or the analysis is nil")
	}
	if len(prog.Packages) == 0 {
		return nil, ir.RequireTarget(nil)
	}
	e := &Explainer[T]{prog: prog, analysis: a, options: opts.Options}
	switch cmp.Or(opts.Scope, sparseflow.ProgramScope) {
	case sparseflow.FuncScope:
	case sparseflow.ProgramScope:
		e.failures.GiveUp(e.solveProgram(ctx, opts))
	default:
		return nil, fmt.Errorf("unknown scope %q", opts.Scope)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return e, e.failures.Err()
}

func (e *Explainer[T]) solveProgram(ctx context.Context, opts sparseflow.Options) error {
	var w world
	err := driver.Of(e.prog).With(ctx, driver.RequestFor(e.prog.Packages, e.analysis, opts.Models, opts.CallDepth), func(stages driver.Stages) error {
		w = world{Graph: stages.Graph(), pts: stages.Pointers, model: stages.System.Memory}
		return nil
	})
	if err != nil {
		return err
	}
	return driver.Solve(ctx, &e.failures, w.Graph, e.analysis, e.options, func(g *supergraph.Graph) (err error) {
		w.Graph = g
		e.whole, err = solve(ctx, e.analysis, &g.Graph, &w, e.options)
		return err
	})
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
	edges := defuse.FromSSA(fn)
	edges.AddHooks(edges.Instances[0], rules.WantsOf(flow.OptionalOf(e.analysis)).LocalHook)
	g, err := solve(ctx, e.analysis, edges, nil, e.options)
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
		driver.Join(all, r)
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
	driver.Of(e.prog).Lock() // for the steps too
	defer driver.Of(e.prog).Unlock()
	return g.why(in), nil
}
