package summary

import (
	"cmp"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
)

// cells appends the places in which an object differs from what it was on entry.
func (e *exporter) cells(list []cell, v *value, at pathID) []cell {
	self := atom(wholeAtom, at)
	if !v.has(self) {
		return append(list, cell{at, v, e.at(at).many || e.isShared(at)})
	}
	if len(v.atoms) > 1 {
		list = append(list, cell{at, &value{atoms: slices.DeleteFunc(slices.Clone(v.atoms), func(a Atom) bool { return a == self })}, true})
	}
	if extra, found := v.part(sketch.AnyElement); found {
		list = append(list, cell{e.step(at, sketch.AnyElement), extra, true})
	}
	for key, part := range v.parts.all {
		if sel := sketch.Sel(key); sel != sketch.AnyElement && e.step(at, sel) != at && !e.repeatsWhole(v, sel, part) {
			list = e.cells(list, part, e.step(at, sel))
		}
	}
	return list
}

// repeatsWhole reports whether a listed part is what it would be anyway.
func (e *exporter) repeatsWhole(v *value, sel sketch.Sel, part *value) bool {
	return part.parts == nil && slices.Equal(part.atoms, e.projectAtoms(v.atoms, sel).list())
}

// changes returns the places that the function has written: those of its caller, and those of the world.
func (e *exporter) changes() (list, shared []cell) {
	for key, contents := range e.shared.all {
		shared = e.cells(shared, contents, pathID(key>>1))
	}
	for key, contents := range e.objects.all {
		if object := pathID(key >> 1); e.at(object).kind == ParamRoot {
			list = e.cells(list, e.settle(e.checks, contents), object)
		}
	}
	slices.SortStableFunc(list, func(a, b cell) int { return cmp.Compare(e.at(a.path).length, e.at(b.path).length) })
	return list, shared
}

func (e *exporter) write(c cell) {
	if e.isBeyond(c.path) {
		e.writeLabels(c)
		return
	}
	e.shape.Writes = append(e.shape.Writes, Write{e.path(c.path), e.value(c.value), c.weak})
}

// writeLabels adds to a place the smear of what was written there.
func (e *exporter) writeLabels(c cell) {
	if e.at(c.path).derefs >= maxDerefs {
		return
	}
	if atoms := e.atoms(nil, c.value); atoms != nil {
		e.shape.Values, e.leaves = append(e.shape.Values, Value{Atoms: atoms}), e.leaves+1
		e.shape.Writes = append(e.shape.Writes, Write{e.path(c.path), ValueID(len(e.shape.Values)), true})
	}
}

// isLeaf reports whether a value is only some text with labels, and there is room for it.
// Such a value costs a caller so little that it has a budget of its own.
func (e *exporter) isLeaf(v *value) bool {
	return e.leaves < maxLeaves && v.parts == nil && len(v.atoms) > 0 && v.atoms[len(v.atoms)-1].kind() >= scalarAtom &&
		!slices.ContainsFunc(v.atoms, func(a Atom) bool { return a.kind() == refAtom || a.kind() == wholeAtom })
}

// writeSome writes the cells that the limits allow, and reports whether it has left any out.
func (e *exporter) writeSome(cells []cell) (inexact bool) {
	kept, dull := 0, 0
	var lost []Atom
	for _, c := range cells {
		matters := e.matters(c.value) && (e.wanted == 0 || e.ofValue(c.value)&e.wanted != originOf(e.at(c.path).key))
		switch {
		case !matters && e.wanted == 0 && dull < maxExactWrites && (len(cells) <= maxExactWrites || !c.weak):
			e.write(c)
			dull++
		case !matters:
			inexact = true
		case e.isLeaf(c.value):
			e.write(c)
		case kept < maxWrites:
			e.write(c)
			kept++
		case e.wanted == 0:
			e.overflows = true
		case e.leaves < maxLeaves:
			inexact = true
			e.writeLabels(c)
		default:
			inexact = true
			for _, set := range e.smearOf(c.value).sets {
				lost = append(lost, set.atoms...)
			}
		}
	}
	if labels := setOf(lost); labels != nil {
		key := sketch.Hash("lost")
		e.effects[key] = []nodeID{e.define(key, node{kind: SinkNode, operands: []*value{labels}})}
	}
	return inexact
}
