package sparseflow

import (
	"cmp"
	"context"
	"fmt"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/dense"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/memory"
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
}

// SolveProgram runs a on all of prog at [ProgramScope], whatever opts.Scope is.
// A function that nothing calls is analysed as if outside code called it.
func SolveProgram[T any](ctx context.Context, prog *Program, a flow.Analysis[T], opts Options) (*Solution[T], error) {
	pts, err := prog.pointers(ctx)
	if err != nil {
		return nil, err
	}
	results, work, err := solveModel(ctx, memory.New(pts, memory.Options{}), a, opts)
	if err != nil {
		return nil, err
	}
	s := &Solution[T]{work, a, opts, make(map[*ir.Func]flow.Result[T], len(results))}
	for _, r := range results {
		if r.Executable[ir.Entry] {
			s.add(r)
		}
	}
	return s, nil
}

func (p *Program) pointers(ctx context.Context) (*pointer.Result, error) {
	return pointer.Analyze(ctx, p.Packages, pointer.Options{EnterUnreached: true})
}

// solveModel returns a result for each instance of a function.
func solveModel[T any](ctx context.Context, m *memory.Model, a flow.Analysis[T], opts Options) ([]flow.Result[T], flow.Work, error) {
	results := make([]flow.Result[T], len(m.Instances()))
	var graph *defuse.Program
	var err error
	switch cmp.Or(opts.Solver, Sparse) {
	case Sparse:
		graph = defuse.FromProgram(m)
	case DefUse:
		graph, err = (&defuse.Reaching{Options: opts.Options}).LinkProgram(m)
	case Dense:
		return dense.SolveProgram(ctx, a, m, opts.Options)
	default:
		err = fmt.Errorf("unknown solver %q", opts.Solver)
	}
	if err != nil {
		return nil, flow.Work{}, err
	}
	solution, err := sparse.New(a, opts.Options).SolveGraph(ctx, &graph.Graph)
	if err != nil {
		return nil, flow.Work{}, err
	}
	for i := range results {
		results[i] = solution.Result(graph.Instances[i])
	}
	return results, solution.Work, nil
}

// add joins the result for one instance into that of its function.
func (s *Solution[T]) add(r flow.Result[T]) {
	if all, known := s.results[r.Func]; known {
		joinInto(all, r)
	} else {
		s.results[r.Func] = r
	}
}

func joinInto[T any](all, r flow.Result[T]) {
	for v, fact := range r.Facts {
		all.Facts[v] = r.Analysis.Join(all.Facts[v], fact)
	}
	for b, executable := range r.Executable {
		all.Executable[b] = all.Executable[b] || executable
	}
}

// Solve returns what holds in fn, whoever calls it. If only unreachable code
// does, it returns what holds at [FuncScope], and does not call all of fn dead.
func (s *Solution[T]) Solve(ctx context.Context, fn *ir.Func) (flow.Result[T], error) {
	if r, reached := s.results[fn]; reached {
		return r, nil
	}
	solver, err := NewSolver(s.options.Solver, s.analysis, s.options.Options)
	if err != nil {
		return flow.Result[T]{}, err
	}
	return solver.Solve(ctx, fn)
}
