package taint

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// The pointer analysis gives a dynamic call every callee that its operand ever
// holds. The solved graph knows which branches are dead and which stores are
// overwritten, so this file asks it which of them the call can really run.

// maxChoices bounds the nodes that are searched for one call.
const maxChoices = 64

// choices returns the functions, closures or boxes that the operand of a dynamic
// call can be, or nil if they are not all known.
func (p *program) choices(call site) (made []site) {
	if op := p.instr(call).Op(); op != ir.OpCallValue && op != ir.OpInvoke {
		return nil
	}
	operand := p.operand(call, 0)
	for nodes, i := []defuse.NodeID{p.node(operand)}, 0; i < len(nodes); i++ {
		n, follow := nodes[i], func(def defuse.NodeID) {
			if !slices.Contains(nodes, def) {
				nodes = append(nodes, def)
			}
		}
		node := &p.graph.Nodes[n]
		at, inProgram := p.graph.Site(n)
		switch _, isNil := p.solution.Facts[n].First.Constant(); {
		case !p.solution.Executable[node.Block]:
		case inProgram && n == p.node(at) && p.isChoice(at):
			if p.layout(at).Kind != p.layout(operand).Kind {
				return nil
			}
			made = append(made, at)
		case isNil:
		case node.Rule == flow.RuleRefine:
			follow(p.graph.Uses[node.FirstOperand].Def)
		case node.Rule == flow.RuleJoin && node.FirstOperand != defuse.None:
			for use := range p.graph.Operands(n) {
				if p.isOpen(use) {
					follow(use.Def)
				}
				if len(nodes) > maxChoices {
					return nil
				}
			}
		default:
			return nil
		}
	}
	return made
}

// isChoice reports whether an instruction settles what a call of its value runs.
// A method or a generic function may be run through a wrapper or a stand-in.
func (p *program) isChoice(at site) bool {
	switch in := p.instr(at); in.Op() {
	case ir.OpFunc:
		fn, _ := in.Object().(*types.Func)
		return fn != nil && fn.Signature().Recv() == nil && in.TypeArgs().Len() == 0
	case ir.OpBox:
		return p.layout(p.operand(at, 0)).Kind != ir.KindInterface
	default:
		return in.Op() == ir.OpClosure
	}
}

// isNeverCalled reports whether the call that an instance was cloned for cannot run it.
func (p *program) isNeverCalled(i pointer.InstanceID) bool {
	instance, call := &p.instances[i], p.caller(site{Instance: i})
	if instance.FromOutside || instance.Merged {
		return false
	}
	made := p.choices(call)
	return made != nil && !slices.ContainsFunc(made, func(at site) bool {
		switch in := p.instr(at); in.Op() {
		case ir.OpFunc:
			return in.Object() == instance.Func.Object
		case ir.OpClosure:
			return in.Closure() == instance.Func
		default:
			return p.layout(p.operand(at, 0)) == p.layout(p.parameters(i)[0])
		}
	})
}

// isNeverMade reports whether a call of a function value cannot run the function that c is about.
func (p *program) isNeverMade(c *call) bool {
	if p.instr(c.site).Op() != ir.OpCallValue || c.callee == unknownFunction {
		return false
	}
	made := p.choices(c.site)
	return made != nil && !slices.ContainsFunc(made, func(at site) bool {
		if in := p.instr(at); in.Op() == ir.OpFunc {
			fn, _ := in.Object().(*types.Func)
			return p.callee(fn) == c.callee
		}
		return false
	})
}
