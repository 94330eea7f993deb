package flowtest

import (
	"errors"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/testkit/interp"
	"github.com/sparseflow/sparseflow/ir"
)

// maxSteps is far more than a generated program needs. It ends a run that broken SSA form has made endless.
const maxSteps = 200_000

// checkRun runs the program, and checks each block entered and each value
// computed against the solutions.
func (c *checker[T]) checkRun(pkg *ir.Package, solutions [][]solution[T], covered *Coverage) (found *fault) {
	var claims []solution[T]
	for _, group := range solutions {
		if !c.widens() {
			group = group[:1] // the others are known to claim no more
		}
		claims = append(claims, group...)
	}

	var current *ir.Func
	views := make([]flow.Result[T], len(claims))
	resultsOf := func(fn *ir.Func) []flow.Result[T] {
		if found != nil {
			return nil
		}
		if fn != current {
			current = fn
			for i, claim := range claims {
				views[i] = claim.results[fn]
			}
		}
		return views
	}
	matcher, matches := c.Analysis.(flow.Matcher[T])

	outcome, err := interp.Run(pkg, interp.Config{
		MaxSteps: maxSteps,
		Block: func(fn *ir.Func, from, to ir.BlockID) {
			covered.reach(fn, to)
			for i, r := range resultsOf(fn) {
				if !r.Executable[to] && found == nil {
					found = broken("code that ran was called unreachable", "%s rules out the way that a run took from here", claims[i].name)
					if from != ir.NoBlock {
						found.at(fn.Instr(fn.Last(from)))
					}
				}
			}
		},
		Value: func(in ir.Instr, v interp.Value) {
			if in.Op() == ir.OpPhi {
				return // the baselines have none, and its reads are checked
			}
			for i, r := range resultsOf(in.Func()) {
				fact := r.Facts[in.Value()]
				if (c.isBottom(fact) || matches && !matcher.Contains(fact, v.Constant)) && found == nil {
					found = broken("a fact is unsound", "%s says %s, but a run computes the %s %s", claims[i].name, r.Text(in.Value()), in.Type(), v.Constant).at(in)
				}
				if i == 0 && matches && !c.Equal(fact, c.Top()) {
					covered.Values++
				}
			}
		},
	})
	if found == nil && err != nil && !errors.Is(err, interp.ErrLimit) {
		return broken(engineFault, "%v", err)
	}
	covered.Panics, covered.CutShort = count(outcome.Panic != ""), count(err != nil)
	covered.Exits = count(outcome.Exited)
	covered.Channels &= covered.Goroutines
	covered.Mutexes &= covered.Goroutines
	return found
}
