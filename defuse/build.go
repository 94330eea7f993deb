package defuse

import (
	"slices"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// FromSSA returns the graph of one function in SSA form. Its NodeIDs and
// BlockIDs are the function's own Values and BlockIDs.
func FromSSA(fn *ir.Func) *Graph {
	g := new(Graph)
	g.SetFunc(fn)
	return g
}

// SetFunc is [FromSSA] in the memory of g.
func (g *Graph) SetFunc(fn *ir.Func) {
	g.Reset()
	g.enter(g.AddFunc(fn))
}

func (g *Graph) enter(inst Instance) {
	if inst.Func.HasBody() {
		g.AddRoot(inst.Block(ir.Entry))
	}
}

// Reset empties g and keeps its memory.
func (g *Graph) Reset() {
	*g = Graph{Nodes: g.Nodes[:0], Uses: g.Uses[:0], Blocks: g.Blocks[:0], Edges: g.Edges[:0], Instances: g.Instances[:0], Roots: g.Roots[:0]}
}

// AddFunc adds a copy of a function in SSA form. Nothing leads to its entry
// until [Graph.AddRoot] or [Graph.AddEdge] says so.
func (g *Graph) AddFunc(fn *ir.Func) Instance { return g.addFunc(fn, true) }

// addFunc without useSSA leaves out the phis and the operands of OpGet.
func (g *Graph) addFunc(fn *ir.Func, useSSA bool) Instance {
	inst := Instance{fn, NodeID(len(g.Nodes)), BlockID(len(g.Blocks)), EdgeID(len(g.Edges))}
	index := int32(len(g.Instances))
	g.Instances = append(g.Instances, inst)
	g.addControlFlow(inst)

	g.Nodes = extended(g.Nodes, fn.NumValues())
	nodes := g.Nodes[inst.FirstNode:]
	for v := range nodes {
		nodes[v] = Node{Block: None, Next: None, FirstOperand: None, FirstUse: None, Instance: index, Value: ir.Value(v)}
	}
	for v := range nodes {
		in, node, n := fn.Instr(ir.Value(v)), &nodes[v], inst.Node(ir.Value(v))
		if in.Block() == ir.NoBlock {
			continue
		}
		node.Rule, node.Block = flow.RuleOf(in), inst.Block(in.Block())
		if in.Next() != ir.NoValue {
			node.Next = inst.Node(in.Next())
		}
		switch args := in.Args(); {
		case in.Op() == ir.OpPhi && useSSA:
			for i, pred := range fn.Preds(in.Block()) {
				g.AddGatedOperand(n, inst.Node(args[i]), inst.Edge(pred, in.Block()))
			}
		case in.Op() == ir.OpPhi:
			node.Rule = flow.RuleNone
		case in.Op() != ir.OpGet || useSSA:
			for i := len(args) - 1; i >= 0; i-- {
				g.AddOperand(n, inst.Node(args[i]))
			}
		}
	}
	return inst
}

// addControlFlow gives every block room for two edges, so that no table is
// needed to find one.
func (g *Graph) addControlFlow(inst Instance) {
	fn := inst.Func
	g.Blocks, g.Edges = extended(g.Blocks, fn.Len()), extended(g.Edges, 2*fn.Len())
	for b := range ir.BlockID(fn.Len()) {
		block := Block{FirstNode: None, FirstEdge: None}
		if fn.First(b) != ir.NoValue {
			block.FirstNode = inst.Node(fn.First(b))
		}
		succs := fn.Succs(b)
		for slot := 1; slot >= 0; slot-- {
			edge := Edge{To: None, Next: None, FirstGated: None}
			if slot < len(succs) {
				edge.To, edge.Next, block.FirstEdge = inst.Block(succs[slot]), block.FirstEdge, inst.edge(b, slot)
				if fn.Instr(fn.Last(b)).Op() == ir.OpIf {
					edge.When = IfTrue + When(slot)
				}
			}
			g.Edges[inst.edge(b, slot)] = edge
		}
		g.Blocks[inst.Block(b)] = block
	}
}

// extended returns s with n more elements, whose contents are stale.
func extended[E Node | Block | Edge](s []E, n int) []E { return slices.Grow(s, n)[:len(s)+n] }

// AddRoot makes b executable from the start.
func (g *Graph) AddRoot(b BlockID) { g.Roots = append(g.Roots, b) }

// AddBlock adds an empty block.
func (g *Graph) AddBlock() BlockID {
	g.Blocks = append(g.Blocks, Block{FirstNode: None, FirstEdge: None})
	return BlockID(len(g.Blocks) - 1)
}

// AddEdge adds an edge that is executable whenever from is.
func (g *Graph) AddEdge(from, to BlockID) EdgeID {
	e := EdgeID(len(g.Edges))
	g.Edges = append(g.Edges, Edge{To: to, Next: g.Blocks[from].FirstEdge, FirstGated: None})
	g.Blocks[from].FirstEdge = e
	return e
}

// AddNode adds a join of no operands at the start of b. It stands for the same
// instruction as like, which may be None: that is what Transfer gets, and what
// errors name. Any order of nodes gives a right answer, and operands before
// their users give it soonest.
func (g *Graph) AddNode(b BlockID, like NodeID) NodeID {
	n := g.newNode(b, g.Blocks[b].FirstNode, like)
	g.Blocks[b].FirstNode = n
	return n
}

// AddNodeAfter is [Graph.AddNode] right after prev, in its block.
func (g *Graph) AddNodeAfter(prev, like NodeID) NodeID {
	n := g.newNode(g.Nodes[prev].Block, g.Nodes[prev].Next, like)
	g.Nodes[prev].Next = n
	return n
}

func (g *Graph) newNode(b BlockID, next, like NodeID) NodeID {
	node := Node{Rule: flow.RuleJoin, Block: b, Next: next, FirstOperand: None, FirstUse: None, Instance: None}
	if like != None {
		node.Instance, node.Value = g.Nodes[like].Instance, g.Nodes[like].Value
	}
	g.Nodes = append(g.Nodes, node)
	return NodeID(len(g.Nodes) - 1)
}

// Define replaces the rule and the operands of n.
func (g *Graph) Define(n NodeID, rule flow.Rule, operands ...NodeID) {
	node := &g.Nodes[n]
	for u := node.FirstOperand; u != None; u = g.Uses[u].NextOperand {
		g.Uses[u].User = None
		g.dropped++
	}
	node.Rule, node.FirstOperand = rule, None
	for _, def := range slices.Backward(operands) {
		g.AddOperand(n, def)
	}
}

// AddOperand makes def an operand of n, before those that it has.
func (g *Graph) AddOperand(n, def NodeID) {
	user, source, u := &g.Nodes[n], &g.Nodes[def], UseID(len(g.Uses))
	g.Uses = append(g.Uses, Use{def, n, None, user.FirstOperand, source.FirstUse, None})
	user.FirstOperand, source.FirstUse = u, u
}

// AddGatedOperand gives the join n an operand that counts only when gate is
// executable. The gate may be any edge of the graph.
func (g *Graph) AddGatedOperand(n, def NodeID, gate EdgeID) {
	g.AddOperand(n, def)
	u := UseID(len(g.Uses) - 1)
	g.Uses[u].Gate, g.Uses[u].NextGated, g.Edges[gate].FirstGated = gate, g.Edges[gate].FirstGated, u
}
