package modref

import (
	"cmp"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/modref/reach"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// A Region is some of the code of one function, such as a loop. It says which
// loads of that function read the same for as long as control stays in it.
//
// In a race-free run, another goroutine's write shows only after a
// synchronisation. So a region without one is judged by its own writes and its
// callees'. In any other, a load is stable only if nothing but its own
// activation can write the location.
type Region struct {
	index *Index
	parts []regionPart // one for each instance of the function
}

type regionPart struct {
	instance   pointer.InstanceID
	written    []pointer.Loc
	calls      []Reach
	storesOpen bool
	unsorted   bool
}

// NewRegion returns an empty region of a function.
func (x *Index) NewRegion(fn *ir.Func) *Region {
	r := &Region{index: x}
	for _, i := range x.prog.Pointers.InstancesOf(fn) {
		r.parts = append(r.parts, regionPart{instance: i, unsorted: true})
	}
	return r
}

// Add puts an instruction in the region.
func (r *Region) Add(in ir.Instr) {
	for k := range r.parts {
		part := &r.parts[k]
		at := analysed.At(part.instance, in.Value())
		runs := r.index.ReachOf(at)
		if r.index.StoresUnlisted(at) {
			runs = runs.With(WritesOpen)
		}
		if !runs.IsEmpty() {
			part.calls = append(part.calls, runs)
		}
		if MayStore(in.Op()) || RunsCode(in) {
			for _, w := range r.index.writesBy(at) {
				part.written = append(part.written, w.Loc)
			}
			part.storesOpen = part.storesOpen || r.index.StoresOpen(at)
		}
		part.unsorted = true
	}
}

// Absorb adds all of another region of the same function.
func (r *Region) Absorb(other *Region) {
	for k, from := range other.parts {
		part := &r.parts[k]
		part.written, part.calls = append(part.written, from.written...), append(part.calls, from.calls...)
		part.storesOpen, part.unsorted = part.storesOpen || from.storesOpen, true
	}
}

// MayChange reports whether what a load reads may change while control is in
// the region, if its address is from before the region was entered.
func (r *Region) MayChange(load ir.Instr) bool {
	for k := range r.parts {
		part := &r.parts[k]
		if part.unsorted {
			slices.Sort(part.written)
			part.written, part.calls, part.unsorted = slices.Compact(part.written), []Reach{reach.Union(part.calls...)}, false
		}
		if r.mayChange(part, analysed.At(part.instance, load.Args()[0])) {
			return true
		}
	}
	return len(r.parts) == 0
}

func (r *Region) mayChange(part *regionPart, address analysed.Site) bool {
	x, runs := r.index, part.calls[0]
	targets, elem := x.prog.Targets(address), x.prog.Layout(address).Elem()
	synchronises := runs.May(Synchronises | reach.Polls)
	openMayChange := synchronises || runs.May(WritesOpen)
	if len(targets) == 0 || elem == nil || analysed.HasOutside(targets) && (openMayChange || part.storesOpen) {
		return true
	}
	racers := Written
	if x.prog.Allocation(address) != ir.NoValue {
		racers = WrittenByOthers
	}
	for _, base := range analysed.Inside(targets) {
		for _, leaf := range elem.Leaves {
			l := base + leaf.Offset
			_, written := slices.BinarySearch(part.written, l)
			if written || x.MayWrite(runs, l) || openMayChange && x.IsOpen(l) || synchronises && x.Is(l, racers) {
				return true
			}
		}
	}
	return false
}

// writesBy returns the listed writes of one instruction.
func (x *Index) writesBy(at analysed.Site) []Write {
	compare := func(w Write, at analysed.Site) int {
		return cmp.Or(cmp.Compare(w.At.Instance, at.Instance), cmp.Compare(w.At.Value, at.Value))
	}
	if x.bySite == nil {
		x.bySite = slices.Clone(x.writes)
		slices.SortFunc(x.bySite, func(a, b Write) int { return compare(a, b.At) })
	}
	first, _ := slices.BinarySearchFunc(x.bySite, at, compare)
	end, _ := slices.BinarySearchFunc(x.bySite, at.With(at.Value+1), compare)
	return x.bySite[first:end]
}
