package backward

import (
	"context"

	"github.com/sparseflow/sparseflow/backward/internal/demand"
	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
	"github.com/sparseflow/sparseflow/sparse"
)

// reversed is the forward analysis that gives the rules of a [demand.Graph] their meaning.
type reversed[T any] struct {
	lattice.Lattice[T]
	analysis Analysis[T]
	seeder   Seeder[T]      // or nil
	modeler  CallModeler[T] // or nil
}

func reverse[T any](a Analysis[T]) reversed[T] {
	seeder, _ := a.(Seeder[T])
	modeler, _ := a.(CallModeler[T])
	return reversed[T]{a, a, seeder, modeler}
}

func (r reversed[T]) classify(in ir.Instr) demand.Seed {
	if r.seeder == nil || in.Kind() == ir.KindVoid {
		return demand.Nothing
	}
	switch seed := r.seeder.Seed(in); {
	case r.Equal(seed, r.Bottom()):
		return demand.Nothing
	case r.Equal(seed, r.Top()):
		return demand.Everything
	}
	return demand.Something
}

func (r reversed[T]) Transfer(in ir.Instr, args []T) T {
	if len(args) == 0 {
		return r.seeder.Seed(in)
	}
	return r.Top()
}

func (r reversed[T]) Cross(use flow.Crossing, result T) T {
	if use.At.Op() == ir.OpCall {
		return r.modeler.ModelCall(use.At, use.Index)
	}
	return r.analysis.Transfer(use.At, use.Index, result)
}

type widening[T any] struct {
	reversed[T]
	lattice.Widener[T]
}

func (r reversed[T]) forward() flow.Analysis[T] {
	if widener, widens := r.analysis.(lattice.Widener[T]); widens {
		return widening[T]{r, widener}
	}
	return r
}

func (r reversed[T]) solve(ctx context.Context, g *defuse.Graph) ([]T, flow.Work, error) {
	solution, err := sparse.New(r.forward(), flow.Options{}).SolveGraph(ctx, g)
	return solution.Facts, solution.Work, err
}

// sweep is the solver of the baseline. It evaluates every node until none changes.
func (r reversed[T]) sweep(ctx context.Context, g *defuse.Graph) ([]T, flow.Work, error) {
	eval := rules.New(r.forward(), flow.Options{})
	needs, histories := make([]T, len(g.Nodes)), make([]rules.History, len(g.Nodes))
	for n := range needs {
		needs[n] = r.Bottom()
	}
	work := flow.Work{Edges: len(g.Uses), Values: len(needs)}
	for changed := true; changed && ctx.Err() == nil; {
		changed = false
		for n := defuse.NodeID(len(needs)) - 1; n >= 0; n-- {
			if rule := g.Nodes[n].Rule; rule == flow.RuleHook || rule == flow.RuleTransfer {
				work.Transfers++
			}
			changed = eval.Raise(&needs[n], r.evaluate(g, n, needs), &histories[n], true) || changed
			if eval.Diverged(&histories[n]) {
				return nil, work, eval.DivergedAt(g.Instr(n))
			}
		}
	}
	return needs, work, ctx.Err()
}

func (r reversed[T]) evaluate(g *defuse.Graph, n defuse.NodeID, needs []T) T {
	need := r.Bottom()
	for use := range g.Operands(n) {
		need = r.Join(need, needs[use.Def])
	}
	switch node := g.Nodes[n]; {
	case node.Rule == flow.RuleTransfer && node.FirstOperand == defuse.None:
		return r.seeder.Seed(g.Instr(n))
	case node.Rule == flow.RuleJoin, node.Rule != flow.RuleTop && r.Equal(need, r.Bottom()):
		return need
	case node.Rule == flow.RuleHook:
		return r.Cross(g.Hooks[n].(flow.Crossing), need)
	}
	return r.Top()
}
