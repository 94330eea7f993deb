package modref

import (
	"cmp"
	"slices"
	"sort"

	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/modref/access"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// A Write says that an instruction may write one leaf of what it stores to a
// location. The call of a library writes an unknown value.
type Write struct {
	Loc  pointer.Loc
	At   analysed.Site
	Leaf int32
	Own  bool // it can only hit a variable that the running activation allocated
}

// Writers sums up the writes to a location.
type Writers uint8

// The kinds of writer. Others are all but the activation that allocated the variable.
const (
	Written Writers = 1 << iota
	WrittenConcurrently
	WrittenByOthers
	WrittenByOthersConcurrently
)

// A span is the memory under a write: a value of some layout, at each member of a set.
type span struct {
	set    pointer.Set
	layout *pointer.Layout
}

// target returns the pointer, slice, map or channel that an instruction puts values in.
// What is taken out of a map or a channel does not count: a read of one allows for zero anyway.
func (x *Index) target(at analysed.Site, in ir.Instr) (through analysed.Site, writes bool) {
	kind := access.WriteOf(in)
	if kind == access.None || kind == access.Remove {
		return at, false
	}
	through = at.With(access.Written(in).Value())
	clearsMap := in.Op() == ir.OpBuiltin && x.prog.Layout(through).Kind == ir.KindMap // of a type parameter
	return through, !clearsMap
}

// MayStore tells the operations whose writes a load can observe from those on maps and channels.
func MayStore(op ir.Op) bool { return op == ir.OpStore || op == ir.OpBuiltin }

// isListed reports whether the writes of an instruction are listed by location.
func (x *Index) isListed(in ir.Instr, targets []pointer.Loc, layout *pointer.Layout) bool {
	late := in.Op() == ir.OpBuiltin && in.Mode() != ir.Now
	return len(targets) <= MaxTargets && len(targets)*len(layout.Leaves) <= maxWritten && !late
}

// addWrite lists a write, or else opens the memory under it, unless that is among unlisted already.
func (x *Index) addWrite(at, through analysed.Site, unlisted map[span]bool) {
	in, under := x.prog.Instr(at), span{x.prog.PointsTo(through), x.prog.Layout(through).Elem()}
	targets := x.prog.Pointers.Locs(under.set)
	if x.StoresUnlisted(at) {
		x.own[at.Instance] |= WritesOpen
	}
	switch {
	case under.layout == nil:
	case x.isListed(in, targets, under.layout):
		own := in.Op() == ir.OpStore && x.prog.Allocation(through) != ir.NoValue
		for _, base := range analysed.Inside(targets) {
			for k, leaf := range under.layout.Leaves {
				x.writes = append(x.writes, Write{Loc: base + leaf.Offset, At: at, Leaf: int32(k), Own: own})
			}
		}
	case !unlisted[under]:
		unlisted[under] = true
		for _, base := range analysed.Inside(targets) {
			for _, leaf := range under.layout.Leaves {
				x.unlisted.Set(uint(base + leaf.Offset))
			}
		}
	}
}

// addLibraryWrites lists the writes that a contract allows a call. Under go or
// defer they come at some later time, so they open the memory instead.
func (x *Index) addLibraryWrites(at analysed.Site, in ir.Instr) {
	library, _ := x.prog.Library(at)
	for _, l := range analysed.Inside(x.prog.Pointers.Locs(library.Writes)) {
		if in.Mode() == ir.Now {
			x.writes = append(x.writes, Write{Loc: l, At: at})
		} else {
			x.unlisted.Set(uint(l))
		}
	}
}

func (x *Index) compareSites(a, b analysed.Site) int {
	if a.Instance == b.Instance {
		return cmp.Compare(a.Value, b.Value)
	}
	return cmp.Or(cmp.Compare(x.calls.Rank(a.Instance), x.calls.Rank(b.Instance)), cmp.Compare(a.Instance, b.Instance))
}

// sortWrites groups the writes by location, and sums up each group.
func (x *Index) sortWrites() {
	slices.SortFunc(x.writes, func(a, b Write) int {
		if a.Loc != b.Loc {
			return cmp.Compare(a.Loc, b.Loc)
		}
		return cmp.Or(x.compareSites(a.At, b.At), cmp.Compare(a.Leaf, b.Leaf))
	})
	for k, w := range x.writes {
		if !x.written.Contains(w.Loc) {
			x.written.Append(w.Loc)
			x.starts, x.writers = append(x.starts, int32(k)), append(x.writers, 0)
		}
		kinds, ifConcurrent := Written, WrittenConcurrently
		if !w.Own {
			kinds, ifConcurrent = kinds|WrittenByOthers, ifConcurrent|WrittenByOthersConcurrently
			if x.IsOpen(w.Loc) {
				x.own[w.At.Instance] |= WritesOpen
			}
		}
		if x.calls.IsConcurrent(w.At.Instance) {
			kinds |= ifConcurrent
		}
		x.writers[len(x.writers)-1] |= kinds
	}
	x.starts = append(x.starts, int32(len(x.writes)))
}

// IsOpen reports whether a location may be written by more than its listed writes.
func (x *Index) IsOpen(l pointer.Loc) bool {
	return x.unlisted.Test(uint(l)) || x.prog.Pointers.Escaped(l)
}

// Is reports whether a location has a listed write of one of the given kinds.
func (x *Index) Is(l pointer.Loc, kinds Writers) bool {
	return x.written.Contains(l) && x.writers[x.written.Rank(l)]&kinds != 0
}

// WritesTo returns the listed writes to a location. Do not modify them.
func (x *Index) WritesTo(l pointer.Loc) []Write { return x.writesToRange(l, l+1) }

func (x *Index) writesToRange(from, end pointer.Loc) []Write {
	return x.writes[x.starts[x.written.Rank(from)]:x.starts[x.written.Rank(end)]]
}

// WritesInto returns the listed writes to all the locations of an object. Do not modify them.
func (x *Index) WritesInto(object *pointer.Object) []Write {
	return x.writesToRange(object.Base, object.Base+pointer.Loc(object.Layout.Size))
}

// WritesIn returns those of the listed writes to l that lie in one instance.
func (x *Index) WritesIn(l pointer.Loc, i pointer.InstanceID) []Write {
	return x.writesBetween(l, analysed.At(i, 0), ir.Value(x.prog.Func(i).NumValues()))
}

// WritesAt returns those of the listed writes to l that one instruction makes.
func (x *Index) WritesAt(l pointer.Loc, at analysed.Site) []Write {
	return x.writesBetween(l, at, at.Value+1)
}

func (x *Index) writesBetween(l pointer.Loc, from analysed.Site, end ir.Value) []Write {
	all := x.WritesTo(l)
	search := func(at analysed.Site) int {
		return sort.Search(len(all), func(k int) bool { return x.compareSites(all[k].At, at) >= 0 })
	}
	return all[search(from):search(from.With(end))]
}

// stored returns where an instruction itself writes variables, if it does. The layout may be nil.
func (x *Index) stored(at analysed.Site) (targets []pointer.Loc, layout *pointer.Layout, stores bool) {
	in := x.prog.Instr(at)
	through, writes := x.target(at, in)
	if !writes || !MayStore(in.Op()) {
		return nil, nil, false
	}
	return x.prog.Targets(through), x.prog.Layout(through).Elem(), true
}

// Stores reports whether an instruction itself writes memory that a load can read.
func (x *Index) Stores(at analysed.Site) bool {
	_, _, stores := x.stored(at)
	return stores
}

// StoresUnlisted reports whether an instruction may write open locations that do not list it.
func (x *Index) StoresUnlisted(at analysed.Site) bool {
	targets, layout, stores := x.stored(at)
	return stores && (analysed.HasOutside(targets) || layout == nil || !x.isListed(x.prog.Instr(at), targets, layout))
}

// StoresOpen reports whether an open location is among those that an instruction is known to write.
func (x *Index) StoresOpen(at analysed.Site) bool {
	targets, layout, stores := x.stored(at)
	return stores && (layout == nil || slices.ContainsFunc(analysed.Inside(targets), func(base pointer.Loc) bool {
		return slices.ContainsFunc(layout.Leaves, func(leaf pointer.Leaf) bool { return x.IsOpen(base + leaf.Offset) })
	}))
}
