package ssa

import (
	"fmt"

	"github.com/sparseflow/sparseflow/ir"
)

// Check verifies a function that lowering did not make, in either form. Beyond
// [Verify], it checks what conversion and the solvers assume of variables. A
// variable's only declaration must dominate its other mentions. In SSA form,
// unless f is [ir.Func.Edited], each read must name the definition that reaches
// it, so no phi may be missing, and every block must be reachable.
func (c *Converter) Check(f *ir.Func) error {
	if !f.HasBody() {
		return nil
	}
	if err := verify(f, &c.dom); err != nil || f.Edited() {
		return err
	}
	c.fn, c.vars = f, c.vars[:0]
	c.trackVars()
	err := c.checkDeclarations()
	if err == nil && f.InSSA() {
		err = c.checkReads()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.Name(), err)
	}
	return nil
}

func faultAt(in ir.Instr, format string, variable ir.VarID) error {
	return &ir.Fault{Pos: in.Pos(), Cause: fmt.Errorf(format, in.Func().Vars()[variable].Name)}
}

func (c *Converter) checkDeclarations() error {
	f := c.fn
	for in := range f.Instrs() {
		if in.Declares() || in.Op() == ir.OpParam {
			c.vars[in.Var()].declarations++
		}
	}
	for _, b := range c.dom.Preorder() {
		for in := range f.Code(b) {
			if in.Var() == ir.NoVar || in.Op() >= ir.OpAlloc {
				continue
			}
			switch v := &c.vars[in.Var()]; {
			case f.Vars()[in.Var()].Outer:
				return faultAt(in, "%s is not the function's own, so it can only be loaded and stored", in.Var())
			case in.Declares() || in.Op() == ir.OpParam:
				v.definedIn = b
			case v.declarations == 0 && f.Vars()[in.Var()].AddrTaken:
				return faultAt(in, "the address of %s is taken, so one assignment must come before all its uses", in.Var())
			case v.declarations == 1 && (v.definedIn == ir.NoBlock || !c.dom.Dominates(v.definedIn, b)):
				return faultAt(in, "some path leads here around the declaration of %s", in.Var())
			}
		}
	}
	return nil
}

// checkReads renames as [Converter.Convert] would, and compares. A phi of the
// function hides the candidate in its block, so a read that a candidate reaches
// lacks one.
func (c *Converter) checkReads() error {
	f := c.fn
	for b := range f.Blocks() {
		if !c.dom.Reached(b) {
			return &ir.Fault{Pos: f.Instr(f.First(b)).Pos(), Cause: fmt.Errorf("no path leads to %s, and SSA form has no such block", b)}
		}
	}
	c.vars = c.vars[:0]
	c.trackVars()
	if err := c.placePhis(); err != nil {
		return err
	}
	c.undo = c.undo[:0]
	c.findSlots()
	reaches := func(user ir.Instr, operand int) error {
		switch current := c.vars[user.Var()].current; {
		case current == def(user.Args()[operand]):
			return nil
		case current < 0 && current != undefined:
			return faultAt(user, "%s needs a phi in "+c.phis[^current].block.String(), user.Var())
		}
		return faultAt(user, user.Arg(operand).Name()+" is not the definition of %s that reaches here", user.Var())
	}
	for _, b := range c.dom.Preorder() {
		depth := c.open(b)
		for in := range f.Code(b) {
			if v := in.Defines(); v != ir.NoVar {
				c.define(v, def(in.Value()), depth)
			} else if in.Op() == ir.OpGet {
				if err := reaches(in, 0); err != nil {
					return err
				}
			}
		}
		for i, succ := range f.Succs(b) {
			for phi := range f.Phis(succ) {
				if err := reaches(phi, int(c.slots[b][i])); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
