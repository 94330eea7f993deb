package memory

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// This file joins arguments to parameters, and returns to results.

// argument returns the operand of a call that becomes the parameter index. It is
// boxed if the parameter is what that operand holds.
func (m *Model) argument(call Site, index int) (arg Site, boxed bool) {
	switch m.Instr(call).Op() {
	case ir.OpCallValue:
		return m.operand(call, index+1), false
	case ir.OpInvoke:
		arg = m.operand(call, index)
		return arg, index == 0 && types.IsInterface(m.layout(arg).Type)
	}
	return m.operand(call, index), false
}

func (m *Model) parameter(at Site, index, k int, layout *pointer.Layout) (Equation, bool) {
	e := join()
	if m.IsRoot(at.Instance) {
		if !m.thorough {
			return e, false
		}
		e.add(m.opaque(at, layout), Everywhere)
	}
	for _, call := range m.Callers(at.Instance) {
		if m.rulesOut(call, at.Instance) {
			continue
		}
		if arg, boxed := m.argument(call, index); boxed {
			e.add(m.boxed(arg, m.layout(at), k), call)
		} else {
			e.add(m.leaf(arg, k, layout), call)
		}
	}
	return e, true
}

// returned defines leaf k of the result index of a call, which the instruction at yields.
func (m *Model) returned(at, call Site, index, k int, layout *pointer.Layout) (Equation, bool) {
	callees, outside := m.pts.Callees(call.Instance, call.Value)
	if len(callees) == 0 || outside && !m.thorough {
		return Equation{}, false
	}
	e := join()
	if outside {
		e.add(m.opaque(at, layout), Everywhere)
	}
	for _, callee := range callees {
		if !m.rulesOut(call, callee) {
			e.add(Term{kind: termResult, instance: callee, id: int32(index), leaf: int32(k), layout: layout}, Everywhere)
		}
	}
	return e, true
}

func (m *Model) resultEquation(t Term) Equation {
	e := join()
	for _, ret := range m.returns(t.instance) {
		e.add(m.leaf(m.operand(ret, int(t.id)), int(t.leaf), t.layout), ret)
	}
	if len(e.Inputs) == 0 {
		// A body that only panics may be a placeholder for a compiler intrinsic.
		return join(unknown(t.layout))
	}
	return e
}

// returns lists the ways out of an instance. The one after a recovery is left
// out if no deferred call can recover.
func (m *Model) returns(i pointer.InstanceID) (sites []Site) {
	fn, node := m.instances[i].Func, &m.calls.nodes[i]
	for b := range fn.Blocks() {
		last := fn.Last(b)
		if fn.Instr(last).Op() == ir.OpReturn && (b != node.recovered || m.mayRecover(i)) {
			sites = append(sites, Site{i, last})
		}
	}
	return sites
}

// mayRecover reports whether a call that an instance defers may stop a panic.
func (m *Model) mayRecover(i pointer.InstanceID) bool {
	node := &m.calls.nodes[i]
	return node.oddDefers || slices.ContainsFunc(node.defers, func(call ir.Value) bool {
		callees, outside := m.callees(Site{i, call})
		return outside || slices.ContainsFunc(callees, m.stopsPanic)
	})
}

// stopsPanic reports whether deferring an instance may stop a panic. A recover
// in a function that it calls does not, unless it is a wrapper of that function.
func (m *Model) stopsPanic(i pointer.InstanceID) bool {
	return m.calls.nodes[i].recovers || m.instances[i].Func.Role == ir.Wrapper
}
