package rules

import (
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/sample"
	"github.com/sparseflow/sparseflow/ir"
)

// Wants says which hooks an analysis has, whatever its facts are. The equations
// of a program depend on nothing else about it.
type Wants struct {
	Calls, Seeds, Crossings, Successes bool
	CallDepth                          int
	// Understands is that of a [flow.Assumer], or nil.
	Understands func(test ir.Instr) bool
	// Names is that of a [flow.Namer], or nil.
	Names func(in ir.Instr) bool
}

// WantsOf returns the hooks among the optional methods of an analysis.
func WantsOf[T any](o flow.Optional[T]) Wants {
	w := Wants{Calls: o.CallModeler != nil, Seeds: o.Seeder != nil, Crossings: o.Crosser != nil, Successes: o.Pairer != nil}
	if o.Context != nil {
		w.CallDepth = max(0, o.Context.CallDepth())
	}
	if o.Assumer != nil {
		w.Understands = o.Assumer.Understands
	}
	if o.Namer != nil {
		w.Names = o.Namer.Names
	}
	return w
}

// Picks reports whether the analysis chooses instructions by a method of its own,
// so that its equations serve no other.
func (w Wants) Picks() bool { return w.Understands != nil || w.Names != nil || w.Successes }

// HasLocalHooks reports whether [Wants.LocalHook] ever finds one.
func (w Wants) HasLocalHooks() bool { return w.Calls || w.Seeds }

// LocalHook returns the hook that revises the fact of an instruction, or nil,
// and the values whose facts it takes. These hooks need no other function, so
// they work at every scope.
func (w Wants) LocalHook(in ir.Instr) (flow.Hook, []ir.Instr) {
	if w.Calls {
		if result, isResult := flow.ResultOf(in); isResult {
			return result, result.Args
		}
	}
	if w.Seeds {
		if source, isSource := flow.SourceOf(in); isSource {
			return source, nil
		}
	}
	return nil, nil
}

// ApplyHook revises args[0], given the facts of the hook's other operands, of
// which none is bottom. It also reports whether the result is above bottom.
func (e *Evaluator[T]) ApplyHook(hook flow.Hook, args []T) (fact T, live bool) {
	found, rest := args[0], args[1:]
	switch hook := hook.(type) {
	case flow.CallResult:
		fact = e.Optional.CallModeler.ModelCall(hook, rest, found)
	case flow.Source:
		fact = e.Optional.Seeder.Seed(hook, found)
	case flow.Success:
		fact = e.Optional.Pairer.Succeeded(hook, found)
	case flow.Crossing:
		fact = e.Optional.Crosser.Cross(hook, found)
	case flow.Symbol:
		fact = e.Optional.Namer.Name(hook, found)
	case flow.Guard:
		if hook.Operand == flow.Itself {
			return e.Apply(flow.RuleRefine, sample.Assume(hook.Bound.Kind(), hook.Relation), args)
		}
		last := len(rest) - 1
		fact = e.Optional.Assumer.Assume(hook, found, rest[:last], rest[last])
	}
	e.Work.Transfers++
	return fact, !e.IsBottom(fact)
}
