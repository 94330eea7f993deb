package defuse

import (
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// AddValues adds a join of no operands for each value of a function, at the
// start of b and last first. It adds no control flow. This is for a graph whose
// edges run from uses to definitions, and which the caller links.
func (g *Graph) AddValues(fn *ir.Func, b BlockID) Instance {
	inst := Instance{Func: fn, FirstNode: NodeID(len(g.Nodes)), FirstBlock: None, FirstEdge: None}
	index, block := int32(len(g.Instances)), &g.Blocks[b]
	g.Instances, g.Nodes = append(g.Instances, inst), extended(g.Nodes, fn.NumValues())
	for v := range ir.Value(fn.NumValues()) {
		g.Nodes[inst.Node(v)] = Node{Rule: flow.RuleJoin, Block: b, Next: block.FirstNode, FirstOperand: None, FirstUse: None, Instance: index, Value: v}
		block.FirstNode = inst.Node(v)
	}
	return inst
}
