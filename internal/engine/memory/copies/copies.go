// Package copies finds where a leaf of a wide struct was last changed, without
// visiting each copy on the way there.
//
// Following each of n fields through each of m copies would cost n times m. But
// most values of a struct type are an earlier one with few changes, or none:
//
//	func f(a S) S { a.x = 1; return g(a) }   // the a that g gets: f's, but for x
//	func g(b S) S { b.y = 2; return b }      // its result: its b, but for y
//
// Such values form a forest. Each holds a map from the leaves that changed since
// its root to the values that changed them, and shares that map with its parent
// but for its own changes. So for the result of f, x leads at once to the a that
// g gets, y to the result of g, and any other field to the argument of f.
package copies

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/calls"
	"github.com/sparseflow/sparseflow/internal/engine/memory/memssa"
	"github.com/sparseflow/sparseflow/internal/engine/modref"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

const (
	maxNarrow  = 64 // leaves of a value that is cheap enough to follow copy by copy
	maxChanges = 16 // writes to a variable whose value still counts as a copy

	// The roots may have this many leaves in all, and so many more for each instruction of the program.
	baseBudget, budgetPerInstr = 1 << 18, 8
)

// Options configures [Find].
type Options struct {
	// KeepCrossings makes a root of each value that comes from a call or from
	// memory, for an analysis that must see its facts cross those.
	KeepCrossings bool
}

// Forest holds the wide values of a program. The zero Forest has none.
type Forest struct {
	nodes      map[analysed.Site]node
	overBudget bool
}

type node struct {
	root    analysed.Site
	changes *trie
}

type builder struct {
	Forest
	prog   *analysed.Program
	calls  *calls.Graph
	modref *modref.Index
	ssa    *memssa.Form
	opts   Options
}

// Find returns the forest of a program.
func Find(prog *analysed.Program, graph *calls.Graph, index *modref.Index, ssa *memssa.Form, opts Options) *Forest {
	b := builder{Forest{nodes: map[analysed.Site]node{}}, prog, graph, index, ssa, opts}
	budget := baseBudget
	for i := range prog.NumInstances() {
		budget += budgetPerInstr * prog.Func(i).NumValues()
		for at, in := range prog.Code(i) {
			if !in.Kind().IsAggregate() && in.Kind() != ir.KindGeneric || len(prog.Layout(at).Leaves) <= maxNarrow {
				continue
			}
			b.add(at)
			if b.nodes[at].root == at && !isLiteral(in) {
				budget -= len(prog.Layout(at).Leaves)
			}
		}
	}
	b.overBudget = budget < 0
	return &b.Forest
}

func isLiteral(in ir.Instr) bool { return in.Op() == ir.OpComposite || in.Op() == ir.OpZero }

// Source returns the nearest value, of and its ancestors, that does not merely copy leaf k.
func (f *Forest) Source(of analysed.Site, k int) analysed.Site {
	n, isWide := f.nodes[of]
	if !isWide {
		return of
	}
	if at, changed := n.changes.get(uint(k)); changed {
		return at
	}
	return n.root
}

// IsTooCostly reports whether the leaves of a value should be taken as unknown. That is
// so for the roots, other than literals, of a program that merges too many wide values.
func (f *Forest) IsTooCostly(at analysed.Site, in ir.Instr) bool {
	if !f.overBudget || isLiteral(in) {
		return false
	}
	n, isWide := f.nodes[at]
	return isWide && n.root == at
}

// add enters a value and its ancestors.
func (b *builder) add(at analysed.Site) {
	type step struct {
		at, parent analysed.Site
		changed    []int
	}
	var path []step
	for {
		if _, entered := b.nodes[at]; entered {
			break
		}
		b.nodes[at] = node{root: at}
		parent, changed, isCopy := b.parent(at)
		if !isCopy || len(b.prog.Layout(parent).Leaves) != len(b.prog.Layout(at).Leaves) {
			break
		}
		path, at = append(path, step{at, parent, changed}), parent
	}
	for _, s := range slices.Backward(path) {
		if s.at == at {
			continue // recursion led back to it, so it stays a root
		}
		n := b.nodes[s.parent]
		for _, k := range s.changed {
			n.changes = n.changes.with(uint(k), s.at)
		}
		b.nodes[s.at] = n
	}
}

// parent returns the one value that a value is a copy of, and the leaves in which it may differ.
func (b *builder) parent(at analysed.Site) (parent analysed.Site, changed []int, found bool) {
	switch in := b.prog.Instr(at); {
	case in.Op().IsCopy():
		return b.prog.Operand(at, 0), nil, true
	case b.opts.KeepCrossings:
	case in.Op() == ir.OpParam:
		if callers := b.calls.Callers(at.Instance); len(callers) == 1 && !b.prog.IsRoot(at.Instance) {
			arg, boxed := b.prog.Argument(callers[0], in.Index())
			return arg, nil, !boxed
		}
	case in.Op() == ir.OpExtract:
		parent, found = b.returned(b.prog.Operand(at, 0), in.Index())
	case in.Op().IsCall():
		parent, found = b.returned(at, 0)
	case in.Op() == ir.OpLoad:
		return b.loaded(at)
	}
	return parent, nil, found
}

// returned returns the one value that a call can give as the result index.
func (b *builder) returned(call analysed.Site, index int) (analysed.Site, bool) {
	if callees, outside := b.prog.Callees(call); len(callees) == 1 && !outside {
		if returns := b.calls.Returns(callees[0]); len(returns) == 1 {
			return b.prog.Operand(returns[0], index), true
		}
	}
	return call, false
}

// loaded is parent for a load of all of a local variable: its first value, but for the leaves that are ever written.
func (b *builder) loaded(load analysed.Site) (first analysed.Site, changed []int, found bool) {
	root := b.ssa.AddressOf(b.prog.Operand(load, 0)).Root
	alloc := load.With(root.Value)
	if b.ssa.RootOp(load.Instance, root) != ir.OpAlloc || len(b.prog.Instr(alloc).Args()) == 0 {
		return first, nil, false
	}
	id, allocated := b.prog.Pointers.Allocated(alloc.Instance, alloc.Value)
	if !allocated {
		return first, nil, false
	}
	object := &b.prog.Pointers.Objects()[id]
	writes := b.modref.WritesInto(object)
	isOpen := func(leaf pointer.Leaf) bool { return b.modref.IsOpen(object.Base + leaf.Offset) }
	if len(writes) > maxChanges || slices.ContainsFunc(object.Layout.Leaves, isOpen) {
		return first, nil, false
	}
	for _, w := range writes {
		changed = append(changed, analysed.LeafAt(object, w.Loc))
	}
	return b.prog.Operand(alloc, 0), changed, true
}
