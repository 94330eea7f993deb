// Package supergraph turns the equations of a program into one def-use graph.
// The functions stand side by side in it, a call is an edge into the entry of
// each callee, and a load, a parameter or a result is a join of what reaches it.
package supergraph

import (
	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/equations"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// Graph is the graph of a whole program. Its first Instances are those of the
// pointer analysis, under the same numbers.
type Graph struct {
	defuse.Graph

	numInstances int32
	firstGate    defuse.EdgeID
	gates        []memory.Site // by edge, from firstGate
}

// Clone returns a copy whose nodes can be defined anew.
func (g *Graph) Clone() *Graph {
	clone := *g
	clone.Graph = g.Graph.Clone()
	return &clone
}

// Value returns the node of an instruction.
func (g *Graph) Value(i pointer.InstanceID, v ir.Value) defuse.NodeID { return g.Instances[i].Node(v) }

// Block returns the graph's block for one of an instance's.
func (g *Graph) Block(i pointer.InstanceID, b ir.BlockID) defuse.BlockID {
	return g.Instances[i].Block(b)
}

// Site returns the instruction of the program that n is or stands beside, if any.
func (g *Graph) Site(n defuse.NodeID) (memory.Site, bool) {
	node := &g.Nodes[n]
	return memory.Site{Instance: pointer.InstanceID(node.Instance), Value: node.Value}, node.Instance != defuse.None && node.Instance < g.numInstances
}

// Via returns the store, call, return or allocation that a use passes through, if any.
func (g *Graph) Via(use defuse.Use) (memory.Site, bool) {
	if use.Gate < g.firstGate {
		return memory.Everywhere, false
	}
	return g.gates[use.Gate-g.firstGate], true
}

// New returns the graph of a system. It has a node for each term of memory that
// some instruction needs, and none for the rest.
func New(system *equations.System) *Graph { return build(system).Graph }

// NewReaching is [New] with reaching definitions in place of SSA form for the
// scalar variables. The phis stay, for the revisions that name them.
func NewReaching(system *equations.System, opts flow.Options) (*Graph, error) {
	b, reaching := build(system), defuse.Reaching{Options: opts}
	var alone defuse.Graph
	for i, instance := range b.Instances[:b.numInstances] {
		if err := reaching.Link(&alone, instance.Func); err != nil {
			return nil, err
		}
		// A revision on an edge is a definition that only SSA form has a place for.
		revised := map[ir.VarID]bool{}
		for operand := range system.EdgeRevisions(pointer.InstanceID(i)) {
			revised[instance.Func.Instr(operand.Phi).Var()] = true
		}
		for in := range instance.Func.Instrs() {
			if in.Op() != ir.OpGet || revised[in.Var()] {
				continue
			}
			n := b.found(instance.Node(in.Value()))
			b.Define(n, flow.RuleJoin)
			for use := range alone.Operands(defuse.NodeID(in.Value())) {
				b.AddOperand(n, instance.Node(ir.Value(use.Def)))
			}
		}
	}
	return b.Graph, nil
}
