package state

import (
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/state/internal/access"
)

// A closure is a function value as one function sees it. Its zero value is an unknown one.
type closure struct {
	fn *ir.Func
	// bindings has the zero Instr for a variable that only the closure captures.
	bindings []ir.Instr
}

func closureMadeBy(in ir.Instr) (c closure) {
	if in.Op() == ir.OpClosure && in.Closure().HasBody() {
		c.fn = in.Closure()
		for i := range in.Args() {
			c.bindings = append(c.bindings, in.Arg(i))
		}
	}
	return c
}

// closureOf returns the closure that a call surely runs.
func (p *program) closureOf(call ir.Instr) closure {
	if call.Op() != ir.OpCallValue {
		return closure{}
	}
	value := call.Arg(0)
	for access.PassesOn(value) {
		value = value.Arg(0)
	}
	switch value.Op() {
	case ir.OpPhi: // most functions are never named, which this needs
		value = p.namesOf(call.Func()).Origin(value)
	case ir.OpLoad:
		return p.closureIn(value.Arg(0).Origin())
	}
	return closureMadeBy(value)
}

// closureIn returns the one that a variable in memory always holds, as when one closure calls another.
func (p *program) closureIn(variable ir.Instr) closure {
	fn := variable.Func()
	if variable.Op() == ir.OpAlloc && len(variable.Args()) == 1 && variable.Arg(0).Op() == ir.OpClosure && p.namesOf(fn).IsFixed(variable) {
		return closureMadeBy(variable.Arg(0))
	}
	if variable.Op() != ir.OpFreeVar || p.makerOf(fn).Func() == nil {
		return closure{}
	}
	maker := p.makerOf(fn)
	outer := p.closureIn(maker.Arg(variable.Index()).Origin())
	inner := closure{outer.fn, make([]ir.Instr, len(outer.bindings))}
	for captured := range fn.Code(ir.Entry) {
		for i, binding := range outer.bindings {
			if captured.Op() == ir.OpFreeVar && binding.Func() != nil && binding.Origin() == maker.Arg(captured.Index()).Origin() {
				inner.bindings[i] = captured
			}
		}
	}
	return inner
}

// makerOf returns the instruction that makes a closure of a function, or the zero Instr.
func (p *program) makerOf(fn *ir.Func) ir.Instr {
	if _, known := p.makers[fn]; !known && fn.Parent != nil {
		p.makers[fn] = ir.Instr{}
		for in := range fn.Parent.Instrs() {
			if in.Op() == ir.OpClosure {
				p.makers[in.Closure()] = in
			}
		}
	}
	return p.makers[fn]
}

// An input is a parameter or a binding of a callee, and the value that it gets.
type input struct {
	formal access.Place
	actual ir.Instr
}

func (c closure) inputs() (inputs []input) {
	for i, binding := range c.bindings {
		if binding.Func() != nil {
			inputs = append(inputs, input{access.Place{Root: access.Captured, Index: int32(i)}, binding})
		}
	}
	return inputs
}
