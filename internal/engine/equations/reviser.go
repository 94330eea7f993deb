package equations

import (
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/guard"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// reviser spells out hooks and formulas as steps.
type reviser struct {
	*System
	steps Revision
}

// revise returns the steps for an instruction.
func (b *reviser) revise(i pointer.InstanceID, use guard.Use) Revision {
	b.steps = b.steps[:0]
	fact := b.localHook(memory.Site{Instance: i, Value: use.Value}, b.add(Step{Form: Found}))
	if use.Leader != ir.NoValue {
		tree := b.Memory.Dominance(i)
		point := tree.PointOf(use.Leader)
		fact = b.hook(flow.Symbol{Instr: b.Memory.Instr(memory.Site{Instance: i, Value: use.Leader}), Point: flow.Point(point), End: flow.Point(tree.EndOf(point))}, fact)
	}
	b.assume(i, use.Formula, fact)
	return b.steps
}

// reviseEdge returns the steps for an operand of a phi.
func (b *reviser) reviseEdge(i pointer.InstanceID, edge guard.Edge) Revision {
	b.steps = b.steps[:0]
	b.intoPhi(i, b.Memory.Instr(memory.Site{Instance: i, Value: edge.Phi}), b.assume(i, edge.Formula, b.add(Step{Form: Found})))
	return b.steps
}

// intoPhi lets an analysis drop the symbols that are out of scope at a phi.
func (b *reviser) intoPhi(i pointer.InstanceID, phi ir.Instr, fact StepID) StepID {
	if b.Wants.Names == nil {
		return fact
	}
	return b.hook(flow.Crossing{Kind: flow.IntoPhi, At: phi, Point: flow.Point(b.Memory.Dominance(i).Start(phi.Block()))}, fact)
}

func (b *reviser) add(step Step) StepID {
	b.steps = append(b.steps, step)
	return StepID(len(b.steps) - 1)
}

func (b *reviser) hook(hook flow.Hook, args ...StepID) StepID {
	return b.add(Step{Form: Hook, Hook: hook, Args: args})
}

func (b *reviser) value(i pointer.InstanceID, in ir.Instr) StepID {
	return b.add(Step{Form: Value, Site: memory.Site{Instance: i, Value: in.Value()}})
}

// localHook lets the analysis model a call or seed a source.
func (b *reviser) localHook(at memory.Site, found StepID) StepID {
	hook, operands := b.Wants.LocalHook(b.Memory.Instr(at))
	if hook == nil {
		return found
	}
	args := []StepID{found}
	for _, operand := range operands {
		args = append(args, b.value(at.Instance, operand))
	}
	return b.hook(hook, args...)
}

// assume narrows x by a formula of instance i. Unless that is nil, the result is the last step.
func (b *reviser) assume(i pointer.InstanceID, formula guard.Formula, x StepID) StepID {
	switch f := formula.(type) {
	case *guard.Compare:
		return b.hook(flow.Guard{Operand: flow.Itself, Relation: f.Relation, Bound: f.Bound.Instr}, x, b.operand(i, f.Bound))
	case *guard.Test:
		args := []StepID{x}
		for k, operand := range f.Operands {
			if k == f.Guard.Operand { // its own instruction may be the very one that is being revised
				args = append(args, x)
			} else {
				args = append(args, b.operand(i, operand))
			}
		}
		return b.hook(f.Guard, append(args, b.operand(i, f.Bound))...)
	case guard.Success:
		return b.hook(flow.Success(f), x)
	case guard.All:
		for _, part := range f {
			x = b.assume(i, part, x)
		}
	case guard.Any:
		join := Step{Form: Join}
		for _, part := range f {
			join.Args = append(join.Args, b.assume(i, part, x))
		}
		return b.add(join)
	case *guard.Select:
		return b.meet(f.Of, b.selected(i, f), x)
	}
	return x
}

func (b *reviser) operand(i pointer.InstanceID, o guard.Operand) StepID {
	switch o.Kind {
	case guard.Local:
		return b.value(i, o.Instr)
	case guard.Constant:
		return b.add(Step{Form: Transfer, Instr: o.Instr})
	case guard.Length:
		return b.add(Step{Form: Transfer, Instr: o.Instr, Args: []StepID{b.operand(i, *o.Of)}})
	}
	return b.add(Step{Form: Top, Instr: o.Instr})
}

// selected joins the operands of a phi, or the returns of a callee, that a guard left.
func (b *reviser) selected(i pointer.InstanceID, f *guard.Select) StepID {
	from, to := i, f.Of.Block()
	if f.Of.Op() != ir.OpPhi {
		from, to = b.Calls.onlyCallee(memory.Site{Instance: i, Value: f.Of.Args()[0]}), ir.NoBlock
	}
	join := Step{Form: Join}
	for _, choice := range f.Choices {
		join.Args = append(join.Args, b.assume(from, choice.Formula, b.value(from, choice.Value)))
		join.Gates = append(join.Gates, Gate{memory.Site{Instance: from, Value: choice.From.Value()}, to})
	}
	fact := b.add(join)
	if f.Of.Op() == ir.OpPhi {
		return b.intoPhi(i, f.Of, fact)
	}
	// The result takes the same way through the analysis's hooks as all the others.
	if b.Wants.Crossings {
		fact = b.hook(flow.Crossing{Kind: flow.OutOfCall, At: f.Of.Arg(0), Index: f.Of.Index()}, fact)
	}
	return b.localHook(memory.Site{Instance: i, Value: f.Of.Value()}, fact)
}

// meet combines two facts about one value. A lattice has no meet, but to refine
// by equality comes to the same. An analysis that cannot do so keeps the first,
// and so do floats, for which equality is not identity.
func (b *reviser) meet(value ir.Instr, first, second StepID) StepID {
	if kind := value.Kind(); kind.IsFloat() || kind == ir.KindComplex {
		return first
	}
	return b.hook(flow.Guard{Test: value, Operand: flow.Itself, Relation: ir.OpEq, Bound: value}, first, second)
}
