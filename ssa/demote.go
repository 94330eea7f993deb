package ssa

import (
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

func isInFrame(v ir.Var) bool { return v.AddrTaken && !v.Outer }

// demote moves the address-taken variables to memory: a declaration allocates,
// a read loads, a write stores.
func (c *Converter) demote() {
	c.trackVars()
	f := c.fn
	if !slices.ContainsFunc(f.Vars(), isInFrame) {
		return
	}
	c.args = c.args[:0]
	for in := range f.Instrs() {
		if v := in.Var(); v != ir.NoVar && isInFrame(f.Vars()[v]) {
			c.args = append(c.args, in.Value())
		}
	}
	accesses := c.args

	for _, id := range accesses {
		if in := f.Instr(id); in.Declares() || in.Op() == ir.OpParam {
			c.vars[in.Var()].declarations++
		}
	}
	for _, id := range accesses {
		if in := f.Instr(id); in.Declares() || in.Op() == ir.OpParam {
			c.allocate(in)
		}
	}
	for _, id := range accesses {
		switch in := f.Instr(id); in.Op() {
		case ir.OpGet:
			c.b.Morph(id, ir.OpLoad, in.TypeID(), c.address(in))
		case ir.OpSet:
			address := c.address(in)
			c.b.Morph(id, ir.OpStore, ir.NoType, address, in.Args()[0])
		case ir.OpAddrOf:
			c.b.Morph(id, ir.OpCopy, in.TypeID(), c.address(in))
		case ir.OpAssume:
			c.b.Remove(id)
		}
	}
	c.trackVars()
}

// allocate turns a declaration into an allocation.
func (c *Converter) allocate(decl ir.Instr) {
	v, cell, init := decl.Var(), decl.Value(), decl.Value()
	t := c.fn.Pkg.PointerTo(decl.TypeID())
	c.b.Pos = decl.Pos()
	c.b.SetAfter(cell)
	if decl.Op() == ir.OpParam {
		cell = c.b.Declare(v, init)
	} else {
		init = decl.Args()[0]
	}
	c.b.Morph(cell, ir.OpAlloc, t, init)

	// A loop variable is declared anew for each trip, so its address needs phis.
	state := &c.vars[v]
	switch {
	case state.declarations == 1:
		state.cell = cell
	case state.pointer == ir.NoVar:
		state.pointer = c.b.NewVar(ir.Var{Name: "&" + decl.VarName(), Type: t})
		fallthrough
	default:
		c.b.Declare(state.pointer, cell)
	}
}

// address returns where the variable of an access is.
func (c *Converter) address(access ir.Instr) ir.Value {
	state := c.vars[access.Var()]
	if state.pointer == ir.NoVar {
		return state.cell
	}
	c.b.Pos = access.Pos()
	c.b.SetBefore(access.Value())
	return c.b.Get(state.pointer, false)
}
