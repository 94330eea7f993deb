package memory

import (
	"go/types"
	"sort"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// This file says where each leaf of an SSA value comes from.

// Definition returns the inputs whose join replaces Transfer as the fact of an
// instruction, or false if it is computed as at function scope.
func (m *Model) Definition(at Site) ([]Input, bool) {
	in := m.Instr(at)
	var e Equation
	flows := false
	if readsElsewhere(in.Op()) && m.isScalar(at, in) {
		e, flows = m.source(at, in, 0, m.layout(at))
		flows = flows && !m.isUnknown(e)
	}
	fed := m.fed[at]
	if len(fed) == 0 || !m.isScalar(at, in) {
		return e.Inputs, flows
	}
	switch op := in.Op(); {
	case flows:
	case isCopy(op):
		e = join(valueTerm(termValue, m.operand(at, 0)))
	case op == ir.OpPhi:
		return nil, false
	default:
		e = join(valueTerm(termComputed, at))
	}
	for _, f := range fed {
		e.add(f.from, Everywhere)
	}
	return e.Inputs, true
}

func readsElsewhere(op ir.Op) bool {
	switch op {
	case ir.OpLoad, ir.OpField, ir.OpIndex, ir.OpLookup, ir.OpRecv, ir.OpExtract, ir.OpTypeAssert,
		ir.OpParam, ir.OpFreeVar, ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		return true
	}
	return false
}

func isCopy(op ir.Op) bool {
	return op == ir.OpGet || op == ir.OpSet || op == ir.OpCopy || op == ir.OpAssume
}

// isUnknown reports whether e plainly says nothing. The instruction is then left
// to Transfer, which may know more about it than about a sample of its type.
func (m *Model) isUnknown(e Equation) bool {
	for range maxSteps {
		t, isAlias := e.Alias()
		if !isAlias || t.kind == termValue || t.kind == termStored || t.kind == termResult || t.kind == termLeaf && m.isJoin(t.site()) {
			return false
		}
		if t.kind == termUnknown {
			return true
		}
		e = m.Equation(t)
	}
	return false
}

// isJoin reports whether the equation of a value may be long.
func (m *Model) isJoin(at Site) bool {
	op := m.Instr(at).Op()
	return op == ir.OpPhi || op == ir.OpComposite || op == ir.OpParam && !m.instances[at.Instance].FromOutside
}

// isScalar reports whether the solver's own fact for a value is that of its only
// leaf. An analysis may take a value of a type parameter to have no width, so
// such a value has its leaves apart, like a struct.
func (m *Model) isScalar(at Site, in ir.Instr) bool {
	if kind := in.Kind(); kind != ir.KindGeneric || !m.thorough {
		return kind != ir.KindVoid && kind < ir.KindStruct
	}
	layout := m.layout(at)
	return len(layout.Leaves) == 1 && layout.Leaves[0].Layout == layout
}

// leaf returns the term for leaf k of a value; layout is that of the leaf.
func (m *Model) leaf(of Site, k int, layout *pointer.Layout) Term {
	if m.isScalar(of, m.Instr(of)) {
		return valueTerm(termValue, of)
	}
	t := valueTerm(termLeaf, of)
	t.leaf, t.layout = int32(k), layout
	return t
}

func (m *Model) computed(at Site) Equation {
	e := Equation{Form: Transfer, At: at, Instr: m.Instr(at)}
	for _, arg := range e.Instr.Args() {
		e.add(valueTerm(termValue, Site{at.Instance, arg}), Everywhere)
	}
	return e
}

// opaque stands for a leaf of a value that comes from nowhere that we follow.
func (m *Model) opaque(at Site, layout *pointer.Layout) Term {
	switch {
	case !m.thorough:
		return unknown(layout)
	case m.Instr(at).Op() == ir.OpExtract:
		return valueTerm(termValue, m.operand(at, 0))
	}
	return valueTerm(termComputed, at)
}

func (m *Model) leafEquation(t Term) Equation {
	at, k := t.site(), int(t.leaf)
	in := m.Instr(at)
	e, flows := Equation{}, true
	switch op := in.Op(); {
	case isCopy(op):
		e = join(m.leaf(m.operand(at, 0), k, t.layout))
	case op == ir.OpPhi:
		e = Equation{Form: Phi, At: at}
		for _, arg := range in.Args() {
			e.add(m.leaf(Site{at.Instance, arg}, k, t.layout), Everywhere)
		}
		return e
	case op == ir.OpZero:
		e = join(zero(t.layout))
	case op == ir.OpComposite:
		e, flows = m.element(at, in, k, t.layout)
	default:
		e, flows = m.source(at, in, k, t.layout)
	}
	if !flows {
		e = join(m.opaque(at, t.layout))
	}
	for _, f := range m.fed[at] {
		if f.leaf == k {
			e.add(f.from, Everywhere)
		}
	}
	return e
}

// element defines leaf k of a composite struct, or of the elements of a
// composite array or slice.
func (m *Model) element(at Site, in ir.Instr, k int, layout *pointer.Layout) (Equation, bool) {
	whole, e := m.layout(at), join()
	size := int64(0)
	switch t := whole.Type.Underlying().(type) {
	case *types.Struct:
		field, rest := fieldOf(whole, t, k)
		for i := range in.Args() {
			if in.Key(i) == field {
				return join(m.leaf(m.operand(at, i), rest, layout)), true
			}
		}
		return join(zero(layout)), true
	case *types.Array:
		size = t.Len()
	case *types.Slice:
	default:
		return e, false
	}
	for i := range in.Args() {
		size = max(size, int64(in.Key(i))+1)
		e.add(m.leaf(m.operand(at, i), k, layout), Everywhere)
	}
	if size == 0 || size > int64(len(in.Args())) {
		e.add(zero(layout), Everywhere)
	}
	return e, true
}

// fieldOf returns the field of a struct that holds leaf k, and which of the field's leaves that is.
func fieldOf(layout *pointer.Layout, t *types.Struct, k int) (field, rest int) {
	field = sort.Search(t.NumFields(), func(i int) bool {
		first, inner := layout.Field(i)
		return first+len(inner.Leaves) > k
	})
	first, _ := layout.Field(field)
	return field, k - first
}

func isStruct(layout *pointer.Layout) bool { return layout != nil && layout.Kind == ir.KindStruct }

// source defines leaf k of a value that is read from memory, from an aggregate or across a call.
func (m *Model) source(at Site, in ir.Instr, k int, layout *pointer.Layout) (Equation, bool) {
	switch in.Op() {
	case ir.OpLoad:
		if e, known := m.indexedEquation(at, k, layout, maxNesting); known {
			return e, true
		}
		return m.loaded(at, in, k)
	case ir.OpField:
		if whole := m.layout(m.operand(at, 0)); isStruct(whole) {
			first, _ := whole.Field(in.Index())
			return join(m.leaf(m.operand(at, 0), first+k, layout)), true
		}
	case ir.OpIndex:
		if array, index, known := m.indexed(at, maxNesting); known && m.Instr(array).Op() == ir.OpComposite {
			return join(m.listedElement(array, index, k, layout)), true
		}
		if in.Arg(0).Kind() == ir.KindArray {
			return join(m.leaf(m.operand(at, 0), k, layout)), true
		}
	case ir.OpLookup:
		if stores, known := m.storesFor(at); known {
			return m.keyedEquation(at, stores, k, layout), true
		}
		return m.orZero(layout)(m.entry(at, m.operand(at, 0), 1, k))
	case ir.OpRecv:
		return m.orZero(layout)(m.pointee(at, m.operand(at, 0), k))
	case ir.OpTypeAssert:
		return m.asserted(at, in, k, layout)
	case ir.OpExtract:
		return m.extracted(at, in, k, layout)
	case ir.OpParam:
		return m.parameter(at, in.Index(), k, layout)
	case ir.OpFreeVar:
		return m.binding(at, in, k)
	case ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		return m.returned(at, at, 0, k, layout)
	}
	return Equation{}, false
}

// orZero adds the zero that a missing key, a closed channel or a failed assertion gives.
func (m *Model) orZero(layout *pointer.Layout) func(Term, bool) (Equation, bool) {
	return func(t Term, flows bool) (Equation, bool) {
		if !flows || m.absorbs(t) {
			return Equation{}, false
		}
		return join(t, zero(layout)), true
	}
}

// absorbs reports whether there is no point in joining anything with t.
func (m *Model) absorbs(t Term) bool { return t.kind == termUnknown && !m.thorough }

func (m *Model) asserted(at Site, in ir.Instr, k int, layout *pointer.Layout) (Equation, bool) {
	whole := m.layout(at)
	if types.IsInterface(whole.Type) {
		return Equation{}, false
	}
	if stores, known := m.storesFor(m.origin(m.operand(at, 0))); known {
		e := join(unknown(layout))
		for _, store := range stores {
			e.add(m.boxed(m.operand(store, 2), whole, k), store)
		}
		return e, true
	}
	t := m.boxed(m.operand(at, 0), whole, k)
	if in.CommaOK() {
		return m.orZero(layout)(t, true)
	}
	return join(t), true
}

func (m *Model) extracted(at Site, in ir.Instr, k int, layout *pointer.Layout) (Equation, bool) {
	from := m.operand(at, 0)
	switch m.Instr(from).Op() {
	case ir.OpNext:
		if iterator := m.operand(from, 0); m.Instr(iterator).Op() == ir.OpRange {
			t, flows := m.entry(at, m.operand(iterator, 0), in.Index(), k)
			return join(t), flows
		}
	case ir.OpSelect:
		return m.orZero(layout)(m.pointee(at, m.operand(m.operand(from, in.Index()), 0), k))
	case ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		return m.returned(at, from, in.Index(), k, layout)
	}
	return Equation{}, false
}

// binding defines the receiver of a method value. The other bindings are
// addresses of variables, about which there is nothing to learn.
func (m *Model) binding(at Site, in ir.Instr, k int) (Equation, bool) {
	e := join()
	if in.Func().Role != ir.Wrapper {
		return e, false
	}
	for _, id := range m.pts.Bindings(at.Instance) {
		closure := &m.pts.Objects()[id]
		first, _ := closure.Layout.Field(in.Index())
		leaf := closure.Layout.Leaves[first+k]
		e.add(m.stored(closure.Base+leaf.Offset, leaf.Layout), Everywhere)
	}
	return e, len(e.Inputs) > 0
}
