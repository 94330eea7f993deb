package sparseflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/sparseflow/sparseflow/dense"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/sparse"
)

// Options say how to run an analysis. The zero value suits most uses.
type Options struct {
	Solver SolverName // by default Sparse
	Scope  Scope      // by default ProgramScope
	// Models says what library functions do, at program scope. By default it is
	// [model.Standard]. The facts are sound if the models are true.
	Models *model.Set
	// CallDepth tells apart the calls of a function, in chains of up to this many,
	// at program scope. An analysis may ask for more: see [flow.ContextSensitive].
	CallDepth int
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
	if a == nil {
		return nil, errors.New("the analysis is nil")
	}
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
// The result is never nil. The error names each function that could not be
// solved, and the result holds what was found without it.
func Analyze[T any](ctx context.Context, prog *Program, a flow.Analysis[T], opts Options) (*Result[T], error) {
	if err := validate(prog, a, opts); err != nil {
		return new(Result[T]), err
	}
	if opts.Scope == FuncScope {
		return Collect(ctx, prog, a, func() flow.Solver[T] {
			solver, _ := NewSolver(opts.Solver, a, opts.Options) // the name is valid
			return solver
		})
	}
	solution, failures := SolveProgram(ctx, prog, a, opts)
	if solution == nil {
		return new(Result[T]), failures
	}
	result, err := Collect(ctx, prog, a, func() flow.Solver[T] { return solution })
	return result, errlist.Join(failures, err)
}

func validate[T any](prog *Program, a flow.Analysis[T], opts Options) error {
	switch {
	case prog == nil:
		return errors.New("the program is nil")
	case prog.Config.NoSSA:
		return errors.New("the program was loaded with NoSSA")
	case !slices.ContainsFunc(prog.Packages, isTarget):
		return ir.RequireTarget(prog.Packages)
	case opts.Scope != "" && opts.Scope != ProgramScope && opts.Scope != FuncScope:
		return fmt.Errorf("unknown scope %q", opts.Scope)
	}
	_, err := NewSolver(opts.Solver, a, opts.Options)
	return err
}

// Collect is [Analyze] with solvers of your own: it asks for the result of each
// function of the targets, and puts them in the terms of the source. It calls
// newSolver for each goroutine.
func Collect[T any](ctx context.Context, prog *Program, a flow.Analysis[T], newSolver func() flow.Solver[T]) (*Result[T], error) {
	if err := validate(prog, a, Options{}); err != nil {
		return new(Result[T]), err
	}
	targets := prog.targets()
	parts, errs := make([]*Result[T], len(targets)), make([]error, len(targets))
	effects := make([][]flow.Effect[T], len(targets))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, builds := range targets {
		group.Go(func() error {
			parts[i] = new(Result[T])
			errs[i] = rules.Guard(nil, func() (err error) { // joining and printing facts call the analysis too
				c := newCollector(a, builds)
				err = solveTarget(ctx, c, newSolver())
				parts[i], effects[i] = c.result(), c.effects
				return err
			})
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return new(Result[T]), err
	}
	return merged(parts), errlist.Join(errlist.Join(errs...), tell(a, effects))
}

// tell gives a listener the effects in each target, in the order of the source.
func tell[T any](a flow.Analysis[T], effects [][]flow.Effect[T]) error {
	return rules.Guard(nil, func() error {
		listener := flow.OptionalOf(a).Listener
		for _, ofTarget := range effects {
			slices.SortStableFunc(ofTarget, func(x, y flow.Effect[T]) int { return cmp.Compare(x.Instr.Pos(), y.Instr.Pos()) })
			for _, effect := range ofTarget {
				listener.Hear(effect)
			}
		}
		return nil
	})
}

// solveTarget analyses the builds of one target.
func solveTarget[T any](ctx context.Context, c *collector[T], solver flow.Solver[T]) error {
	var errs []error
	for build, pkg := range c.builds {
		for _, fn := range pkg.Funcs {
			if !fn.HasBody() || ctx.Err() != nil {
				continue
			}
			err := rules.Guard(fn, func() error {
				result, err := solver.Solve(ctx, fn)
				if err == nil {
					c.add(build, result)
				}
				return err
			})
			if err != nil {
				errs = append(errs, err)
				c.addUnsolved(fn)
			}
		}
	}
	return errlist.Join(errs...)
}
