package memory

import (
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// frame holds what is known about the memory accesses of one instance.
type frame struct {
	*shape
	id        pointer.InstanceID
	addresses []address // by value, for pointers and functions
	params    []ir.Value
	freeVars  []ir.Value // the first read of each binding
	calls     []call     // those that may run code or synchronise
	deferred  *reach
	inherited objectSet              // what its parameters and bindings lead to
	given     map[ir.Value]objectSet // by call: what the operands lead to
	crowded   bool                   // too large to follow any but its private cells

	chains                     map[pointer.Loc]chain
	recovery, blind, openStore lazyChain
}

type call struct {
	value ir.Value
	reach reach
}

type lazyChain struct {
	chain chain
	built bool
}

// address is a pointer, as a root and the first of the root's leaves that it points to.
type address struct {
	root int32 // a value, or ^object for a package variable
	leaf int32
}

func (m *Model) frame(i pointer.InstanceID) *frame {
	if m.frames[i] == nil {
		m.frames[i] = &frame{id: i}
	}
	return m.frames[i]
}

// resolved returns the frame of an instance with all its addresses worked out.
func (m *Model) resolved(i pointer.InstanceID) *frame {
	f := m.frame(i)
	if f.shape != nil {
		return f
	}
	f.shape = m.shape(m.instances[i].Func)
	f.addresses = make([]address, f.fn.NumValues())
	loads, writes := 0, 0
	for at, in := range m.code(i) {
		switch op := in.Op(); {
		case op == ir.OpLoad:
			loads++
		case op == ir.OpStore, op == ir.OpBuiltin:
			writes++
		case runsNow(in):
			f.calls = append(f.calls, call{at.Value, m.reachOf(at)})
		}
	}
	f.crowded = loads*(writes+len(f.calls)) > maxPairs
	earlier := accesses{}
	for _, v := range f.what { // a value after all that dominates it
		if v < 0 {
			continue
		}
		f.addresses[v] = address{root: v}
		in := f.fn.Instr(ir.Value(v))
		if in.Kind() == ir.KindPointer || in.Kind() == ir.KindFunc || in.Kind() == ir.KindGeneric {
			f.addresses[v] = m.resolve(f, in)
		}
		if !m.thorough && movesPointer(in) {
			if last, found := earlier.enter(f, in); found && f.addresses[v].root == v && m.rereads(f, in, last) {
				f.addresses[v] = f.addresses[moved(last)]
			}
		}
	}
	return f
}

// runsNow reports whether other code may run, or be seen to have run, during an instruction.
func runsNow(in ir.Instr) bool {
	switch in.Op() {
	case ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		return in.Mode() != ir.Defer
	case ir.OpRunDefers, ir.OpSend, ir.OpRecv, ir.OpSelect:
		return true
	}
	return false
}

// resolve spells a pointer in terms of an earlier one that it always equals.
func (m *Model) resolve(f *frame, in ir.Instr) address {
	at := Site{f.id, in.Value()}
	switch op := in.Op(); {
	case isCopy(op):
		return f.addresses[in.Args()[0]]
	case op == ir.OpAlloc:
		return address{root: int32(at.Value)}
	case op == ir.OpFieldAddr:
		if whole := m.layout(m.operand(at, 0)).Elem(); isStruct(whole) {
			first, _ := whole.Field(in.Index())
			base := f.addresses[in.Args()[0]]
			return address{base.root, base.leaf + int32(first)}
		}
	case op == ir.OpLoad, op == ir.OpField:
		if same, found := m.forwarded(f, in); found {
			return f.addresses[same]
		}
	case op == ir.OpParam:
		remember(&f.params, in)
	case op == ir.OpFreeVar:
		if first := remember(&f.freeVars, in); first != at.Value {
			return f.addresses[first]
		}
	}
	if only, found := m.onlyVariable(f, at); found {
		return only
	}
	return address{root: int32(at.Value)}
}

// remember returns the first instruction that was entered under in's index.
func remember(table *[]ir.Value, in ir.Instr) ir.Value {
	for len(*table) <= in.Index() {
		*table = append(*table, ir.NoValue)
	}
	if (*table)[in.Index()] == ir.NoValue {
		(*table)[in.Index()] = in.Value()
	}
	return (*table)[in.Index()]
}

// forwarded returns the earlier value that a load or a field always yields, looking
// through struct values and through stores to the function's own variables.
func (m *Model) forwarded(f *frame, in ir.Instr) (ir.Value, bool) {
	kind, k := in.Kind(), 0
	for step := range maxSteps {
		at := Site{f.id, in.Value()}
		op := in.Op()
		if step > 0 && !in.Kind().IsAggregate() {
			return at.Value, in.Kind() == kind
		}
		var next Term
		switch {
		case op == ir.OpLoad:
			next = m.lastStored(f, in, k)
		case isCopy(op), op == ir.OpField, op == ir.OpComposite && in.Kind() == ir.KindStruct:
			if e := m.leafEquation(Term{kind: termLeaf, instance: f.id, id: int32(at.Value), leaf: int32(k)}); len(e.Inputs) == 1 {
				next = e.Inputs[0].Term
			}
		}
		if next.kind != termValue && next.kind != termLeaf || next.instance != f.id {
			break
		}
		in, k = f.fn.Instr(ir.Value(next.id)), int(next.leaf)
	}
	return ir.NoValue, false
}

// lastStored returns the one value that leaf k of a load of a local variable can see, or bottom.
func (m *Model) lastStored(f *frame, load ir.Instr, k int) Term {
	c, exists := m.cellAt(Site{f.id, load.Args()[0]}, k)
	if !exists || !m.isAllocated(c) || !m.isFollowed(c) || len(m.reordered(c, load)) > 0 {
		return Term{}
	}
	switch t := m.reaching(c, load.Value()); {
	case t.kind == termOrigin:
		return m.allocated(c.rootSite(), int(c.leaf), c.layout)
	case t.kind == termAfter && f.fn.Instr(ir.Value(t.at)).Op() == ir.OpStore:
		if keeps, inputs := m.Effect(c, ir.Value(t.at)); !keeps && len(inputs) == 1 {
			return inputs[0]
		}
	}
	return Term{}
}
