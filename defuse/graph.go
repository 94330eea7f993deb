// Package defuse builds the graphs that the sparse solver runs on: each value
// is linked straight to its uses.
//
// One type serves every source of edges: SSA form ([Graph.AddFunc]), reaching
// definitions ([Reaching]), and a whole program, where functions stand side by
// side with further nodes for memory and calls.
package defuse

import (
	"iter"
	"maps"
	"slices"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// NodeID, UseID, BlockID and EdgeID index the arrays of a [Graph].
type (
	NodeID  int32
	UseID   int32
	BlockID int32
	EdgeID  int32
)

// None is the id of nothing, and ends every list.
const None = -1

// Graph is a def-use graph with the control flow that guards it. Read its
// arrays freely, and change them only through its methods. The zero value is
// an empty graph.
//
// Lists are threaded through the arrays by index. So one pass builds them, the
// graph is complete after every call, and a change costs only what it touches.
type Graph struct {
	Nodes     []Node
	Uses      []Use
	Blocks    []Block // solvers visit lower ids first
	Edges     []Edge
	Instances []Instance
	Roots     []BlockID            // the blocks where execution may begin
	Hooks     map[NodeID]flow.Hook // of the nodes with [flow.RuleHook]

	dropped int // Uses that belong to no node any more
}

// A Node is an instruction, or some other holder of a fact. The fact is bottom
// unless its block is executable.
type Node struct {
	Rule         flow.Rule
	Detached     bool    // it holds the fact of its instruction before that is revised: see [Graph.Detach]
	Block        BlockID // None for a Value that is attached to no block
	Next         NodeID  // in Block
	FirstOperand UseID
	FirstUse     UseID
	Instance     int32 // with Value, its instruction; None if it has none
	Value        ir.Value
}

// A Use is one def-use edge: Def is an operand of User.
type Use struct {
	Def  NodeID
	User NodeID // None once the user has been defined anew; skip such a use
	// Gate, unless None, makes the operand of a join count only when that edge
	// is executable. A phi is a join with a gate on every operand.
	Gate EdgeID

	NextOperand UseID // of User
	NextUse     UseID // of Def
	NextGated   UseID // of Gate
}

// A Block is a list of nodes that run together.
type Block struct {
	FirstNode NodeID
	FirstEdge EdgeID
}

// An Edge is a way for control to leave a block.
type Edge struct {
	To         BlockID
	Next       EdgeID // out of the same block
	FirstGated UseID
	When       When
}

// When says what it takes for an edge out of an executable block to be executable.
type When uint8

// The conditions. The last two refer to the block's node with [flow.RuleBranch].
const (
	Always When = iota
	IfTrue
	IfFalse
)

// An Instance is one copy of a function in a graph.
type Instance struct {
	Func       *ir.Func
	FirstNode  NodeID
	FirstBlock BlockID
	FirstEdge  EdgeID
}

// Node returns the node of an instruction.
func (i Instance) Node(v ir.Value) NodeID { return i.FirstNode + NodeID(v) }

// Block returns the graph's block for one of the function's.
func (i Instance) Block(b ir.BlockID) BlockID { return i.FirstBlock + BlockID(b) }

// Edge returns the edge between two of the function's blocks, which must have one.
func (i Instance) Edge(from, to ir.BlockID) EdgeID {
	if i.Func.Succs(from)[0] == to {
		return i.edge(from, 0)
	}
	return i.edge(from, 1)
}

func (i Instance) edge(from ir.BlockID, slot int) EdgeID {
	return i.FirstEdge + 2*EdgeID(from) + EdgeID(slot)
}

// Clone returns a copy that can be changed without changing g.
func (g *Graph) Clone() Graph {
	return Graph{slices.Clone(g.Nodes), slices.Clone(g.Uses), slices.Clone(g.Blocks), slices.Clone(g.Edges), slices.Clone(g.Instances), slices.Clone(g.Roots), maps.Clone(g.Hooks), g.dropped}
}

// Instr returns the instruction that n stands for, or the zero Instr, whose Func is nil.
func (g *Graph) Instr(n NodeID) ir.Instr {
	node := &g.Nodes[n]
	if node.Instance == None {
		return ir.Instr{}
	}
	return g.Instances[node.Instance].Func.Instr(node.Value)
}

// NumUses returns the number of def-use edges.
func (g *Graph) NumUses() int { return len(g.Uses) - g.dropped }

// Operands yields the edges into n. Only those of a join are in no set order.
func (g *Graph) Operands(n NodeID) iter.Seq[Use] {
	return func(yield func(Use) bool) {
		for u := g.Nodes[n].FirstOperand; u != None && yield(g.Uses[u]); {
			u = g.Uses[u].NextOperand
		}
	}
}

// Users yields the edges out of n, newest first.
func (g *Graph) Users(n NodeID) iter.Seq[Use] {
	return func(yield func(Use) bool) {
		for u := g.Nodes[n].FirstUse; u != None; u = g.Uses[u].NextUse {
			if g.Uses[u].User != None && !yield(g.Uses[u]) {
				return
			}
		}
	}
}
