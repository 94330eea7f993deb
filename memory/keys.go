package memory

import (
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// This file tells apart the entries of a map by their constant keys, in a thorough model.

// maxKeyedStores bounds the stores that one lookup sorts through.
const maxKeyedStores = 256

func (m *Model) origin(of Site) Site {
	for range maxSteps * maxSteps {
		in := m.Instr(of)
		if isCopy(in.Op()) {
			of = m.operand(of, 0)
			continue
		}
		callers := m.Callers(of.Instance)
		if in.Op() != ir.OpParam || len(callers) != 1 || m.IsRoot(of.Instance) {
			break
		}
		arg, boxed := m.argument(callers[0], in.Index())
		if boxed {
			break
		}
		of = arg
	}
	return of
}

// keyOf returns the key of a lookup or of a store to a map, if it is a constant.
func (m *Model) keyOf(at Site) (ir.Constant, bool) {
	in := m.Instr(m.origin(m.operand(at, 1)))
	if kind := in.Kind(); in.Op() == ir.OpConst && (kind == ir.KindString || kind.IsInteger()) {
		return in.Const(), true
	}
	return ir.Constant{}, false
}

// storesFor returns the stores whose value a lookup may yield, if it is a lookup
// of a constant key in maps that only stores have filled.
func (m *Model) storesFor(lookup Site) (stores []Site, known bool) {
	if !m.thorough || m.Instr(lookup).Op() != ir.OpLookup {
		return nil, false
	}
	key, constant := m.keyOf(lookup)
	targets := m.pts.Locs(m.pointsTo(m.operand(lookup, 0)))
	if !constant || len(targets) == 0 || hasOutside(targets) {
		return nil, false
	}
	budget := maxKeyedStores
	for _, base := range targets {
		object := m.object(base)
		if object.Opaque || object.Kind != pointer.Map || len(object.Layout.Leaves) == 0 {
			return nil, false
		}
		l := base + object.Layout.Leaves[0].Offset // the key, which every store writes
		if budget -= len(m.writesTo(l)); budget < 0 || m.held[l] != nil {
			return nil, false
		}
		for _, w := range m.writesTo(l) {
			if w.leaf < 0 {
				return nil, false
			}
			if other, constant := m.keyOf(w.at); (!constant || other == key) && !slices.Contains(stores, w.at) {
				stores = append(stores, w.at)
			}
		}
	}
	if last := len(stores) - 1; last > 0 && m.replaces(stores[last], stores[:last], lookup) {
		return stores[last:], true
	}
	return stores, true
}

// replaces reports whether store surely comes between all the others and the
// lookup, and writes the very entry that is looked up.
func (m *Model) replaces(store Site, others []Site, lookup Site) bool {
	if _, constant := m.keyOf(store); !constant || store.Instance != lookup.Instance {
		return false
	}
	s := m.shape(m.instances[store.Instance].Func)
	return m.origin(m.operand(store, 0)) == m.origin(m.operand(lookup, 0)) && s.dominates(store.Value, lookup.Value) &&
		!slices.ContainsFunc(others, func(other Site) bool {
			return other.Instance != store.Instance || !s.dominates(other.Value, store.Value)
		})
}

func (m *Model) keyedEquation(lookup Site, stores []Site, k int, layout *pointer.Layout) Equation {
	e := join(zero(layout))
	if slices.ContainsFunc(m.pts.Locs(m.pointsTo(m.operand(lookup, 0))), m.isOpen) {
		e.add(unknown(layout), Everywhere)
	}
	for _, store := range stores {
		e.add(m.leaf(m.operand(store, 2), k, layout), store)
	}
	return e
}
