package summary

import "github.com/sparseflow/sparseflow/internal/engine/sketch"

// A pathID is an index of paths.list. Zero is no path.
type pathID int32

// A path is an access path in one function. It names a place in memory if it has
// an object, and otherwise a part of a value that the function was given.
type path struct {
	sel                  sketch.Sel
	skipped              sketch.Sel // the fields that the fill of an opaque root leaves out from here on
	hash                 sketch.Key // the same in every function, if the root is a parameter or a variable
	key                  sketch.Key
	parent, root, object pathID
	child, sibling       pathID
	mergedInto           pathID       // of an object; see [values.thin]
	fill                 nodeID       // the label that it has from an opaque root
	site                 int32        // the operation that made the root
	madeIn               int32        // the stretch that last made the root; see [heap.stretch]
	note                 *sketch.Note // where it was first read
	kind                 RootKind     // of the root
	derefs, length       uint8
	touched              bool  // something at or below it has been written
	setUp                bool  // it is in an opaque value, and was written in the stretch that made that
	entered, searched    int32 // the latest walk that has read it, and that has looked below it
	many                 bool  // it stands for several places
	inLoop               bool  // the root is made anew on each trip of a loop
}

// paths interns the access paths of one function.
type paths struct {
	list  []path
	index index[pathID] // by the hash of the parent's number and the selector
}

func pathKey(parent pathID, sel sketch.Sel) uint64 {
	return uint64(sel) + uint64(parent)*0x9e3779b97f4a7c15
}

func (ps *paths) at(id pathID) *path { return &ps.list[id] }

// root returns the root of a kind with a key, and whether it is new.
func (ps *paths) root(kind RootKind, key sketch.Key) (id pathID, isNew bool) {
	name := pathKey(0, sketch.Sel(kind)<<sketch.KeyBits|sketch.Sel(key))
	if id = ps.index.get(name); id != 0 {
		return id, false
	}
	id = pathID(len(ps.list))
	p := path{hash: key.Mix(uint64(kind)), key: key, root: id, kind: kind}
	if kind == GlobalRoot || kind == FreshRoot {
		p.object = id
	}
	ps.index.add(name, id)
	ps.list = append(ps.list, p)
	return id, true
}

// step returns the path that goes on from another. To keep paths few, it goes
// beyond in place of through a pointer that is deep or that closes a cycle of types.
func (ps *paths) step(from pathID, sel sketch.Sel) pathID {
	parent := ps.at(from)
	switch kind := sel.Kind(); {
	case parent.sel == sketch.Section && kind == sketch.SelSection:
		return from
	case parent.sel == sketch.Section && kind == sketch.SelKey:
		return ps.step(parent.parent, sketch.AnyElement)
	case parent.sel == sketch.Section:
		return ps.step(parent.parent, sel)
	case kind >= sketch.SelDeref && parent.object != 0 && ps.at(parent.object).sel == sketch.Beyond:
		return parent.object
	case parent.length >= maxPathLength && kind < sketch.SelDeref:
		return from
	}
	name := pathKey(from, sel)
	id := ps.index.get(name)
	if id != 0 {
		return id
	}
	if sel == sketch.Deref && (parent.derefs >= maxDerefs || ps.repeats(from)) {
		id = ps.step(from, sketch.Beyond)
	} else if sel.Kind() == sketch.SelField && ps.nests(from, sel) {
		id = from
	} else {
		id = ps.add(from, sel)
	}
	ps.index.add(name, id)
	return id
}

func (ps *paths) add(from pathID, sel sketch.Sel) pathID {
	id, p := pathID(len(ps.list)), *ps.at(from)
	p.sel, p.parent, p.hash, p.note = sel, from, p.hash.Mix(uint64(sel)), nil
	p.child, p.sibling, ps.at(from).child = 0, p.child, id
	p.touched, p.setUp, p.entered, p.searched, p.mergedInto = false, false, 0, 0, 0
	p.length++
	var passes bool
	if p.skipped, passes = sel.Passes(p.skipped); !passes {
		p.fill = 0
	}
	switch sel.Kind() {
	case sketch.SelDeref, sketch.SelBeyond:
		p.object, p.many = id, p.many || sel == sketch.Beyond || p.inLoop && p.derefs > 0
		p.derefs++
	case sketch.SelAny, sketch.SelKeys, sketch.SelQueue, sketch.SelSection:
		p.many = true
	}
	ps.list = append(ps.list, p)
	return id
}

// isBeyond reports whether a path is in an object that stands for many of different types.
func (ps *paths) isBeyond(id pathID) bool { return ps.at(ps.at(id).object).sel == sketch.Beyond }

// nests reports whether a path has selected a field twice since its last pointer.
// Only a struct that is wrapped in an interface within itself can do that.
func (ps *paths) nests(id pathID, field sketch.Sel) bool {
	times := 0
	for ; id != 0 && ps.at(id).object != id; id = ps.at(id).parent {
		if ps.at(id).sel == field {
			times++
		}
	}
	return times >= 2
}

// repeats reports whether the last field of a path is in it twice.
func (ps *paths) repeats(id pathID) bool {
	var last sketch.Sel
	for ; id != 0; id = ps.at(id).parent {
		switch sel := ps.at(id).sel; {
		case sel.Kind() != sketch.SelField:
		case last == 0:
			last = sel
		case last == sel:
			return true
		}
	}
	return false
}

// overlap reports whether one of two places may be within the other.
func (ps *paths) overlap(a, b pathID) bool {
	if ps.at(a).object != ps.at(b).object {
		return false
	}
	for ps.at(a).length > ps.at(b).length {
		a = ps.at(a).parent
	}
	for ps.at(b).length > ps.at(a).length {
		b = ps.at(b).parent
	}
	for ; a != b; a, b = ps.at(a).parent, ps.at(b).parent {
		x, y := ps.at(a).sel, ps.at(b).sel
		if x != y && x.Kind() <= sketch.SelKey && y.Kind() <= sketch.SelKey {
			return false
		}
	}
	return true
}
