package flowtest

import (
	"fmt"
	"go/types"

	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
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

	// These count the programs whose run reached the feature.
	MemoryGuards int // a branch on a comparison of what was read from memory
	LengthGuards int // a branch on a comparison of a length
	Errors       int // a call that returns an error
	LibraryCalls int // a call of a function that has a contract
	Goroutines   int // a go statement
	Channels     int // a go statement, and a send, a receive or a select
	Mutexes      int // a go statement, and a call of a mutex's method
	Exits        int // os.Exit or log.Fatal

	// Values is how often a run computed a value that was compared with a fact below top.
	Values int
}

func (c Coverage) String() string {
	share := func(n int) float64 { return 100 * float64(n) / float64(max(c.Programs, 1)) }
	return fmt.Sprintf("%d programs: %.1f%% with phis, %.1f%% with irreducible loops, %.1f%% with dead branches, "+
		"%.1f%% with facts about arithmetic, %.1f%% with facts about merges; %.1f%% panicked, %d were cut short; %d values met a fact. "+
		"Runs: %.1f%% with a guard on memory, %.1f%% on a length, %.1f%% with an error result, %.1f%% with a library call, "+
		"%.1f%% with goroutines, %.1f%% with those and channels, %.1f%% with those and mutexes, %.1f%% exited",
		c.Programs, share(c.Phis), share(c.Irreducible), share(c.DeadBranches),
		share(c.Computed), share(c.Merged), share(c.Panics), c.CutShort, c.Values,
		share(c.MemoryGuards), share(c.LengthGuards), share(c.Errors), share(c.LibraryCalls),
		share(c.Goroutines), share(c.Channels), share(c.Mutexes), share(c.Exits))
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
	c.MemoryGuards += more.MemoryGuards
	c.LengthGuards += more.LengthGuards
	c.Errors += more.Errors
	c.LibraryCalls += more.LibraryCalls
	c.Goroutines += more.Goroutines
	c.Channels += more.Channels
	c.Mutexes += more.Mutexes
	c.Exits += more.Exits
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

// reach notes the features in a block that a run has entered.
func (c *Coverage) reach(fn *ir.Func, block ir.BlockID) {
	for in := fn.Instr(fn.First(block)); ; in = fn.Instr(in.Next()) {
		switch op := in.Op(); {
		case op == ir.OpIf && in.Arg(0).Op().IsComparison():
			x, y := in.Arg(0).Arg(0).Op(), in.Arg(0).Arg(1).Op()
			c.MemoryGuards |= count(x == ir.OpLoad || y == ir.OpLoad)
			c.LengthGuards |= count(x == ir.OpLen || y == ir.OpLen)
		case op == ir.OpSend || op == ir.OpRecv || op == ir.OpSelect:
			c.Channels = 1
		case op.IsCall():
			c.Goroutines |= count(in.Mode() == ir.Go)
			if op != ir.OpCall {
				break
			}
			callee, _ := in.Object().(*types.Func)
			results := callee.Signature().Results()
			c.Errors |= count(results.Len() > 0 && results.At(results.Len()-1).Type() == types.Universe.Lookup("error").Type())
			if model.Standard().Contract(callee) != nil {
				c.LibraryCalls = 1
				c.Mutexes |= count(callee.Name() == "Lock")
			}
		}
		if in.Op().IsTerminator() {
			return
		}
	}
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
