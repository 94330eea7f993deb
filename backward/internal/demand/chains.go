package demand

import (
	"github.com/sparseflow/sparseflow/backward/internal/code"
	"github.com/sparseflow/sparseflow/internal/engine/dominance"
	"github.com/sparseflow/sparseflow/ir"
)

// An event is an instruction that defines or uses a variable, with the node for its need.
type event struct {
	at   ir.Value
	need node
}

// paths answers the questions about the control flow of one function.
type paths interface {
	// link passes the need of each use to the definitions that reach it.
	link(f *code.Func, defs, uses []event)
	// follows returns a test of whether a path leads from one of the sources to an
	// instruction without passing the barrier, which dominates them all or is NoValue.
	follows(f *code.Func, sources []ir.Value, barrier ir.Value) func(ir.Value) bool
}

// chains answers by SSA form, which it builds for each variable.
type chains struct{ *Graph }

func never(ir.BlockID) bool { return false }

func (g chains) link(f *code.Func, defs, uses []event) {
	if len(uses) == 0 || len(defs) == 0 {
		return
	}
	tree := f.Dominance()
	needs, values := make(map[dominance.Point]node, len(defs)), make([]ir.Value, len(defs))
	for i, def := range defs {
		needs[tree.PointOf(def.at)], values[i] = def.need, def.at
	}
	chain := tree.Chain(values, never)
	for next := 0; next < len(uses); next++ {
		reaching := chain.Before(tree.PointOf(uses[next].at))
		if reaching == dominance.BeforeEntry {
			continue
		}
		if _, made := needs[reaching]; !made { // a phi, which is a use at the end of each predecessor
			needs[reaching] = g.join()
			b := tree.BlockAt(reaching)
			for _, pred := range f.Preds(b) {
				if f.Takes(pred, b) {
					uses = append(uses, event{f.Last(pred), needs[reaching]})
				}
			}
		}
		g.Graph.link(needs[reaching], uses[next].need)
	}
}

// follows takes the sources and the barrier as definitions. Below the barrier, a
// phi stands only where a source reaches.
func (chains) follows(f *code.Func, sources []ir.Value, barrier ir.Value) func(ir.Value) bool {
	if len(sources) == 0 {
		return func(ir.Value) bool { return false }
	}
	tree, start := f.Dominance(), dominance.BeforeEntry
	if barrier != ir.NoValue {
		sources, start = append(sources, barrier), tree.PointOf(barrier)
	}
	chain := tree.Chain(sources, never)
	return func(v ir.Value) bool { return chain.Before(tree.PointOf(v)) > start }
}
