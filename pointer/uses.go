package pointer

import (
	"go/types"

	"github.com/sparseflow/sparseflow/internal/frontend/dynamic"
	"github.com/sparseflow/sparseflow/ir"
)

// use is a constraint that acts on each location that a node points to.
type use struct {
	kind   useKind
	offset Loc  // from the location to the field that is meant
	other  node // what is loaded or stored, or the result
	site   siteID
	layout *Layout // of other; for usePun, of the field
}

type useKind uint8

const (
	useLoad useKind = iota
	useStore
	useAddress  // other points to the field
	useAssert   // other is the interface, asserted to layout
	usePun      // unsafe code gets the address of the field
	useCall     // site calls the function
	useCallback // the outside code that site runs calls the function
	useInvoke   // site calls a method of the interface
)

// hubKey names a node that stands between a set of locations and all the loads
// from it, or all the stores. N accesses to M locations then take N+M edges.
type hubKey struct {
	set      Set
	offset   Loc
	pointers int32
	kind     useKind
}

const minHubSize = 4

type assertion struct {
	set Set
	to  *Layout
}

func (a *analysis) addUse(n node, u use) {
	if n == nowhere {
		return
	}
	if n = a.find(n); n != world {
		a.uses = append(a.uses, u)
		a.vertices[n].uses = a.push(int32(len(a.uses)-1), a.vertices[n].uses)
	}
	if set := a.vertices[n].set; set != empty {
		a.apply(u, set)
	}
}

func (a *analysis) apply(u use, set Set) {
	a.work++
	switch u.kind {
	case useLoad, useStore:
		a.access(u, set)
	case useAddress:
		a.include(u.other, a.sets.shift(set, u.offset))
	case useAssert:
		a.assert(u, set)
	case usePun:
		a.pun(set, u.layout)
	case useCall:
		for _, l := range a.sets.locs(set) {
			a.callValue(u.site, l)
		}
	case useCallback:
		for _, l := range a.sets.locs(set) {
			a.callBack(u.site, l)
		}
	case useInvoke:
		for _, boxes := range a.byDynamicType(set) {
			a.invoke(u.site, boxes)
		}
	}
}

func (a *analysis) access(u use, set Set) {
	locs, count := a.sets.locs(set), u.layout.pointers
	connect := func(value, memory node) {
		if u.kind == useStore {
			value, memory = memory, value
		}
		a.flow(value, memory, count)
	}
	value := u.other
	if len(locs) >= minHubSize {
		key := hubKey{set, u.offset, count, u.kind}
		hub, known := a.hubs[key]
		if !known {
			hub = a.newNodes(count)
			a.hubs[key] = hub
		}
		if connect(value, hub); known {
			return
		}
		value = hub
	}
	a.work += len(locs)
	for _, l := range locs {
		if l == Outside {
			connect(value, world)
			continue
		}
		contents := a.cells[l+u.offset].contents
		connect(value, contents)
		if a.Optimistic && u.kind == useLoad {
			for i := range count {
				a.loaded.Set(uint(contents.plus(i)))
			}
		}
	}
}

func (a *analysis) assert(u use, set Set) {
	passed := a.passing(set, u.layout)
	if u.layout.Kind == ir.KindInterface {
		a.include(u.other, passed)
		return
	}
	for _, boxes := range a.byDynamicType(passed) {
		if first := a.sets.locs(boxes)[0]; !a.objectAt(first).Opaque {
			a.access(use{kind: useLoad, other: u.other, layout: u.layout}, boxes)
			continue
		}
		for _, l := range a.sets.locs(boxes) {
			a.invent(u.other, u.layout, a.familyOf(l))
		}
	}
}

// byDynamicType splits a set of boxes, in the order of each part's first member.
// Outside is a part of its own, and no part mixes opaque boxes with others.
func (a *analysis) byDynamicType(boxes Set) []Set {
	parts, known := a.partitions[boxes]
	if known {
		return parts
	}
	var groups [][]Loc
	index := map[*Layout]int{}
	for _, l := range a.sets.locs(boxes) {
		dynamic := a.objectAt(l).Layout
		if a.objectAt(l).Opaque {
			dynamic = nil
		}
		if _, met := index[dynamic]; !met {
			index[dynamic], groups = len(groups), append(groups, nil)
		}
		groups[index[dynamic]] = append(groups[index[dynamic]], l)
	}
	for _, group := range groups {
		parts = append(parts, a.sets.intern(group))
	}
	a.partitions[boxes] = parts
	return parts
}

// passing returns the boxes for which an assertion to a type may succeed.
func (a *analysis) passing(boxes Set, to *Layout) Set {
	passed, known := a.assertions[assertion{boxes, to}]
	if !known {
		passed = a.sets.filter(boxes, func(l Loc) bool {
			box := a.objectAt(l)
			return l == Outside || box.Opaque || box.Layout == to || to.Kind == ir.KindInterface && a.implements(box.Layout, to)
		})
		a.assertions[assertion{boxes, to}] = passed
	}
	return passed
}

// implements reports whether t may implement iface. Where either is open, only
// the names of the methods count.
func (a *analysis) implements(t, iface *Layout) bool {
	does, known := a.implementations[[2]*Layout{t, iface}]
	if known || a.incomplete {
		return does || a.incomplete
	}
	methods, _ := iface.Type.Underlying().(*types.Interface)
	does = true
	for m := range methods.Methods() {
		found := a.methodSet(t).Lookup(m.Pkg(), m.Name())
		if found == nil || !t.open && !iface.open && !types.Identical(found.Obj().Type(), m.Type()) {
			does = false
			break
		}
	}
	a.implementations[[2]*Layout{t, iface}] = does
	return does
}

func (a *analysis) methodSet(t *Layout) *types.MethodSet {
	set := a.methodSets[t]
	if set == nil {
		set = types.NewMethodSet(dynamic.Receiver(t.Type))
		a.methodSets[t] = set
	}
	return set
}
