package ssa

import (
	"math"

	"github.com/sparseflow/sparseflow/internal/engine/reuse"
	"github.com/sparseflow/sparseflow/ir"
)

// def is an instruction, or if negative the complement of a candidate phi's index.
type def int32

const undefined def = math.MinInt32

// shadowed is a definition to restore when the walk leaves a block's subtree.
type shadowed struct {
	variable ir.VarID
	def      def
	depth    int32
}

// read is an OpGet that a candidate phi reaches.
type read struct {
	get ir.Value
	phi def
}

// rename walks the dominator tree with the current definition of each variable.
// One log of what was overwritten stands for all the variables' stacks.
func (c *Converter) rename() error {
	f := c.fn
	c.undo, c.reads, c.assumes, c.work = c.undo[:0], c.reads[:0], c.assumes[:0], c.work[:0]
	c.used = reuse.Filled(c.used, f.NumValues(), false)
	if len(c.phis) > 0 {
		c.findSlots()
	}
	for _, b := range c.dom.Preorder() {
		depth := c.open(b)
		for in := range f.Code(b) {
			switch in.Op() {
			case ir.OpGet:
				d := c.vars[in.Var()].current
				switch {
				case d == undefined:
					return faultAt(in, "the variable %q has no value here", in.Var())
				case d < 0:
					c.reads = append(c.reads, read{in.Value(), d})
				default:
					c.b.SetArgs(in.Value(), ir.Value(d))
				}
				c.use(d)
			case ir.OpAssume:
				c.assumes = append(c.assumes, in.Value())
				fallthrough
			case ir.OpSet, ir.OpParam:
				c.define(in.Var(), def(in.Value()), depth)
			}
		}
		for i, succ := range f.Succs(b) {
			for p := c.firstPhi[succ]; p != none; p = c.phis[p].next {
				c.operands[c.phis[p].operands+c.slots[b][i]] = c.vars[c.phis[p].variable].current
			}
		}
	}
	return c.markUsed()
}

// open makes current the definitions at the start of b, the next block of the
// walk, and returns its depth.
func (c *Converter) open(b ir.BlockID) int32 {
	depth := int32(c.dom.Depth(b))
	for n := len(c.undo) - 1; n >= 0 && c.undo[n].depth >= depth; n-- {
		c.vars[c.undo[n].variable].current = c.undo[n].def
		c.undo = c.undo[:n]
	}
	for p := c.firstPhi[b]; p != none; p = c.phis[p].next {
		c.define(c.phis[p].variable, ^def(p), depth)
	}
	return depth
}

func (c *Converter) define(v ir.VarID, d def, depth int32) {
	c.undo = append(c.undo, shadowed{v, c.vars[v].current, depth})
	c.vars[v].current = d
}

func (c *Converter) findSlots() {
	c.slots = reuse.Filled(c.slots, c.fn.Len(), [2]int32{})
	for b := range c.fn.Blocks() {
		for slot, pred := range c.fn.Preds(b) {
			if c.fn.Succs(pred)[0] == b {
				c.slots[pred][0] = int32(slot)
			} else {
				c.slots[pred][1] = int32(slot)
			}
		}
	}
}
