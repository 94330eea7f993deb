package summary

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
	"github.com/sparseflow/sparseflow/ir"
)

// This file says what the checks within a loop prove after it.

// forgetTrip drops the checks on values that are computed from the operation first
// on. A flag that a loop carries says nothing of the values of a later trip.
func (f *frame) forgetTrip(cs checks, first int32) checks {
	for id, c := range cs.all {
		stale := c == outcomeKnown
		for _, a := range c.subject.list() {
			stale = stale || a.kind() >= labelAtom && f.nodes[a.node()].site >= first || a.hasPath() && f.at(a.path()).many
		}
		if stale {
			cs = cs.remove(id)
		}
	}
	return cs
}

// every narrows a string or a slice to what each trip of a loop has made of one element.
func (f *frame) every(op *sketch.Op) {
	if len(op.Args) == 1 {
		f.everyField(op)
		return
	}
	whole, element := f.regs[op.Args[0]], f.regs[op.Args[1]]
	if op.Class != sketch.Scalar && op.Flags&sketch.Weak != 0 {
		f.againstEach(op)
	}
	var narrowed *value
	for k, pred := range f.body.Blocks[op.N].Preds {
		edge := f.edges[op.N][k]
		if pred < op.N || edge == nil {
			continue
		}
		trip := f.checked(edge.checks, element)
		if trip == nil && op.Flags&sketch.Weak != 0 {
			return
		} else if trip == nil {
			trip = element
		}
		narrowed = f.join(narrowed, trip)
	}
	switch {
	case narrowed == nil:
	case op.Class == sketch.Scalar:
		f.checks = f.withCheck(f.checks, whole, narrowed, f.place, 0)
	case f.isExact(whole):
		f.store(whole, hollow.withPart(sketch.AnyElement, narrowed), false)
		if op.Flags&sketch.Weak != 0 {
			f.checks = f.vouched(f.checks, f.identity(whole), narrowed, f.place, 0)
		}
	}
}

// passedByEachTrip returns the checks that a loop adds on every way back to its header.
func (f *frame) passedByEachTrip(header int32) (passed checks) {
	isFirst := true
	for k, edge := range f.edges[header] {
		switch {
		case f.body.Blocks[header].Preds[k] < header || edge == nil:
		case isFirst:
			passed, isFirst = edge.checks, false
		default:
			passed = f.either(passed, edge.checks)
		}
	}
	return f.without(passed, f.checks)
}

// everyField keeps the checks that a loop over a list of structs has made on their fields, or one
// over a list of lists on each as a whole. They count for what the list vouches for.
func (f *frame) everyField(op *sketch.Op) {
	passed := f.passedByEachTrip(op.N)
	if passed == nil {
		return
	}
	elements := f.load(f.address(f.regs[op.Args[0]], sketch.AnyElement))
	isField := func(a Atom) bool {
		var at pathID
		if a.kind() == labelAtom {
			at = f.nodes[a.node()].path
		} else if a.hasPath() {
			at = a.path()
		}
		for ; at != 0 && !elements.has(atom(wholeAtom, at)); at = f.at(at).parent {
			if f.at(at).sel == sketch.AnyElement { // of an inner list
				return false
			}
		}
		return at != 0
	}
	for id, c := range passed.all {
		if elements != nil && slices.ContainsFunc(c.subject.list(), isField) {
			f.checks = f.both(f.checks, checks(nil).put(id, c), f.place)
			f.checks = f.vouched(f.checks, f.identity(f.regs[op.Args[0]]), c.narrowed, f.place.Mix(id), 0)
		}
	}
}

// againstEach adds the checks that a loop has made against each constant of a list. In
//
//	for _, bad := range []string{"..", "/"} {
//		if strings.Contains(name, bad) { return }
//	}
//
// a trip leaves a check on name, whose rule is steered by bad. After the loop, a copy
// of that holds for each constant.
func (f *frame) againstEach(op *sketch.Op) {
	element, header := f.regs[op.Args[1]], &f.body.Blocks[op.N]
	for id, c := range f.forgetTrip(f.passedByEachTrip(op.N), header.First).all {
		if element == nil || f.substituted(c.narrowed, element, zero, header.First) == c.narrowed {
			continue
		}
		for i, constant := range f.constantsIn(f.regs[op.Args[0]]) {
			narrowed := f.substituted(c.narrowed, element, constant, header.First)
			f.checks = f.both(f.checks, checks(nil).put(id, &check{c.subject, narrowed}), f.place.Mix(uint64(i)))
		}
	}
}

// constantsIn returns the elements that a slice surely starts with.
func (f *frame) constantsIn(list *value) (constants []*value) {
	for i := range int64(maxKeys) {
		element := f.load(f.address(list, sketch.ElementAt(sketch.ConstantKey(ir.Int(ir.KindInt64, i)))))
		known := f.ask(element, constantAtom, quiet)
		if !known.isFixed || known.constant.Bits == 0 && known.constant.Text == "" {
			break
		}
		constants = append(constants, f.constant(known.constant))
	}
	return constants
}

// substituted returns some labels as they are with another value in the place of an
// element, in the rules from the operation first on. It returns v itself if none has that.
func (f *frame) substituted(v, element, with *value, first int32) *value {
	budget := 64 // the nodes of a loop may form a cycle
	var visit func(v *value) *value
	visit = func(v *value) *value {
		if slices.Equal(v.list(), element.atoms) {
			return with
		}
		if budget--; budget < 0 || len(v.list()) != 1 || v.atoms[0].kind() != labelAtom {
			return v
		}
		n := f.nodes[v.atoms[0].node()]
		if n.site < first || n.kind != ApplyNode && n.kind != MeetNode {
			return v
		}
		original := n.operands
		n.operands = make([]*value, len(original))
		for i, operand := range original {
			n.operands[i] = visit(operand)
		}
		if slices.Equal(n.operands, original) {
			return v
		}
		return single(atom(labelAtom, f.define(f.place.Mix(uint64(v.atoms[0])).Mix(uint64(with.atoms[0])), n)))
	}
	return visit(v)
}
