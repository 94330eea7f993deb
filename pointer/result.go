package pointer

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer/internal/locset"
)

// Result answers questions about a program. It is not safe for concurrent use.
type Result struct {
	sets      *locset.Table
	escaped   *locset.Escaped
	graph     *constraintGraph
	heap      *heap
	instances *instances
	calls     *calls
}

// Instances returns the instances, by InstanceID. Do not modify them.
func (r *Result) Instances() []Instance { return r.instances.all }

// InstancesOf returns the instances of fn. There is none if no run calls it.
func (r *Result) InstancesOf(fn *ir.Func) []InstanceID { return r.instances.byFunc[fn] }

// Bindings returns the closures that instance i runs as. Its OpFreeVar k reads
// their field k.
func (r *Result) Bindings(i InstanceID) []ObjectID { return r.instances.all[i].closures }

// Layout returns the layout of v's type, with the type arguments of i put in.
func (r *Result) Layout(i InstanceID, v ir.Value) *Layout {
	in := &r.instances.all[i]
	return r.instances.layoutOf(in, in.Func.Instr(v))
}

// Objects returns the objects, by ObjectID. Do not modify them.
func (r *Result) Objects() []Object { return r.heap.objects }

// Allocated returns the object that instruction v makes in instance i, if any.
func (r *Result) Allocated(i InstanceID, v ir.Value) (ObjectID, bool) {
	allocated := r.instances.all[i].allocated
	at, found := slices.BinarySearchFunc(allocated, v, func(o ObjectID, v ir.Value) int { return cmp.Compare(r.heap.objects[o].Site.Value(), v) })
	if !found {
		return 0, false
	}
	return allocated[at], true
}

// Position returns where an object is allocated or declared, if that is known.
func (r *Result) Position(id ObjectID) token.Position {
	switch o := &r.heap.objects[id]; {
	case o.Instance != NoInstance:
		return o.Site.Position()
	case o.Name != nil:
		return r.calls.functions.wrappers.Position(o.Name.Pos())
	}
	return token.Position{}
}

// NumLocs returns one more than the highest Loc.
func (r *Result) NumLocs() int { return r.heap.numLocs }

// ObjectOf returns the object that l is a part of.
func (r *Result) ObjectOf(l Loc) ObjectID { return r.heap.objectOf(l) }

// LayoutAt returns the type of l, which is never an array.
func (r *Result) LayoutAt(l Loc) *Layout { return r.heap.slotAt(l).Layout }

// Escaped reports whether outside code can reach l. It may then read and write
// it, but only read a Box and only call a Closure or a Func.
func (r *Result) Escaped(l Loc) bool { return r.escaped.Has(l) }

// Summary reports whether l stands for many cells of one allocation, as it does
// in an array, a map or a channel.
func (r *Result) Summary(l Loc) bool {
	kind := r.heap.objectAt(l).Kind
	return kind == World || kind == Array || kind == Map || kind == Chan || r.heap.slotAt(l).InArray
}

// Name spells a location as its object and its path.
func (r *Result) Name(l Loc) string { return r.heap.objectAt(l).String() + r.Path(l) }

// Path spells the way from l's object to l, such as ".items[*].next".
func (r *Result) Path(l Loc) string { return r.heap.objectAt(l).path(l) }

// Locs returns the members of a set in order, so Outside comes first. Do not
// modify them.
func (r *Result) Locs(s Set) []Loc { return r.sets.Locs(s) }

// PointsTo returns what v may refer to in instance i: for a slice its elements,
// for an interface its boxes, for a function value its closures. Nil is in no
// set, and a set that holds Outside lists no escaped location besides.
// The set of a struct or an array is empty: see LeafPointsTo.
func (r *Result) PointsTo(i InstanceID, v ir.Value) Set {
	if r.instances.all[i].values[v].node == nowhere || !r.Layout(i, v).CanPoint() {
		return empty
	}
	return r.LeafPointsTo(i, v, 0)
}

// LeafPointsTo is PointsTo for one of the leaves of v's layout.
func (r *Result) LeafPointsTo(i InstanceID, v ir.Value, leaf int) Set {
	l, val := r.Layout(i, v), r.instances.all[i].values[v]
	s := l.Slots[l.Leaves[leaf].Offset]
	if !s.Layout.CanPoint() {
		return empty
	}
	return r.escaped.Canonical(r.sets.Shift(r.graph.SetOf(val.node.Plus(s.Pointer)), val.offset))
}

// Contents returns what the leaf l may point to.
func (r *Result) Contents(l Loc) Set {
	if l != Outside && !r.LayoutAt(l).CanPoint() {
		return empty
	}
	return r.escaped.Canonical(r.graph.SetOf(r.heap.contents(l)))
}

// Contains reports whether l is in s, be it as one of those that Outside stands for.
func (r *Result) Contains(s Set, l Loc) bool {
	return r.sets.Has(s, l) || r.sets.HasOutside(s) && r.Escaped(l)
}

// MayAlias reports whether pointers with these sets may refer to overlapping
// memory, as a struct and one of its fields do.
func (r *Result) MayAlias(s, t Set) bool { return r.covers(s, t) || r.covers(t, s) }

// covers reports whether a member of inner lies in a member of outer.
func (r *Result) covers(outer, inner Set) bool {
	locs := r.Locs(inner)
	return slices.ContainsFunc(r.Locs(outer), func(l Loc) bool {
		size := r.LayoutAt(l).Size
		if at, _ := slices.BinarySearch(locs, l); at < len(locs) && locs[at] < l+Loc(size) {
			return true
		}
		return r.sets.HasOutside(inner) && r.escaped.HasAny(l, size)
	})
}

// Callees returns the instances that a call may start, and whether it may run
// outside code. If so it may also reach any instance that is FromOutside or
// CalledBack, listed or not. A function whose contract applies counts as outside
// code, with or without a body, and [Result.Library] says what it does.
//
// The operands of the call are the parameters of each callee, less the function
// of an OpCallValue. For an OpInvoke on an interface, parameter 0 is the
// contents of those boxes of operand 0 that have the parameter's layout.
func (r *Result) Callees(i InstanceID, call ir.Value) (callees []InstanceID, outside bool) {
	id := r.calls.find(i, call)
	s := &r.calls.sites[id]
	return s.callees, s.outside || r.calls.library.calls[id] != nil
}

// Library returns what a call does by the contracts in [Options.Models], if any applies.
func (r *Result) Library(i InstanceID, call ir.Value) (LibraryCall, bool) {
	id := r.calls.find(i, call)
	return r.calls.library.describe(id, r.calls.sites[id].outside)
}

// Unseen returns the functions without a body that a call may run, and whether
// it may also run a function value or a method that outside code supplied.
func (r *Result) Unseen(i InstanceID, call ir.Value) (funcs []*types.Func, unknown bool) {
	id := r.calls.find(i, call)
	s := &r.calls.sites[id]
	if in := r.instances.all[i].Func.Instr(call); id != noSite && len(s.callees) == 0 && in.Op() == ir.OpCall {
		return []*types.Func{calledObject(in).Origin()}, false
	}
	return r.calls.bodiless[id], s.unknown
}
