package backward

import (
	"fmt"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// Differences returns where two results of one analysis disagree about a
// function. It passes over phis and assumptions, which the baseline leaves out.
func Differences[T any](fn *ir.Func, a, b *Result[T]) (all []flow.Mismatch) {
	for in := range fn.Instrs() {
		if in.Op() == ir.OpPhi || in.Op() == ir.OpAssume {
			continue
		}
		if x, y := a.Need(in), b.Need(in); !a.analysis.Equal(x, y) {
			all = append(all, flow.Mismatch{At: in, A: fmt.Sprint(x), B: fmt.Sprint(y)})
		}
		for i := range in.Args() {
			if x, y := a.Operand(in, i), b.Operand(in, i); !a.analysis.Equal(x, y) {
				all = append(all, flow.Mismatch{At: in, A: fmt.Sprintf("%v of operand %d", x, i), B: fmt.Sprint(y)})
			}
		}
	}
	return all
}
