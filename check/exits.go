package check

// The rules that look at one function at a time have no call graph. This file
// follows the calls that name their callee, to tell which of them never return.

import (
	"go/types"
	"sync"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/evidence"
	"github.com/sparseflow/sparseflow/internal/engine/guard"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// exits answers for one goroutine.
type exits struct {
	bodies func() evidence.Bodies
	// neverReturns reports whether in is a call that control does not get past.
	neverReturns func(in ir.Instr) bool
}

// newExits returns a source of exits that share one index of the program.
func newExits(prog *sparseflow.Program, models *model.Set) func() *exits {
	bodies := sync.OnceValue(func() evidence.Bodies { return evidence.BodiesOf(prog.Packages) })
	return func() *exits {
		e := &exits{bodies: bodies}
		e.neverReturns = guard.NewExits(models, e.callee).NeverReturns
		return e
	}
}

// calleeName returns the qualified name of the function or method that in calls, or "".
func calleeName(in ir.Instr) string {
	if in.Op() != ir.OpCall && in.Op() != ir.OpInvoke {
		return ""
	}
	return in.Object().(*types.Func).FullName()
}

// callee returns the one body that in runs now, or nil.
func (e *exits) callee(in ir.Instr) *ir.Func {
	if !in.Op().IsCall() || in.Mode() != ir.Now {
		return nil
	}
	return e.bodies().Of(in)
}

// asserts reports whether in stops the program, or calls a function that itself may.
func (e *exits) asserts(in ir.Instr) bool {
	stops := func(in ir.Instr) bool { return in.Op() == ir.OpPanic || e.neverReturns(in) }
	fn := e.callee(in)
	return stops(in) || fn != nil && contains(fn, stops)
}

// survivors returns, by value, the instructions that control can get to through
// executable blocks without passing a call that never returns.
func (e *exits) survivors(fn *ir.Func, executable func(ir.BlockID) bool) []bool {
	reached, seen := make([]bool, fn.NumValues()), make([]bool, fn.Len())
	for work := []ir.BlockID{ir.Entry}; len(work) > 0; {
		block := work[len(work)-1]
		work = work[:len(work)-1]
		if seen[block] || !executable(block) {
			continue
		}
		seen[block] = true
		for in := range fn.Code(block) {
			reached[in.Value()] = true
			if in.Op().IsTerminator() {
				work = append(work, fn.Succs(block)...)
			} else if e.neverReturns(in) {
				break
			}
		}
	}
	return reached
}
