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

// This file holds what only a search for bugs needs: [Options.Optimistic], and
// the options by which a client overrides the analysis. The other files reach
// it only through the fields that installClientOptions sets, and [Object.Opaque].

func installClientOptions(s *solver, opts Options) {
	s.instances.cloning.focus, s.instances.cloning.focusBudget = opts.Focus, newBudget(opts.FocusBudget)
	s.functions.standIn, s.calls.hidden, s.roots.picked = opts.StandIn, opts.Bodiless, opts.Enter
	if opts.Bodiless != nil {
		s.exposed.wholeProgram = false
	}
	if !opts.Optimistic {
		return
	}
	o := &optimistic{
		outside: s.outside, heap: s.heap, perObject: opts.PerObject,
		invented: map[invention]Loc{}, families: map[ObjectID]family{}, lent: map[Loc][]InstanceID{}, refused: map[Loc]Set{},
	}
	s.optimistic, s.outside.optimistic, s.heap.optimistic = o, o, o
	s.exposed.disabled, s.graph.Admit = true, o.admitted
	s.layouts.Incomplete, s.library.models = false, nil
	s.graph.Seed(world, empty)
}

// isInFocus reports whether a function is picked by Focus, or is called from an
// instance in focus, or is called by outside code on an object that one made.
func isInFocus(is *instances, f function, site callSite, object ObjectID) bool {
	origin := is.heap.objects[object].Instance
	if site != noCaller {
		origin = site.caller
	}
	return is.cloning.focus != nil && (origin != NoInstance && is.all[origin].inFocus || is.cloning.focus(f.body))
}

// optimistic is outside code that makes objects of its own in place of Outside.
type optimistic struct {
	outside   *outside
	heap      *heap
	perObject func(*types.Func) bool

	invented map[invention]Loc
	families map[ObjectID]family // of the invented objects
	lent     map[Loc][]InstanceID
	refused  map[Loc]Set   // by each object that a full set had no room for, the first such set
	unset    []Loc         // leaves that outside code may fill, and has not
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

func (o *optimistic) familyOf(l Loc) family {
	id := o.heap.objectOf(l)
	if f, invented := o.families[id]; invented {
		return f
	}
	if object := &o.heap.objects[id]; object.Instance != NoInstance {
		return family{object.Instance, object.Site.Value(), id}
	}
	return family{NoInstance, ir.NoValue, id}
}

// invent makes each pointer of a value point to an opaque object.
func (o *optimistic) invent(value node, l *Layout, origin family) {
	for _, leaf := range l.Leaves {
		if leaf.Layout.CanPoint() && !leaf.Layout.IsUnsafePointer() {
			o.heap.graph.Include(value.Plus(l.Slots[leaf.Offset].Pointer), o.heap.sets.Singleton(o.inventTarget(leaf.Layout, origin)))
		}
	}
}

func (o *optimistic) inventTarget(pointer *Layout, origin family) Loc {
	base, known := o.invented[invention{origin, pointer}]
	if known {
		return base
	}
	object := Object{Kind: kindBehind(pointer), Opaque: true, Instance: origin.instance, Layout: pointer.Elem()}
	if object.Layout == nil {
		object.Layout = pointer
	}
	if origin.instance != NoInstance {
		object.Site = o.outside.instances.all[origin.instance].Func.Instr(origin.site)
	}
	base = o.heap.add(object)
	o.invented[invention{origin, pointer}], o.families[o.heap.objectOf(base)] = base, origin
	o.heap.letEscape(base)
	return base
}

// crowded is the size past which a set takes no more opaque objects or arrays.
// A long chain of appends gets there, and so does a function that a whole
// program shares, whose sets would grow with every call of outside code.
const crowded = 256

// admitted returns the part of more that may join old.
func (o *optimistic) admitted(old, more Set) Set {
	room := crowded - len(o.heap.sets.Locs(old))
	if len(o.heap.sets.Locs(more)) <= room {
		return more
	}
	return o.heap.sets.Filter(more, func(l Loc) bool {
		if object := o.heap.objectAt(l); !object.Opaque && object.Kind != Array || o.heap.sets.Has(old, l) {
			return true
		}
		room--
		if room < 0 && o.refused[l] == empty {
			o.refused[l] = cmp.Or(old, more)
		}
		return room >= 0
	})
}

// Refused yields in order, under [Options.Optimistic], each location that a set
// was too full to take, with what that set held. Flows through that set are lost.
func (r *Result) Refused() iter.Seq2[Loc, Set] {
	return func(yield func(Loc, Set) bool) {
		if r.optimistic == nil {
			return
		}
		for _, l := range slices.Sorted(maps.Keys(r.optimistic.refused)) {
			if !yield(l, r.optimistic.refused[l]) {
				return
			}
		}
	}
}

// lend gives outside code the value at l: it may call the methods and function
// values that it finds, and fill the pointers that it can name.
func (o *optimistic) lend(l Loc, value *Layout) {
	object := *o.heap.objectAt(l)
	o.heap.graph.Flow(world, o.heap.contents(l), value.Pointers)
	for i, part := range value.Slots {
		at := l + Loc(i)
		if object.Kind != Box && part.Layout.CanPoint() && (object.Opaque || isExported(value, Loc(i))) {
			o.unset = append(o.unset, at)
		}
		named, ok := part.Layout.Type.(*types.Named)
		if !ok || object.Opaque || !o.outside.functions.isLoaded(named.Obj().Pkg()) {
			continue
		}
		for m := range named.Methods() {
			_, byAddress := types.Unalias(m.Signature().Recv().Type()).(*types.Pointer)
			if !m.Exported() || dynamic.IsGeneric(m) || byAddress && object.Kind == Box {
				continue
			}
			switch callee := o.lendMethod(at, m); {
			case callee == NoInstance:
			case byAddress:
				o.heap.graph.Include(o.outside.instances.all[callee].params, o.heap.sets.Singleton(at))
			default:
				o.heap.graph.Flow(o.outside.instances.all[callee].params, o.heap.contents(at), part.Layout.Pointers)
			}
		}
	}
}

func (o *optimistic) lendMethod(receiver Loc, m *types.Func) InstanceID {
	f, owner := o.outside.functions.declared(m, nil, nil), ObjectID(0)
	if f.body == nil {
		return NoInstance
	}
	if o.perObject != nil && o.perObject(m) {
		owner = o.heap.objectOf(receiver)
	}
	id := o.outside.instances.choose(f, noCaller, owner)
	o.outside.enterInstance(id, 1)
	if !slices.Contains(o.lent[receiver], id) {
		o.lent[receiver] = append(o.lent[receiver], id)
	}
	return id
}

// Lent returns, under [Options.Optimistic], the methods that outside code may
// call on the value at l. Each is FromOutside.
func (r *Result) Lent(l Loc) []InstanceID {
	if r.optimistic == nil {
		return nil
	}
	return r.optimistic.lent[l]
}

// isExported reports whether no unexported field lies on the way to offset. The key
// and the value of a map belong to no package.
func isExported(l *Layout, offset Loc) bool {
	exported := true
	l.Descend(offset, func(f *types.Var) {
		exported = exported && (f == nil || isVisible(f))
	})
	return exported
}

// fillUnset invents what is loaded from memory that outside code has made, or
// that only it can have filled. It reports whether there was any.
func (o *optimistic) fillUnset() (filled bool) {
	o.unset = slices.DeleteFunc(o.unset, func(l Loc) bool {
		contents := o.heap.contents(l)
		if !o.heap.objectAt(l).Opaque && o.heap.graph.SetOf(contents) != empty {
			return true
		}
		if !o.loaded.Test(uint(contents)) {
			return false
		}
		o.invent(contents, o.heap.slotAt(l).Layout, o.familyOf(l))
		filled = true
		return true
	})
	return filled
}

func (o *optimistic) noteLoad(contents node, count int32) {
	for i := range count {
		o.loaded.Set(uint(contents.Plus(i)))
	}
}

// unbox invents the values of some opaque boxes.
func (o *optimistic) unbox(value node, l *Layout, boxes Set) {
	for _, box := range o.heap.sets.Locs(boxes) {
		o.invent(value, l, o.familyOf(box))
	}
}

// shareVariables lets importers set the exported variables of a library.
func shareVariables(r *roots, pkg *ir.Package) {
	if r.hasMain {
		return
	}
	for _, name := range pkg.Types.Scope().Names() {
		if v, ok := pkg.Types.Scope().Lookup(name).(*types.Var); ok && v.Exported() {
			r.shareWithGo(v)
		}
	}
}
