package check

import (
	"go/token"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// deadCode holds the closures that are never made. Each is solved as if it were,
// so its findings must be dropped afterwards.
type deadCode map[*ir.Func]bool

func (d deadCode) note(r result) {
	for in := range r.Func.Instrs() {
		if in.Op() == ir.OpClosure && !r.Executable[in.Block()] {
			d[in.Closure()] = true
		}
	}
}

func (d deadCode) contains(pos token.Pos) bool {
	for fn := range d {
		if fn.Role != ir.Wrapper && fn.Pos <= pos && pos < fn.End {
			return true
		}
	}
	return false
}

func (d deadCode) prune(findings []Finding) []Finding {
	return slices.DeleteFunc(findings, func(f Finding) bool { return d.contains(f.Pos) })
}
