package supergraph

import (
	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/equations"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// addRevisions puts the steps of each revision before the node that they define.
func (b *builder) addRevisions(i pointer.InstanceID) {
	instance := b.Instances[i]
	for v, revision := range b.system.Revisions(i) {
		n := instance.Node(v)
		b.detached[n] = b.Detach(n)
		b.addSteps(revision, b.detached[n], n)
	}

	revised := map[equations.PhiOperand]defuse.NodeID{}
	for operand, revision := range b.system.EdgeRevisions(i) {
		phi := instance.Func.Instr(operand.Phi)
		pred := instance.Func.Preds(phi.Block())[operand.Index]
		first := b.AddNodeBefore(instance.Node(instance.Func.Last(pred)))
		b.Nodes[first].Value = operand.Phi
		b.AddOperand(first, instance.Node(phi.Args()[operand.Index]))
		revised[operand] = b.AddNodeAfter(first, first)
		b.addSteps(revision, first, revised[operand])
	}
	if len(revised) > 0 {
		b.redefinePhis(instance, revised)
	}
}

// redefinePhis gives the phis their revised operands.
func (b *builder) redefinePhis(instance defuse.Instance, revised map[equations.PhiOperand]defuse.NodeID) {
	for block := range instance.Func.Blocks() {
		for phi := range instance.Func.Phis(block) {
			n := b.found(instance.Node(phi.Value()))
			b.Define(n, flow.RuleJoin)
			for k, pred := range instance.Func.Preds(block) {
				operand, isRevised := revised[equations.PhiOperand{Phi: phi.Value(), Index: k}]
				if !isRevised {
					operand = instance.Node(phi.Args()[k])
				}
				b.AddGatedOperand(n, operand, instance.Edge(pred, block))
			}
		}
	}
}

// addSteps adds nodes between those of the first and the last step of a revision.
func (b *builder) addSteps(revision equations.Revision, first, last defuse.NodeID) {
	nodes := make([]defuse.NodeID, len(revision))
	previous := first
	for k, step := range revision {
		switch {
		case step.Form == equations.Found:
			nodes[k] = first
		case step.Form == equations.Value:
			nodes[k] = b.at(step.Site)
		case k == len(revision)-1:
			b.defineStep(last, step, nodes)
		default:
			previous = b.AddNodeAfter(previous, last)
			nodes[k] = previous
			b.defineStep(previous, step, nodes)
		}
	}
}

func (b *builder) defineStep(n defuse.NodeID, step equations.Step, nodes []defuse.NodeID) {
	args := make([]defuse.NodeID, len(step.Args))
	for i, arg := range step.Args {
		args[i] = nodes[arg]
	}
	switch {
	case step.Form == equations.Top:
		b.Define(n, flow.RuleTop)
	case step.Form == equations.Transfer:
		b.Define(n, flow.RuleTransfer, args...)
		b.show(n, step.Instr)
	case step.Form == equations.Hook:
		b.DefineHook(n, step.Hook, args...)
	case step.Gates == nil:
		b.Define(n, flow.RuleJoin, args...)
	default:
		for i, gate := range step.Gates {
			b.AddGatedOperand(n, args[i], b.edgeOf(gate))
		}
	}
}

func (b *builder) edgeOf(gate equations.Gate) defuse.EdgeID {
	if gate.To == ir.NoBlock {
		return b.gate(gate.From)
	}
	return b.Instances[gate.From.Instance].Edge(b.model.Instr(gate.From).Block(), gate.To)
}
