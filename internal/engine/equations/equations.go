// Package equations states all that holds of a program's values, for any
// lattice: how they flow through memory and calls, what guards and models prove
// about them, and where the analysis's own hooks come in. The sparse solver gets
// these equations as a graph, and the dense baseline evaluates them directly.
//
// Package memory says where the fact of an instruction is found. A [Revision]
// then narrows or replaces it. For the second b.n in
//
//	if b.n == 5 { use(b.n) }
//
// the steps are
//
//	0  Found            what memory says the load may see
//	1  Value            the fact of the constant 5
//	2  Hook(==, 0, 1)   the analysis's Refine
package equations

import (
	"iter"
	"slices"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/guard"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// A System holds the equations of one program for the analyses that have certain
// hooks. It is not safe for concurrent use. With only Memory set, it has no
// guards, and every call may return.
type System struct {
	Memory *memory.Model
	Calls  *Calls
	Guards []guard.Result // by instance
	Wants  rules.Wants
}

// Halts returns where the runs of an instance stop. Nothing after such a call runs.
func (s *System) Halts(i pointer.InstanceID) *guard.Halts {
	if s.Calls == nil {
		return new(guard.Halts)
	}
	return &s.Calls.halts[i]
}

// A Revision computes a fact in steps. The first is the fact that was found
// otherwise, and the last is the result.
type Revision []Step

// A StepID is the index of a step in its [Revision].
type StepID int32

// A Step is one operation on the facts of earlier steps.
type Step struct {
	Form  Form
	Site  memory.Site // of a Value
	Instr ir.Instr    // of a Transfer, or what a Top stands for
	Hook  flow.Hook
	Args  []StepID
	Gates []Gate // of a Join: one for each argument, or none
}

// Form says what a [Step] does.
type Form uint8

// The forms. A Transfer or a Hook is bottom if any argument is.
const (
	Found    Form = iota // the fact that is being revised
	Value                // the fact of an instruction
	Top                  // nothing is known
	Transfer             // the analysis's Transfer
	Hook                 // one of the analysis's optional methods
	Join                 // the join of the arguments whose gates are open
)

// A Gate is open once an instruction may run. If To is a block, the instruction
// is a terminator, and must also lead there.
type Gate struct {
	From memory.Site
	To   ir.BlockID
}

// Revisions yields the instructions of an instance whose fact is revised. Each
// revision is valid until the next is yielded.
func (s *System) Revisions(i pointer.InstanceID) iter.Seq2[ir.Value, Revision] {
	return func(yield func(ir.Value, Revision) bool) {
		b := reviser{System: s}
		var uses []guard.Use
		if s.Guards != nil {
			uses = s.Guards[i].Uses
		}
		if !s.Wants.HasLocalHooks() {
			for _, use := range uses {
				if !yield(use.Value, b.revise(i, use)) {
					return
				}
			}
			return
		}
		byValue := make(map[ir.Value]guard.Use, len(uses))
		for _, use := range uses {
			byValue[use.Value] = use
		}
		for in := range s.Memory.Instances()[i].Func.Instrs() {
			use, guarded := byValue[in.Value()]
			if !guarded {
				use = guard.Use{Value: in.Value(), Leader: ir.NoValue}
			}
			revision := b.revise(i, use)
			if len(revision) > 1 && !yield(in.Value(), revision) {
				return
			}
		}
	}
}

// A PhiOperand is one of the operands of a phi.
type PhiOperand struct {
	Phi   ir.Value
	Index int
}

// EdgeRevisions is [System.Revisions] for the facts that go into the phis.
func (s *System) EdgeRevisions(i pointer.InstanceID) iter.Seq2[PhiOperand, Revision] {
	return func(yield func(PhiOperand, Revision) bool) {
		if s.Guards == nil {
			return
		}
		b := reviser{System: s}
		for _, edge := range s.edges(i) {
			if !yield(PhiOperand{edge.Phi, edge.Operand}, b.reviseEdge(i, edge)) {
				return
			}
		}
	}
}

// edges returns the operands of phis that have a guard, and all the others too
// if their facts may name values.
func (s *System) edges(i pointer.InstanceID) []guard.Edge {
	guarded := s.Guards[i].Edges
	if !slices.ContainsFunc(s.Guards[i].Uses, func(use guard.Use) bool { return use.Leader != ir.NoValue }) {
		return guarded
	}
	formulas := make(map[PhiOperand]guard.Formula, len(guarded))
	for _, edge := range guarded {
		formulas[PhiOperand{edge.Phi, edge.Operand}] = edge.Formula
	}
	var all []guard.Edge
	for in := range s.Memory.Instances()[i].Func.Instrs() {
		for k := 0; in.Op() == ir.OpPhi && k < len(in.Args()); k++ {
			all = append(all, guard.Edge{Phi: in.Value(), Operand: k, Formula: formulas[PhiOperand{in.Value(), k}]})
		}
	}
	return all
}
