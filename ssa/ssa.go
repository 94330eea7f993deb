// Package ssa puts functions into partial SSA form.
//
// A variable whose address is never taken is top-level: it gets phis, and each
// read gets the one definition that reaches it. Any other variable becomes an
// allocation with loads and stores, and is left to pointer analysis.
//
// The method is that of Cytron et al., "Efficiently Computing Static Single
// Assignment Form and the Control Dependence Graph" (1991), arranged so that no
// step costs variables times blocks. Phis are pruned by following operands back
// from real uses, which needs no liveness sets.
package ssa

import (
	"fmt"

	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
)

// MaxPhiOperands limits the phi operands of one function, before pruning. Only
// thousands of variables in a tangle of thousands of gotos come near it.
const MaxPhiOperands = 50_000_000

// Converter converts functions one after another, and reuses its scratch space.
// Its zero value is ready.
type Converter struct {
	fn *ir.Func
	b  ir.Builder

	dom      graph.Dominators[ir.BlockID]
	frontier graph.IteratedFrontier[ir.BlockID]

	vars      []variable
	defBlocks []defBlock
	blockList []ir.BlockID

	phis     []phi
	firstPhi []int32 // by block; the start of a list through phi.next
	operands []def
	slots    [][2]int32 // by block: its place among the predecessors of each successor

	undo    []shadowed
	reads   []read
	assumes []ir.Value
	used    []bool // by ir.Value
	work    []def
	args    []ir.Value
}

// variable is what the conversion knows about an ir.Var.
type variable struct {
	declarations int32
	declaredIn   ir.BlockID
	lastDef      int32    // in defBlocks: the blocks that define it
	cell         ir.Value // if it is address-taken and declared once: its allocation
	pointer      ir.VarID // if it is declared more often: the variable that holds its address
	crosses      bool     // some block reads it before defining it
	definedIn    ir.BlockID
	current      def
}

// Convert puts f into SSA form with a new [Converter].
func Convert(f *ir.Func) error { return new(Converter).Convert(f) }

// Convert puts f into SSA form. Instructions keep their ids. Blocks that no path
// reaches and assumptions that nothing uses are removed.
//
// If f is too large, or reads a variable that has no value, it is left without
// a body and the error says so. Convert checks nothing else: give a function
// that you built to [Converter.Check] first.
func (c *Converter) Convert(f *ir.Func) error {
	if f.InSSA() || !f.HasBody() {
		return nil
	}
	c.fn, c.b = f, ir.NewBuilder(f)
	c.dom.Compute(f, ir.Entry)
	for b := range f.Blocks() {
		if !c.dom.Reached(b) {
			c.b.RemoveBlock(b)
		}
	}

	c.vars = c.vars[:0]
	c.demote()
	err := c.placePhis()
	if err == nil {
		err = c.rename()
	}
	if err != nil {
		f.Discard()
		return fmt.Errorf("%s: cannot analyse %s: %w", f.Pkg.Position(f.Pos), f.Name(), err)
	}
	c.prune()
	c.b.MarkSSA()
	return nil
}

// trackVars extends c.vars to all the variables of the function.
func (c *Converter) trackVars() {
	for range len(c.fn.Vars()) - len(c.vars) {
		c.vars = append(c.vars, variable{lastDef: none, cell: ir.NoValue, pointer: ir.NoVar, definedIn: ir.NoBlock, current: undefined})
	}
}

const none = -1
