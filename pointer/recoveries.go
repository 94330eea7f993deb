package pointer

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// markRecoveries finds the calls that may run outside code by way of a panic.
//
// If a String method panics, fmt recovers and prints the value, which calls that
// value's methods in turn. The value of every panic has escaped, so those methods
// are among what outside code may run.
func (c *calls) markRecoveries() {
	var throws []bool
	for id, call := range c.library.calls {
		summary, _ := c.library.describe(id, false)
		if !call.formats || len(summary.Callbacks) == 0 {
			continue
		}
		if throws == nil {
			throws = c.throwers()
		}
		call.runsOtherCode = call.runsOtherCode || slices.ContainsFunc(summary.Callbacks, func(i InstanceID) bool { return throws[i] })
	}
}

// throwers says which instances may panic, or call one that does, with a value
// that can have methods of the program's.
func (c *calls) throwers() []bool {
	callers := make([][]InstanceID, len(c.instances.all))
	for id, s := range c.sites {
		library, _ := c.library.describe(siteID(id), false)
		for _, callee := range slices.Concat(s.callees, library.Callbacks) {
			callers[callee] = append(callers[callee], s.caller)
		}
	}
	var pending []InstanceID
	for i := range c.instances.all {
		if throwsMethods(c.instances.all[i].Func) {
			pending = append(pending, InstanceID(i))
		}
	}
	throws := make([]bool, len(c.instances.all))
	for n := 0; n < len(pending); n++ {
		if i := pending[n]; !throws[i] {
			throws[i], pending = true, append(pending, callers[i]...)
		}
	}
	return throws
}

func throwsMethods(fn *ir.Func) bool {
	for in := range fn.Instrs() {
		if in.Op() != ir.OpPanic && (in.Op() != ir.OpBuiltin || in.Builtin() != ir.BuiltinPanic) {
			continue
		}
		if in.Arg(0).Op() != ir.OpBox {
			return true
		}
		if _, isBasic := types.Unalias(in.Arg(0).Arg(0).Type()).(*types.Basic); !isBasic {
			return true
		}
	}
	return false
}
