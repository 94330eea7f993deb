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

// addFunc without useSSA leaves out the operands of OpPhi and OpGet.
func (g *Graph) addFunc(fn *ir.Func, useSSA bool) Instance {
	inst := Instance{fn, NodeID(len(g.Nodes)), BlockID(len(g.Blocks)), EdgeID(len(g.Edges))}
	index := int32(len(g.Instances))
	g.Instances = append(g.Instances, inst)
	g.Blocks, g.Edges = extended(g.Blocks, fn.Len()), extended(g.Edges, 2*fn.Len())
	g.Nodes = extended(g.Nodes, fn.NumValues())

	g.addInstrs(inst, index, useSSA)
	g.addControlFlow(inst)
	if useSSA {
		g.addPhiOperands(inst)
	}
	return inst
}

// addInstrs is the hot loop. Like link, it stores fields one by one, since a
// composite literal would be copied from the stack.
func (g *Graph) addInstrs(inst Instance, index int32, useSSA bool) {
	nodes, uses := g.Nodes[inst.FirstNode:], g.Uses
	for v := range nodes {
		nodes[v].FirstUse = None
	}
	for v := range nodes {
		in, node := inst.Func.Instr(ir.Value(v)), &nodes[v]
		rule, op, block, next, args := flow.RuleOf(in), in.Op(), in.Block(), in.Next(), in.Args()
		node.Detached = false
		node.Rule, node.Block, node.Next = rule, inst.Block(block), inst.Node(next)
		node.FirstOperand, node.Instance, node.Value = None, index, ir.Value(v)
		if next == ir.NoValue {
			node.Next = None
		}
		if block == ir.NoBlock {
			node.Rule, node.Block = flow.RuleNone, None
			continue
		}
		if op == ir.OpPhi || !useSSA && op == ir.OpGet {
			continue
		}
		for i := len(args) - 1; i >= 0; i-- {
			uses = link(uses, inst.Node(ir.Value(v)), inst.Node(args[i]), node, &nodes[args[i]])
		}
	}
	g.Uses = uses
}

func (g *Graph) addPhiOperands(inst Instance) {
	fn := inst.Func
	for b := range ir.BlockID(fn.Len()) {
		preds := fn.Preds(b)
		for phi := range fn.Code(b) {
			if phi.Op() != ir.OpPhi {
				break
			}
			for i, arg := range phi.Args() {
				g.AddGatedOperand(inst.Node(phi.Value()), inst.Node(arg), inst.Edge(preds[i], b))
			}
		}
	}
}

// addControlFlow gives every block room for two edges, so that no table is
// needed to find one.
func (g *Graph) addControlFlow(inst Instance) {
	fn := inst.Func
	for b := range ir.BlockID(fn.Len()) {
		block, edges := &g.Blocks[inst.Block(b)], g.Edges[inst.edge(b, 0):][:2]
		block.FirstNode, block.FirstEdge = None, None
		edges[0], edges[1] = noEdge, noEdge
		if fn.First(b) != ir.NoValue {
			block.FirstNode = inst.Node(fn.First(b))
		}
		succs := fn.Succs(b)
		if len(succs) > 0 {
			block.FirstEdge, edges[0].To = inst.edge(b, 0), inst.Block(succs[0])
		}
		if len(succs) > 1 {
			edges[0].Next, edges[1].To = inst.edge(b, 1), inst.Block(succs[1])
			if fn.Instr(fn.Last(b)).Op() == ir.OpIf {
				edges[0].When, edges[1].When = IfTrue, IfFalse
			}
		}
	}
}

var noEdge = Edge{To: None, Next: None, FirstGated: None}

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

// EndBlockAt makes n the last node of its block that runs, as a call that never
// returns is. The rest, and the edges out, go to a block that nothing leads to.
func (g *Graph) EndBlockAt(n NodeID) {
	b, dead := g.Nodes[n].Block, g.AddBlock()
	g.Blocks[dead] = Block{g.Nodes[n].Next, g.Blocks[b].FirstEdge}
	g.Nodes[n].Next, g.Blocks[b].FirstEdge = None, None
	for rest := g.Blocks[dead].FirstNode; rest != None; rest = g.Nodes[rest].Next {
		g.Nodes[rest].Block = dead
	}
}

// AddHooks lets an analysis revise the facts of some of an instance's
// instructions. For each, hookAt returns nil, or a hook and its other operands.
func (g *Graph) AddHooks(inst Instance, hookAt func(ir.Instr) (flow.Hook, []ir.Instr)) {
	for in := range inst.Func.Instrs() {
		if hook, args := hookAt(in); hook != nil {
			n := inst.Node(in.Value())
			operands := []NodeID{g.Detach(n)}
			for _, arg := range args {
				operands = append(operands, inst.Node(arg.Value()))
			}
			g.DefineHook(n, hook, operands...)
		}
	}
}

// Detach moves the rule and the operands of an instruction's node to a new one
// just before it, which it returns. The old node keeps its users, and is left a
// join of no operands, to be defined in terms of the new one.
func (g *Graph) Detach(n NodeID) NodeID {
	own := g.AddNodeBefore(n)
	g.Nodes[own].Detached = true
	g.Nodes[own].Rule, g.Nodes[own].FirstOperand = g.Nodes[n].Rule, g.Nodes[n].FirstOperand
	g.Nodes[n].Rule, g.Nodes[n].FirstOperand = flow.RuleJoin, None
	for u := g.Nodes[own].FirstOperand; u != None; u = g.Uses[u].NextOperand {
		g.Uses[u].User = own
	}
	return own
}

// AddNodeBefore is [Graph.AddNode] right before the node of an instruction, and like it.
func (g *Graph) AddNodeBefore(n NodeID) NodeID {
	block := g.Nodes[n].Block
	prev := g.Blocks[block].FirstNode
	if prev == n {
		return g.AddNode(block, n)
	}
	if v := g.Instr(n).Prev(); v != ir.NoValue {
		if before := g.Instances[g.Nodes[n].Instance].Node(v); g.Nodes[before].Block == block {
			prev = before
		}
	}
	for g.Nodes[prev].Next != n {
		prev = g.Nodes[prev].Next
	}
	return g.AddNodeAfter(prev, n)
}

// DefineHook makes n a call of one of the optional methods. The first operand
// is the fact to revise. The others are the arguments of a [flow.CallResult], or
// the operands and then the bound of a [flow.Guard].
func (g *Graph) DefineHook(n NodeID, hook flow.Hook, operands ...NodeID) {
	if g.Hooks == nil {
		g.Hooks = map[NodeID]flow.Hook{}
	}
	g.Hooks[n] = hook
	g.Define(n, flow.RuleHook, operands...)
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
	g.Uses = link(g.Uses, n, def, &g.Nodes[n], &g.Nodes[def])
}

func link(uses []Use, n, def NodeID, user, source *Node) []Use {
	u := UseID(len(uses))
	uses = append(uses, Use{})
	use := &uses[u]
	use.Def, use.User, use.Gate = def, n, None
	use.NextOperand, use.NextUse, use.NextGated = user.FirstOperand, source.FirstUse, None
	user.FirstOperand, source.FirstUse = u, u
	return uses
}

// AddGatedOperand gives the join n an operand that counts only when gate is
// executable. The gate may be any edge of the graph.
func (g *Graph) AddGatedOperand(n, def NodeID, gate EdgeID) {
	g.AddOperand(n, def)
	u := UseID(len(g.Uses) - 1)
	g.Uses[u].Gate, g.Uses[u].NextGated, g.Edges[gate].FirstGated = gate, g.Edges[gate].FirstGated, u
}

// Interpose makes the use u read Transfer(via, its definition), where via is an
// instruction of Instances[instance].
func (g *Graph) Interpose(u UseID, instance int32, via ir.Value) {
	def := g.Uses[u].Def
	link := &g.Nodes[def].FirstUse
	for *link != u {
		link = &g.Uses[*link].NextUse
	}
	*link = g.Uses[u].NextUse

	n := g.AddNodeAfter(def, None)
	node := &g.Nodes[n]
	node.Rule, node.Instance, node.Value, node.FirstUse = flow.RuleTransfer, instance, via, u
	g.Uses[u].Def, g.Uses[u].NextUse = n, None
	g.AddOperand(n, def)
}
