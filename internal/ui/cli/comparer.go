package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/ui/output"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
)

// A comparer runs every solver on each function of a program.
type comparer func(ctx context.Context, prog *sparseflow.Program, scope sparseflow.Scope) []comparison

// A comparison is the outcome for one function, or for a whole program.
type comparison struct {
	name       string
	funcs      int
	costs      [3]cost // in the order of sparseflow.Solvers
	mismatches []string
	widened    bool  // the results differ, as widening allows
	err        error // why it was not compared
}

type cost struct {
	flow.Work
	time time.Duration
}

func comparerFor[T any](a flow.Analysis[T]) comparer {
	_, widens := a.(lattice.Widener[T])
	return func(ctx context.Context, prog *sparseflow.Program, scope sparseflow.Scope) (all []comparison) {
		if scope == sparseflow.ProgramScope {
			return []comparison{compareProgram(ctx, prog, a, widens)}
		}
		conditional, allEdges := newTrio(a, flow.Options{}), newTrio(a, flow.Options{AllEdges: true})
		for fn := range output.DistinctFuncs(prog) {
			c := conditional.compare(ctx, fn, flow.LessPrecise[T], "")
			if widens {
				c.widened, c.mismatches = len(c.mismatches) > 0, nil
			} else if c.err == nil {
				other := allEdges.compare(ctx, fn, flow.Differences[T], ", all edges")
				c.mismatches, c.err = append(c.mismatches, other.mismatches...), other.err
			}
			all = append(all, c)
		}
		return all
	}
}

// compareProgram solves the whole program with each solver.
func compareProgram[T any](ctx context.Context, prog *sparseflow.Program, a flow.Analysis[T], widens bool) comparison {
	c := comparison{name: "program"}
	var solutions trio[T]
	for i, name := range sparseflow.Solvers() {
		start := time.Now()
		solution, err := sparseflow.SolveProgram(ctx, prog, a, sparseflow.Options{Solver: name})
		if err != nil {
			return comparison{err: err}
		}
		solutions[i], c.costs[i] = solution, cost{solution.Work, time.Since(start)}
	}
	for fn := range output.DistinctFuncs(prog) {
		one := solutions.compare(ctx, fn, flow.LessPrecise[T], "")
		c.funcs, c.mismatches, c.err = c.funcs+1, append(c.mismatches, one.mismatches...), cmp.Or(c.err, one.err)
	}
	if widens {
		c.widened, c.mismatches = len(c.mismatches) > 0, nil
	}
	return c
}

// A trio holds the solvers, in the order of sparseflow.Solvers.
type trio[T any] [3]flow.Solver[T]

func newTrio[T any](a flow.Analysis[T], opts flow.Options) (t trio[T]) {
	for i, name := range sparseflow.Solvers() {
		t[i], _ = sparseflow.NewSolver(name, a, opts) // the name is known
	}
	return t
}

func (t trio[T]) compare(ctx context.Context, fn *ir.Func, againstDefUse func(a, b flow.Result[T]) []flow.Mismatch, setting string) comparison {
	c := comparison{name: fn.Name(), funcs: 1}
	var results [3]flow.Result[T]
	for i, solver := range t {
		start := time.Now()
		if results[i], c.err = solver.Solve(ctx, fn); c.err != nil {
			return c
		}
		c.costs[i] = cost{results[i].Work, time.Since(start)}
	}
	for _, m := range againstDefUse(results[0], results[1]) {
		c.mismatches = append(c.mismatches, fmt.Sprintf("%s (sparse against defuse%s)", m, setting))
	}
	for _, m := range flow.Differences(results[0], results[2]) {
		c.mismatches = append(c.mismatches, fmt.Sprintf("%s (sparse against dense%s)", m, setting))
	}
	return c
}
