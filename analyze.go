package sparseflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/sparseflow/sparseflow/dense"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/sparse"
)

// Options say how to run an analysis. The zero value suits most uses.
type Options struct {
	Solver SolverName // by default Sparse
	Scope  Scope      // by default ProgramScope
	flow.Options
}

// A SolverName chooses an algorithm.
type SolverName string

// The solvers. The last two are baselines, for checking and measuring the first.
const (
	Sparse SolverName = "sparse" // along the def-use edges of SSA form
	DefUse SolverName = "defuse" // along def-use edges from reaching definitions
	Dense  SolverName = "dense"  // a state for all variables, along the control-flow graph
)

// Solvers returns every solver, the default first.
func Solvers() []SolverName { return []SolverName{Sparse, DefUse, Dense} }

// Scope says how far an analysis follows values.
type Scope string

// The scopes.
const (
	// ProgramScope follows values through memory and calls, across all the
	// packages that were loaded.
	ProgramScope Scope = "program"
	// FuncScope looks at each function alone, and at its top-level variables:
	// those whose address is not taken.
	FuncScope Scope = "func"
)

// NewSolver returns the named solver, for running a on single functions.
func NewSolver[T any](name SolverName, a flow.Analysis[T], opts flow.Options) (flow.Solver[T], error) {
	switch cmp.Or(name, Sparse) {
	case Sparse:
		return sparse.New(a, opts), nil
	case DefUse:
		return sparse.NewReaching(a, opts), nil
	case Dense:
		return dense.New(a, opts), nil
	}
	return nil, fmt.Errorf("unknown solver %q", name)
}

// Analyze runs a on the targets of prog, in parallel.
//
// The result is never nil. At [FuncScope], the error names each function that
// could not be solved, and the result holds what was found in the others.
func Analyze[T any](ctx context.Context, prog *Program, a flow.Analysis[T], opts Options) (*Result[T], error) {
	switch cmp.Or(opts.Scope, ProgramScope) {
	case FuncScope:
		return gather(ctx, prog, a, func() (flow.Solver[T], error) { return NewSolver(opts.Solver, a, opts.Options) })
	case ProgramScope:
		solution, err := SolveProgram(ctx, prog, a, opts)
		if err != nil {
			return new(Result[T]), err
		}
		return gather(ctx, prog, a, func() (flow.Solver[T], error) { return solution, nil })
	}
	return new(Result[T]), fmt.Errorf("unknown scope %q", opts.Scope)
}

// gather asks a solver for the result of every function of the targets. Each
// goroutine gets its own from newSolver.
func gather[T any](ctx context.Context, prog *Program, a flow.Analysis[T], newSolver func() (flow.Solver[T], error)) (*Result[T], error) {
	targets := prog.targets()
	parts, errs := make([]*Result[T], len(targets)), make([]error, len(targets))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, builds := range targets {
		group.Go(func() error {
			solver, err := newSolver()
			if err == nil {
				parts[i], errs[i] = solveTarget(ctx, builds, a, solver)
			}
			return cmp.Or(err, ctx.Err())
		})
	}
	if err := group.Wait(); err != nil {
		return new(Result[T]), err
	}
	return merged(parts), errors.Join(errs...)
}

// solveTarget analyses the builds of one target.
func solveTarget[T any](ctx context.Context, builds []*ir.Package, a flow.Analysis[T], solver flow.Solver[T]) (*Result[T], error) {
	var errs []error
	c := newCollector(a, builds)
	for build, pkg := range builds {
		for _, fn := range pkg.Funcs {
			if !fn.HasBody() || ctx.Err() != nil {
				continue
			}
			if result, err := solver.Solve(ctx, fn); err != nil {
				errs = append(errs, err)
			} else {
				c.add(build, result)
			}
		}
	}
	return c.result(), errors.Join(errs...)
}
