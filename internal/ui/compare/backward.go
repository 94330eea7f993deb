package compare

import (
	"context"
	"fmt"
	"time"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/backward"
	"github.com/sparseflow/sparseflow/internal/ui/output"
	"github.com/sparseflow/sparseflow/lattice"
)

// Backward compares the sparse solver of a backward analysis with the baseline,
// on all the functions of a program at once.
func Backward[T any](a backward.Analysis[T]) Func {
	_, widens := a.(lattice.Widener[T])
	return func(ctx context.Context, prog *sparseflow.Program, _ sparseflow.Scope) []Outcome {
		c := Outcome{Name: "program"}
		var results []*backward.Result[T]
		for _, solver := range []sparseflow.SolverName{sparseflow.Sparse, sparseflow.Dense} {
			start := time.Now()
			result, err := backward.Analyze(ctx, prog.Packages, a, backward.Options{Dense: solver == sparseflow.Dense})
			if err != nil {
				return []Outcome{{Err: err}}
			}
			results, c.Costs = append(results, result), append(c.Costs, Cost{solver, result.Work, time.Since(start)})
		}
		for fn := range output.DistinctFuncs(prog) {
			c.Funcs++
			for _, m := range backward.Differences(fn, results[0], results[1]) {
				c.Mismatches = append(c.Mismatches, fmt.Sprintf("%s (sparse against dense)", m))
			}
		}
		if widens {
			c.Widened, c.Mismatches = len(c.Mismatches) > 0, nil
		}
		return []Outcome{c}
	}
}
