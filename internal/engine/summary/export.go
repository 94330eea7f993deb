package summary

import (
	"cmp"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
)

// export returns the summary of a function that has been run.
func export(f *frame, end exit) *Summary {
	s := &Summary{
		Func: f.body.Key, Name: f.body.Name, Params: f.body.Params, Returns: len(f.exits) > 0, Recovers: f.recovers, Library: f.body.Library,
		Shares: f.shares || f.shared != nil, missing: f.missing, asked: f.asked,
	}
	f.state, f.recent = state{objects: end.objects, checks: end.checks}, nil
	tracker := newTracker(f)
	own := newExporter(tracker, maxValues, 0)
	cells, shared := own.changes()
	if f.rough {
		own = newExporter(tracker, maxRoughValues, ^targets)
	} else if !own.exportAll(s, end.results, cells, shared) {
		own = newExporter(tracker, maxValues, ^targets)
	}
	if own.wanted != 0 {
		own.exportAll(s, end.results, cells, shared)
	}
	if node := f.nodeOf(setOf(f.unfollowed.labels), sketch.Hash("unfollowed"), nil); node != 0 {
		s.Unfollowed, s.Scatters = own.value(single(atom(labelAtom, node))), f.unfollowed.scattered
	}
	s.Always = own.proof(proof{checks: end.checks})
	for _, both := range end.proofs {
		var outcomes [2]Proof
		for i, p := range both {
			outcomes[i] = own.proof(proof{p.impossible, f.without(p.checks, end.checks)})
		}
		s.Outcomes = append(s.Outcomes, outcomes)
	}
	s.Questions = own.questions()

	var published []nodeID
	if shared != nil {
		world := newExporter(tracker, 1<<30, 0)
		world.forWorld = true
		if f.body.Role != sketch.Initial && len(shared) > maxWrites {
			world.budget, world.wanted = 4*maxValues, ^origins(0)
		}
		for _, c := range shared {
			if wanted := world.wanted; f.at(c.path).key.IsLongLived() && world.ofValue(c.value)&^targets == 0 {
				continue
			} else if wanted == 0 || world.matters(c.value) {
				world.write(c)
			}
		}
		world.drain()
		s.Shared, published = world.shape, world.labels
	}
	exportGraph(s, own, published)
	s.Shape = *own.shape
	s.Paths, s.Values = slices.Clone(s.Paths), slices.Clone(s.Values) // without room to grow
	s.Digest = digestOf(s)
	return s
}

// exportAll exports what a call does, and reports whether all that matters has found room.
func (e *exporter) exportAll(s *Summary, results []*value, cells, shared []cell) bool {
	s.Results = nil
	for _, v := range results {
		s.Results = append(s.Results, e.value(e.settle(e.checks, v)))
	}
	s.Thrown = e.value(setOf(slices.Clone(e.thrown)))
	e.drain()
	s.Inexact = e.writeSome(cells)
	for i := 0; i < len(shared) && !e.isSpent(); i++ {
		if e.matters(shared[i].value) && e.concernsCaller(shared[i].value) {
			e.write(shared[i])
		}
	}
	e.drain()
	return !e.isSpent() && !e.overflows
}

// An exporter renumbers what a function's callers can see, within a budget.
type exporter struct {
	*tracker
	shape     *Shape
	budget    int
	forWorld  bool
	wanted    origins // if not empty, only what has one of these matters
	overflows bool

	pathIDs       index[int32] // one more than the place in the shape
	valueIDs      map[*value]ValueID
	labelIDs      map[sketch.Key]int32
	constantIDs   map[Atom]int32
	labels        []nodeID
	matter        map[*value]bool
	dull          int // how many parts that hold only constants it has kept
	roots, leaves int
	queue         []pathID            // the roots whose objects are still to be written
	written       map[pathID][]pathID // by root
}

// A cell is a place that the function has written.
type cell struct {
	path  pathID
	value *value
	weak  bool
}

func newExporter(t *tracker, budget int, wanted origins) *exporter {
	f := t.frame
	e := &exporter{
		tracker: t, shape: new(Shape), budget: budget, wanted: wanted, valueIDs: map[*value]ValueID{},
		labelIDs: map[sketch.Key]int32{}, constantIDs: map[Atom]int32{}, matter: map[*value]bool{}, written: map[pathID][]pathID{},
	}
	for key := range f.objects.all {
		if object := pathID(key >> 1); key == latest(object) && f.at(object).kind != FreshRoot {
			e.written[f.at(object).root] = append(e.written[f.at(object).root], object)
		}
	}
	return e
}

func (e *exporter) path(id pathID) int32 {
	id = e.inLeader(id)
	if known := e.pathIDs.get(uint64(id)); known != 0 {
		return known - 1
	}
	var out Path
	switch p := *e.at(id); {
	case p.root != id:
		out = Path{Parent: e.path(p.parent), Sel: p.sel}
	case p.kind == ParamRoot, p.kind == GlobalRoot:
		out = Path{Root: p.kind, Key: p.key}
	default:
		out = Path{Root: p.kind, Key: sketch.Key(e.roots), Many: p.many || p.inLoop, Sel: p.skipped}
		if p.fill != 0 {
			out.Fill = 1 + e.label([]Atom{atom(labelAtom, p.fill)})
		}
		e.roots, e.queue = e.roots+1, append(e.queue, id)
	}
	e.shape.Paths = append(e.shape.Paths, out)
	e.pathIDs.add(uint64(id), int32(len(e.shape.Paths)))
	return int32(len(e.shape.Paths)) - 1
}

// label returns the number of the node that joins some labels.
func (e *exporter) label(set []Atom) int32 {
	key := digest(set)
	index, known := e.labelIDs[key]
	if !known {
		index = int32(len(e.labels))
		e.labelIDs[key], e.labels = index, append(e.labels, e.nodeOf(&value{atoms: set}, key, nil))
	}
	return index
}

func (e *exporter) constant(a Atom) int32 {
	index, known := e.constantIDs[a]
	if !known {
		index = int32(len(e.shape.Constants))
		e.constantIDs[a], e.shape.Constants = index, append(e.shape.Constants, e.constants[a.key()])
	}
	return index
}

// matters reports whether a value holds more than constants.
func (e *exporter) matters(v *value) bool {
	if e.wanted != 0 {
		return e.ofValue(v)&e.wanted != 0
	}
	for _, a := range v.atoms {
		if a.kind() >= funcAtom && a.kind() != plainAtom && !e.isBlank(a) {
			return true
		}
	}
	matters, known := e.matter[v]
	if !known && v.parts != nil {
		matters = !v.parts.walk(func(_ uint64, part *value) bool { return !e.matters(part) })
		e.matter[v] = matters
	}
	return matters
}

// isWiring reports whether a value is a function, or has a type, that a caller may yet have room for.
func (e *exporter) isWiring(v *value) bool {
	_, boxed := v.part(sketch.DynamicType)
	return 2*len(e.shape.Values) < e.budget && (boxed || slices.ContainsFunc(v.atoms, func(a Atom) bool { return a.kind() == funcAtom }))
}

// isBlank reports whether an atom is from unseen code, with no label and nothing written to it.
func (e *exporter) isBlank(a Atom) bool { return e.isUntouched(a) && e.at(a.path()).fill == 0 }

func (e *exporter) isUntouched(a Atom) bool {
	return a.kind() == wholeAtom && e.at(a.path()).kind == OpaqueRoot && e.written[e.at(a.path()).root] == nil
}

// leadsToSeed reports whether a value is kept past the budget. Merged into the object
// that holds it, a label of the function's own would spread to all of a server.
func (e *exporter) leadsToSeed(from origins) bool {
	return from&seeded != 0 && e.budget >= maxValues && len(e.shape.Values)-e.leaves+e.roots < 4*e.budget
}

func (e *exporter) isSpent() bool { return len(e.shape.Values)-e.leaves+e.roots >= e.budget }

func (e *exporter) value(v *value) ValueID {
	if v == nil {
		return 0
	}
	if id, known := e.valueIDs[v]; known {
		return id
	}
	atoms, parts, dropped := v.atoms, []Part(nil), false
	var collapsed *value
	if e.isLeaf(v) {
		e.leaves++
	}
	for key, part := range v.parts.all {
		switch sel := sketch.Sel(key); {
		case sel == sketch.DynamicType, e.isLeaf(part) && e.matters(part):
		case !e.matters(part) && (e.wanted != 0 && !e.isWiring(part) || !e.forWorld && e.dull >= maxExactWrites || e.isSpent()):
			dropped = true
			continue
		case e.isSpent() && e.leadsToSeed(e.ofValue(part)):
		case e.isSpent() && sel.Kind() == sketch.SelField && !sel.IsClean() && e.leaves < maxLeaves && e.ofValue(part)&seeded != 0:
			// Merged into the whole, its label would spread to every other field.
			e.shape.Values, e.leaves = append(e.shape.Values, Value{Atoms: e.atoms(unknown.atoms, part)}), e.leaves+1
			parts = append(parts, Part{sel, ValueID(len(e.shape.Values))})
			continue
		case e.isSpent():
			if dropped = true; !sel.IsClean() {
				collapsed = collapsed.withPart(sel, part)
			}
			continue
		case !e.matters(part):
			e.dull++
		}
		parts = append(parts, Part{sketch.Sel(key), e.value(part)})
	}
	if dropped && v.has(zero.atoms[0]) || dropped && len(atoms) == 0 {
		atoms = union(atoms, unknown.atoms)
	} else if dropped {
		atoms = union(atoms, varies.atoms)
	}
	e.shape.Values = append(e.shape.Values, Value{e.atoms(atoms, collapsed), parts})
	e.valueIDs[v] = ValueID(len(e.shape.Values))
	return e.valueIDs[v]
}

// atoms renumbers some atoms, and adds the smear of a value that has found no room.
func (e *exporter) atoms(atoms []Atom, collapsed *value) (out []Atom) {
	const few = 2
	var labels, smeared []Atom
	opaque, constants := 0, 0
	for i, a := range atoms {
		switch kind := a.kind(); {
		case kind == constantAtom && constants < 2*few:
			out, constants = append(out, atom(kind, e.constant(a))), constants+1
		case kind == constantAtom, (kind == funcAtom || kind == typeAtom) && i >= maxValues && !e.forWorld:
			out = append(out, unknown.atoms[0])
		case kind == labelAtom, kind == scalarAtom && e.forWorld:
			labels = append(labels, a)
		case a.isSmear():
			smeared = append(smeared, a)
		case !a.hasPath():
			out = append(out, a)
		case e.forWorld && kind == plainAtom:
			out = append(out, unknown.atoms[0])
		case e.forWorld && e.at(a.path()).kind == ParamRoot: // a caller publishes it
		case kind != scalarAtom && e.isBeyond(a.path()): // objects of any type: only their labels are kept
			out = append(out, unknown.atoms[0])
			if kind != plainAtom {
				smeared = append(smeared, a)
			}
		case e.isUntouched(a) && opaque >= few, i >= 2*maxAliases && !e.forWorld && kind != scalarAtom,
			e.isSpent() && !e.isExported(a.path()) && (i >= few || e.isLocal(a.path()) && !(kind == refAtom && e.leadsToSeed(e.ofAtom(a)))):
			out = append(out, unknown.atoms[0])
			if kind != plainAtom {
				smeared = append(smeared, a)
			}
		default:
			if e.isUntouched(a) {
				opaque++
			}
			out = append(out, atom(kind, e.path(a.path())))
		}
	}
	if labels != nil {
		out = append(out, atom(labelAtom, e.label(labels)))
	}
	if collapsed != nil || smeared != nil {
		for tag, set := range e.smearOf(collapsed.withAtoms(union(collapsed.list(), smeared))).sets {
			out = append(out, smearAtom(tag, e.label(set.atoms)))
		}
	}
	slices.Sort(out)
	return slices.Compact(out)
}

func (e *exporter) isLocal(id pathID) bool { return e.at(id).kind >= FreshRoot }

func (e *exporter) isExported(id pathID) bool {
	if e.isLocal(id) {
		id = e.leader(e.at(id).root)
	}
	return e.pathIDs.get(uint64(id)) != 0
}

// drain writes the function's own objects that have been mentioned.
func (e *exporter) drain() {
	for ; len(e.queue) > 0; e.queue = e.queue[1:] {
		root := e.queue[0]
		if e.at(root).kind == FreshRoot {
			e.write(cell{path: root, value: e.unaliased(e.settle(e.checks, e.object(root)))})
		}
		for _, object := range e.written[root] {
			for _, c := range e.cells(nil, e.settle(e.checks, e.object(object)), object) {
				if !e.isSpent() || e.matters(c.value) && len(e.shape.Writes) < e.budget {
					e.write(c)
				}
			}
		}
	}
}

// unaliased takes out of an object, for the world, what it has from the world.
func (e *exporter) unaliased(v *value) *value {
	isAlias := func(a Atom) bool {
		return a.kind() == wholeAtom && e.isShared(a.path()) && e.at(a.path()).object == a.path()
	}
	at := slices.IndexFunc(v.list(), isAlias)
	if !e.forWorld || at < 0 {
		return v
	}
	var without func(v *value, alias pathID) *value
	without = func(v *value, alias pathID) *value {
		v = v.withAtoms(slices.DeleteFunc(slices.Clone(v.atoms), func(a Atom) bool { return a == atom(wholeAtom, alias) }))
		for key, part := range v.parts.all {
			v = v.withPart(sketch.Sel(key), without(part, e.step(alias, sketch.Sel(key))))
		}
		return v
	}
	return e.unaliased(without(v, v.atoms[at].path()))
}

// concernsCaller reports whether a value leads to something that a caller has too.
func (e *exporter) concernsCaller(v *value) (concerns bool) {
	e.walk(true, func(v *value, _ sketch.Sel) bool {
		for _, a := range v.atoms {
			if kind := a.kind(); kind == refAtom || kind == wholeAtom {
				concerns = concerns || e.at(a.path()).kind == ParamRoot || e.at(a.path()).kind == FreshRoot && e.isExported(a.path())
			}
		}
		return !concerns
	}, v)
	return concerns
}

// proof keeps what is about values that a caller can have.
func (e *exporter) proof(p proof) Proof {
	out := Proof{Impossible: p.impossible}
	for key, c := range p.checks.all {
		if input, isInput := e.inputIn(sketch.Reg(uint32(key) >> 1)); c == outcomeKnown && isInput {
			out.Params = append(out.Params, ParamOutcome{input, int32(key & 1)})
		}
		if c == outcomeKnown || len(out.Checks) == maxChecks {
			continue
		}
		if subject := e.forCaller(c.subject); subject != nil {
			out.Checks = append(out.Checks, Check{e.value(subject), e.value(c.narrowed)})
		}
	}
	return out
}

func (e *exporter) questions() []Question {
	var asked []question
	for q := range e.asker.questions {
		if q.about != constantAtom || len(e.list) <= maxValues { // a large function is not summarised again for a constant
			asked = append(asked, q)
		}
	}
	slices.SortFunc(asked, func(a, b question) int {
		return cmp.Or(cmp.Compare(e.asker.questions[a], e.asker.questions[b]), cmp.Compare(b.about, a.about),
			cmp.Compare(e.at(a.path).length, e.at(b.path).length), cmp.Compare(e.at(a.path).hash, e.at(b.path).hash))
	})
	var list []Question
	for _, q := range asked[:min(len(asked), maxQuestions)] {
		list = append(list, Question{e.path(q.path), q.about, e.asker.questions[q]})
	}
	return list
}
