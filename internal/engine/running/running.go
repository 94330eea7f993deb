// Package running solves the functions that the user wrote and that may run.
package running

import (
	"context"
	"iter"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/ir"
)

// Solve passes visit the result for each function, but for wrappers and for the
// closures that are never made. A closure must come after its parent. Once ctx is
// done it solves no more, and leaves that error to its caller.
func Solve[T any](ctx context.Context, funcs iter.Seq[*ir.Func], solver flow.Solver[T], visit func(flow.Result[T]) error) error {
	var errs []error
	made := map[*ir.Func]bool{}
	for fn := range funcs {
		if !fn.HasBody() || fn.Role == ir.Wrapper || fn.Parent != nil && !made[fn] || ctx.Err() != nil {
			continue
		}
		errs = append(errs, rules.Guard(fn, func() error {
			r, err := solver.Solve(ctx, fn)
			if err != nil {
				return err
			}
			for in := range fn.Instrs() {
				if in.Op() == ir.OpClosure && r.Executable[in.Block()] {
					made[in.Closure()] = true
				}
			}
			return visit(r)
		}))
	}
	return errlist.Join(errs...)
}
