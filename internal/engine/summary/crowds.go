package summary

import (
	"cmp"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
)

// This file keeps pointers small. Take
//
//	func newCounter(name string) *counter {
//		c := &counter{name: name}
//		all[name] = c
//		return c
//	}
//
// with a thousand callers. An element of all may be any of a thousand objects, so each
// write through one would cost a thousand. Once a value may be more than maxCrowd
// objects, they become one, as in Steensgaard's analysis. That loses no label.
//
// A merge holds for the whole of a function, or of the world. So whichever of them
// has made one is run again.

// leader returns the object that another has been merged into, or else that one.
func (ps *paths) leader(object pathID) pathID {
	for ps.at(object).mergedInto != 0 {
		next := ps.at(object).mergedInto
		if further := ps.at(next).mergedInto; further != 0 {
			ps.at(object).mergedInto = further
		}
		object = next
	}
	return object
}

// inLeader returns the same place in the leader of its object.
func (ps *paths) inLeader(id pathID) pathID {
	p := *ps.at(id)
	switch {
	case ps.at(p.object).mergedInto == 0:
		return id
	case p.object == id:
		return ps.leader(id)
	}
	return ps.step(ps.inLeader(p.parent), p.sel)
}

// thin returns some atoms with leaders for objects, and only one if there would be too many.
func (vs *values) thin(atoms []Atom) []Atom {
	refs, limit := ofKind(atoms, refAtom), cmp.Or(vs.crowd, maxCrowd)
	if vs.isFinal || vs.merges == 0 && len(refs) <= limit {
		return atoms
	}
	var objects []pathID
	outdated := false
	for _, a := range refs {
		if p := vs.at(a.path()); p.kind == FreshRoot {
			objects, outdated = append(objects, vs.leader(p.object)), outdated || vs.at(p.object).mergedInto != 0
		}
	}
	slices.Sort(objects)
	if objects = slices.Compact(objects); len(objects) > limit {
		for _, object := range objects[1:] {
			vs.at(object).mergedInto = objects[0]
		}
		vs.at(objects[0]).many, outdated = true, true
		vs.unmoved, vs.merges = append(vs.unmoved, objects...), vs.merges+1
	}
	if !outdated {
		return atoms
	}
	atoms = slices.Clone(atoms)
	for i, a := range atoms {
		if a.kind() == refAtom {
			atoms[i] = atom(refAtom, vs.inLeader(a.path()))
		}
	}
	return setOf(atoms).atoms
}

// moveMerged moves what the objects just merged hold to their leaders, which may merge others.
func (h *heap) moveMerged() {
	for ; len(h.unmoved) > 0; h.unmoved = h.unmoved[1:] {
		object := h.unmoved[0]
		for _, key := range [...]uint64{latest(object), earlier(object)} {
			contents, _ := h.objects.get(key)
			h.objects = h.objects.remove(key)
			h.write(object, contents, true)
		}
		h.stale = true
	}
}

// pool does the same for the labels that fill a value of the world. Once it has more
// than maxFills, one node stands for them, and takes in all that it meets from then on.
func (w *World) pool(atoms []Atom) []Atom {
	f, filled := w.frame, ofKind(atoms, filledAtom)
	if f.isFinal || len(filled) < 2 {
		return atoms
	}
	var pool nodeID
	switch i := slices.IndexFunc(filled, func(a Atom) bool { return w.pools[a.node()] != nil }); {
	case i >= 0:
		pool = filled[i].node()
	case len(filled) <= maxFills:
		return atoms
	default:
		pool = f.define(sketch.Hash("pool").Mix(uint64(len(w.pools))), node{kind: ApplyNode, operands: []*value{new(value)}})
		w.pools[pool] = map[nodeID]bool{pool: true}
	}
	members := f.nodes[pool].operands[0]
	for _, a := range filled {
		if !w.pools[pool][a.node()] {
			w.pools[pool][a.node()], members.atoms = true, append(members.atoms, atom(labelAtom, a.node()))
		}
	}
	return append(slices.Clone(atoms[:len(atoms)-len(filled)]), atom(filledAtom, pool))
}
