package summary

import (
	"cmp"
	"slices"
	"sync"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
	"github.com/sparseflow/sparseflow/ir"
)

// An Atom is one thing that a value may be: an [AtomKind], and a number whose
// meaning depends on that.
type Atom uint64

// AtomKind says what an [Atom] is.
type AtomKind uint8

// The kinds.
const (
	zeroAtom     AtomKind = iota // the zero value
	unknownAtom                  // anything without a label
	variesAtom                   // any constant, here and in all that the value leads to
	constantAtom                 // a constant
	funcAtom                     // a function
	typeAtom                     // a dynamic type
	refAtom                      // the address of a path
	plainAtom                    // the constant that was at a path on entry
	wholeAtom                    // all that was at a path on entry; among labels, those of all that it led to
	scalarAtom                   // the constant or the label that was at a path on entry
	buriedAtom                   // a value with the label of a node in some field, at any depth
	labelAtom                    // a value with the label of a node
	filledAtom                   // the same, and so has all that it leads to
)

func atom[N ~int32 | ~uint64](kind AtomKind, n N) Atom { return Atom(kind)<<sketch.KeyBits | Atom(n) }

func (a Atom) kind() AtomKind  { return AtomKind(a >> sketch.KeyBits) }
func (a Atom) key() sketch.Key { return sketch.Key(a) & (1<<sketch.KeyBits - 1) }
func (a Atom) path() pathID    { return pathID(a.key()) }
func (a Atom) node() nodeID    { return nodeID(a.key()) }
func (a Atom) hasPath() bool   { return refAtom <= a.kind() && a.kind() <= scalarAtom }

// A value is what a register or an object may hold. It never changes. A part that
// is not listed is that part of the atoms, together with the part for any element
// if it is an element. The nil value is that of code that does not run.
type value struct {
	atoms  []Atom // sorted
	parts  *trie[*value]
	weight int32 // how many parts it has, at any depth
	height uint8
	keys   uint8 // how many parts are elements with a constant key
}

var (
	zero    = single(atom(zeroAtom, int32(0)))
	unknown = single(atom(unknownAtom, int32(0)))
	varies  = single(atom(variesAtom, int32(0)))
	hollow  = new(value) // a part that is listed, and holds nothing
)

// singles has the values of one path or one node with a small number. Those are
// most of all values, and the same in every function. [NewProgram] fills it.
var singles []value

const singlesPerKind = 2048

var fillSingles = sync.OnceFunc(func() {
	n := int(filledAtom-refAtom+1) * singlesPerKind
	all, atoms := make([]value, n), make([]Atom, n)
	for i := range all {
		atoms[i] = atom(refAtom+AtomKind(i/singlesPerKind), int32(i%singlesPerKind))
		all[i].atoms = atoms[i : i+1 : i+1]
	}
	singles = all
})

func single(a Atom) *value {
	if a.kind() >= refAtom && a.key() < singlesPerKind {
		return &singles[int(a.kind()-refAtom)*singlesPerKind+int(a.key())]
	}
	return allocate([]Atom{a})
}

// setOf returns the value with some atoms, which it sorts and then copies.
func setOf(atoms []Atom) *value {
	if len(atoms) == 0 {
		return nil
	}
	slices.Sort(atoms)
	return allocate(slices.Compact(atoms))
}

// allocate returns a value with a copy of some atoms. A few share its memory.
func allocate(atoms []Atom) *value {
	switch len(atoms) {
	case 1:
		both := &struct {
			value
			array [1]Atom
		}{array: [1]Atom(atoms)}
		both.atoms = both.array[:]
		return &both.value
	case 2, 3:
		both := new(struct {
			value
			array [3]Atom
		})
		both.atoms = slices.Clip(append(both.array[:0], atoms...))
		return &both.value
	}
	copied := make([]Atom, len(atoms))
	copy(copied, atoms)
	return &value{atoms: copied}
}

// fewAtoms is room enough, on the stack, for most sets.
const fewAtoms = 32

func (v *value) list() []Atom {
	if v == nil {
		return nil
	}
	return v.atoms
}

func (v *value) has(a Atom) bool {
	_, found := slices.BinarySearch(v.list(), a)
	return found
}

func (v *value) part(sel sketch.Sel) (*value, bool) {
	if v == nil {
		return nil, false
	}
	return v.parts.get(uint64(sel))
}

// withAtoms returns v with other atoms, and the same listed parts.
func (v *value) withAtoms(atoms []Atom) *value {
	if v == nil {
		v = hollow
	}
	return &value{atoms, v.parts, v.weight, v.height, v.keys}
}

// withPart returns v with one part listed.
func (v *value) withPart(sel sketch.Sel, part *value) *value {
	if v == nil {
		v = hollow
	}
	if part == nil {
		part = hollow
	}
	old, _ := v.part(sel)
	if old == part {
		return v
	}
	result := v.withAtoms(v.atoms)
	result.parts = v.parts.put(uint64(sel), part)
	result.count(sel, old, part)
	return result
}

// withParts is [value.withPart] for each part that v and another do not agree on. One that is not listed is nil.
func (v *value) withParts(other *value, combine func(sel sketch.Sel, inV, inOther *value) *value) *value {
	result := *v
	result.parts = merge(v.parts, other.parts, func(key uint64, old, theirs *value) *value {
		part := cmp.Or(combine(sketch.Sel(key), old, theirs), hollow)
		if part != old {
			result.count(sketch.Sel(key), old, part)
		}
		return part
	})
	if result.parts == v.parts {
		return v
	}
	return new(result)
}

// count updates the sizes of a value in the making for a part that takes the place of another, or of none.
func (v *value) count(sel sketch.Sel, old, part *value) {
	v.weight, v.height = v.weight+1+part.weight, max(v.height, part.height+1)
	if old != nil {
		v.weight -= 1 + old.weight
	} else if sel.Kind() == sketch.SelKey && v.keys < 255 {
		v.keys++
	}
}

// ofKind returns those of some sorted atoms that are of one kind.
func ofKind(atoms []Atom, kind AtomKind) []Atom {
	first, _ := slices.BinarySearch(atoms, atom(kind, int32(0)))
	n, _ := slices.BinarySearch(atoms[first:], atom(kind+1, int32(0)))
	return atoms[first : first+n]
}

// union returns a itself if b adds nothing to it.
func union(a, b []Atom) []Atom {
	if len(b) == 1 { // a large set mostly grows by one
		i, found := slices.BinarySearch(a, b[0])
		if found {
			return a
		} else if len(a) > 0 {
			return slices.Concat(a[:i], b, a[i:])
		}
	}
	missing, i := 0, 0
	for _, x := range b {
		for i < len(a) && a[i] < x {
			i++
		}
		if i == len(a) || a[i] != x {
			missing++
		}
	}
	switch {
	case missing == 0:
		return a
	case len(a)+missing == len(b):
		return b
	}
	all := make([]Atom, 0, len(a)+missing)
	for len(a) > 0 && len(b) > 0 {
		least := min(a[0], b[0])
		all = append(all, least)
		if a[0] == least {
			a = a[1:]
		}
		if b[0] == least {
			b = b[1:]
		}
	}
	return append(append(all, a...), b...)
}

// values is the algebra of the values of one function.
type values struct {
	paths
	work        int // how many joins it has made
	constants   []ir.Constant
	constantIDs map[ir.Constant]int32
	crowd       int                 // if not zero, it takes the place of maxCrowd
	merges      int                 // how often it has merged objects
	unmoved     []pathID            // the merged objects whose contents are still their own
	isFinal     bool                // it merges no more
	pooled      func([]Atom) []Atom // [labels.pool], which needs the graph
}

func (vs *values) constant(c ir.Constant) *value {
	if c.Bits == 0 && c.Text == "" {
		return zero
	}
	id, known := vs.constantIDs[c]
	if !known {
		id = int32(len(vs.constants))
		vs.constantIDs[c], vs.constants = id, append(vs.constants, c)
	}
	return single(atom(constantAtom, id))
}

// join returns a itself if b adds nothing to it.
func (vs *values) join(a, b *value) *value {
	switch {
	case a == b, b == nil, b == hollow && a != nil:
		return a
	case a == nil, a == hollow:
		return b
	}
	result := vs.joinAtoms(a, b.atoms)
	if a.parts == b.parts {
		return result
	}
	operands := func(sel sketch.Sel, x, y *value) (_, _ *value) {
		if sel != sketch.AnyElement && x == nil {
			x = vs.project(a, sel)
		} else if sel != sketch.AnyElement && y == nil {
			y = vs.project(b, sel)
		}
		return x, y
	}
	if int(a.keys)+int(b.keys) <= maxKeys {
		return result.withParts(b, func(sel sketch.Sel, x, y *value) *value { return vs.join(operands(sel, x, y)) })
	}
	differ(a.parts, b.parts, func(key uint64, inA, inB *value) {
		sel := sketch.Sel(key)
		if x, y := operands(sel, inA, inB); inA == nil && sel.Kind() == sketch.SelKey && result.keys >= maxKeys {
			result = vs.addUnlisted(result, y)
		} else {
			result = result.withPart(sel, vs.join(x, y))
		}
	})
	return result
}

// joinAtoms returns v itself if some atoms add nothing to it.
func (vs *values) joinAtoms(v *value, more []Atom) *value {
	vs.work++
	if atoms := union(v.atoms, more); len(atoms) > len(v.atoms) {
		if atoms = vs.trim(widenTypes(widenConstants(atoms))); !slices.Equal(atoms, v.atoms) {
			return v.withAtoms(atoms)
		}
	}
	return v
}

// widenConstants lets the unknown atom stand for a great many constants, so that a table of
// them is built in linear time. It absorbs any that come later, or a loop would not settle.
func widenConstants(atoms []Atom) []Atom {
	first, _ := slices.BinarySearch(atoms, atom(constantAtom, int32(0)))
	end, _ := slices.BinarySearch(atoms, atom(constantAtom+1, int32(0)))
	if end-first > maxConstants || first < end && slices.Contains(atoms[:first], unknown.atoms[0]) {
		return slices.Concat(union(atoms[:first], unknown.atoms), atoms[end:])
	}
	return atoms
}

// widenTypes does the same for dynamic types, but keeps as many as it may.
func widenTypes(atoms []Atom) []Atom {
	if len(ofKind(atoms, typeAtom)) <= maxTypes {
		return atoms
	}
	first, _ := slices.BinarySearch(atoms, atom(typeAtom, int32(0)))
	end := first + len(ofKind(atoms, typeAtom))
	return slices.Concat(union(atoms[:first], unknown.atoms), atoms[first:first+maxTypes], atoms[end:])
}

// trim bounds how many unseen objects a value may be. Following each through each
// field would take exponential time. One from unseen code leaves its label behind.
func (vs *values) trim(atoms []Atom) []Atom {
	atoms = vs.thin(atoms)
	if vs.pooled != nil {
		atoms = vs.pooled(atoms)
	}
	if len(atoms) <= maxAliases {
		return atoms
	}
	unseen := make([]Atom, 0, fewAtoms)
	for _, kind := range [...]AtomKind{refAtom, wholeAtom} {
		for _, a := range ofKind(atoms, kind) {
			if vs.at(a.path()).kind != FreshRoot {
				unseen = append(unseen, a)
			}
		}
	}
	if len(unseen) <= maxAliases {
		return atoms
	}
	rank := func(a Atom) int {
		p := vs.at(a.path())
		return int(p.kind)<<8 | int(p.length)
	}
	slices.SortStableFunc(unseen, func(a, b Atom) int { return rank(a) - rank(b) })
	dropped := unseen[maxAliases:]
	slices.Sort(dropped)
	kept := slices.DeleteFunc(append(make([]Atom, 0, fewAtoms), atoms...), func(a Atom) bool {
		_, found := slices.BinarySearch(dropped, a)
		return found
	})
	for _, a := range dropped {
		if fill := vs.at(a.path()).fill; fill != 0 {
			kept = append(kept, atom(filledAtom, fill))
		}
	}
	return setOf(append(kept, unknown.atoms[0])).atoms
}

// project returns a part of a value.
func (vs *values) project(v *value, sel sketch.Sel) *value {
	if v == nil || sel == sketch.Section {
		return v
	}
	listed, found := v.part(sel)
	if found && sel != sketch.AnyElement {
		return listed
	}
	result := vs.projectAtoms(v.atoms, sel)
	switch sel.Kind() {
	case sketch.SelKey:
		extra, _ := v.part(sketch.AnyElement)
		result = vs.join(result, extra)
	case sketch.SelAny:
		for key, part := range v.parts.all {
			if kind := sketch.Sel(key).Kind(); kind == sketch.SelKey || kind == sketch.SelAny {
				result = vs.join(result, part)
			}
		}
	}
	return result
}

func (vs *values) projectAtoms(atoms []Atom, sel sketch.Sel) *value {
	if len(atoms) == 1 && atoms[0].kind() <= variesAtom {
		return [...]*value{zero, unknown, varies}[atoms[0].kind()]
	}
	if len(atoms) == 1 && atoms[0].kind() == wholeAtom {
		return single(atom(wholeAtom, vs.step(atoms[0].path(), sel)))
	}
	result := make([]Atom, 0, fewAtoms)
	for _, a := range atoms {
		switch kind := a.kind(); {
		case kind == wholeAtom:
			result = append(result, atom(wholeAtom, vs.step(a.path(), sel)))
		case kind <= variesAtom:
			result = append(result, a)
		case a.isSmear():
			result = append(result, a.within(sel))
		case sel == sketch.DynamicType && kind != labelAtom:
			result = append(result, unknown.atoms[0])
		}
	}
	return setOf(result)
}

// replace returns v with a part replaced, or with weak added to.
func (vs *values) replace(v *value, sel sketch.Sel, part *value, weak bool) *value {
	_, listed := v.part(sel)
	switch kind := sel.Kind(); {
	case kind == sketch.SelSection:
		return vs.addElement(v, vs.project(part, sketch.AnyElement))
	case kind == sketch.SelAny:
		return vs.addElement(v, part)
	case kind == sketch.SelKey && !listed && v != nil && v.keys >= maxKeys:
		return vs.addUnlisted(v, part)
	case weak:
		old := vs.project(v, sel)
		if part = vs.join(old, part); part == old {
			return v
		}
	}
	return v.withPart(sel, part)
}

// addUnlisted returns v with one more value that the elements that it does not list may be.
func (vs *values) addUnlisted(v, element *value) *value {
	if element == nil {
		return v
	}
	extra, _ := v.part(sketch.AnyElement)
	return v.withPart(sketch.AnyElement, vs.join(extra, element))
}

// addElement returns v with one more value that any of its elements may be.
func (vs *values) addElement(v, element *value) *value {
	result := vs.addUnlisted(v, element)
	if element != nil && result.keys > 0 {
		for key, part := range v.parts.all {
			if sel := sketch.Sel(key); sel.Kind() == sketch.SelKey {
				result = result.withPart(sel, vs.join(part, element))
			}
		}
	}
	return result
}

// address returns the address of a part of what a pointer refers to. With the
// selector zero, it is that of the whole.
func (vs *values) address(pointer *value, sel sketch.Sel) *value {
	result := make([]Atom, 0, fewAtoms)
	for _, a := range pointer.list() {
		switch kind := a.kind(); {
		case kind == refAtom, kind == wholeAtom:
			target := vs.target(a)
			if target == 0 { // it lies too deep in a long-lived object
				result = append(result, unknown.atoms[0])
				continue
			}
			if sel != 0 {
				target = vs.step(target, sel)
			}
			if len(pointer.atoms) == 1 {
				return single(atom(refAtom, target))
			}
			result = append(result, atom(refAtom, target))
		case kind == unknownAtom, kind == variesAtom:
			result = append(result, a)
		case a.isSmear():
			result = append(result, a.within(sel))
		}
	}
	return setOf(result)
}

// target returns the place that an atom refers to, or zero.
func (vs *values) target(a Atom) pathID {
	switch a.kind() {
	case refAtom:
		return a.path()
	case wholeAtom:
		if p := vs.at(a.path()); p.kind == GlobalRoot && p.key.IsLongLived() && p.derefs >= maxLongLivedDerefs {
			return 0
		}
		return vs.step(a.path(), sketch.Deref)
	}
	return 0
}
