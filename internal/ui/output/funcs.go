package output

import (
	"go/token"
	"iter"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/ir"
)

// DistinctFuncs yields each function once, though several builds have it, and
// leaves out an initialiser that does nothing.
func DistinctFuncs(prog *sparseflow.Program) iter.Seq[*ir.Func] {
	type identity struct {
		name string
		pos  token.Pos
	}
	return func(yield func(*ir.Func) bool) {
		seen := map[identity]bool{}
		for fn := range prog.Funcs() {
			id := identity{fn.Name(), fn.Pos}
			if seen[id] || fn.Role == ir.Initializer && fn.NumValues() <= 1 {
				continue
			}
			seen[id] = true
			if !yield(fn) {
				return
			}
		}
	}
}
