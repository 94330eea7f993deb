package supergraph

import (
	"slices"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/equations"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

type builder struct {
	*Graph
	system   *equations.System
	model    *memory.Model
	detached map[defuse.NodeID]defuse.NodeID // by the node of a revised instruction: that of its first fact
	shared   defuse.BlockID                  // always executable, for nodes that belong to no function
	nodes    map[memory.Term]defuse.NodeID
	foreign  map[*ir.Func]int32 // the Instances of functions that are not part of the program
	gateOf   []defuse.EdgeID    // by the node of an instruction; 0 if there is none yet
	pending  []definition
	synonyms []memory.Term
}

// definition is a node that has no operands yet.
type definition struct {
	node     defuse.NodeID
	equation memory.Equation
}

func build(system *equations.System) *builder {
	m := system.Memory
	b := &builder{
		Graph:  &Graph{numInstances: int32(len(m.Instances()))},
		system: system, model: m,
		detached: map[defuse.NodeID]defuse.NodeID{}, nodes: map[memory.Term]defuse.NodeID{}, foreign: map[*ir.Func]int32{},
	}
	b.addInstances()
	for i := range pointer.InstanceID(b.numInstances) {
		b.addRevisions(i)
	}
	for i, instance := range m.Instances() {
		for in := range instance.Func.Instrs() {
			at := memory.Site{Instance: pointer.InstanceID(i), Value: in.Value()}
			if inputs, redefined := m.Definition(at); redefined {
				n := b.found(b.at(at))
				b.Define(n, flow.RuleJoin)
				b.pending = append(b.pending, definition{n, memory.Equation{At: at, Inputs: inputs}})
				b.finish()
			}
		}
	}
	return b
}

// found returns the node for the fact of an instruction before any revision.
func (b *builder) found(n defuse.NodeID) defuse.NodeID {
	if detached, revised := b.detached[n]; revised {
		return detached
	}
	return n
}

func (b *builder) at(site memory.Site) defuse.NodeID { return b.Value(site.Instance, site.Value) }

func (b *builder) addInstances() {
	instances := b.model.Instances()
	values, blocks := 0, 0
	for _, instance := range instances {
		values, blocks = values+instance.Func.NumValues(), blocks+instance.Func.Len()
	}
	// Growing arrays of this size step by step would double the peak.
	b.Nodes, b.Uses = make([]defuse.Node, 0, values+values/2), make([]defuse.Use, 0, 2*values)
	b.Blocks, b.Edges = make([]defuse.Block, 0, blocks+1), make([]defuse.Edge, 0, 2*blocks+values/4)

	b.shared = b.AddBlock()
	b.AddRoot(b.shared)
	for _, instance := range instances {
		b.AddFunc(instance.Func)
	}
	for i := range pointer.InstanceID(len(instances)) {
		for _, call := range b.system.Halts(i).Calls {
			b.EndBlockAt(b.Value(i, call.Value()))
		}
	}
	for i := range pointer.InstanceID(len(instances)) {
		entry := b.Block(i, ir.Entry)
		if b.model.IsRoot(i) {
			b.AddRoot(entry)
			continue
		}
		for _, call := range b.model.Callers(i) {
			b.AddEdge(b.Nodes[b.at(call)].Block, entry)
		}
	}
	b.firstGate, b.gateOf = defuse.EdgeID(len(b.Edges)), make([]defuse.EdgeID, len(b.Nodes))
}

// node returns the node of a term, whose operands may be left to finish.
func (b *builder) node(t memory.Term) defuse.NodeID {
	b.synonyms = b.synonyms[:0]
	n, known := b.existing(t)
	for !known {
		if _, _, isState := t.State(); !isState { // those are seldom asked for twice
			b.synonyms = append(b.synonyms, t)
		}
		e := b.model.Equation(t)
		if same, isAlias := e.Alias(); isAlias {
			t = same
			n, known = b.existing(t)
		} else {
			n, known = b.add(e), true
		}
	}
	for _, synonym := range b.synonyms {
		b.nodes[synonym] = n
	}
	return n
}

func (b *builder) existing(t memory.Term) (defuse.NodeID, bool) {
	if at, isValue := t.Value(); isValue {
		return b.at(at), true
	}
	n, known := b.nodes[t]
	return n, known
}

func (b *builder) add(e memory.Equation) (n defuse.NodeID) {
	switch {
	case e.At == memory.Everywhere:
		n = b.AddNode(b.shared, defuse.None)
	case e.Form == memory.Phi:
		n = b.AddNode(b.Nodes[b.at(e.At)].Block, defuse.None)
	default:
		n = b.AddNodeAfter(b.at(e.At), b.at(e.At))
	}
	if e.Form == memory.Transfer {
		b.Nodes[n].Rule = flow.RuleTransfer
		b.show(n, e.Instr)
	} else if e.Form == memory.Cross {
		b.DefineHook(n, *e.Crossing)
	}
	b.pending = append(b.pending, definition{n, e})
	return n
}

// show makes a node stand for an instruction, which may be of any function.
func (b *builder) show(n defuse.NodeID, in ir.Instr) {
	node := &b.Nodes[n]
	node.Value = in.Value()
	if node.Instance == defuse.None || b.Instances[node.Instance].Func != in.Func() {
		node.Instance = b.foreignInstance(in.Func())
	}
}

func (b *builder) foreignInstance(fn *ir.Func) int32 {
	index, known := b.foreign[fn]
	if !known {
		index = int32(len(b.Instances))
		b.foreign[fn] = index
		b.Instances = append(b.Instances, defuse.Instance{Func: fn, FirstNode: defuse.None, FirstBlock: defuse.None, FirstEdge: defuse.None})
	}
	return index
}

func (b *builder) finish() {
	for len(b.pending) > 0 {
		d := b.pending[len(b.pending)-1]
		b.pending = b.pending[:len(b.pending)-1]
		for k, input := range slices.Backward(d.equation.Inputs) {
			operand := b.node(input.Term)
			switch {
			case d.equation.Form == memory.Phi:
				instance := b.Instances[d.equation.At.Instance]
				block := b.model.Instr(d.equation.At).Block()
				b.AddGatedOperand(d.node, operand, instance.Edge(instance.Func.Preds(block)[k], block))
			case input.Gate != memory.Everywhere:
				b.AddGatedOperand(d.node, operand, b.gate(input.Gate))
			default:
				b.AddOperand(d.node, operand)
			}
		}
	}
}

// gate returns an edge that is executable exactly when the block of an instruction is.
func (b *builder) gate(site memory.Site) defuse.EdgeID {
	n := b.at(site)
	if b.gateOf[n] == 0 {
		b.gateOf[n] = b.AddEdge(b.Nodes[n].Block, b.shared)
		b.gates = append(b.gates, site)
	}
	return b.gateOf[n]
}
