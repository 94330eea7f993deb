package rewrite

import (
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// copies finds the value that each read, assignment, assumption and phi only
// passes on. In "for i < n", the comparison refines n, so n has a phi in the
// loop although it never changes.
type copies struct {
	parent []ir.Value // a union-find forest, by Value
	phis   []ir.Value
}

// maxSweeps is ample, since each sweep settles a level of nested loops. It is
// safe to stop at any point.
const maxSweeps = 16

// find joins each phi whose operands are itself and one other value to that
// value, until none is left (Braun et al., "Simple and Efficient Construction
// of Static Single Assignment Form", 2013).
func (c *copies) find(fn *ir.Func) {
	c.parent, c.phis = c.parent[:0], c.phis[:0]
	c.cover(fn)
	for block := range fn.Blocks() {
		for in := range fn.Code(block) {
			switch in.Op() {
			case ir.OpPhi:
				c.phis = append(c.phis, in.Value())
			case ir.OpGet, ir.OpSet, ir.OpAssume:
				c.parent[in.Value()] = c.root(in.Args()[0])
			}
		}
	}
	for range maxSweeps {
		before := len(c.phis)
		if c.phis = slices.DeleteFunc(c.phis, func(phi ir.Value) bool { return c.joinPhi(fn.Instr(phi)) }); len(c.phis) == before {
			break
		}
	}
}

func (c *copies) joinPhi(phi ir.Instr) bool {
	only := phi.Value()
	for _, arg := range phi.Args() {
		if arg = c.root(arg); arg != phi.Value() && arg != only {
			if only != phi.Value() {
				return false
			}
			only = arg
		}
	}
	c.parent[phi.Value()] = only
	return true
}

// cover makes each new value its own root.
func (c *copies) cover(fn *ir.Func) {
	for v := len(c.parent); v < fn.NumValues(); v++ {
		c.parent = append(c.parent, ir.Value(v))
	}
}

func (c *copies) root(v ir.Value) ir.Value {
	for c.parent[v] != v {
		c.parent[v] = c.parent[c.parent[v]]
		v = c.parent[v]
	}
	return v
}
