package check

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/analyses/sign"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/running"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
)

type (
	fact   = sign.Fact
	result = flow.Result[fact]
)

// values is what [sign.New] returns: constants, intervals and signs as one
// analysis. The rules vary its transfer function.
type values interface {
	flow.Analysis[fact]
	flow.Decider[fact]
	flow.Refiner[fact]
	flow.Assumer[fact]
	flow.Matcher[fact]
	lattice.Widener[fact]
	lattice.Narrower[fact]
}

var exact = sign.New().(values)

func rangeOf(f fact) interval.Interval { return f.First.Second }

func exactly(n int64) interval.Interval { return interval.Between(n, n) }

func isBottom(f fact) bool { return rangeOf(f).IsEmpty() }

// inTargets runs work on the target packages, in parallel.
func inTargets(ctx context.Context, prog *sparseflow.Program, work func(*ir.Package) ([]Finding, error)) ([]Finding, error) {
	found, errs := make([][]Finding, len(prog.Packages)), make([]error, len(prog.Packages))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, pkg := range prog.Packages {
		if pkg.Source.Target {
			group.Go(func() error {
				found[i], errs[i] = work(pkg)
				return ctx.Err()
			})
		}
	}
	interrupted := group.Wait()
	return slices.Concat(found...), cmp.Or(interrupted, errlist.Join(errs...))
}

// solveEach passes visit the result for each function that the user wrote, but
// for the closures that are never made.
func solveEach[T any](ctx context.Context, pkg *ir.Package, solver flow.Solver[T], visit func(flow.Result[T])) error {
	return running.Solve(ctx, slices.Values(pkg.Funcs), solver, func(r flow.Result[T]) error { visit(r); return nil })
}
