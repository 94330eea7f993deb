package explain

import (
	"strings"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/sample"
	"github.com/sparseflow/sparseflow/ir"
)

// revised completes the step for a fact that a guard, a model or a seed has changed.
func (g *graph[T]) revised(step *Step, n defuse.NodeID) []ref {
	in := g.graph.Instr(n)
	if in.Func() != nil {
		step.Subject = spelling(in)
	}
	switch hook := g.graph.Hooks[n].(type) {
	case flow.Guard:
		step.Reason = spellGuard(hook, step.Subject, in)
	case flow.CallResult:
		step.Reason = "as the analysis models " + spellCallee(hook.Instr)
	case flow.Success:
		step.Reason = "on this path, " + spelling(hook.Of) + " has succeeded"
	case flow.Source:
		step.Reason = "as the analysis seeds " + hook.Var.Name()
	case flow.Symbol:
		found, because := g.describe(g.refTo(g.graph.Uses[g.graph.Nodes[n].FirstOperand].Def))
		step.Reason = found.Reason
		return because
	case flow.Crossing:
		step.Reason = "as the analysis carries it to " + [...]string{"a callee", "a caller", "memory", "where paths meet"}[hook.Kind]
	}
	// A constant or a value of a helper is in the reason already, and an unknown fact explains nothing.
	return g.operands(n, func(r ref) bool {
		return !g.isSample(r.node) && g.graph.Nodes[r.node].Rule != flow.RuleTop && !g.isUnknown(g.solution.Facts[r.node], r.kind)
	})
}

// keepsBooks reports whether a hook only adds a symbol, or drops one that is out of scope.
func keepsBooks(hook flow.Hook) bool {
	_, names := hook.(flow.Symbol)
	crossing, crosses := hook.(flow.Crossing)
	return names || crosses && crossing.Kind == flow.IntoPhi
}

func spellGuard(guard flow.Guard, subject string, here ir.Instr) string {
	switch {
	case guard.Test == guard.Bound:
		return "only some of its values go with the tests on this path"
	case guard.Result == flow.InRange:
		return "the bounds of " + strings.TrimPrefix(spelling(guard.Test), "&") + " have been checked"
	case guard.Operand != flow.Itself && sample.Is(guard.Test):
		subject = "len(" + subject + ")"
	case guard.Operand != flow.Itself:
		subject = spelling(guard.Test)
	}
	bound, relation := guard.Bound, " "+guard.Relation.Symbol()+" "
	switch {
	case sample.Is(bound) && bound.Op() == ir.OpLen:
		return "after a call, " + subject + relation + "the length of an argument"
	case sample.Is(bound) || bound.Func() == here.Func():
		return "on this path, " + subject + relation + spelling(bound)
	}
	return "on this path, " + subject + relation + spelling(bound) + ", as " + funcName(bound.Func()) + " has tested"
}
