package summary

import "github.com/sparseflow/sparseflow/internal/engine/sketch"

// This file says which parts of a summary to keep when not all fit. A method of a
// large server moves hundreds of values from one corner of the server to another.
// What matters is what it brings in: its own labels, and what it is given.

// origins is a set of inputs, and of two other things that data may come from.
type origins uint64

const (
	seeded  origins = 1 << 63 // a seed in the function or in a callee
	targets origins = 1 << 62 // a function or a type, which a call may need
)

func originOf(input sketch.Key) origins { return 1 << min(input, 61) }

// A tracker finds the origins of values. It cuts cycles short, and may miss some there.
type tracker struct {
	*frame
	ofValues  map[*value]origins
	ofObjects map[pathID]origins
	ofNodes   map[nodeID]origins
}

func newTracker(f *frame) *tracker {
	return &tracker{f, map[*value]origins{}, map[pathID]origins{}, map[nodeID]origins{}}
}

func (t *tracker) ofValue(v *value) (all origins) {
	if v == nil {
		return 0
	}
	if v.parts != nil {
		known, found := t.ofValues[v]
		if found {
			return known
		}
		t.ofValues[v] = 0
		defer func() { t.ofValues[v] = all }()
	}
	for _, a := range v.atoms {
		all |= t.ofAtom(a)
	}
	for _, part := range v.parts.all {
		all |= t.ofValue(part)
	}
	return all
}

func (t *tracker) ofAtom(a Atom) origins {
	const near = 2 // pointers from a parameter
	switch kind := a.kind(); {
	case kind == funcAtom, kind == typeAtom:
		return targets
	case kind >= buriedAtom:
		return t.ofNode(a.node())
	case !a.hasPath() || kind == plainAtom:
		return 0
	}
	switch p := t.at(a.path()); p.kind {
	case ParamRoot:
		if p.derefs <= near {
			return originOf(p.key)
		}
	case FreshRoot:
		return t.ofObject(p.object)
	case OpaqueRoot:
		all := t.ofNode(p.fill)
		if object := t.index.get(pathKey(a.path(), sketch.Deref)); object != 0 && t.isWritten(object) {
			all |= t.ofObject(object)
		}
		return all
	}
	return 0
}

func (t *tracker) ofObject(object pathID) origins {
	if _, found := t.ofObjects[object]; !found {
		t.ofObjects[object] = 0
		t.ofObjects[object] = t.ofValue(t.object(object))
	}
	return t.ofObjects[object]
}

func (t *tracker) ofNode(id nodeID) (all origins) {
	if known, found := t.ofNodes[id]; found || id == 0 {
		return known
	}
	t.ofNodes[id] = 0
	n := &t.nodes[id]
	if n.kind == ResultNode {
		call := &t.nodes[n.operands[0].atoms[0].node()]
		output := &call.callee.Outputs[n.index]
		for i := range output.Needs.each {
			all |= t.ofValue(call.operands[i])
		}
		if output.Seeded {
			all |= seeded
		}
	} else {
		for _, operand := range n.operands[:len(n.operands)-int(n.steering)] {
			all |= t.ofValue(operand)
		}
		if n.rule != nil && len(n.operands) == 0 {
			all |= seeded
		}
	}
	t.ofNodes[id] = all
	return all
}
