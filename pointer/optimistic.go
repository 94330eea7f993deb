package pointer

import (
	"cmp"
	"go/types"
	"iter"
	"maps"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/sparseflow/sparseflow/internal/frontend/dynamic"
	"github.com/sparseflow/sparseflow/ir"
)

// inventions is the state of [Options.Optimistic], under which outside code
// makes objects of its own in place of Outside.
type inventions struct {
	invented map[invention]Loc
	families map[ObjectID]family // of the invented objects
	lent     map[Loc][]InstanceID
	refused  map[Loc]Set   // by each object that a full set had no room for, the first such set
	hollow   []Loc         // leaves that outside code may fill, and has not
	loaded   bitset.BitSet // by node: contents that a load reads
}

// family is the origin of invented objects: a call, a parameter, or else an
// object of ours that they were put in. It has one object of each type, so
// following a linked list from outside comes to an end.
type family struct {
	instance InstanceID
	site     ir.Value
	owner    ObjectID
}

type invention struct {
	family
	layout *Layout
}

func (a *analysis) familyOf(l Loc) family {
	id := a.cells[l].object
	if f, invented := a.families[id]; invented {
		return f
	}
	if o := &a.objects[id]; o.Instance != NoInstance {
		return family{o.Instance, o.Site.Value(), id}
	}
	return family{NoInstance, ir.NoValue, id}
}

// invent makes each pointer of a value point to an opaque object.
func (a *analysis) invent(value node, l *Layout, origin family) {
	for _, leaf := range l.Leaves {
		if leaf.Layout.canPoint() && !isUnsafePointer(leaf.Layout) {
			a.include(value.plus(l.slots[leaf.Offset].pointer), a.sets.singleton(a.inventTarget(leaf.Layout, origin)))
		}
	}
}

func (a *analysis) inventTarget(pointer *Layout, origin family) Loc {
	base, known := a.invented[invention{origin, pointer}]
	if known {
		return base
	}
	o := Object{Kind: kindBehind(pointer), Opaque: true, Instance: origin.instance, Layout: pointer.Elem()}
	if o.Layout == nil {
		o.Layout = pointer
	}
	if origin.instance != NoInstance {
		o.Site = a.instances[origin.instance].Func.Instr(origin.site)
	}
	id := a.newObject(o)
	base = a.objects[id].Base
	a.invented[invention{origin, pointer}], a.families[id] = base, origin
	a.letEscape(base)
	return base
}

// crowded is the size past which a set takes no more opaque objects or arrays.
// A long chain of appends gets there, and so does a function that a whole
// program shares, whose sets would grow with every call of outside code.
const crowded = 256

// admitted returns the part of more that may join old.
func (a *analysis) admitted(old, more Set) Set {
	room := crowded - len(a.sets.locs(old))
	if len(a.sets.locs(more)) <= room {
		return more
	}
	return a.sets.filter(more, func(l Loc) bool {
		if o := a.objectAt(l); !o.Opaque && o.Kind != Array || a.sets.has(old, l) {
			return true
		}
		if room--; room < 0 && a.refused[l] == empty {
			a.refused[l] = cmp.Or(old, more)
		}
		return room >= 0
	})
}

// Refused yields in order, under [Options.Optimistic], each location that a set
// was too full to take, with what that set held. Flows through that set are lost.
func (r *Result) Refused() iter.Seq2[Loc, Set] {
	return func(yield func(Loc, Set) bool) {
		for _, l := range slices.Sorted(maps.Keys(r.a.refused)) {
			if !yield(l, r.a.refused[l]) {
				return
			}
		}
	}
}

// lend gives outside code the value at l: it may call the methods and function
// values that it finds, and fill the pointers that it can name.
func (a *analysis) lend(l Loc, layout *Layout) {
	o := *a.objectAt(l)
	a.flow(world, a.cells[l].contents, layout.pointers)
	for i, part := range layout.slots {
		at := l + Loc(i)
		if o.Kind != Box && part.layout.canPoint() && (o.Opaque || isExported(layout, Loc(i))) {
			a.hollow = append(a.hollow, at)
		}
		named, ok := part.layout.Type.(*types.Named)
		if !ok || o.Opaque || a.packages[named.Obj().Pkg()] == nil {
			continue
		}
		for m := range named.Methods() {
			_, byAddress := types.Unalias(m.Signature().Recv().Type()).(*types.Pointer)
			if !m.Exported() || dynamic.IsGeneric(m) || byAddress && o.Kind == Box {
				continue
			}
			switch callee := a.lendMethod(at, m); {
			case callee == NoInstance:
			case byAddress:
				a.include(a.instances[callee].params, a.sets.singleton(at))
			default:
				a.flow(a.instances[callee].params, a.cells[at].contents, part.layout.pointers)
			}
		}
	}
}

func (a *analysis) lendMethod(receiver Loc, m *types.Func) InstanceID {
	f, owner := a.declared(m, nil, nil), ObjectID(0)
	if f.fn == nil {
		return NoInstance
	}
	if a.PerObject != nil && a.PerObject(m) {
		owner = a.cells[receiver].object
	}
	id := a.selectInstance(f, noSite, owner)
	a.enterInstance(id, 1)
	if !slices.Contains(a.lent[receiver], id) {
		a.lent[receiver] = append(a.lent[receiver], id)
	}
	return id
}

// Lent returns, under [Options.Optimistic], the methods that outside code may
// call on the value at l. Each is FromOutside.
func (r *Result) Lent(l Loc) []InstanceID { return r.a.lent[l] }

// isExported reports whether no unexported field lies on the way to offset. The key
// and the value of a map belong to no package.
func isExported(l *Layout, offset Loc) bool {
	exported := true
	l.descend(offset, func(f *types.Var) {
		exported = exported && (f == nil || f.Exported() || f.Embedded() || f.Pkg() == nil)
	})
	return exported
}

// fillHollows invents what is loaded from memory that outside code has made, or
// that only it can have filled. It reports whether there was any.
func (a *analysis) fillHollows() (filled bool) {
	a.hollow = slices.DeleteFunc(a.hollow, func(l Loc) bool {
		contents := a.cells[l].contents
		if !a.objectAt(l).Opaque && a.setOf(contents) != empty {
			return true
		}
		if !a.loaded.Test(uint(contents)) {
			return false
		}
		a.invent(contents, a.slotAt(l).layout, a.familyOf(l))
		filled = true
		return true
	})
	return filled
}
