package guard

import (
	"go/types"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// Exits tells which calls never return, for an analysis that has no call graph.
// It follows the calls that name their callee, and serves one goroutine.
type Exits struct {
	// Imported, if set, reports whether a function whose body is not loaded never returns.
	Imported func(*types.Func) bool

	models *model.Set
	callee func(call ir.Instr) *ir.Func
	never  map[*ir.Func]bool
}

// NewExits takes a function that returns the one body that a call runs, or nil.
func NewExits(models *model.Set, callee func(call ir.Instr) *ir.Func) *Exits {
	return &Exits{models: models, callee: callee, never: map[*ir.Func]bool{}}
}

// NeverReturns reports whether in is a call that control does not get past.
func (e *Exits) NeverReturns(in ir.Instr) bool {
	switch {
	case !isCallNow(in):
		return false
	case in.Op() == ir.OpCall:
		if contract := e.models.Contract(in.Object().(*types.Func)); contract != nil && contract.Ending != model.Returns {
			return true
		}
	case in.Op() == ir.OpInvoke:
		// A type that embeds the interface could override these, so no contract says it.
		method, ofTest := strings.CutPrefix(in.Object().(*types.Func).FullName(), "(testing.TB).")
		return ofTest && slices.Contains([]string{"FailNow", "Fatal", "Fatalf", "Skip", "SkipNow", "Skipf"}, method)
	}
	fn := e.callee(in)
	if fn == nil && in.Op() == ir.OpCall && e.Imported != nil {
		return e.Imported(in.Object().(*types.Func).Origin())
	}
	if _, known := e.never[fn]; !known && fn != nil {
		e.never[fn] = false // a recursive call is taken to return
		e.never[fn] = FindHalts(fn, e.NeverReturns, true).Always
	}
	return e.never[fn]
}
