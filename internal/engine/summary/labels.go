package summary

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
)

// A nodeID is an index of labels.nodes. Zero is no node.
type nodeID int32

// A node is a [Node] in the making. Its operands are sets of labels.
type node struct {
	kind     NodeKind
	steering uint8
	index    int32
	site     int32  // the operation that made it
	path     pathID // if it is the label of one place in an opaque value
	operands []*value
	rule     *sketch.Rule
	note     *sketch.Note
	callee   *Summary
}

// labels builds the graph of one function. An operation that runs again, on
// another trip of a loop, gives its node new operands.
type labels struct {
	heap
	nodes    []node
	nodeIDs  index[nodeID]
	pools    map[nodeID]bool // see [labels.pool]
	gathered []Atom          // room for [labels.contents]
	// site is the operation that is running, and place tells it from its other
	// copies: a deferred call runs at each return.
	site  int32
	place sketch.Key
}

func (l *labels) define(key sketch.Key, n node) nodeID {
	id := l.nodeIDs.get(uint64(key))
	if id == 0 {
		id = nodeID(len(l.nodes))
		l.nodeIDs.add(uint64(key), id)
		l.nodes = append(l.nodes, node{})
	}
	n.site = l.site
	l.nodes[id] = n
	return id
}

// nodeOf returns a node with a set of labels, or zero if there are none.
func (l *labels) nodeOf(set *value, key sketch.Key, note *sketch.Note) nodeID {
	switch atoms := set.list(); {
	case len(atoms) == 1 && atoms[0].kind() == labelAtom && note == nil:
		return atoms[0].node()
	case !slices.ContainsFunc(atoms, func(a Atom) bool { return a.kind() >= wholeAtom }):
		return 0
	}
	return l.define(key, node{kind: ApplyNode, operands: []*value{set}, note: note})
}

// narrow keeps what matters of a value of some class.
func (l *labels) narrow(v *value, class sketch.Class, note *sketch.Note) *value {
	if class == sketch.Whole || v == nil {
		return v
	}
	if v.parts == nil && !slices.ContainsFunc(v.atoms, func(a Atom) bool { return l.narrowAtom(a, class, nil) != a }) {
		return v
	}
	if len(v.atoms) == 1 {
		return single(l.narrowAtom(v.atoms[0], class, note))
	}
	atoms := make([]Atom, 0, fewAtoms)
	for _, a := range v.atoms {
		atoms = append(atoms, l.narrowAtom(a, class, note))
	}
	return setOf(atoms)
}

func (l *labels) narrowAtom(a Atom, class sketch.Class, note *sketch.Note) Atom {
	switch kind := a.kind(); {
	case kind <= constantAtom, kind == plainAtom:
		return a
	case kind == wholeAtom && l.at(a.path()).kind == OpaqueRoot:
		p := l.at(a.path())
		if class == sketch.Plain || p.fill == 0 {
			break
		}
		key := sketch.Key(a).Mix(0)
		id := l.nodeIDs.get(uint64(key))
		if id == 0 || note != nil && l.nodes[id].note == nil {
			id = l.define(key, node{kind: ApplyNode, path: a.path(), operands: []*value{single(atom(labelAtom, p.fill))}, note: note})
			l.nodes[id].site = p.site
		}
		return atom(labelAtom, id)
	case (kind == wholeAtom || kind == scalarAtom) && class == sketch.Plain:
		return atom(plainAtom, a.path())
	case kind == wholeAtom, kind == scalarAtom:
		l.noteRead(a, note)
		return atom(scalarAtom, a.path())
	case kind == buriedAtom:
		return varies.atoms[0]
	case kind >= labelAtom && class == sketch.Scalar:
		return atom(labelAtom, a.node())
	}
	return unknown.atoms[0]
}

func (l *labels) noteRead(a Atom, note *sketch.Note) {
	if p := l.at(a.path()); p.note == nil && note.IsWritten() {
		p.note = note
	}
}

// fact returns the labels of a value itself.
func (l *labels) fact(v *value) *value {
	if c := l.checked(l.checks, v); c != nil {
		return c
	}
	return l.narrow(v, sketch.Scalar, nil)
}

// contents returns the labels of a value and of all that it leads to.
func (l *labels) contents(starts ...*value) *value {
	atoms := l.gathered[:0]
	l.walk(false, func(v *value, _ sketch.Sel) bool {
		atoms = l.appendLabels(atoms, v)
		return true
	}, starts...)
	l.work, l.gathered = l.work+len(atoms), atoms
	const few = 4
	constants := 0
	for i, a := range atoms {
		if kind := a.kind(); kind == constantAtom && constants >= few {
			atoms[i] = unknown.atoms[0]
		} else if kind == constantAtom || kind == zeroAtom {
			constants++
		}
	}
	return setOf(atoms)
}

// appendLabels appends what the atoms of a value add to its contents.
func (l *labels) appendLabels(atoms []Atom, v *value) []Atom {
	own := v.atoms
	if c := l.checked(l.checks, v); c != nil {
		own = c.atoms
	}
	for _, a := range own {
		switch kind := a.kind(); {
		case kind == wholeAtom && l.isOverwritten(a.path()):
		case kind == wholeAtom && l.at(a.path()).kind != OpaqueRoot, kind == scalarAtom, kind == zeroAtom && v.parts == nil, kind == constantAtom:
			atoms = append(atoms, a)
		case kind == wholeAtom && l.at(a.path()).fill != 0:
			atoms = append(atoms, atom(labelAtom, l.at(a.path()).fill))
		case kind >= labelAtom:
			atoms = append(atoms, atom(labelAtom, a.node()))
		case kind != zeroAtom && kind != refAtom && kind != variesAtom:
			atoms = append(atoms, unknown.atoms[0])
		}
	}
	return atoms
}

// digest returns a hash of some atoms.
func digest(atoms []Atom) (key sketch.Key) {
	for _, a := range atoms {
		key = key.Mix(uint64(a))
	}
	return key
}
