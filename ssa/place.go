package ssa

import (
	"fmt"

	"github.com/sparseflow/sparseflow/internal/engine/reuse"
	"github.com/sparseflow/sparseflow/ir"
)

// phi is a candidate. It becomes an instruction only if something uses it.
type phi struct {
	variable ir.VarID
	block    ir.BlockID
	operands int32 // where they start in Converter.operands
	next     int32 // in its block
	value    ir.Value
	used     bool
}

type defBlock struct {
	block ir.BlockID
	prev  int32
}

// placePhis puts candidates on the iterated dominance frontier of each
// variable's definitions.
func (c *Converter) placePhis() error {
	f := c.fn
	c.phis, c.operands = c.phis[:0], c.operands[:0]
	c.firstPhi = reuse.Filled(c.firstPhi, f.Len(), none)
	if !c.hasJoin() {
		return nil
	}
	c.findDefs()

	// Outside the region that its one declaration dominates, a variable is dead.
	var scope ir.BlockID
	inScope := func(b ir.BlockID) bool { return b != scope && c.dom.Dominates(scope, b) }
	ready := false
	for id := len(c.vars) - 1; id >= 0; id-- {
		v := &c.vars[id]
		if scope = ir.Entry; v.declarations == 1 {
			scope = v.declaredIn
		}
		c.blockList = c.blockList[:0]
		for d := v.lastDef; d != none && v.crosses; d = c.defBlocks[d].prev {
			if b := c.defBlocks[d].block; b != scope {
				c.blockList = append(c.blockList, b)
			}
		}
		if len(c.blockList) == 0 {
			continue
		}
		if !ready {
			c.frontier.Reset(f, &c.dom)
			ready = true
		}
		for _, b := range c.frontier.Of(c.blockList, inScope) {
			c.phis = append(c.phis, phi{variable: ir.VarID(id), block: b, operands: int32(len(c.operands)), next: c.firstPhi[b]})
			c.firstPhi[b] = int32(len(c.phis) - 1)
			c.operands = append(c.operands, make([]def, len(f.Preds(b)))...)
		}
		if len(c.operands) > MaxPhiOperands {
			return fmt.Errorf("its phis exceed the limit of %d operands", MaxPhiOperands)
		}
	}
	return nil
}

func (c *Converter) hasJoin() bool {
	for b := range c.fn.Blocks() {
		if len(c.fn.Preds(b)) > 1 {
			return true
		}
	}
	return false
}

func (c *Converter) findDefs() {
	c.defBlocks = c.defBlocks[:0]
	for b := range c.fn.Blocks() {
		for in := range c.fn.Code(b) {
			switch op := in.Op(); op {
			case ir.OpGet:
				if v := &c.vars[in.Var()]; v.definedIn != b {
					v.crosses = true
				}
			case ir.OpSet, ir.OpParam, ir.OpAssume, ir.OpPhi:
				v := &c.vars[in.Var()]
				v.crosses = v.crosses || op == ir.OpPhi
				if op == ir.OpParam || in.Declares() {
					v.declarations++
					v.declaredIn = b
				}
				if v.definedIn != b {
					c.defBlocks = append(c.defBlocks, defBlock{b, v.lastDef})
					v.definedIn, v.lastDef = b, int32(len(c.defBlocks)-1)
				}
			}
		}
	}
}
