package summary

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
)

// A state is what holds at one point of a function.
type state struct {
	// objects has those that were written. An object that a loop makes has a
	// second entry, for all its instances but the latest.
	objects *trie[*value]
	// globals has what the function itself has stored in the world since the last
	// call that may have stored something else.
	globals *trie[*value]
	checks  checks
}

func latest(object pathID) uint64  { return uint64(object) << 1 }
func earlier(object pathID) uint64 { return uint64(object)<<1 | 1 }

// heap reads and writes the memory of one function.
type heap struct {
	values
	state
	// recent has the operations whose latest objects the current one surely means.
	recent []int32
	// shared has every write to the world, and queues all that is ever sent on each channel.
	shared  *trie[*value]
	queues  map[pathID]*value
	drained map[pathID]bool // the queues that have been read
	stale   bool            // one of those has grown since
	isWorld bool
	// stretch numbers the runs of operations that no branch enters or leaves.
	stretch int32
	walks   int32
}

func (h *heap) isShared(id pathID) bool { return h.at(id).kind == GlobalRoot && !h.isWorld }

func (h *heap) initial(object pathID) *value {
	if h.at(object).kind == FreshRoot {
		return nil
	}
	return single(atom(wholeAtom, object))
}

// unwritten returns what an object holds on a branch that has not written it. If it
// is always written as it is made, that branch has not made it either.
func (h *heap) unwritten(object pathID) *value {
	if h.at(object).setUp {
		return nil
	}
	return h.initial(object)
}

// mayBeEarlier reports whether a pointer to an object may be from an earlier trip of a loop.
func (h *heap) mayBeEarlier(object pathID) bool {
	p := h.at(object)
	return p.inLoop && !p.many && !slices.Contains(h.recent, p.site)
}

func (h *heap) object(object pathID) *value {
	object, store := h.leader(object), h.objects
	if h.isShared(object) {
		store = h.globals
	}
	v, written := store.get(latest(object))
	if !written {
		v = h.initial(object)
	}
	if h.mayBeEarlier(object) {
		older, _ := store.get(earlier(object))
		v = h.join(v, older)
	}
	return v
}

// renew starts a new instance of an object.
func (h *heap) renew(object pathID, contents *value) {
	object = h.leader(object)
	old, exists := h.objects.get(latest(object))
	switch p := h.at(object); {
	case p.many:
		contents = h.join(old, contents)
	case p.inLoop && exists:
		older, _ := h.objects.get(earlier(object))
		h.objects = h.objects.put(earlier(object), h.join(older, old))
	}
	if contents == nil {
		h.objects = h.objects.remove(latest(object))
	} else {
		h.objects = h.objects.put(latest(object), contents)
	}
}

func (h *heap) read(id pathID) *value {
	p := *h.at(id)
	if p.object == id {
		return h.object(id)
	}
	v := h.project(h.read(p.parent), p.sel)
	if p.sel == sketch.Queue {
		h.drained[id] = true
		v = h.join(v, h.queues[id])
	}
	return v
}

func (h *heap) load(pointer *value) (v *value) {
	unseen := make([]Atom, 0, fewAtoms)
	for _, a := range pointer.list() {
		if target := h.target(a); target != 0 {
			v = h.join(v, h.read(target))
		} else if kind := a.kind(); kind == unknownAtom || kind == variesAtom || a.isSmear() {
			unseen = append(unseen, a)
		}
	}
	return h.join(v, setOf(unseen))
}

// isExact reports whether a pointer refers to just one place.
func (h *heap) isExact(pointer *value) bool {
	targets := 0
	for _, a := range pointer.list() {
		if target := h.target(a); target != 0 && !h.at(target).many && !h.mayBeEarlier(h.at(target).object) {
			targets++
		} else if target != 0 || a.kind() == unknownAtom || a.isSmear() {
			return false
		}
	}
	return targets == 1
}

// store writes through a pointer. Unless it is weak, the pointer must be exact.
func (h *heap) store(pointer, v *value, weak bool) {
	for _, a := range pointer.list() {
		if target := h.target(a); target != 0 {
			h.write(target, v, weak)
		}
	}
}

func (h *heap) write(id pathID, v *value, weak bool) {
	if v == nil {
		return
	}
	object := h.leader(h.at(id).object)
	weak = weak || h.at(object).kind == FreshRoot && h.at(object).many
	for p := object; p != 0 && !h.at(p).touched; p = h.at(p).parent {
		h.at(p).touched = true
	}
	if p := h.at(object); p.kind == OpaqueRoot && !p.many && h.at(p.root).madeIn == h.stretch {
		p.setUp = true
	}
	if h.at(id).sel == sketch.Queue {
		if all := h.join(h.queues[id], v); all != h.queues[id] {
			h.queues[id], h.stale = all, h.stale || h.drained[id]
		}
	}
	update := func(store *trie[*value], key uint64, weak bool) *trie[*value] {
		old, written := store.get(key)
		if !written {
			old = h.initial(object)
		}
		updated := h.updated(old, id, v, weak)
		if updated == old {
			return store
		}
		return store.put(key, updated)
	}
	if h.isShared(id) {
		h.globals, h.shared = update(h.globals, latest(object), weak), update(h.shared, latest(object), true)
		if !h.at(id).key.IsLongLived() || h.at(id).sel == sketch.Queue {
			h.alias(v, id)
		}
		return
	}
	h.objects = update(h.objects, latest(object), weak)
	if _, exists := h.objects.get(earlier(object)); exists && h.mayBeEarlier(object) {
		h.objects = update(h.objects, earlier(object), true)
	}
}

// updated returns the contents of an object with the place id written.
func (h *heap) updated(contents *value, id pathID, v *value, weak bool) *value {
	var sels []sketch.Sel
	for p := h.at(id); p.object != id; p = h.at(id) {
		sels, id = append(sels, p.sel), p.parent
	}
	var descend func(within *value, sels []sketch.Sel) *value
	descend = func(within *value, sels []sketch.Sel) *value {
		last := len(sels) - 1
		switch {
		case last < 0 && weak:
			return h.join(within, v)
		case last < 0:
			return v
		case last == 0:
			return h.replace(within, sels[0], v, weak)
		case sels[last] == sketch.AnyElement: // each element gains only what is written
			return h.addElement(within, descend(nil, sels[:last]))
		}
		old := h.project(within, sels[last])
		if part := descend(old, sels[:last]); part != old {
			return h.replace(within, sels[last], part, false)
		}
		return within
	}
	return descend(contents, sels)
}

// alias lets the objects that a value refers to see what others write to them,
// now that the value is at a place in the world.
func (h *heap) alias(v *value, at pathID) {
	for _, a := range v.list() {
		if a.kind() == refAtom && h.at(a.path()).kind == FreshRoot {
			h.write(a.path(), single(atom(wholeAtom, h.step(at, sketch.Deref))), true)
		}
	}
	for key, part := range v.parts.all {
		if !sketch.Sel(key).IsClean() {
			h.alias(part, h.step(at, sketch.Sel(key)))
		}
	}
}

// walk visits a value, its parts and all that they lead to. It goes into a value
// only if visit says so, and into a clean part only if all is set. With each value
// goes the last field on the way there, or zero.
func (h *heap) walk(all bool, visit func(*value, sketch.Sel) bool, starts ...*value) {
	h.walks++
	w := &walker{heap: h, all: all, visit: visit}
	for _, v := range starts {
		w.enter(v, 0)
	}
}

type walker struct {
	*heap
	all   bool
	visit func(*value, sketch.Sel) bool
	seen  map[*value]bool // of those with parts
}

func (w *walker) enter(v *value, field sketch.Sel) {
	if v == nil || v.height > 1 && w.seen[v] || !w.visit(v, field) {
		return
	}
	if v.height > 1 && w.seen == nil {
		w.seen = map[*value]bool{v: true}
	} else if v.height > 1 {
		w.seen[v] = true
	}
	for _, a := range v.atoms {
		switch a.kind() {
		case refAtom:
			w.follow(a.path(), field)
		case wholeAtom:
			w.search(a.path(), field)
		}
	}
	for key, part := range v.parts.all {
		if w.all || !sketch.Sel(key).IsClean() {
			w.enter(part, lastField(field, sketch.Sel(key)))
		}
	}
}

func (w *walker) follow(id pathID, field sketch.Sel) {
	if w.at(id).entered != w.walks {
		w.at(id).entered = w.walks
		w.enter(w.read(id), field)
	}
}

// search follows the objects below a path that have been written.
func (w *walker) search(id pathID, outer sketch.Sel) {
	if p := w.at(id); !p.touched || p.searched == w.walks {
		return
	}
	w.at(id).searched = w.walks
	for child := w.at(id).child; child != 0; child = w.at(child).sibling {
		if p := w.at(child); p.touched && (w.all || !p.sel.IsClean()) {
			field := lastField(outer, p.sel)
			if p.object == child && w.isWritten(child) {
				w.follow(child, field)
			}
			w.search(child, field)
		}
	}
}

func (h *heap) isWritten(object pathID) bool {
	_, local := h.objects.get(latest(object))
	_, global := h.globals.get(latest(object))
	return local || global
}

// beyond returns a pointer to every object that a value leads to. Their types are not known,
// so any field may be read of each. One that is seen only from outside would seem to
// have them all, so it counts only if no field or element lies on the way to it.
func (h *heap) beyond(v *value) *value {
	var atoms []Atom
	h.walk(true, func(v *value, field sketch.Sel) bool {
		for _, a := range v.atoms {
			switch kind := a.kind(); {
			case kind == wholeAtom && h.at(a.path()).object == a.path() && (field == 0 || h.at(a.path()).fill == 0):
				atoms = append(atoms, atom(refAtom, a.path()))
			case kind == wholeAtom && field == 0:
				atoms = append(atoms, atom(refAtom, h.step(a.path(), sketch.Beyond)))
			case kind == refAtom, kind == buriedAtom, kind == unknownAtom, kind == filledAtom && field == 0:
				atoms = append(atoms, a)
			case kind == wholeAtom:
				atoms = append(atoms, unknown.atoms[0])
			}
		}
		return len(atoms) < maxReached
	}, v)
	return setOf(atoms)
}

// isOverwritten reports whether nothing is left of the object that was behind a pointer.
func (h *heap) isOverwritten(pointer pathID) bool {
	object := h.index.get(pathKey(pointer, sketch.Deref))
	return object != 0 && h.isWritten(object) && !h.object(object).has(atom(wholeAtom, object))
}
