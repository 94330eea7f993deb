package summary

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
	"github.com/sparseflow/sparseflow/ir"
)

// An answer says which constant, functions or types a value may be.
type answer struct {
	keys     []sketch.Key // of the functions or the types, sorted
	constant ir.Constant  // if isFixed
	isFixed  bool
	zero     bool // it may be nil
	open     bool // it may be others too
}

func (a answer) saysSomething() bool { return a.isFixed || len(a.keys) > 0 }

func (a answer) digest() (key sketch.Key) {
	for _, k := range a.keys {
		key = key.Mix(uint64(k))
	}
	for _, flag := range []bool{a.isFixed, a.zero, a.open} {
		if key = key.Mix(0); flag {
			key = key.Mix(1)
		}
	}
	return key.Mix(uint64(sketch.ConstantKey(a.constant)))
}

// answers are by the topic of the question.
type answers map[sketch.Key]answer

func topic(path sketch.Key, about AtomKind) sketch.Key { return path.Mix(uint64(about)) }

// A worldAnswer is one that a summary rests on.
type worldAnswer struct {
	root          sketch.Key
	sels          []sketch.Sel
	about         AtomKind
	topic, digest sketch.Key
}

// asker keeps the questions of one function.
type asker struct {
	given     answers
	questions map[question]uint8 // with the least depth of each
	fromWorld answers
	asked     []worldAnswer
}

type question struct {
	path  pathID
	about AtomKind
}

// quiet is the depth of a question that is not worth passing on.
const quiet = 255

func depthFor(op *sketch.Op) uint8 {
	if op.Flags&sketch.Quiet != 0 {
		return quiet
	}
	return 0
}

// maxDepth is how many callers up a question goes. A constant is worth less than
// the target of a call.
func maxDepth(about AtomKind) uint8 {
	if about == constantAtom {
		return 2
	}
	return 5
}

// isAskable reports whether a value may turn out to be one constant.
func isAskable(v *value) bool {
	if len(v.list()) != 1 {
		return false
	}
	kind := v.atoms[0].kind()
	return kind == zeroAtom || kind == constantAtom || plainAtom <= kind && kind <= scalarAtom
}

func (f *frame) constantOf(v *value, kind ir.Kind) (ir.Constant, bool) {
	a := f.ask(v, constantAtom, 0)
	a.constant.Kind = kind
	return a.constant, a.isFixed
}

// ask returns what is known of a value. For what only a caller knows, it records a question.
func (f *frame) ask(v *value, about AtomKind, depth uint8) (all answer) {
	if about == constantAtom {
		switch {
		case !isAskable(v):
			return all
		case v.atoms[0].kind() == zeroAtom:
			return answer{isFixed: true}
		case v.atoms[0].kind() == constantAtom:
			return answer{isFixed: true, constant: f.constants[v.atoms[0].key()]}
		}
		return f.askPath(v.atoms[0].path(), about, depth)
	}
	for _, a := range v.list() {
		switch kind := a.kind(); {
		case kind == about:
			all.keys = append(all.keys, a.key())
		case kind == zeroAtom:
			all.zero = true
		case kind == wholeAtom:
			one := f.askPath(a.path(), about, depth)
			all.keys, all.zero = append(all.keys, one.keys...), all.zero || one.zero
			// That the world knows nothing of a path adds nothing to what is known otherwise.
			all.open = all.open || one.open && (one.saysSomething() || !f.isShared(a.path()))
		case kind == unknownAtom, a.isSmear():
			all.open = true
		}
	}
	slices.Sort(all.keys)
	all.keys = slices.Compact(all.keys)
	return all
}

func (f *frame) askPath(id pathID, about AtomKind, depth uint8) answer {
	p := f.at(id)
	name := topic(p.hash, about)
	switch p.kind {
	case GlobalRoot:
		if p.key.IsLongLived() {
			break
		}
		a, known := f.fromWorld[name]
		if !known {
			asked := worldAnswer{root: p.key, sels: f.selectors(id), about: about, topic: name}
			a = f.task.world.answer(asked)
			if f.fromWorld == nil {
				f.fromWorld = answers{}
			}
			asked.digest = a.digest()
			f.fromWorld[name], f.asked = a, append(f.asked, asked)
		}
		return a
	case ParamRoot:
		if a, given := f.given[name]; given {
			return a
		}
		if old, asked := f.questions[question{id, about}]; depth <= maxDepth(about) && (!asked || depth < old) {
			if f.questions == nil {
				f.questions = map[question]uint8{}
			}
			f.questions[question{id, about}] = depth
		}
	}
	return answer{open: true}
}

// selectors returns the steps of a path from its root.
func (ps *paths) selectors(id pathID) []sketch.Sel {
	sels := make([]sketch.Sel, ps.at(id).length)
	for i := len(sels) - 1; i >= 0; i-- {
		sels[i], id = ps.at(id).sel, ps.at(id).parent
	}
	return sels
}

// selector returns the part that an operation selects.
func (f *frame) selector(op *sketch.Op) sketch.Sel {
	if len(op.Args) == 1 {
		return op.Sel
	}
	key := f.regs[op.Args[1]]
	if len(key.list()) != 1 {
		return sketch.AnyElement
	}
	// A key may be a package variable, or its address.
	if a := key.atoms[0]; (a.kind() == refAtom || a.kind() == wholeAtom) && f.at(a.path()).kind == GlobalRoot && !f.at(a.path()).many && op.Sel != 0 {
		return sketch.ElementAt(f.at(a.path()).hash)
	}
	var name sketch.Key
	if op.Sel != 0 { // the key is in an interface
		types := f.ask(f.project(key, sketch.DynamicType), typeAtom, 0)
		if types.open || len(types.keys) != 1 {
			return sketch.AnyElement
		}
		name = types.keys[0]
	}
	c, known := f.constantOf(&value{atoms: key.atoms}, 0)
	_, boxed := key.part(sketch.DynamicType)
	if !known || key.parts != nil && (!boxed || key.parts.bit != 0) {
		return sketch.AnyElement
	}
	if name == 0 {
		return sketch.ElementAt(sketch.ConstantKey(c))
	}
	return sketch.ElementAt(name.Mix(uint64(sketch.ConstantKey(c))))
}
