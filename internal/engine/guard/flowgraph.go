package guard

import (
	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/internal/engine/reuse"
	"github.com/sparseflow/sparseflow/ir"
)

// flowGraph is the control flow of a function without the edges that no run
// takes: those after a call that never returns, and that to a recovery which
// cannot happen.
type flowGraph struct {
	fn         *ir.Func
	halts      []ir.Value // by block: the call that never returns, or NoValue
	recovered  ir.BlockID // as Halts.noRecovery
	cut        graph.Adjacency[ir.BlockID]
	dominators graph.Dominators[ir.BlockID]
}

func (g *flowGraph) compute(fn *ir.Func, halts Halts) {
	g.fn, g.recovered = fn, halts.noRecovery
	g.halts = reuse.Filled(g.halts, fn.Len(), ir.NoValue)
	for _, call := range halts.Calls {
		g.halts[call.Block()] = call.Value()
	}
	if len(halts.Calls) == 0 && g.recovered == ir.Entry {
		g.dominators.Compute(fn, ir.Entry)
		return
	}
	g.cut.Reset(fn.Len())
	for b := range fn.Blocks() {
		for _, succ := range fn.Succs(b) {
			if g.halts[b] == ir.NoValue && succ != g.recovered {
				g.cut.AddEdge(b, succ)
			}
		}
	}
	g.dominators.Compute(&g.cut, ir.Entry)
}

// blocks returns those that may run, each after its dominators.
func (g *flowGraph) blocks() []ir.BlockID { return g.dominators.Preorder() }

// isLive reports whether a run may take the edge from one block to another.
func (g *flowGraph) isLive(from, to ir.BlockID) bool {
	return g.dominators.Reached(from) && g.halts[from] == ir.NoValue && to != g.recovered
}

// isBackEdge reports whether a live edge closes a loop.
func (g *flowGraph) isBackEdge(from, to ir.BlockID) bool { return g.dominators.Dominates(to, from) }
