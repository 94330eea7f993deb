package memory

import (
	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/memory/memssa"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// The limits that keep the cost linear. Past each, precision is lost, never soundness.
const (
	maxCallSites = 4 // callers from which a cell is followed into a function
	maxHops      = 8 // calls that a cell is followed into or out of
)

// cells defines what a cell holds where it comes into scope, where paths meet
// and where its function returns. This is the flow-sensitive view of memory.
//
// A cell belongs to one instance, and is renamed as it crosses a call. The origin
// of p.n in a callee is q.n just before each call that passes q as p.
type cells struct {
	*phases
	locations *locations
}

// at returns leaf k of what a pointer addresses.
func (x *cells) at(p Site, k int) (Cell, bool) {
	id, exists := x.ssa.CellAt(p, k)
	if !exists {
		return Cell{}, false
	}
	return Cell{id, x.ssa.LeafOf(id).Layout, 0}, true
}

// anyTime returns all that a cell may ever hold: the facts of its locations.
func (x *cells) anyTime(c Cell) Term {
	leaf := x.ssa.LeafOf(c.id)
	if c.id.Root.IsGlobal() {
		return x.locations.stored(x.prog.Pointers.Objects()[c.id.Root.Global].Base+leaf.Offset, leaf.Layout)
	}
	return x.locations.contents(x.prog.PointsTo(c.id.RootSite()), leaf)
}

// before returns what a cell holds just before an instruction.
func (x *cells) before(c Cell, at ir.Value) Term {
	if !x.ssa.IsTracked(c.id) {
		return x.anyTime(c)
	}
	return c.term(termBefore, int32(at))
}

// reaching returns the definition of a tracked cell that is current just before an instruction.
func (x *cells) reaching(c Cell, at ir.Value) Term {
	switch def := x.ssa.Reaching(c.id, at); def.Kind {
	case memssa.Update:
		return c.term(termAfter, int32(def.Instr))
	case memssa.Phi:
		return c.term(termPhi, int32(def.Block))
	}
	return c.term(termOrigin, 0)
}

// loaded defines leaf k of a load.
func (x *cells) loaded(load Site, k int) (Equation, bool) {
	c, exists := x.at(x.prog.Operand(load, 0), k)
	if !exists {
		return Equation{}, false
	}
	if !x.ssa.IsTracked(c.id) {
		return join(x.anyTime(c)), true
	}
	var reordered Term // what the load may see if Go moves it past a call
	switch x.ssa.HazardOf(c.id, x.prog.Instr(load)) {
	case memssa.NoHazard:
		return join(c.term(termBefore, int32(load.Value))), true
	case memssa.UnlistedWrite:
		reordered = unknown(c.layout)
	case memssa.ListedWrite:
		reordered = x.anyTime(c)
	}
	if x.absorbs(reordered) {
		return join(reordered), true
	}
	return join(reordered, c.term(termBefore, int32(load.Value))), true
}

// renamed returns what c holds just before the instruction at, where the pointer p stands for c's root.
func (x *cells) renamed(c Cell, p Site, at ir.Value) Term {
	same, exists := x.at(p, int(c.id.Leaf))
	switch {
	case !exists:
		return x.anyTime(c)
	case x.ssa.RootOp(p.Instance, same.id.Root) == ir.OpConst: // nil, which nothing is read through
		return Term{}
	}
	same.hops = c.hops
	if x.prog.Instr(p.With(at)).Op().IsCall() {
		same.hops = c.hops + 1
	}
	return x.before(same, at)
}

func (x *cells) originEquation(c Cell) Equation {
	root := c.id.RootSite()
	switch x.ssa.RootOp(c.Instance(), c.id.Root) {
	case ir.OpAlloc:
		return join(x.locations.leaves.allocated(root, int(c.id.Leaf), c.layout))
	case ir.OpPhi:
		e, phi := Equation{Form: Phi, At: root}, x.prog.Instr(root)
		for k, pred := range phi.Func().Preds(phi.Block()) {
			e.add(x.renamed(c, x.prog.Operand(root, k), phi.Func().Last(pred)), Everywhere)
		}
		return e
	case ir.OpParam, ir.OpFreeVar:
		return x.passedOrigin(c)
	case ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		return x.returnedOrigin(c, root, 0)
	case ir.OpExtract:
		return x.returnedOrigin(c, x.prog.Operand(root, 0), x.prog.Instr(root).Index())
	}
	return join(x.anyTime(c))
}

// passedOrigin returns what a cell holds when its root is a parameter or a
// binding: what each caller has behind the pointer that it passes.
func (x *cells) passedOrigin(c Cell) Equation {
	fallback := x.anyTime(c)
	callers := x.calls.Callers(c.Instance())
	if x.prog.IsRoot(c.Instance()) || len(callers) > maxCallSites || c.hops >= maxHops {
		return join(fallback)
	}
	e := join()
	for _, call := range callers {
		p, found := x.passed(call, x.prog.Instr(c.id.RootSite()))
		switch mode := x.prog.Instr(call).Mode(); {
		case found && mode == ir.Now:
			e.add(x.renamed(c, p, call.Value), call)
		default:
			e.add(fallback, call)
		}
	}
	return e
}

// returnedOrigin returns what a cell holds when its root is the result index of
// a call: what the callee leaves behind the pointer that it returns.
func (x *cells) returnedOrigin(c Cell, call Site, index int) Equation {
	var returns []Site
	if callee, follows := x.soleCallee(c, call); follows {
		returns = x.calls.Returns(callee)
	}
	if len(returns) == 0 {
		return join(x.anyTime(c))
	}
	e := join()
	c.hops++
	for _, ret := range returns {
		e.add(x.renamed(c, x.prog.Operand(ret, index), ret.Value), ret)
	}
	return e
}

// soleCallee returns the one instance that a call runs, if a cell may be followed into it.
func (x *cells) soleCallee(c Cell, call Site) (pointer.InstanceID, bool) {
	callees, outside := x.prog.Callees(call)
	if outside || len(callees) != 1 || c.hops >= maxHops {
		return pointer.NoInstance, false
	}
	return callees[0], true
}

// passed returns the value that a call gives to a parameter or a binding of its callee.
func (x *cells) passed(call Site, to ir.Instr) (Site, bool) {
	if to.Op() == ir.OpParam {
		arg, boxed := x.prog.Argument(call, to.Index())
		return arg, !boxed
	}
	if x.prog.Instr(call).Op() != ir.OpCallValue {
		return call, false
	}
	root := x.ssa.AddressOf(x.prog.Operand(call, 0)).Root
	closure := call.With(root.Value)
	if x.ssa.RootOp(call.Instance, root) != ir.OpClosure || x.prog.Instr(closure).Closure() != to.Func() {
		return call, false
	}
	return x.prog.Operand(closure, to.Index()), true
}

func (x *cells) phiEquation(c Cell, b ir.BlockID) Equation {
	fn := x.prog.Func(c.Instance())
	e := Equation{Form: Phi, At: analysed.At(c.Instance(), fn.First(b))}
	for _, pred := range fn.Preds(b) {
		e.add(x.reaching(c, fn.Last(pred)), Everywhere)
	}
	return e
}

func (x *cells) exitEquation(c Cell) Equation {
	e := join()
	for _, ret := range x.calls.Returns(c.Instance()) {
		e.add(x.before(c, ret.Value), ret)
	}
	if len(e.Inputs) == 0 {
		return join(x.anyTime(c))
	}
	return e
}
