package memory

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/modref"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// In a thorough model, this file tells apart the entries of a map by their
// constant keys, and the elements of an array by their constant indices.

// These bound the work for one lookup.
const (
	maxKeyedStores = 256 // the stores that it sorts through, and the instructions before it that may delete
	maxNesting     = 3   // the levels of a map of maps, or of a slice of slices
)

func (m *thorough) origin(of Site) Site {
	for range analysed.MaxSteps * analysed.MaxSteps {
		in := m.Instr(of)
		if analysed.IsCopy(in.Op()) {
			of = m.prog.Operand(of, 0)
			continue
		}
		callers := m.Callers(of.Instance)
		if in.Op() != ir.OpParam || len(callers) != 1 || m.IsRoot(of.Instance) {
			break
		}
		arg, boxed := m.prog.Argument(callers[0], in.Index())
		if boxed {
			break
		}
		of = arg
	}
	return of
}

// keyOf returns the key of a lookup or of a store to a map, if it is a constant.
func (m *thorough) keyOf(at Site) (ir.Constant, bool) {
	in := m.Instr(m.origin(m.prog.Operand(at, 1)))
	if kind := in.Kind(); in.Op() == ir.OpConst && (kind == ir.KindString || kind.IsInteger()) {
		return in.Const(), true
	}
	return ir.Constant{}, false
}

// storesFor returns the stores whose value a lookup may yield, if it is a lookup
// of a constant key in maps that only stores have filled.
func (m *thorough) storesFor(lookup Site) (stores []Site, known bool) {
	return m.nestedStoresFor(lookup, maxNesting)
}

// mapsOf returns the maps that a lookup may read, or a store write. Of a map of maps, those are the ones under its key.
func (m *thorough) mapsOf(lookup Site, depth int) (targets []pointer.Loc) {
	of := m.prog.Operand(lookup, 0)
	outer, known := m.nestedStoresFor(m.origin(of), depth-1)
	if !known || slices.ContainsFunc(m.prog.Pointers.Locs(m.prog.PointsTo(m.prog.Operand(m.origin(of), 0))), m.modref.IsOpen) {
		return m.prog.Pointers.Locs(m.prog.PointsTo(of))
	}
	for _, store := range outer {
		targets = append(targets, m.prog.Pointers.Locs(m.prog.PointsTo(m.prog.Operand(store, 2)))...)
	}
	return targets
}

func (m *thorough) nestedStoresFor(lookup Site, depth int) (stores []Site, known bool) {
	if depth == 0 || m.Instr(lookup).Op() != ir.OpLookup {
		return nil, false
	}
	key, constant := m.keyOf(lookup)
	targets := m.mapsOf(lookup, depth)
	if !constant || len(targets) == 0 || analysed.HasOutside(targets) {
		return nil, false
	}
	var exact []modref.Write // under this very key
	budget := maxKeyedStores
	for _, base := range targets {
		object := m.prog.Object(base)
		if object.Opaque || object.Kind != pointer.Map || len(object.Layout.Leaves) == 0 {
			return nil, false
		}
		l := base + object.Layout.Leaves[0].Offset // the key, which every store writes
		if budget -= len(m.modref.WritesTo(l)); budget < 0 || m.held[l] != nil {
			return nil, false
		}
		areFew := maxKeyedStores-budget <= maxOrdered // each may take a lookup of its own
		for _, w := range m.modref.WritesTo(l) {
			if w.Extra {
				return nil, false
			}
			if areFew && !slices.Contains(m.mapsOf(w.At, min(depth, 2)), base) {
				continue
			}
			if other, constant := m.keyOf(w.At); (!constant || other == key) && !m.comesAfter(w, lookup) && !slices.Contains(stores, w.At) {
				if stores = append(stores, w.At); constant {
					exact = append(exact, w)
				}
			}
		}
	}
	if last := len(stores) - 1; last > 0 && m.replaces(stores[last], stores[:last], lookup) {
		return stores[last:], true
	}
	for _, w := range exact[max(0, len(exact)-maxOrdered):] {
		if len(stores) > 1 && m.surelyWrites(w, lookup) {
			stores = slices.DeleteFunc(stores, func(other Site) bool { return m.comesAfter(w, other) })
		}
	}
	if m.isDeleted(stores, key, lookup) {
		return nil, true
	}
	return stores, true
}

// isDeleted reports whether a delete or a clear in the block of a lookup removes what all the stores wrote.
func (m *thorough) isDeleted(stores []Site, key ir.Constant, lookup Site) bool {
	at := analysed.At(lookup.Instance, m.Instr(lookup).Prev())
	for n := 0; n < maxKeyedStores && at.Value != ir.NoValue; n, at.Value = n+1, m.Instr(at).Prev() {
		in := m.Instr(at)
		if in.Op() != ir.OpBuiltin || in.Mode() != ir.Now {
			continue
		}
		removes := in.Builtin() == ir.BuiltinClear
		if in.Builtin() == ir.BuiltinDelete {
			deleted, constant := m.keyOf(at)
			removes = constant && deleted == key
		}
		if removes && m.origin(m.prog.Operand(at, 0)) == m.origin(m.prog.Operand(lookup, 0)) {
			return m.comesBetween(stores, at, lookup)
		}
	}
	return false
}

// replaces reports whether store surely comes between all the others and the
// lookup, and writes the very entry that is looked up.
func (m *thorough) replaces(store Site, others []Site, lookup Site) bool {
	_, constant := m.keyOf(store)
	return constant && m.origin(m.prog.Operand(store, 0)) == m.origin(m.prog.Operand(lookup, 0)) && m.comesBetween(others, store, lookup)
}

func (m *thorough) comesBetween(others []Site, store, read Site) bool {
	s := m.prog.Dominance(store.Instance)
	return store.Instance == read.Instance && s.Dominates(store.Value, read.Value) &&
		!slices.ContainsFunc(others, func(other Site) bool {
			return other.Instance != store.Instance || !s.Dominates(other.Value, store.Value)
		})
}

func (m *thorough) keyedEquation(lookup Site, stores []Site, k int, layout *pointer.Layout) Equation {
	e := join(zero(layout))
	if slices.ContainsFunc(m.prog.Pointers.Locs(m.prog.PointsTo(m.prog.Operand(lookup, 0))), m.modref.IsOpen) {
		e.add(unknown(layout), Everywhere)
	}
	for _, store := range stores {
		e.add(m.leaves.of(m.prog.Operand(store, 2), k, layout), store)
	}
	return e
}

// rulesOut reports whether a call is through an entry of a table, and that entry cannot be callee.
func (m *thorough) rulesOut(call Site, callee pointer.InstanceID) bool {
	op := m.Instr(call).Op()
	if op != ir.OpCallValue && op != ir.OpInvoke {
		return false
	}
	stores, known := m.storesFor(m.origin(m.prog.Operand(call, 0)))
	fn := m.prog.Instances[callee].Func
	mayRun := func(l pointer.Loc) bool {
		switch object := m.prog.Object(l); {
		case object.Opaque:
		case object.Kind == pointer.Closure:
			return object.Site.Closure() == fn
		case object.Kind == pointer.Func:
			return fn.Object == object.Name || fn.Object != nil && fn.Pkg.Fset != m.Instr(call).Func().Pkg.Fset // or a stand-in
		case object.Kind == pointer.Box:
			for in := range fn.Code(ir.Entry) {
				if in.Op() == ir.OpParam && in.Index() == 0 {
					return object.Layout == m.prog.Layout(analysed.At(callee, in.Value()))
				}
			}
		}
		return true
	}
	return known && len(stores) > 0 && !slices.ContainsFunc(stores, func(store Site) bool {
		targets := m.prog.Pointers.Locs(m.prog.PointsTo(m.prog.Operand(store, 2)))
		return len(targets) == 0 || slices.ContainsFunc(targets, mayRun)
	})
}

// indexed returns the array or slice that an OpIndex or an OpIndexAddr selects
// from, where that is made, and the index if it is a constant.
func (m *thorough) indexed(at Site, depth int) (array Site, index ir.Constant, known bool) {
	if op := m.Instr(at).Op(); op != ir.OpIndex && op != ir.OpIndexAddr {
		return at, index, false
	}
	index, known = m.keyOf(at)
	array = m.origin(m.prog.Operand(at, 0))
	if known && depth > 1 && m.readsUnwritten(array) { // perhaps a row of a literal
		if e, sole := m.indexedEquation(array, 0, m.prog.Layout(array), depth-1); sole && len(e.Inputs) == 1 && e.Inputs[0].Term.kind == termValue {
			array = m.origin(e.Inputs[0].Term.site())
		}
	}
	return array, index, known
}

// readsUnwritten reports whether an instruction loads a slice from one location that no store writes.
func (m *thorough) readsUnwritten(load Site) bool {
	if in := m.Instr(load); in.Op() != ir.OpLoad || in.Kind() != ir.KindSlice {
		return false
	}
	targets := m.prog.Pointers.Locs(m.prog.PointsTo(m.prog.Operand(load, 0)))
	return len(targets) == 1 && len(m.modref.WritesTo(targets[0])) == 0
}

// elementAddress looks through the fields of an address. It also returns the first leaf that they select.
func (m *thorough) elementAddress(address Site) (_ Site, leaf int) {
	for m.Instr(address).Op() == ir.OpFieldAddr && analysed.IsStruct(m.prog.Layout(m.prog.Operand(address, 0)).Elem()) {
		first, _ := m.prog.Layout(m.prog.Operand(address, 0)).Elem().Field(m.Instr(address).Index())
		address, leaf = m.prog.Operand(address, 0), leaf+first
	}
	return address, leaf
}

// listedElement returns leaf k of one element of a composite.
func (m *thorough) listedElement(array Site, index ir.Constant, k int, layout *pointer.Layout) Term {
	in := m.Instr(array)
	if i := int(index.Int()); 0 <= i && i < len(in.Args()) && in.Key(i) == i {
		return m.leaves.of(m.prog.Operand(array, i), k, layout)
	}
	for i := range in.Args() {
		if int64(in.Key(i)) == index.Int() {
			return m.leaves.of(m.prog.Operand(array, i), k, layout)
		}
	}
	return zero(layout)
}

// indexedEquation defines leaf k of a load of a constant index, from an array
// or a slice that has not been cut since it was made, and that only our own code can write.
func (m *thorough) indexedEquation(load Site, k int, layout *pointer.Layout, depth int) (e Equation, known bool) {
	address, first := m.elementAddress(m.prog.Operand(load, 0))
	array, index, known := m.indexed(address, depth)
	if op := m.Instr(array).Op(); !known || op != ir.OpComposite && op != ir.OpMakeSlice && op != ir.OpAlloc {
		return e, false
	}
	k += first
	id, allocated := m.prog.Pointers.Allocated(array.Instance, array.Value)
	if !allocated {
		return e, false
	}
	object := &m.prog.Pointers.Objects()[id]
	l := object.Base + object.Layout.Leaves[k].Offset
	if len(m.modref.WritesTo(l)) > maxKeyedStores || m.held[l] != nil || m.modref.IsOpen(l) { // a sort would move the elements
		return e, false
	}
	var writes []modref.Write
	var sites []Site
	replaces := false
	for _, w := range m.modref.WritesTo(l) {
		target, _ := m.elementAddress(m.prog.Operand(w.At, 0))
		same, other, isConstant := m.indexed(target, depth)
		isConstant = isConstant && same == array && m.Instr(w.At).Op() == ir.OpStore
		if (!isConstant || other.Int() == index.Int()) && !m.comesAfter(w, load) {
			replaces = isConstant && m.comesBetween(sites, w.At, load)
			writes, sites = append(writes, w), append(sites, w.At)
		}
	}
	if in := m.Instr(array); in.Op() == ir.OpAlloc && len(in.Args()) > 0 {
		array = m.origin(m.prog.Operand(array, 0))
	}
	switch op := m.Instr(array).Op(); {
	case replaces:
		e, writes = join(), writes[len(writes)-1:]
	case op == ir.OpComposite:
		e = join(m.listedElement(array, index, k, layout))
	case op == ir.OpMakeSlice, op == ir.OpAlloc:
		e = join(zero(layout))
	default:
		e = join(m.leaves.of(array, k, layout))
	}
	for _, w := range writes {
		e.add(m.locations.written(w, layout), w.At)
	}
	return e, true
}
