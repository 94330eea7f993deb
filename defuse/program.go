package defuse

import (
	"slices"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// Program is the graph of a whole program. Its first Instances are those of the
// pointer analysis, under the same numbers. A call is an edge into the entry of
// each callee, and a load, a parameter or a result is a join of what reaches it.
type Program struct {
	Graph

	numInstances int32
	watched      map[memory.Term]NodeID
	firstGate    EdgeID
	gates        []memory.Site // by edge, from firstGate
}

// Value returns the node of an instruction.
func (p *Program) Value(i pointer.InstanceID, v ir.Value) NodeID { return p.Instances[i].Node(v) }

// Block returns the graph's block for one of an instance's.
func (p *Program) Block(i pointer.InstanceID, b ir.BlockID) BlockID { return p.Instances[i].Block(b) }

// Node returns the node of one of the model's [memory.Model.Watched] terms.
func (p *Program) Node(t memory.Term) NodeID { return p.watched[t] }

// Site returns the instruction of the program that n is or stands beside, if any.
func (p *Program) Site(n NodeID) (memory.Site, bool) {
	node := &p.Nodes[n]
	return memory.Site{Instance: pointer.InstanceID(node.Instance), Value: node.Value}, node.Instance != None && node.Instance < p.numInstances
}

// Via returns the store, call, return or allocation that a use passes through, if any.
func (p *Program) Via(use Use) (memory.Site, bool) {
	if use.Gate < p.firstGate {
		return memory.Everywhere, false
	}
	return p.gates[use.Gate-p.firstGate], true
}

// FromProgram returns the graph of the program that m models. It has a node for
// each term that some instruction needs, and none for the rest.
func FromProgram(m *memory.Model) *Program {
	b := programBuilder{
		Program: &Program{numInstances: int32(len(m.Instances())), watched: map[memory.Term]NodeID{}},
		model:   m,
		nodes:   map[memory.Term]NodeID{},
		foreign: map[*ir.Func]int32{},
	}
	b.addInstances()
	for i, instance := range m.Instances() {
		for in := range instance.Func.Instrs() {
			at := memory.Site{Instance: pointer.InstanceID(i), Value: in.Value()}
			if inputs, redefined := m.Definition(at); redefined {
				b.Define(b.at(at), flow.RuleJoin)
				b.pending = append(b.pending, definition{b.at(at), memory.Equation{At: at, Inputs: inputs}})
				b.finish()
			}
		}
	}
	for _, t := range m.Watched() {
		b.watched[t] = b.node(t)
		b.finish()
	}
	return b.Program
}

// LinkProgram is [FromProgram] with reaching definitions in place of SSA form
// for the scalar variables.
func (r *Reaching) LinkProgram(m *memory.Model) (*Program, error) {
	p := FromProgram(m)
	var alone Graph
	for _, instance := range p.Instances[:p.numInstances] {
		if err := r.Link(&alone, instance.Func); err != nil {
			return nil, err
		}
		for in := range instance.Func.Instrs() {
			switch n := instance.Node(in.Value()); in.Op() {
			case ir.OpPhi:
				p.Define(n, flow.RuleNone)
			case ir.OpGet:
				p.Define(n, flow.RuleJoin)
				for use := range alone.Operands(NodeID(in.Value())) {
					p.AddOperand(n, instance.Node(ir.Value(use.Def)))
				}
			}
		}
	}
	return p, nil
}

type programBuilder struct {
	*Program
	model    *memory.Model
	shared   BlockID // always executable, for nodes that belong to no function
	nodes    map[memory.Term]NodeID
	foreign  map[*ir.Func]int32 // the Instances of functions that are not part of the program
	gateOf   []EdgeID           // by the node of an instruction; 0 if there is none yet
	pending  []definition
	synonyms []memory.Term
}

// definition is a node that has no operands yet.
type definition struct {
	node     NodeID
	equation memory.Equation
}

func (b *programBuilder) at(site memory.Site) NodeID { return b.Value(site.Instance, site.Value) }

func (b *programBuilder) addInstances() {
	instances := b.model.Instances()
	values, blocks := 0, 0
	for _, instance := range instances {
		values, blocks = values+instance.Func.NumValues(), blocks+instance.Func.Len()
	}
	// Growing arrays of this size step by step would double the peak.
	b.Nodes, b.Uses = make([]Node, 0, values+values/2), make([]Use, 0, 2*values)
	b.Blocks, b.Edges = make([]Block, 0, blocks+1), make([]Edge, 0, 2*blocks+values/4)

	b.shared = b.AddBlock()
	b.AddRoot(b.shared)
	for _, instance := range instances {
		b.AddFunc(instance.Func)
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
	b.firstGate, b.gateOf = EdgeID(len(b.Edges)), make([]EdgeID, len(b.Nodes))
}

// node returns the node of a term, whose operands may be left to finish.
func (b *programBuilder) node(t memory.Term) NodeID {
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

func (b *programBuilder) existing(t memory.Term) (NodeID, bool) {
	if at, isValue := t.Value(); isValue {
		return b.at(at), true
	}
	n, known := b.nodes[t]
	return n, known
}

func (b *programBuilder) add(e memory.Equation) (n NodeID) {
	switch {
	case e.At == memory.Everywhere:
		n = b.AddNode(b.shared, None)
	case e.Form == memory.Phi:
		n = b.AddNode(b.Nodes[b.at(e.At)].Block, None)
	default:
		n = b.AddNodeAfter(b.at(e.At), b.at(e.At))
	}
	if e.Form == memory.Transfer {
		node := &b.Nodes[n]
		node.Rule, node.Value = flow.RuleTransfer, e.Instr.Value()
		if fn := e.Instr.Func(); node.Instance == None || b.Instances[node.Instance].Func != fn {
			node.Instance = b.foreignInstance(fn)
		}
	}
	b.pending = append(b.pending, definition{n, e})
	return n
}

func (b *programBuilder) foreignInstance(fn *ir.Func) int32 {
	index, known := b.foreign[fn]
	if !known {
		index = int32(len(b.Instances))
		b.foreign[fn] = index
		b.Instances = append(b.Instances, Instance{fn, None, None, None})
	}
	return index
}

func (b *programBuilder) finish() {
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
func (b *programBuilder) gate(site memory.Site) EdgeID {
	n := b.at(site)
	if b.gateOf[n] == 0 {
		b.gateOf[n] = b.AddEdge(b.Nodes[n].Block, b.shared)
		b.gates = append(b.gates, site)
	}
	return b.gateOf[n]
}
