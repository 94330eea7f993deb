// Package compare runs the solvers of an analysis side by side.
package compare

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

// A Func runs every solver on each function of a program.
type Func func(ctx context.Context, prog *sparseflow.Program, scope sparseflow.Scope) []Outcome

// An Outcome is that for one function, or for a whole program.
type Outcome struct {
	Name       string
	Funcs      int
	Costs      []Cost
	Mismatches []string
	Widened    bool  // the results differ, as widening allows
	Err        error // why it was not compared
}

// A Cost is that of one solver.
type Cost struct {
	Solver sparseflow.SolverName
	flow.Work
	Time time.Duration
}

// Values compares the three solvers of a value analysis.
func Values[T any](a flow.Analysis[T]) Func {
	_, widens := a.(lattice.Widener[T])
	return func(ctx context.Context, prog *sparseflow.Program, scope sparseflow.Scope) (all []Outcome) {
		if scope == sparseflow.ProgramScope {
			return []Outcome{wholeProgram(ctx, prog, a, widens)}
		}
		conditional, allEdges := newTrio(a, flow.Options{}), newTrio(a, flow.Options{AllEdges: true})
		for fn := range output.DistinctFuncs(prog) {
			c := conditional.compare(ctx, fn, flow.LessPrecise[T], "")
			if widens {
				c.Widened, c.Mismatches = len(c.Mismatches) > 0, nil
			} else if c.Err == nil {
				other := allEdges.compare(ctx, fn, flow.Differences[T], ", all edges")
				c.Mismatches, c.Err = append(c.Mismatches, other.Mismatches...), other.Err
			}
			all = append(all, c)
		}
		return all
	}
}

// wholeProgram solves the whole program with each solver.
func wholeProgram[T any](ctx context.Context, prog *sparseflow.Program, a flow.Analysis[T], widens bool) Outcome {
	c := Outcome{Name: "program"}
	var solutions trio[T]
	for i, name := range sparseflow.Solvers() {
		start := time.Now()
		solution, err := sparseflow.SolveProgram(ctx, prog, a, sparseflow.Options{Solver: name})
		if err != nil {
			return Outcome{Err: err}
		}
		solutions[i], c.Costs = solution, append(c.Costs, Cost{name, solution.Work, time.Since(start)})
	}
	for fn := range output.DistinctFuncs(prog) {
		one := solutions.compare(ctx, fn, flow.LessPrecise[T], "")
		c.Funcs, c.Mismatches, c.Err = c.Funcs+1, append(c.Mismatches, one.Mismatches...), cmp.Or(c.Err, one.Err)
	}
	if widens {
		c.Widened, c.Mismatches = len(c.Mismatches) > 0, nil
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

func (t trio[T]) compare(ctx context.Context, fn *ir.Func, againstDefUse func(a, b flow.Result[T]) []flow.Mismatch, setting string) Outcome {
	c := Outcome{Name: fn.Name(), Funcs: 1}
	var results [3]flow.Result[T]
	for i, solver := range t {
		start := time.Now()
		if results[i], c.Err = solver.Solve(ctx, fn); c.Err != nil {
			return c
		}
		c.Costs = append(c.Costs, Cost{sparseflow.Solvers()[i], results[i].Work, time.Since(start)})
	}
	for _, m := range againstDefUse(results[0], results[1]) {
		c.Mismatches = append(c.Mismatches, fmt.Sprintf("%s (sparse against defuse%s)", m, setting))
	}
	for _, m := range flow.Differences(results[0], results[2]) {
		c.Mismatches = append(c.Mismatches, fmt.Sprintf("%s (sparse against dense%s)", m, setting))
	}
	return c
}
