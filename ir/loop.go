package ir

import (
	"errors"
	"slices"

	"github.com/sparseflow/sparseflow/graph"
)

// A Loop is a cycle of blocks, as [graph.Loops] defines it. It is known by its
// header, so it outlasts edits; one that edits have broken holds nothing.
type Loop struct {
	tree   *Tree
	header BlockID
}

// ErrNoPreheader says that a loop has no one place through which it is entered.
var ErrNoPreheader = errors.New("the loop is irreducible, or is a loop no more")

// index returns the loop's number in the current forest, or none.
func (l Loop) index() graph.Loop {
	t := l.tree
	t.computeLoops()
	if i := t.innermost(l.header); i != graph.None && t.forest.Header(i) == l.header {
		return i
	}
	return graph.None
}

// Header returns the block at which the loop starts each trip.
func (l Loop) Header() BlockID { return l.header }

// Irreducible reports whether the loop can be entered other than by its header.
func (l Loop) Irreducible() bool {
	i := l.index()
	return i != graph.None && l.tree.forest.Irreducible(i)
}

// Parent returns the loop around l, if there is one.
func (l Loop) Parent() (Loop, bool) {
	if i := l.index(); i != graph.None {
		return l.tree.loop(l.tree.forest.Parent(i))
	}
	return Loop{}, false
}

// Contains reports whether b is in l or in a loop inside it.
func (l Loop) Contains(b BlockID) bool {
	i, t := l.index(), l.tree
	if b >= t.loopBlocks {
		around := t.innermost(b)
		if around == graph.None {
			return false
		}
		b = t.forest.Header(around)
	}
	return i != graph.None && t.forest.Contains(i, b)
}

// Blocks returns the blocks of l that are in no inner loop, in the order of [Tree.Walk].
func (l Loop) Blocks() []BlockID {
	i := l.index()
	if i == graph.None {
		return nil
	}
	return slices.DeleteFunc(l.tree.appendParts(nil, i), func(b BlockID) bool { return b < 0 })
}

// Preheader returns the block that runs just before the loop is entered, and at
// no other time. It makes that block if it is missing, in time proportional to
// the header's phi operands.
func (l Loop) Preheader() (BlockID, error) {
	t, f, i := l.tree, l.tree.fn, l.index()
	if i == graph.None || t.forest.Irreducible(i) {
		return NoBlock, ErrNoPreheader
	}
	entries := slices.DeleteFunc(slices.Clone(f.Preds(l.header)), l.Contains)
	if len(entries) == 1 && len(f.Succs(entries[0])) == 1 {
		return entries[0], nil
	}
	made := f.gather(entries, l.header)
	t.headerOf, t.around = append(t.headerOf, l.header), append(t.around, t.forest.Parent(i))
	t.lists[i+1].preheader, t.domAt, t.forestAt = made, f.flow, f.flow
	return made, nil
}

// gather leads some edges into a block through a new one, which takes over
// their phi operands. The sources are in the order of the predecessors.
func (f *Func) gather(sources []BlockID, to BlockID) BlockID {
	var incoming []Value // for each phi, one from each source
	for phi := range f.Phis(to) {
		rest := sources
		for i, pred := range f.Preds(to) {
			if len(rest) > 0 && rest[0] == pred {
				incoming, rest = append(incoming, phi.Args()[i]), rest[1:]
			}
		}
	}

	b := Builder{Detached(f), f.Instr(f.First(to)).Pos()}
	made := b.NewBlock()
	for _, from := range sources {
		slot := slices.Index(f.Succs(from), to)
		b.Unlink(from, slot)
		b.Link(from, slot, made)
	}
	b.SetEnd(made)
	b.SetBefore(b.Jump(to))
	for phi := range f.Phis(to) {
		args := incoming[:len(sources)]
		incoming = incoming[len(sources):]
		merged := args[0]
		if slices.ContainsFunc(args, func(v Value) bool { return v != merged }) {
			merged = b.emit(OpPhi, phi.TypeID(), int32(phi.Var()), 0, args)
		}
		b.SetArgs(phi.id, append(slices.Clip(phi.Args()), merged)...)
	}
	return made
}
