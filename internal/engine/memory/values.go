package memory

import (
	"go/types"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// values defines where each leaf of an SSA value comes from: an operand, memory,
// the arguments of the callers, or the returns of the callees.
//
// Its methods report false if the leaf comes from nowhere that they follow.
type values struct {
	*phases
	leaves    *leaves
	locations *locations
	cells     *cells
}

// readsElsewhere reports whether an operation's value may come from more than its scalar operands.
func readsElsewhere(op ir.Op) bool {
	switch op {
	case ir.OpLoad, ir.OpField, ir.OpIndex, ir.OpLookup, ir.OpRecv, ir.OpExtract, ir.OpTypeAssert,
		ir.OpParam, ir.OpFreeVar, ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		return true
	}
	return false
}

// isJoin reports whether the equation of a value may be long.
func (x *values) isJoin(at Site) bool {
	op := x.prog.Instr(at).Op()
	return op == ir.OpPhi || op == ir.OpComposite || op == ir.OpParam && !x.prog.Instances[at.Instance].FromOutside
}

func (x *values) leafEquation(t Term) Equation {
	at, k := t.site(), int(t.leaf)
	in := x.prog.Instr(at)
	if source := x.copies().Source(at, k); source != at {
		return Equation{At: Everywhere, Inputs: []Input{{x.leaves.of(source, k, t.layout), source}}}
	}
	if x.copies().IsTooCostly(at, in) {
		return join(unknown(t.layout))
	}
	e, flows := Equation{}, true
	switch in.Op() {
	case ir.OpPhi:
		e = Equation{Form: Phi, At: at}
		for n := range in.Args() {
			e.add(x.leaves.ofOperand(at, n, k, t.layout), Everywhere)
		}
		return e
	case ir.OpZero:
		e = join(zero(t.layout))
	case ir.OpComposite:
		e, flows = x.leaves.composite(at, k, t.layout)
	default:
		e, flows = x.source(at, k, t.layout)
	}
	if !flows {
		e = join(unknown(t.layout))
	}
	return e
}

// source defines leaf k of a value that is copied, or read from memory, from an aggregate or across a call.
func (x *values) source(at Site, k int, layout *pointer.Layout) (Equation, bool) {
	if from, leaf, found := x.prog.Selected(at, k); found {
		return join(x.leaves.of(from, leaf, layout)), true
	}
	switch in := x.prog.Instr(at); in.Op() {
	case ir.OpLoad:
		return x.cells.loaded(at, k)
	case ir.OpIndex:
		if in.Arg(0).Kind() == ir.KindArray {
			return join(x.leaves.ofOperand(at, 0, k, layout)), true
		}
	case ir.OpLookup:
		t, flows := x.locations.entry(at, x.prog.Operand(at, 0), mapValue, k)
		return x.orZero(t, flows, layout)
	case ir.OpRecv:
		return x.received(at, x.prog.Operand(at, 0), k, layout)
	case ir.OpTypeAssert:
		return x.asserted(at, k, layout)
	case ir.OpExtract:
		return x.extracted(at, k, layout)
	case ir.OpParam:
		return x.parameter(at, k, layout)
	case ir.OpFreeVar:
		return x.binding(at, k)
	case ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		return x.returned(at, at, 0, k, layout)
	}
	return Equation{}, false
}

// orZero adds the zero that a missing key, a closed channel or a failed assertion gives.
func (x *values) orZero(t Term, flows bool, layout *pointer.Layout) (Equation, bool) {
	if !flows || x.absorbs(t) {
		return Equation{}, false
	}
	return join(t, zero(layout)), true
}

func (x *values) received(at, channel Site, k int, layout *pointer.Layout) (Equation, bool) {
	t, flows := x.locations.pointee(at, channel, k)
	return x.orZero(t, flows, layout)
}

func (x *values) asserted(at Site, k int, layout *pointer.Layout) (Equation, bool) {
	whole := x.prog.Layout(at)
	if types.IsInterface(whole.Type) {
		return Equation{}, false
	}
	t := x.locations.boxed(x.prog.Operand(at, 0), whole, k)
	if x.prog.Instr(at).CommaOK() {
		return x.orZero(t, true, layout)
	}
	return join(t), true
}

func (x *values) extracted(at Site, k int, layout *pointer.Layout) (Equation, bool) {
	from, index := x.prog.Operand(at, 0), x.prog.Instr(at).Index()
	switch x.prog.Instr(from).Op() {
	case ir.OpNext:
		if iterator := x.prog.Operand(from, 0); x.prog.Instr(iterator).Op() == ir.OpRange {
			t, flows := x.locations.entry(at, x.prog.Operand(iterator, 0), index, k)
			return join(t), flows
		}
	case ir.OpSelect:
		return x.received(at, x.prog.Operand(x.prog.Operand(from, index), 0), k, layout)
	case ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		return x.returned(at, from, index, k, layout)
	}
	return Equation{}, false
}

// binding defines the receiver of a method value. The other bindings are
// addresses of variables, about which there is nothing to learn.
func (x *values) binding(at Site, k int) (Equation, bool) {
	e, in := join(), x.prog.Instr(at)
	if in.Func().Role != ir.Wrapper {
		return e, false
	}
	for _, id := range x.prog.Pointers.Bindings(at.Instance) {
		closure := &x.prog.Pointers.Objects()[id]
		first, _ := closure.Layout.Field(in.Index())
		leaf := closure.Layout.Leaves[first+k]
		e.add(x.locations.stored(closure.Base+leaf.Offset, leaf.Layout), Everywhere)
	}
	return e, len(e.Inputs) > 0
}

// parameter joins the arguments of the calls that can run.
func (x *values) parameter(at Site, k int, layout *pointer.Layout) (Equation, bool) {
	e := join()
	if x.prog.IsRoot(at.Instance) {
		unseen := unknown(layout)
		if x.absorbs(unseen) {
			return e, false
		}
		e.add(unseen, Everywhere)
	}
	for _, call := range x.calls.Callers(at.Instance) {
		into := flow.Crossing{Kind: flow.IntoCall, At: x.prog.Instr(call), Index: x.prog.Instr(at).Index()}
		if arg, boxed := x.prog.Argument(call, into.Index); boxed {
			e.add(x.locations.boxed(arg, x.prog.Layout(at), k), call)
		} else {
			e.add(x.leaves.crossings.across(into, x.leaves.of(arg, k, layout)), call)
		}
	}
	return e, true
}

// returned defines leaf k of the result index of a call, which the instruction at yields.
func (x *values) returned(at, call Site, index, k int, layout *pointer.Layout) (Equation, bool) {
	e := join()
	callees, outside := x.prog.Callees(call)
	if len(callees) == 0 {
		return e, false
	}
	if outside && x.prog.HasUnseenCallee(call) {
		unseen := unknown(layout)
		if x.absorbs(unseen) {
			return e, false
		}
		e.add(unseen, Everywhere)
	}
	for _, callee := range callees {
		result := Term{kind: termResult, instance: callee, id: int32(index), leaf: int32(k), layout: layout}
		e.add(x.leaves.crossings.across(flow.Crossing{Kind: flow.OutOfCall, At: x.prog.Instr(call), Index: index}, result), Everywhere)
	}
	return e, true
}

// resultEquation joins what the returns that can run give as one result.
func (x *values) resultEquation(t Term) Equation {
	e := join()
	for _, ret := range x.calls.Returns(t.instance) {
		e.add(x.leaves.ofOperand(ret, int(t.id), int(t.leaf), t.layout), ret)
	}
	if len(e.Inputs) == 0 {
		// A body that only panics may be a placeholder for a compiler intrinsic.
		return join(unknown(t.layout))
	}
	return e
}
