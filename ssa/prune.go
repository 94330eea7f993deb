package ssa

import (
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// use marks a definition as used. The operands of a phi or an assumption count
// as used only once it is.
func (c *Converter) use(d def) {
	switch {
	case d < 0 && !c.phis[^d].used:
		c.phis[^d].used = true
		c.work = append(c.work, d)
	case d >= 0 && !c.used[d]:
		c.used[d] = true
		if c.fn.Instr(ir.Value(d)).Op() == ir.OpAssume {
			c.work = append(c.work, d)
		}
	}
}

func (c *Converter) markUsed() error {
	for len(c.work) > 0 {
		d := c.work[len(c.work)-1]
		c.work = c.work[:len(c.work)-1]
		if d >= 0 {
			for _, arg := range c.fn.Instr(ir.Value(d)).Args() {
				c.use(def(arg))
			}
			continue
		}
		p := c.phis[^d]
		for _, operand := range c.operandsOf(p) {
			if operand == undefined {
				return faultAt(c.fn.Instr(c.fn.First(p.block)), "the variable %q has no value on some path to "+p.block.String(), p.variable)
			}
			c.use(operand)
		}
	}
	return nil
}

func (c *Converter) operandsOf(p phi) []def {
	return c.operands[p.operands:][:len(c.fn.Preds(p.block))]
}

// prune removes the assumptions that nothing uses, and makes the used phis real.
func (c *Converter) prune() {
	for _, assume := range c.assumes {
		if !c.used[assume] {
			c.b.Remove(assume)
		}
	}

	next := ir.Value(c.fn.NumValues())
	for i := range c.phis {
		if c.phis[i].used {
			c.phis[i].value = next
			next++
		}
	}
	for _, p := range c.phis {
		if !p.used {
			continue
		}
		c.args = slices.Grow(c.args[:0], len(c.fn.Preds(p.block)))
		for _, operand := range c.operandsOf(p) {
			c.args = append(c.args, c.valueOf(operand))
		}
		c.b.SetStart(p.block)
		c.b.Pos = c.fn.Instr(c.fn.First(p.block)).Pos()
		c.b.Phi(p.variable, c.args...)
	}
	for _, r := range c.reads {
		c.b.SetArgs(r.get, c.valueOf(r.phi))
	}
}

func (c *Converter) valueOf(d def) ir.Value {
	if d < 0 {
		return c.phis[^d].value
	}
	return ir.Value(d)
}
