package baseline

import (
	"slices"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/equations"
	"github.com/sparseflow/sparseflow/ir"
)

// addRevisions keeps what the system says of an instance besides memory.
func (p *program[T]) addRevisions(inst *instance[T]) {
	inst.revisions, inst.onEdges = map[ir.Value]equations.Revision{}, map[equations.PhiOperand]equations.Revision{}
	inst.watching, inst.halted = map[ir.BlockID][]*instance[T]{}, make([]bool, inst.fn.NumValues())
	for v, revision := range p.system.Revisions(inst.id) {
		inst.revisions[v] = slices.Clone(revision)
	}
	for operand, revision := range p.system.EdgeRevisions(inst.id) {
		inst.onEdges[operand] = slices.Clone(revision)
	}
	for _, call := range p.system.Halts(inst.id).Calls {
		for v := call.Next(); v != ir.NoValue; v = inst.fn.Instr(v).Next() {
			inst.halted[v] = true
		}
	}
}

// along returns the state that an edge carries, with its variables revised.
func (s *sweeper[T]) along(from, to ir.BlockID, state []T) []T {
	if len(s.inst.onEdges) == 0 {
		return state
	}
	state = slices.Clone(state)
	k := slices.Index(s.inst.fn.Preds(to), from)
	for phi := range s.inst.fn.Phis(to) {
		state[phi.Var()] = s.revise(s.inst.onEdges[equations.PhiOperand{Phi: phi.Value(), Index: k}], state[phi.Var()])
	}
	return state
}

// revise takes the steps of a revision, which may have none.
func (s *sweeper[T]) revise(revision equations.Revision, found T) T {
	if len(revision) == 0 {
		return found
	}
	facts := make([]T, len(revision))
	for k, step := range revision {
		args := make([]T, len(step.Args))
		for i, arg := range step.Args {
			args[i] = facts[arg]
		}
		facts[k] = s.step(step, args, found)
	}
	return facts[len(facts)-1]
}

func (s *sweeper[T]) step(step equations.Step, args []T, found T) T {
	fact := s.eval.Bottom
	switch step.Form {
	case equations.Found:
		fact = found
	case equations.Value:
		fact = s.watch(s.inst, &s.instances[step.Site.Instance].values[step.Site.Value])
	case equations.Top:
		fact = s.eval.Top
	case equations.Transfer:
		fact = s.apply(flow.RuleTransfer, step.Instr, args)
	case equations.Hook:
		fact = s.applyHook(step.Hook, args)
	case equations.Join:
		for i, arg := range args {
			if step.Gates == nil || s.isOpen(step.Gates[i]) {
				fact = s.eval.Join(fact, arg)
			}
		}
	}
	return fact
}

// isOpen reports whether a gate is open. If not, the instance is swept again when it may be.
func (s *sweeper[T]) isOpen(gate equations.Gate) bool {
	owner, b := &s.instances[gate.From.Instance], s.model.Instr(gate.From).Block()
	open := s.runs(gate.From) && (gate.To == ir.NoBlock || owner.taken[b][slices.Index(owner.fn.Succs(b), gate.To)])
	if !open && !slices.Contains(owner.watching[b], s.inst) {
		owner.watching[b] = append(owner.watching[b], s.inst)
	}
	return open
}

func (p *program[T]) applyHook(hook flow.Hook, args []T) T {
	if slices.ContainsFunc(args, p.eval.IsBottom) {
		return p.eval.Bottom
	}
	fact, _ := p.eval.ApplyHook(hook, args)
	return fact
}
