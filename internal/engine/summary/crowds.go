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

// pool does the same for smears. Once a value has more than maxFills in one field, or
// all over, one node stands for them, and takes in all that it meets there from then on.
func (l *labels) pool(atoms []Atom) []Atom {
	if l.isFinal || l.pools == nil && len(atoms) <= maxFills {
		return atoms
	}
	for end := len(atoms); end > 1 && atoms[end-1].kind() >= buriedAtom; {
		last := atoms[end-1]
		first, _ := slices.BinarySearch(atoms[:end], last-Atom(last.node()))
		if last.isSmear() && end-first > 1 {
			if pool := l.poolOf(atoms[first:end]); pool != 0 {
				atoms = slices.Concat(atoms[:first], []Atom{smearAtom(last.tag(), pool)}, atoms[end:])
			}
		}
		end = first
	}
	return atoms
}

// poolOf adds some smears to the first pool among them, or to a new one if they are many.
func (l *labels) poolOf(smears []Atom) (pool nodeID) {
	switch i := slices.IndexFunc(smears, func(a Atom) bool { return l.pools[a.node()] }); {
	case i >= 0:
		pool = smears[i].node()
	case len(smears) <= maxFills:
		return 0
	default:
		pool = l.define(sketch.Hash("pool").Mix(uint64(len(l.pools))), node{kind: ApplyNode, operands: []*value{new(value)}})
		if l.pools == nil {
			l.pools = map[nodeID]bool{}
		}
		l.pools[pool] = true
	}
	more := make([]Atom, 0, fewAtoms)
	for _, a := range smears {
		if a.node() != pool {
			more = append(more, atom(labelAtom, a.node()))
		}
	}
	members := l.nodes[pool].operands[0]
	members.atoms = union(members.atoms, setOf(more).list())
	return pool
}
