package equations

import (
	"github.com/sparseflow/sparseflow/internal/engine/guard"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/pointer"
)

// env answers the guard pass's questions about one instance.
type env struct {
	memory   *memory.Model
	calls    *Calls
	results  []guard.Result
	instance pointer.InstanceID
}

func (e *env) site(in ir.Instr) memory.Site {
	return memory.Site{Instance: e.instance, Value: in.Value()}
}

func (e *env) Callee(call ir.Instr) (summary *guard.Summary, contract *model.Contract) {
	if callee := e.calls.onlyCallee(e.site(call)); callee != pointer.NoInstance {
		summary = e.results[callee].Summary
	}
	return summary, e.calls.contract(call)
}

func (e *env) Version(load ir.Instr) (guard.Version, bool) {
	version, known := e.memory.Version(e.site(load))
	return guard.Version{Variable: int32(version.Address), Write: int32(version.Memory)}, known
}

// maxTerms bounds the search for what a package variable may hold.
const maxTerms = 16

// NeverNil looks only at package variables, for errors such as errNotFound.
func (e *env) NeverNil(load ir.Instr) bool {
	if load.Arg(0).Op() != ir.OpGlobal {
		return false
	}
	work, defined := e.memory.Definition(e.site(load))
	for seen := 0; defined && seen < len(work); seen++ {
		if at, isValue := work[seen].Term.Value(); isValue {
			in := e.memory.Instr(at)
			defined = guard.MakesNonNil(in, e.calls.contract(in))
			continue
		}
		equation := e.memory.Equation(work[seen].Term)
		work = append(work, equation.Inputs...)
		defined = equation.Form != memory.Transfer && len(work) <= maxTerms // that is zero, or unknown
	}
	return defined
}
