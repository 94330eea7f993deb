package memssa

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/modref"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// A Root is where an access path starts: at a package variable, or at a pointer
// that is not known to equal any earlier one.
type Root struct {
	Value  ir.Value         // NoValue for a package variable
	Global pointer.ObjectID // that variable
}

// IsGlobal reports whether the root is a package variable.
func (r Root) IsGlobal() bool { return r.Value == ir.NoValue }

// An Address is a root, and the first of the leaves behind it that a pointer points to.
type Address struct {
	Root Root
	Leaf int32
}

// A Cell is one leaf of the one variable that a root addresses, however many
// objects the root may point to. So a store to a cell is a strong update.
type Cell struct {
	Instance pointer.InstanceID
	Address
}

// RootSite returns the instruction that computes the root, which must not be global.
func (c Cell) RootSite() analysed.Site { return analysed.At(c.Instance, c.Root.Value) }

// AddressOf returns the address that a pointer holds. For a function value, its root is a closure if that is known.
func (s *Form) AddressOf(p analysed.Site) Address { return s.frame(p.Instance).addresses[p.Value] }

// Inputs returns the first read of each parameter and then of each binding, or NoValue if there is none.
func (s *Form) Inputs(i pointer.InstanceID) []ir.Value {
	f := s.frame(i)
	return slices.Concat(f.params, f.freeVars)
}

// CellAt returns leaf k of what a pointer addresses.
func (s *Form) CellAt(p analysed.Site, k int) (c Cell, exists bool) {
	c = Cell{p.Instance, s.AddressOf(p)}
	c.Leaf += int32(k)
	whole := s.pointee(c)
	return c, whole != nil && int(c.Leaf) < len(whole.Leaves)
}

// Within returns which leaf a cell is of what p addresses, if it is plainly one of them.
func (s *Form) Within(c Cell, p analysed.Site, pointee *pointer.Layout) (k int, within bool) {
	a := s.AddressOf(p)
	k = int(c.Leaf - a.Leaf)
	return k, a.Root == c.Root && pointee != nil && 0 <= k && k < len(pointee.Leaves)
}

// pointee returns the layout of all that the root of a cell addresses, or nil.
func (s *Form) pointee(c Cell) *pointer.Layout {
	if c.Root.IsGlobal() {
		return s.prog.Pointers.Objects()[c.Root.Global].Layout
	}
	return s.prog.Layout(c.RootSite()).Elem()
}

// LeafOf returns the offset of a cell from its root, and its layout.
func (s *Form) LeafOf(c Cell) pointer.Leaf { return s.pointee(c).Leaves[c.Leaf] }

// RootOp returns the operation that computes a root of instance i.
func (s *Form) RootOp(i pointer.InstanceID, root Root) ir.Op {
	if root.IsGlobal() {
		return ir.OpGlobal
	}
	return s.prog.Func(i).Instr(root.Value).Op()
}

// isOwn reports whether the running activation allocated a cell.
func (s *Form) isOwn(c Cell) bool { return s.RootOp(c.Instance, c.Root) == ir.OpAlloc }

// AreDistinct reports whether two roots of instance i plainly address different variables.
func (s *Form) AreDistinct(i pointer.InstanceID, a, b Root) bool {
	predatesCall := func(op ir.Op) bool { return op == ir.OpGlobal || op == ir.OpParam || op == ir.OpFreeVar }
	x, y := s.RootOp(i, a), s.RootOp(i, b)
	return a != b && (a.IsGlobal() && b.IsGlobal() ||
		x == ir.OpAlloc && (y == ir.OpAlloc || predatesCall(y)) || y == ir.OpAlloc && predatesCall(x))
}

// Birth returns the instruction after which a cell is in scope, or NoValue if it is from the start.
func (s *Form) Birth(c Cell) ir.Value {
	if op := s.RootOp(c.Instance, c.Root); op == ir.OpParam || op == ir.OpFreeVar {
		return ir.NoValue
	}
	return c.Root.Value
}

// Aliases holds the locations where a cell may lie.
type Aliases struct {
	Bases   []pointer.Loc // of its root
	Offset  pointer.Loc   // of the cell from each
	Outside bool          // it may also lie in any memory that has escaped
}

// Any reports whether one of the locations has a property.
func (a Aliases) Any(property func(pointer.Loc) bool) bool {
	return slices.ContainsFunc(a.Bases, func(base pointer.Loc) bool { return property(base + a.Offset) })
}

// AliasesOf returns where a cell may lie.
func (s *Form) AliasesOf(c Cell) Aliases {
	offset := s.LeafOf(c).Offset
	if c.Root.IsGlobal() {
		return Aliases{[]pointer.Loc{s.prog.Pointers.Objects()[c.Root.Global].Base}, offset, false}
	}
	targets := s.prog.Targets(c.RootSite())
	return Aliases{analysed.Inside(targets), offset, analysed.HasOutside(targets)}
}

// MayBeOpen reports whether a cell may have writers that are not listed.
func (s *Form) MayBeOpen(a Aliases) bool { return a.Outside || a.Any(s.modref.IsOpen) }

// IsTracked reports whether a cell is in SSA form. Those that would cost too much are not.
func (s *Form) IsTracked(c Cell) bool {
	a := s.AliasesOf(c)
	switch {
	case len(a.Bases) > modref.MaxTargets, len(a.Bases) == 0 && !a.Outside:
		return false
	case s.frame(c.Instance).crowded:
		return s.isOwn(c) && !s.MayBeOpen(a) && !a.Any(func(l pointer.Loc) bool { return s.modref.Is(l, modref.WrittenByOthers) })
	}
	return true
}

// Clobbers reports whether a listed write may hit a cell while the code that r describes runs.
func (s *Form) Clobbers(r modref.Reach, c Cell, a Aliases) bool {
	return a.Any(func(l pointer.Loc) bool {
		return s.modref.MayWrite(r, l) || r.May(modref.Synchronises) && s.sharing.IsRaced(c.Instance, l, s.isOwn(c))
	})
}

// ListedWrites returns the writes by which an instruction itself may hit a cell.
func (s *Form) ListedWrites(a Aliases, at analysed.Site) (writes []modref.Write) {
	for _, base := range a.Bases {
		writes = append(writes, s.modref.WritesAt(base+a.Offset, at)...)
	}
	return writes
}

// A Hazard says what may change a cell in the calls that Go may run on either side of a load.
type Hazard uint8

// The hazards.
const (
	NoHazard Hazard = iota
	UnlistedWrite
	ListedWrite // and perhaps an unlisted one too
)

// HazardOf returns the hazard to a load of a tracked cell, as in "x + f()".
func (s *Form) HazardOf(c Cell, load ir.Instr) Hazard {
	hazard := NoHazard
	for other := range load.UnorderedWith() {
		at := analysed.At(c.Instance, other.Value())
		r, a := s.modref.ReachOf(at), s.AliasesOf(c)
		if s.Clobbers(r, c, a) || len(s.ListedWrites(a, at)) > 0 {
			return ListedWrite
		}
		if s.MayBeOpen(a) && (r.May(modref.WritesOpen) || s.modref.Stores(at)) {
			hazard = UnlistedWrite
		}
	}
	return hazard
}
