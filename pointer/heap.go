package pointer

import (
	"go/types"

	"github.com/sparseflow/sparseflow/internal/engine/rankset"
	"github.com/sparseflow/sparseflow/pointer/internal/layout"
	"github.com/sparseflow/sparseflow/pointer/internal/limit"
	"github.com/sparseflow/sparseflow/pointer/internal/locset"
)

// heap numbers the objects and their locations, and connects loads and stores
// to the nodes of their contents.
type heap struct {
	graph   *constraintGraph
	sets    *locset.Table
	layouts *layout.Table

	objects    []Object
	firstNodes []node           // by object; the nodes of its contents are consecutive
	bases      rankset.Set[Loc] // of the objects but the World, so that a location has no entry of its own
	numLocs    int
	globals    map[types.Object]Loc
	funcValues map[function]Loc
	hubs       map[hubKey]node
}

func newHeap(graph *constraintGraph, sets *locset.Table, layouts *layout.Table) *heap {
	return &heap{
		graph: graph, sets: sets, layouts: layouts,
		objects:    []Object{{Kind: World, Instance: NoInstance, Layout: layouts.Of(types.Typ[types.Invalid])}},
		firstNodes: []node{world}, numLocs: 1,
		globals: map[types.Object]Loc{}, funcValues: map[function]Loc{}, hubs: map[hubKey]node{},
	}
}

// add gives an object its locations, and returns the first.
func (h *heap) add(o Object) Loc {
	if h.numLocs > limit.Locations {
		limit.Exceed("it has more than %d locations", limit.Locations)
	}
	o.Base = Loc(h.numLocs)
	h.objects, h.firstNodes = append(h.objects, o), append(h.firstNodes, h.graph.NewNodes(o.Layout.Pointers))
	h.bases.Append(o.Base)
	h.numLocs += len(o.Layout.Slots)
	return o.Base
}

func (h *heap) objectOf(l Loc) ObjectID { return ObjectID(h.bases.Rank(l + 1)) }

// objectAt returns the object that l is a part of. It is valid until the next add.
func (h *heap) objectAt(l Loc) *Object { return &h.objects[h.objectOf(l)] }

func (h *heap) slotAt(l Loc) layout.Slot {
	o := h.objectAt(l)
	return o.Layout.Slots[l-o.Base]
}

// contents returns the nodes of the value at l: that of the first leaf at or after l that can point.
func (h *heap) contents(l Loc) node {
	id := h.objectOf(l)
	o := &h.objects[id]
	return h.firstNodes[id].Plus(o.Layout.Slots[l-o.Base].Pointer)
}

// global returns the location of a package variable. One of a package that is
// not loaded has escaped.
func (h *heap) global(v types.Object, loaded bool) Loc {
	base, known := h.globals[v]
	if !known {
		base = h.add(Object{Kind: Global, Instance: NoInstance, Layout: h.layouts.Of(v.Type()), Name: v})
		h.globals[v] = base
		if !loaded {
			h.letEscape(base)
		}
	}
	return base
}

// funcValue returns the location of a declared function, of the given type.
func (h *heap) funcValue(f function, typ *Layout) Loc {
	base, known := h.funcValues[f]
	if !known {
		base = h.add(Object{Kind: Func, Instance: NoInstance, Layout: typ, Name: f.object, code: &callable{f, typ}})
		h.funcValues[f] = base
	}
	return base
}

// noClosure is the closure of a function that has no bindings.
const noClosure ObjectID = 0

// closureAt returns the object of the function value l if it has bindings.
func (h *heap) closureAt(l Loc) ObjectID {
	if h.objectAt(l).Kind != Closure {
		return noClosure
	}
	return h.objectOf(l)
}

// letEscape has l escape in the next wave.
func (h *heap) letEscape(l Loc) { h.graph.Include(world, h.sets.Singleton(l)) }

// hubKey names a node that stands between a set of locations and all the loads
// from it, or all the stores. N accesses to M locations then take N+M edges.
type hubKey struct {
	set      Set
	offset   Loc
	pointers int32
	kind     useKind
}

// minHubSize is the size of the smallest set that is worth a hub.
const minHubSize = 4

// load makes a value of type l include the contents of each of addresses.
func (h *heap) load(value node, l *Layout, addresses Set) {
	h.access(use{kind: useLoad, other: value, layout: l}, addresses)
}

// access adds the edges of a useLoad or a useStore at some addresses.
func (h *heap) access(u use, addresses Set) {
	locs, count := h.sets.Locs(addresses), u.layout.Pointers
	connect := func(value, memory node) {
		if u.kind == useStore {
			h.graph.Flow(memory, value, count)
		} else {
			h.graph.Flow(value, memory, count)
		}
	}
	value := u.other
	if len(locs) >= minHubSize {
		key := hubKey{addresses, u.offset, count, u.kind}
		hub, known := h.hubs[key]
		if !known {
			hub = h.graph.NewNodes(count)
			h.hubs[key] = hub
		}
		connect(value, hub)
		if known {
			return
		}
		value = hub
	}
	h.graph.Charge(len(locs))
	for _, l := range locs {
		if l == Outside {
			connect(value, world)
			continue
		}
		connect(value, h.contents(l+u.offset))
	}
}
