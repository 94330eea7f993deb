package summary

import (
	"maps"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
)

// This file says what is left of a value when a limit takes its structure away. In
//
//	s.store.last.name = r.FormValue("name")
//	os.Open(s.store.dir)
//
// a summary may have no room for s.store.last. If all of s.store took the label in its
// place, so would s.store.dir, and soon all of the server. So the label keeps the last
// field on its way: s.store is a value that has it in any field name, at any depth.
//
// Such a label is buried. Only a read of its field brings it up, and code that
// takes the contents of the whole does not see it.

// A fieldTag is a short hash of a field. Zero stands for no field.
type fieldTag uint32

const tagShift = 32 // a buried atom has its tag above its node

func tagOf(field sketch.Sel) fieldTag {
	if field.Kind() != sketch.SelField {
		return 0
	}
	return fieldTag(field)&(1<<(sketch.KeyBits-tagShift)-1) | 1
}

func (a Atom) tag() fieldTag { return fieldTag(a.key() >> tagShift) }

// smearAtom returns the atom of a value that has a label in all fields with a tag, or without one everywhere.
func smearAtom[N ~int32](tag fieldTag, label N) Atom {
	if tag == 0 {
		return atom(filledAtom, label)
	}
	return atom(buriedAtom, label) | Atom(tag)<<tagShift
}

// within returns what a filled or a buried atom is in a part of its value.
func (a Atom) within(sel sketch.Sel) Atom {
	switch {
	case !sel.TakesSmear():
		return unknown.atoms[0]
	case a.kind() == buriedAtom && a.tag() == tagOf(sel):
		return atom(filledAtom, a.node())
	}
	return a
}

func (a Atom) isSmear() bool { return a.kind() == filledAtom || a.kind() == buriedAtom }

// A smear has some labels, by the last field on their way.
type smear map[fieldTag][]Atom

// add adds one of the atoms of a value that lies in a field.
func (s smear) add(field sketch.Sel, a Atom) {
	switch {
	case a.kind() == buriedAtom:
		s[a.tag()] = append(s[a.tag()], atom(labelAtom, a.node()))
	case field.TakesSmear():
		s[tagOf(field)] = append(s[tagOf(field)], a)
	}
}

// sets yields the labels of each field, in a fixed order.
func (s smear) sets(yield func(fieldTag, *value) bool) {
	for _, tag := range slices.Sorted(maps.Keys(s)) {
		if !yield(tag, setOf(s[tag])) {
			return
		}
	}
}

// smearOf gathers the labels of a value and of all that it leads to. It leaves out
// what the value only refers to, which stays where it was.
func (t *tracker) smearOf(start *value) smear {
	s := smear{}
	var own []Atom
	t.walk(false, func(v *value, field sketch.Sel) bool {
		own = append(t.appendLabels(own[:0], v), ofKind(v.atoms, buriedAtom)...)
		for _, a := range own {
			if t.isOwnLabel(a) {
				s.add(field, a)
			}
		}
		t.work += len(own)
		return true
	}, start)
	return s
}

func (t *tracker) isOwnLabel(a Atom) bool {
	if a.kind() != wholeAtom {
		return a.kind() > wholeAtom && t.ofAtom(a) != 0
	}
	p := t.at(a.path())
	if t.isBeyond(a.path()) {
		return p.derefs < maxDerefs
	}
	return t.ofAtom(a) != 0 && p.derefs == 0 && p.key > sketch.FirstParam
}

// bounded keeps a value that is wrapped in itself, again and again, from growing
// forever. Its parts keep their labels, and lose their own parts.
func (l *labels) bounded(v *value) *value {
	if v == nil || v.height < maxHeight && (v.height < 3 || v.weight < maxWeight) {
		return v
	}
	flat := &value{atoms: v.atoms}
	for sel, part := range v.parts.all {
		if part.height > 1 || part.weight > 1 {
			atoms, s := union(part.atoms, unknown.atoms), smear{}
			l.addParts(s, part, 0)
			for tag, set := range s.sets {
				key := l.place.Mix(sel).Mix(uint64(tag))
				if old := l.nodeIDs.get(uint64(key)); old != 0 {
					set = l.join(l.nodes[old].operands[0], set)
				}
				atoms = union(atoms, []Atom{smearAtom(tag, l.define(key, node{kind: ApplyNode, operands: []*value{set}}))})
			}
			part = &value{atoms: atoms}
		}
		flat = flat.withPart(sketch.Sel(sel), part)
	}
	return flat
}

// addParts adds the labels in the listed parts of a value that lies in a field.
func (l *labels) addParts(s smear, v *value, outer sketch.Sel) {
	for key, part := range v.parts.all {
		sel := sketch.Sel(key)
		if sel.IsClean() {
			continue
		}
		field := lastField(outer, sel)
		for _, a := range part.atoms {
			if a.kind() >= scalarAtom {
				s.add(field, a)
			} else if a.kind() == wholeAtom && l.at(a.path()).fill != 0 {
				s.add(field, atom(labelAtom, l.at(a.path()).fill))
			}
		}
		l.addParts(s, part, field)
	}
}

// lastField returns that of a path which goes on by one step. Until there is one, an element takes its place.
func lastField(outer, step sketch.Sel) sketch.Sel {
	if step.Kind() == sketch.SelField || outer == 0 && step.Kind() < sketch.SelDeref {
		return step
	}
	return outer
}
