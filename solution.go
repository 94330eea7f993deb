package sparseflow

import (
	"context"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/baseline"
	"github.com/sparseflow/sparseflow/internal/engine/driver"
	"github.com/sparseflow/sparseflow/internal/engine/supergraph"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/sparse"
)

// A Solution holds the facts of a whole program. It is a [flow.Solver] that any
// number of goroutines may use, and whose results stay valid.
type Solution[T any] struct {
	Work flow.Work

	analysis flow.Analysis[T]
	options  Options
	results  map[*ir.Func]flow.Result[T]
	failures driver.Failures
}

// SolveProgram runs a on all of prog at [ProgramScope], whatever opts.Scope is.
// A function that nothing calls is analysed as if outside code called it.
//
// If a function cannot be solved, the error names it, and the solution knows
// nothing of it or of what depends on it. If program scope fails as a whole, the
// solution holds what [FuncScope] finds. It is nil only after misuse, or once
// ctx is done.
func SolveProgram[T any](ctx context.Context, prog *Program, a flow.Analysis[T], opts Options) (*Solution[T], error) {
	if err := validate(prog, a, opts); err != nil {
		return nil, err
	}
	s := &Solution[T]{analysis: a, options: opts}
	results, err := s.solveInstances(ctx, prog)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s.results = byFunc(results)
	s.failures.GiveUp(err)
	return s, s.failures.Err()
}

// solveInstances returns a result for each instance of a function.
func (s *Solution[T]) solveInstances(ctx context.Context, prog *Program) (results []flow.Result[T], err error) {
	var graph *supergraph.Graph
	var instances int
	a, opts := s.analysis, s.options.Options
	err = driver.Of(prog).With(ctx, driver.RequestFor(prog.Packages, a, s.options.Models, s.options.CallDepth), func(stages driver.Stages) (err error) {
		instances = len(stages.Pointers.Instances())
		switch s.options.Solver {
		case Dense:
			results, s.Work, err = baseline.Solve(ctx, a, stages.System, opts)
		case DefUse:
			graph, err = supergraph.NewReaching(stages.System, opts)
		default:
			graph = stages.Graph()
		}
		return err
	})
	if err != nil || graph == nil {
		return results, err
	}
	var solution sparse.Solution[T]
	err = driver.Solve(ctx, &s.failures, graph, a, opts, func(g *supergraph.Graph) (err error) {
		solution, err = sparse.New(a, opts).SolveGraph(ctx, &g.Graph)
		return err
	})
	if err != nil {
		return nil, err
	}
	s.Work, results = solution.Work, make([]flow.Result[T], instances)
	for i := range results {
		results[i] = solution.Result(graph.Instances[i])
	}
	return results, nil
}

// byFunc joins the results for the instances of each function that may run.
func byFunc[T any](results []flow.Result[T]) map[*ir.Func]flow.Result[T] {
	joined := make(map[*ir.Func]flow.Result[T], len(results))
	for _, r := range results {
		switch all, known := joined[r.Func]; {
		case !r.Executable[ir.Entry]:
		case known:
			driver.Join(all, r)
		default:
			joined[r.Func] = r
		}
	}
	return joined
}

// Solve returns what holds in fn, whoever calls it. If only unreachable code
// does, it returns what holds at [FuncScope], and does not call all of fn dead.
func (s *Solution[T]) Solve(ctx context.Context, fn *ir.Func) (flow.Result[T], error) {
	if err := s.failures.Of(fn); err != nil {
		return flow.Result[T]{}, err
	}
	if r, reached := s.results[fn]; reached {
		return r, nil
	}
	solver, err := NewSolver(s.options.Solver, s.analysis, s.options.Options)
	if err != nil {
		return flow.Result[T]{}, err
	}
	return solver.Solve(ctx, fn)
}
