package flowtest

import (
	"fmt"

	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
)

// Coverage says how hard the programs tried an analysis. All but Values count programs.
type Coverage struct {
	Programs     int
	Phis         int // with a phi
	Irreducible  int // with a loop that has two entries
	DeadBranches int // with a branch that the analysis found to go one way only
	Computed     int // with something known about the result of arithmetic
	Merged       int // with something known about a phi that two live edges lead to
	Panics       int // that ended in a panic
	CutShort     int // whose run reached the interpreter's limits

	// Values is how often a run computed a value that was compared with a fact below top.
	Values int
}

func (c Coverage) String() string {
	share := func(n int) float64 { return 100 * float64(n) / float64(max(c.Programs, 1)) }
	return fmt.Sprintf("%d programs: %.1f%% with phis, %.1f%% with irreducible loops, %.1f%% with dead branches, "+
		"%.1f%% with facts about arithmetic, %.1f%% with facts about merges; %.1f%% panicked, %d were cut short; %d values met a fact",
		c.Programs, share(c.Phis), share(c.Irreducible), share(c.DeadBranches),
		share(c.Computed), share(c.Merged), share(c.Panics), c.CutShort, c.Values)
}

func (c *Coverage) add(more Coverage) {
	c.Programs += more.Programs
	c.Phis += more.Phis
	c.Irreducible += more.Irreducible
	c.DeadBranches += more.DeadBranches
	c.Computed += more.Computed
	c.Merged += more.Merged
	c.Panics += more.Panics
	c.CutShort += more.CutShort
	c.Values += more.Values
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// cover describes one program and its solution.
func (c *checker[T]) cover(pkg *ir.Package, s solution[T]) Coverage {
	covered := Coverage{Programs: 1}
	var dom graph.Dominators[ir.BlockID]
	for _, fn := range pkg.Funcs {
		r := s.results[fn]
		covered.Irreducible |= count(isIrreducible(fn, &dom))
		for in := range fn.Instrs() {
			block, fact := in.Block(), r.Facts[in.Value()]
			known := func() bool { return !c.isBottom(fact) && !c.Equal(fact, c.Top()) }
			switch op := in.Op(); {
			case op == ir.OpPhi:
				live := 0
				for _, from := range fn.Preds(block) {
					live += count(c.takes(r, from, block))
				}
				covered.Phis = 1
				covered.Merged |= count(live > 1 && known())
			case op == ir.OpIf:
				mayBeTrue, mayBeFalse := c.decide(r.Facts[in.Args()[0]])
				covered.DeadBranches |= count(mayBeTrue != mayBeFalse && in.Arg(0).Op() != ir.OpConst)
			case op.IsBinary() && !op.IsComparison():
				covered.Computed |= count(known())
			}
		}
	}
	return covered
}

// isIrreducible looks for a back edge whose target does not dominate its source.
func isIrreducible(fn *ir.Func, dom *graph.Dominators[ir.BlockID]) bool {
	dom.Compute(fn, ir.Entry)
	for from := range fn.Blocks() {
		for i, to := range fn.Succs(from) {
			if dom.DFS().Class(fn, from, i) == graph.Back && !dom.Dominates(to, from) {
				return true
			}
		}
	}
	return false
}
