package sparseflow

import (
	"context"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/dense"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/internal/engine/whole"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
	"github.com/sparseflow/sparseflow/sparse"
)

// A Solution holds the facts of a whole program. It is a [flow.Solver] that any
// number of goroutines may use, and whose results stay valid.
type Solution[T any] struct {
	Work flow.Work

	analysis flow.Analysis[T]
	options  Options
	results  map[*ir.Func]flow.Result[T]
	failures whole.Failures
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
	s.failures.Run(ctx, prog.Packages, func(_ *pointer.Result, m *memory.Model) error {
		results, err := s.solveModel(ctx, m)
		s.results = byFunc(results)
		return err
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return s, s.failures.Err()
}

// solveModel returns a result for each instance of a function.
func (s *Solution[T]) solveModel(ctx context.Context, m *memory.Model) (results []flow.Result[T], err error) {
	var graph *defuse.Program
	a, opts := s.analysis, s.options.Options
	switch s.options.Solver {
	case Dense:
		if results, s.Work, err = dense.SolveProgram(ctx, a, m, opts); err != nil {
			return nil, err
		}
		return results, nil
	case DefUse:
		if graph, err = (&defuse.Reaching{Options: opts}).LinkProgram(m); err != nil {
			return nil, err
		}
	default:
		graph = defuse.FromProgram(m)
	}
	var solution sparse.Solution[T]
	err = whole.Solve(ctx, &s.failures, &graph.Graph, a, opts, func() (err error) {
		solution, err = sparse.New(a, opts).SolveGraph(ctx, &graph.Graph)
		return err
	})
	if err != nil {
		return nil, err
	}
	s.Work, results = solution.Work, make([]flow.Result[T], len(m.Instances()))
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
			whole.Join(all, r)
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
