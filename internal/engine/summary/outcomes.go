package summary

import (
	"maps"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
)

// This file ties the text that a function leaves behind to its last result. In
//
//	q.Sort = strings.TrimSpace(q.Sort)
//	if !isName(q.Sort) { return errBad }
//	return nil
//
// the returns are joined, so q.Sort may be anything. But it is a name for a caller
// that finds no error. The same holds for a result, and for its fields.

// A tie is in the making for the returns of one function.
type tie struct {
	*frame
	end    *exit
	exits  []*exit
	budget int
}

func (f *frame) tieToOutcomes(end *exit) {
	last := len(end.results) - 1
	if last < 0 || end.proofs[last] == [2]proof{} || f.isTired() {
		return
	}
	t := &tie{frame: f, end: end, budget: maxChecks}
	for _, at := range slices.Sorted(maps.Keys(f.exits)) {
		t.exits = append(t.exits, f.exits[at])
	}
	for k := range last {
		end.results[k] = t.tied(end.results[k], sketch.Hash("result").Mix(uint64(k)), func(x *exit) *value { return x.results[k] })
	}
	for key, contents := range end.objects.all {
		if object := pathID(key >> 1); key == latest(object) && !f.at(object).many && !f.at(object).inLoop {
			tied := t.tied(contents, sketch.Hash("object").Mix(key), func(x *exit) *value {
				if v, written := x.objects.get(key); written {
					return v
				}
				return f.initial(object)
			})
			end.objects = end.objects.put(key, tied)
		}
	}
}

// tied returns what is to stand for a value that joins what each return has.
func (t *tie) tied(joined *value, key sketch.Key, at func(*exit) *value) *value {
	if joined == nil || t.budget <= 0 {
		return joined
	}
	if joined.parts != nil {
		for sel, part := range joined.parts.all {
			if sel := sketch.Sel(sel); sel.Kind() == sketch.SelField {
				joined = joined.withPart(sel, t.tied(part, key.Mix(uint64(sel)), func(x *exit) *value { return t.project(at(x), sel) }))
			}
		}
		return joined
	}
	all := t.settle(t.end.checks, joined)
	if !isMadeText(all) {
		return joined
	}
	proofs := &t.end.proofs[len(t.end.proofs)-1]
	for outcome := range proofs {
		some, isChecked := t.given(outcome, at)
		if id := t.identity(some); !isChecked || id == 0 || id == t.identity(all) {
			continue
		}
		// It gets a label of its own, or the check would cover copies that are kept elsewhere.
		joined = single(atom(labelAtom, t.define(key, node{kind: ApplyNode, operands: []*value{t.narrow(all, sketch.Scalar, nil)}})))
		proofs[outcome].checks = proofs[outcome].checks.put(t.identity(joined), &check{joined, some})
		t.budget--
	}
	return joined
}

// given joins a value over the returns at which the last result may have an outcome.
// It reports whether a check has narrowed it at one of them.
func (t *tie) given(outcome int, at func(*exit) *value) (all *value, isChecked bool) {
	for _, x := range t.exits {
		if p := x.proofs[len(x.proofs)-1][outcome]; !p.impossible {
			v := at(x)
			narrowed := t.settle(p.checks, v)
			all, isChecked = t.join(all, t.narrow(narrowed, sketch.Scalar, nil)), isChecked || narrowed != v
		}
	}
	return all, isChecked
}

// isMadeText reports whether a value without parts is a scalar, to which its function has done something.
func isMadeText(v *value) bool {
	has := func(kinds ...AtomKind) bool {
		return slices.ContainsFunc(v.list(), func(a Atom) bool { return slices.Contains(kinds, a.kind()) })
	}
	return has(labelAtom) && !has(refAtom, filledAtom, funcAtom)
}

// forCaller returns the subject of a check as a caller can find it, or nil. What a
// decoder has filled in goes by its place, since a caller gives it a label of its own.
func (e *exporter) forCaller(subject *value) *value {
	atoms := slices.Clone(subject.atoms)
	var own []Atom
	for i, a := range atoms {
		switch isLabel := a.kind() == labelAtom; {
		case isLabel && e.nodes[a.node()].path != 0 && e.isExported(e.nodes[a.node()].path):
			atoms[i] = atom(scalarAtom, e.nodes[a.node()].path)
		case isLabel:
			own = append(own, a)
		case a.hasPath() && e.at(a.path()).kind != ParamRoot:
			return nil
		}
	}
	if _, returned := e.labelIDs[digest(own)]; own != nil && !returned {
		return nil
	}
	return setOf(atoms)
}
