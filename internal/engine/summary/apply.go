package summary

import (
	"cmp"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/reuse"
	"github.com/sparseflow/sparseflow/internal/engine/sketch"
)

// An application puts a shape in the terms of a caller. Paths are read in the
// state before the call, so all reading is done before the first write. A frame
// is done with one before it starts the next.
type application struct {
	*frame
	callee *Summary
	shape  *Shape
	args   []*value
	key    sketch.Key // names what the application adds to the caller
	label  func(int32) nodeID

	atPaths, addresses, substituted []*value
	wideLoads                       map[sketch.Key]*value // nil outside the world
	call                            nodeID
	before                          state
}

// pending marks what has not been worked out yet, since nil is a value too.
var pending = new(value)

func newApplication(f *frame, callee *Summary, args []*value) *application {
	if callee.Shares {
		f.globals, f.shares = nil, true
	}
	a := &application{frame: f, callee: callee, args: args, key: f.place.Mix(uint64(callee.Digest))}
	a.label = a.output
	a.reset(&callee.Shape)
	return a
}

func (a *application) reset(shape *Shape) {
	paths := len(shape.Paths)
	memo := reuse.Filled(a.memo, 2*paths+len(shape.Values), pending)
	a.memo = memo
	a.shape, a.before, a.atPaths, a.addresses, a.substituted = shape, a.state, memo[:paths], memo[paths:2*paths], memo[2*paths:]
}

func (a *application) output(index int32) nodeID {
	return a.define(a.key.Mix(uint64(index)+1), node{kind: ResultNode, index: index, operands: []*value{single(atom(labelAtom, a.call))}})
}

// addressOf returns a pointer to a path of the shape, or nil if that is not in memory.
func (a *application) addressOf(id int32) *value {
	if a.addresses[id] != pending {
		return a.addresses[id]
	}
	var pointer *value
	switch p := &a.shape.Paths[id]; {
	case p.Root == GlobalRoot:
		root, _ := a.root(GlobalRoot, p.Key)
		pointer = single(atom(refAtom, root))
	case p.Root == FreshRoot:
		pointer = single(atom(refAtom, a.newRoot(FreshRoot, a.key.Mix(uint64(p.Key)), p.Many)))
	case p.Root != Step:
	case p.Sel == sketch.Deref:
		pointer = a.address(a.atPath(p.Parent), 0)
	case p.Sel == sketch.Beyond:
		from := a.atPath(p.Parent)
		a.state, a.before = a.before, a.state
		pointer = a.beyond(from)
		a.state, a.before = a.before, a.state
	default:
		pointer = a.address(a.addressOf(p.Parent), p.Sel)
	}
	a.addresses[id] = pointer
	return pointer
}

// atPath returns what was at a path of the shape before the call.
func (a *application) atPath(id int32) *value {
	if a.atPaths[id] != pending {
		return a.atPaths[id]
	}
	var v *value
	switch p := &a.shape.Paths[id]; {
	case p.Root == ParamRoot && int(p.Key) < len(a.args):
		v = a.args[p.Key]
	case p.Root == OpaqueRoot:
		var fill nodeID
		if p.Fill != 0 {
			fill = a.label(p.Fill - 1)
		}
		v = a.opaque(a.key.Mix(uint64(p.Key)), fill, p.Sel, p.Many || a.isWorld)
	case p.Root == Step && !a.shape.inMemory(id):
		v = a.project(a.atPath(p.Parent), p.Sel)
	default:
		pointer := a.addressOf(id)
		a.state, a.before = a.before, a.state
		v = a.loadOnce(id, pointer)
		a.state, a.before = a.before, a.state
	}
	a.atPaths[id] = v
	return v
}

// value returns a value of the shape.
func (a *application) value(id ValueID) *value {
	if id == 0 {
		return nil
	}
	if known := a.substituted[id-1]; known != pending {
		return known
	}
	var v *value
	atoms := make([]Atom, 0, fewAtoms)
	original := &a.shape.Values[id-1]
	for _, x := range original.Atoms {
		switch index := int32(x.key()); x.kind() {
		case constantAtom:
			atoms = append(atoms, a.constant(a.shape.Constants[index]).atoms...)
		case refAtom:
			atoms = append(atoms, a.addressOf(index).list()...)
		case plainAtom:
			atoms = append(atoms, a.narrow(a.atPath(index), sketch.Plain, nil).list()...)
		case scalarAtom:
			atoms = append(atoms, a.narrow(a.mixed(original, index), sketch.Scalar, nil).list()...)
		case wholeAtom:
			v = a.join(v, a.mixed(original, index))
		case labelAtom:
			atoms = append(atoms, atom(labelAtom, a.label(index)))
		case filledAtom, buriedAtom:
			atoms = append(atoms, smearAtom(x.tag(), a.label(index)))
		default:
			atoms = append(atoms, x)
		}
	}
	if rest := setOf(atoms); rest != nil {
		rest.atoms = a.trim(rest.atoms)
		v = a.join(v, rest)
	}
	for _, part := range slices.Backward(original.Parts) { // any element before those with a key
		v = a.replace(v, part.Sel, a.bounded(a.value(part.Value)), false)
	}
	a.substituted[id-1] = v
	return v
}

// mixed returns what was at a path, to be mixed with the other atoms of a value.
// A check would not find it there, so it is narrowed now.
func (a *application) mixed(with *Value, id int32) *value {
	if len(with.Atoms) == 1 && a.shape.Paths[id].Sel != sketch.AnyElement {
		return a.atPath(id)
	}
	return a.settle(a.before.checks, a.atPath(id))
}

// run applies the callee's summary to the state.
func (a *application) run(note *sketch.Note) {
	callee := a.callee
	if len(callee.Nodes) > 0 {
		a.call = a.define(a.key, node{kind: CallNode, callee: callee, note: note})
		a.effects[a.place] = append(a.effects[a.place], a.call)
	}
	a.pass()
	if len(callee.Writes) > 0 && !a.isTired() && a.isTangled() {
		// The callee may read through one path what it has written through another.
		for range 2 {
			a.write(true)
			a.state = state{a.joinObjects(a.before.objects, nil, a.objects, nil), a.globals, a.checks}
			a.reset(a.shape)
			a.pass()
		}
		a.write(true)
	} else {
		a.write(false)
	}
	if callee.Inexact {
		for _, arg := range a.args[sketch.FirstParam:] {
			a.vary(arg)
		}
		if self := a.args[sketch.Self]; self != nil {
			for _, binding := range self.parts.all {
				a.vary(binding)
			}
		}
	}
	a.thrown = append(a.thrown, a.value(callee.Thrown).list()...)
	a.checks = a.both(a.checks, a.translate(callee.Always, a.key.Mix(1<<32)).checks, a.key.Mix(1<<33))
}

func (a *application) vary(pointer *value) {
	for _, x := range pointer.list() {
		if target := a.target(x); target != 0 && !a.isShared(target) {
			a.heap.write(target, varies, true)
		}
	}
}

// pass gives the callee's graph its inputs.
func (a *application) pass() {
	if a.call == 0 {
		return
	}
	actuals := make([]*value, len(a.callee.Inputs))
	for i, input := range a.callee.Inputs {
		if input.Deep {
			actuals[i] = a.contents(a.atPath(input.Path))
		} else {
			actuals[i] = a.fact(a.atPath(input.Path))
		}
	}
	a.nodes[a.call].operands = actuals
}

func (a *application) write(weak bool) {
	type update struct{ pointer, value *value }
	updates := make([]update, len(a.shape.Writes))
	for i, w := range a.shape.Writes {
		if _, given := a.shape.objectOf(w.Path); !given || !a.isTired() || a.shape.isLabel(w.Value) {
			updates[i] = update{a.addressOf(w.Path), a.value(w.Value)}
		}
	}
	for _, id := range a.callee.Results {
		a.value(id)
	}
	for i, w := range a.shape.Writes {
		pointer, v := updates[i].pointer, updates[i].value
		switch {
		case a.shape.Paths[w.Path].Root == FreshRoot && !weak:
			a.renew(pointer.atoms[0].path(), cmp.Or(v, hollow))
		case w.Weak || weak || !a.isExact(pointer) && !a.isOwn(w.Path):
			a.store(pointer, a.settle(a.checks, v), true)
		default:
			a.store(pointer, v, false)
		}
	}
}

// isLabel reports whether a value refers to nothing, and has no parts.
func (s *Shape) isLabel(id ValueID) bool {
	return id != 0 && s.Values[id-1].Parts == nil && !slices.ContainsFunc(s.Values[id-1].Atoms, func(a Atom) bool { return a.kind() == refAtom })
}

// isOwn reports whether a path is one place in what the call itself has made.
func (a *application) isOwn(id int32) bool {
	for a.shape.Paths[id].Root == Step {
		id = a.shape.Paths[id].Parent
	}
	return a.shape.Paths[id].Root == OpaqueRoot && !a.shape.Paths[id].Many && !a.inLoop
}

// isTangled reports whether an object that the callee writes may be another that it was given.
func (a *application) isTangled() bool {
	written := map[pathID]pathID{} // by object; zero if it is written by several paths
	owner := map[pathID]int32{}
	for _, w := range a.shape.Writes {
		object, given := a.shape.objectOf(w.Path)
		for i := 0; given && i < len(a.addressOf(object).list()); i++ {
			if x := a.addressOf(object).atoms[i]; x.kind() == refAtom {
				written[a.at(x.path()).object], owner[a.at(x.path()).object] = x.path(), object
			}
		}
	}
	for id := int32(0); int(id) < len(a.shape.Paths) && len(written) > 0; id++ {
		if object, given := a.shape.objectOf(id); object != id || !given {
			continue
		}
		for _, x := range a.addressOf(id).list() {
			if x.kind() != refAtom {
				continue
			}
			object := a.at(x.path()).object
			if other, found := written[object]; found && owner[object] != id && a.overlap(other, x.path()) {
				return true
			}
		}
	}
	return false
}

func (s *Shape) inMemory(id int32) bool {
	object, _ := s.objectOf(id)
	return s.Paths[object].Root != ParamRoot && s.Paths[object].Root != OpaqueRoot
}

// objectOf returns the object that a path is in, and whether the caller gives it.
func (s *Shape) objectOf(id int32) (object int32, given bool) {
	for s.Paths[id].Root == Step && s.Paths[id].Sel.Kind() < sketch.SelDeref {
		id = s.Paths[id].Parent
	}
	root := id
	for s.Paths[root].Root == Step {
		root = s.Paths[root].Parent
	}
	return id, root != id && s.Paths[root].Root == ParamRoot
}

func (a *application) translate(p Proof, key sketch.Key) proof {
	out := proof{impossible: p.Impossible}
	for i, c := range p.Checks {
		out.checks = a.withCheck(out.checks, a.value(c.Subject), a.value(c.Narrowed), key.Mix(uint64(i)), 0)
	}
	op := &a.body.Ops[a.site]
	for _, param := range p.Params {
		if op.Code != sketch.Call || len(op.Args)+1 != len(a.args) {
			break
		}
		if arg := op.Args[param.Input-1]; a.proofOf(arg, int(param.Outcome), a.before.checks).impossible {
			out.impossible = true
		} else {
			out.checks = a.assuming(out.checks, arg, int(param.Outcome))
		}
	}
	return out
}

// proof returns what follows from an outcome of a result.
func (a *application) proof(result, outcome int) proof {
	return a.translate(a.callee.Outcomes[result][outcome], a.key.Mix(1<<34+uint64(2*result+outcome)))
}
