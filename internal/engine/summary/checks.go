package summary

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
)

// This file says what branches prove. In
//
//	if err := l.validate(); err == nil { query(l.Sort) }
//
// the summary of validate says that, if its result is nil, the value that was at
// l.Sort has only the labels of some node. The call ties that check to err, and
// the branch moves it into the state. A check is about a value, not about a place:
// it is found by the value's atoms, wherever the value has been copied, and it says
// nothing of what is stored at l.Sort later. Where a branch that has it meets one
// that has not, it is dropped, after the values that differ have been narrowed.

// A check says that a subject has no more than some labels.
type check struct{ subject, narrowed *value }

// checks are by the identity of their subjects. Besides, they have an entry with
// no subject for each outcome that a register is known to have.
type checks = *trie[*check]

// A proof is what follows from one outcome of a test.
type proof struct {
	impossible bool
	checks     checks
}

var outcomeKnown = new(check)

func outcomeKey(r sketch.Reg, outcome int) uint64 {
	return 1<<63 | uint64(r)<<1 | uint64(outcome)
}

// identity returns what tells a value from others, or zero if it has no label to check.
func (l *labels) identity(v *value) uint64 {
	const largest = 16
	var sum uint64
	labelled := false
	for i := 0; i < len(v.list()) && len(v.atoms) <= largest; i++ {
		a := v.atoms[i]
		switch kind := a.kind(); {
		case kind == variesAtom, kind == zeroAtom, kind == buriedAtom:
			continue
		case kind == wholeAtom && l.at(a.path()).kind == OpaqueRoot && l.at(a.path()).fill == 0:
			a = unknown.atoms[0]
		case kind == wholeAtom:
			a = atom(scalarAtom, a.path())
		case kind >= labelAtom && l.nodes[a.node()].path != 0:
			a = atom(scalarAtom, l.nodes[a.node()].path)
		}
		sum, labelled = sum+uint64(sketch.Key(0).Mix(uint64(a))), labelled || a.kind() >= wholeAtom
	}
	if !labelled {
		return 0
	}
	return sum&(1<<sketch.KeyBits-1) | 1
}

// checked returns the labels that some checks leave a value with, or nil if they say nothing of it.
func (l *labels) checked(cs checks, v *value) *value {
	if cs == nil {
		return nil
	}
	const deepest = 3
	return l.checkedWithin(cs, v, deepest)
}

// checkedWithin adds up the check on a value, and those on what it was made from in a few steps.
func (l *labels) checkedWithin(cs checks, v *value, depth int) *value {
	rebuilt := l.rebuilt(cs, v, depth)
	c, found := cs.get(l.identity(v))
	switch {
	case !found:
		return rebuilt
	case rebuilt == nil:
		return c.narrowed
	}
	return l.meet(c.narrowed, rebuilt, digest(c.narrowed.atoms).Mix(uint64(digest(rebuilt.atoms))))
}

func (l *labels) meet(a, b *value, key sketch.Key) *value {
	return single(atom(labelAtom, l.define(key, node{kind: MeetNode, operands: []*value{a, b}})))
}

// rebuilt returns the labels of a value that was computed before some checks on its
// operands, as they are with those checks. It returns nil if there are none. So in
//
//	line := "ping " + host
//	if isName(host) { run(line) }
//
// run gets a second node for the concatenation, with the narrowed host.
func (l *labels) rebuilt(cs checks, v *value, depth int) *value {
	if len(v.list()) != 1 || v.atoms[0].kind() != labelAtom || depth == 0 {
		return nil
	}
	n, key := l.nodes[v.atoms[0].node()], sketch.Key(v.atoms[0]).Mix(uint64(MeetNode))
	if n.kind != ApplyNode || n.path != 0 {
		return nil
	}
	original := n.operands
	for i, operand := range original[:len(original)-int(n.steering)] {
		if narrowed := l.checkedWithin(cs, operand, depth-1); narrowed != nil && !slices.Equal(narrowed.atoms, operand.atoms) {
			n.operands = slices.Clone(n.operands)
			n.operands[i], key = narrowed, key.Mix(uint64(i)).Mix(uint64(digest(narrowed.atoms)))
		}
	}
	if len(original) == 0 || &n.operands[0] == &original[0] {
		return nil
	}
	return single(atom(labelAtom, l.define(key, n)))
}

// settle returns a value in which whatever has been checked is narrowed for good.
func (l *labels) settle(cs checks, v *value) *value {
	if cs == nil || v == nil {
		return v
	}
	result := v
	if narrowed := l.checked(cs, v); narrowed != nil {
		atoms := narrowed.atoms
		for _, a := range v.atoms { // a pointer still refers to what it did
			if a.kind() == refAtom || a.kind() == funcAtom {
				atoms = union(atoms, []Atom{a})
			}
		}
		result = v.withAtoms(atoms)
	}
	for key, part := range v.parts.all {
		result = result.withPart(sketch.Sel(key), l.settle(cs, part))
	}
	return result
}

// joinChecked joins two values, each under its own checks.
func (l *labels) joinChecked(a *value, forA checks, b *value, forB checks) *value {
	switch {
	case a == b:
		return a
	case forA == forB:
		return l.join(a, b)
	case a == nil || b == nil || a.parts == nil && b.parts == nil:
		if id := l.identity(a); id != 0 && id == l.identity(b) {
			return l.join(a, b)
		}
		return l.join(l.settle(forA, a), l.settle(forB, b))
	}
	x, atoms := a, b.atoms
	if id := l.identity(a); id == 0 || id != l.identity(b) {
		x, atoms = a.withAtoms(l.settledAtoms(forA, a.atoms)), l.settledAtoms(forB, b.atoms)
	}
	x = x.withParts(b, func(sel sketch.Sel, inA, inB *value) *value {
		if sel != sketch.AnyElement {
			inA, inB = l.project(a, sel), l.project(b, sel)
		}
		return l.joinChecked(inA, forA, inB, forB)
	})
	return l.joinAtoms(x, atoms)
}

func (l *labels) settledAtoms(cs checks, atoms []Atom) []Atom {
	if cs == nil || l.checked(cs, &value{atoms: atoms}) == nil {
		return atoms
	}
	return l.settle(cs, &value{atoms: atoms}).atoms
}

// joinStates returns what holds after either of two states.
func (l *labels) joinStates(a, b state) state {
	return state{l.joinObjects(a.objects, a.checks, b.objects, b.checks), l.joinObjects(a.globals, a.checks, b.globals, b.checks), l.either(a.checks, b.checks)}
}

// joinObjects returns a itself if b adds nothing to it, and the checks are the same.
func (l *labels) joinObjects(a *trie[*value], forA checks, b *trie[*value], forB checks) *trie[*value] {
	return merge(a, b, func(key uint64, x, y *value) *value {
		if object := pathID(key >> 1); key == latest(object) && x == nil {
			x = l.unwritten(object)
		} else if key == latest(object) && y == nil {
			y = l.unwritten(object)
		}
		return l.joinChecked(x, forA, y, forB)
	})
}

// either returns the checks that hold if one of two sets does.
func (l *labels) either(a, b checks) checks {
	result := a
	differ(a, b, func(key uint64, x, y *check) {
		switch {
		case x == nil:
		case y == nil:
			result = result.remove(key)
		default:
			if narrowed := l.join(x.narrowed, y.narrowed); narrowed != x.narrowed {
				result = result.put(key, &check{x.subject, narrowed})
			}
		}
	})
	return result
}

func (l *labels) eitherProof(a, b proof) proof {
	switch {
	case a.impossible:
		return b
	case b.impossible:
		return a
	}
	return proof{checks: l.either(a.checks, b.checks)}
}

// both returns the checks that hold if two sets do. The key names the nodes that it makes.
func (l *labels) both(a, b checks, key sketch.Key) checks {
	if a == nil {
		return b
	}
	for id, c := range b.all {
		old, found := a.get(id)
		if found && old != c && old.narrowed != c.narrowed {
			c = &check{c.subject, l.meet(old.narrowed, c.narrowed, key.Mix(id))}
		}
		a = a.put(id, c)
	}
	return a
}

// A voucher says that a check on one value narrows another.
type voucher struct {
	subject, witness *value
	rule             *sketch.Rule
}

// withCheck adds a check, and those that it vouches for.
func (f *frame) withCheck(cs checks, subject, narrowed *value, key sketch.Key, depth int) checks {
	id := f.identity(subject)
	if id == 0 || narrowed == nil {
		return cs
	}
	cs = f.both(cs, checks(nil).put(id, &check{subject, narrowed}), key)
	return f.vouched(cs, id, narrowed, key, depth)
}

// vouched adds the checks that one on the value with some identity vouches for.
func (f *frame) vouched(cs checks, id uint64, narrowed *value, key sketch.Key, depth int) checks {
	const longestChain = 6
	for i := 0; i < len(f.vouchers[id]) && depth < longestChain; i++ {
		v, key := f.vouchers[id][i], key.Mix(id+uint64(i))
		n := f.define(key, node{kind: ApplyNode, rule: v.rule, steering: 2, operands: []*value{f.fact(v.subject), narrowed, f.narrow(v.witness, sketch.Scalar, nil)}})
		cs = f.withCheck(cs, v.subject, single(atom(labelAtom, n)), key.Mix(1), depth+1)
	}
	return cs
}

// proofOf returns what holds if a register has an outcome, given some checks that hold anyway.
func (f *frame) proofOf(r sketch.Reg, outcome int, given checks) proof {
	p := f.proofs[r][outcome]
	if _, excluded := given.get(outcomeKey(r, 1-outcome)); excluded || p.impossible || !f.mayTurnOut(f.regs[r], outcome) {
		return proof{impossible: true}
	}
	return proof{checks: f.assuming(given, r, outcome)}
}

// assuming adds to some checks what follows from the outcome of a register.
func (f *frame) assuming(given checks, r sketch.Reg, outcome int) checks {
	if _, isInput := f.inputIn(r); isInput { // a caller may know what follows
		given = given.put(outcomeKey(r, outcome), outcomeKnown)
	}
	return f.both(given, f.proofs[r][outcome].checks, f.place.Mix(outcomeKey(r, outcome)))
}

// inputIn returns the input that a register holds, if that is a boolean or may be an error.
func (f *frame) inputIn(r sketch.Reg) (int32, bool) {
	if r < 0 || int(r) >= len(f.bases) || f.bases[r] <= 0 {
		return 0, false
	}
	op := &f.body.Ops[f.bases[r]-1]
	return op.N, op.Code == sketch.Input && op.Dst == r && op.Flags&sketch.Tested != 0
}

func (f *frame) mayTurnOut(v *value, outcome int) bool {
	if types, boxed := v.part(sketch.DynamicType); boxed {
		return outcome == sketch.IsNotZero || len(types.atoms) == 0 || types.atoms[0].kind() != typeAtom || types.atoms[len(types.atoms)-1].kind() != typeAtom
	}
	for _, a := range v.list() {
		switch a.kind() {
		case zeroAtom: // as an index it was found, and otherwise it is false or nil
			if outcome == sketch.IsZero {
				return true
			}
		case constantAtom:
			if c := f.constants[a.key()]; (c.Kind.IsSigned() && c.Int() < 0) == (outcome == sketch.IsZero) {
				return true
			}
		default:
			return true
		}
	}
	return v == nil
}
