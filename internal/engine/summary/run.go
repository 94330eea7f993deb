package summary

import (
	"cmp"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/arith"
	"github.com/sparseflow/sparseflow/internal/engine/sketch"
	"github.com/sparseflow/sparseflow/ir"
)

// run runs some operations of a block, and reports whether control gets past them.
// Within tells this run from others of the same operations.
func (f *frame) run(first, end int32, within sketch.Key) bool {
	f.stretch++
	defer func() { f.stretch++ }()
	for at := first; at < end; at++ {
		f.moveMerged()
		op := &f.body.Ops[at]
		f.site, f.place, f.recent = at, within.Mix(uint64(at)), f.recent[:0]
		for _, r := range op.Args {
			if base := f.bases[r]; base > 0 && within == 0 && len(f.recent) < maxTargets {
				f.recent = append(f.recent, base-1)
			}
		}
		switch op.Code {
		case sketch.Phi, sketch.Branch, sketch.Catch:
		case sketch.Halt:
			f.mayPanic()
			return false
		case sketch.Panic:
			f.throw(f.regs[op.Args[0]], op.Note)
			return false
		case sketch.Return:
			f.ret(at, op)
		case sketch.RunDefers:
			if !f.runDefers(at) {
				return false
			}
		case sketch.Go:
			if op.Flags&sketch.Quiet == 0 {
				f.spawned, f.held[at] = including(f.spawned, at), f.checks
			}
			f.weakly(at, within)
			at += op.N
		case sketch.Defer:
			f.deferred, f.held[at] = including(f.deferred, at), f.checks
			at += op.N
		case sketch.Call:
			if !f.call(at, op, within) {
				return false
			}
			at += op.N
		case sketch.Check, sketch.Vouch, sketch.Imply, sketch.Never, sketch.Every:
			f.prove(op)
		case sketch.Store, sketch.Flood, sketch.Vary, sketch.Merge, sketch.Assert, sketch.Sink, sketch.Unseen:
			f.effect(op)
		default:
			delete(f.proofs, op.Dst)
			f.regs[op.Dst], f.bases[op.Dst] = f.compute(op), at+1
			if op.Code == sketch.Address || op.Code == sketch.Box {
				f.bases[op.Dst] = f.bases[op.Args[0]]
			}
		}
	}
	return true
}

func including(sorted []int32, at int32) []int32 {
	if i, found := slices.BinarySearch(sorted, at); !found {
		return slices.Insert(sorted, i, at)
	}
	return sorted
}

func (f *frame) compute(op *sketch.Op) *value {
	var x *value
	if len(op.Args) > 0 {
		x = f.regs[op.Args[0]]
	}
	switch op.Code {
	case sketch.Input:
		root, _ := f.root(ParamRoot, sketch.Key(op.N))
		f.recovers = f.recovers || op.N == sketch.Panicking
		return f.narrow(single(atom(wholeAtom, root)), op.Class, nil)
	case sketch.Global:
		root, _ := f.root(GlobalRoot, op.Key)
		return single(atom(refAtom, root))
	case sketch.Func:
		closure := single(atom(funcAtom, op.Key))
		for i, r := range op.Args {
			closure = closure.withPart(sketch.Binding(op.Key, i), f.bounded(f.regs[r]))
		}
		return closure
	case sketch.Box:
		return x.withPart(sketch.DynamicType, single(atom(typeAtom, op.Key)))
	case sketch.Alloc:
		root := f.newRoot(FreshRoot, sketch.Key(f.site), false)
		f.renew(root, cmp.Or(x, hollow))
		return single(atom(refAtom, root))
	case sketch.Opaque:
		return f.opaque(f.place, f.nodeOf(x, f.place, nil), op.Sel, false)
	case sketch.Smear:
		return f.smear(x, f.place, nil)
	case sketch.With:
		part := f.regs[op.Args[1]]
		if op.Sel.Kind() != sketch.SelField {
			part = f.settle(f.checks, part)
		}
		return f.replace(x, op.Sel, f.bounded(part), false)
	case sketch.Part:
		return f.result(op, f.project(x, f.selector(op)))
	case sketch.Address:
		return f.address(x, f.selector(op))
	case sketch.Load:
		if x == nil { // as from a nil map
			return zero
		}
		return f.result(op, f.load(x))
	case sketch.Join:
		return f.union(op)
	case sketch.Compute:
		return f.fold(op)
	case sketch.Fact:
		return f.fact(x)
	case sketch.Contents:
		return f.contents(x)
	case sketch.Unfollowed:
		return cmp.Or(f.guessed, x)
	case sketch.Callback:
		return f.callback(op)
	}
	return f.applyRule(op)
}

func (f *frame) union(op *sketch.Op) (all *value) {
	for _, r := range op.Args {
		all = f.join(all, f.settle(f.checks, f.regs[r])) // a check would not find it among the others
	}
	if op.Flags&sketch.Element == 0 {
		return all
	}
	return f.result(op, f.join(f.fact(f.regs[op.Args[0]]), unknown))
}

func (f *frame) newRoot(kind RootKind, key sketch.Key, many bool) pathID {
	root, isNew := f.root(kind, key)
	if p := f.at(root); isNew {
		p.site, p.inLoop, p.many = f.site, f.inLoop, many
	}
	f.at(root).madeIn = f.stretch
	return root
}

// opaque returns a new value from unseen code, all of which has the label of a node.
func (f *frame) opaque(key sketch.Key, fill nodeID, skipped sketch.Sel, many bool) *value {
	if fill != 0 && f.inLoop { // the node may be another on the next trip, and the root may not
		fill = f.define(key.Mix(0), node{kind: ApplyNode, operands: []*value{single(atom(labelAtom, fill))}})
	}
	root := f.newRoot(OpaqueRoot, key.Mix(uint64(fill)), many)
	f.at(root).fill, f.at(root).skipped = fill, skipped
	if f.inLoop && !many {
		f.renew(f.step(root, sketch.Deref), nil)
	}
	return single(atom(wholeAtom, root))
}

func (f *frame) smear(set *value, key sketch.Key, note *sketch.Note) *value {
	if fill := f.nodeOf(set, key, note); fill != 0 {
		return single(atom(filledAtom, fill))
	}
	return unknown
}

// result narrows what was read. One element of many gets a label of its own, so
// that a check on it says nothing of the others.
func (f *frame) result(op *sketch.Op, v *value) *value {
	smeared := len(v.list()) > 0 && v.atoms[len(v.atoms)-1].kind() == filledAtom
	if op.Class == sketch.Whole && op.Note != nil {
		for _, a := range v.list() {
			if a.kind() == wholeAtom {
				f.noteRead(a, op.Note)
			}
		}
	}
	v = f.narrow(v, op.Class, op.Note)
	if op.Class != sketch.Scalar || op.Flags&sketch.Element == 0 && !smeared || len(v.list()) == 0 {
		return v
	}
	if a := v.atoms[0]; len(v.atoms) == 1 && a.kind() == scalarAtom && !f.at(a.path()).many && op.Code != sketch.Join {
		return v
	}
	key := sketch.Hash("element").Mix(uint64(op.N))
	if op.Flags&sketch.Element == 0 {
		key = f.place
	} else if !f.inLoop {
		key = key.Mix(uint64(digest(v.atoms)))
	}
	if !slices.ContainsFunc(v.atoms, func(a Atom) bool { return a.kind() >= wholeAtom }) {
		return v
	}
	set := cmp.Or(f.checked(f.checks, v), v)
	return single(atom(labelAtom, f.define(key, node{kind: ApplyNode, operands: []*value{set}, note: op.Note})))
}

func (f *frame) applyRule(op *sketch.Op) *value {
	n := node{kind: ApplyNode, steering: uint8(op.N), rule: op.Rule, note: op.Note, operands: make([]*value, len(op.Args))}
	key, constants := f.place, 0
	for i, r := range op.Args {
		n.operands[i] = f.regs[r]
		if atoms := f.regs[r].list(); len(atoms) == 1 && (atoms[0].kind() == zeroAtom || atoms[0].kind() == constantAtom) {
			constants++
		}
	}
	switch {
	case op.Code == sketch.Sink:
		n.kind = SinkNode
	case op.Flags&sketch.Folds != 0 && constants == 2 && !f.inLoop:
		x, _ := f.constantOf(n.operands[0], ir.KindString)
		y, _ := f.constantOf(n.operands[1], ir.KindString)
		if len(x.Text)+len(y.Text) < 1<<10 {
			return f.constant(ir.String(x.Text + y.Text))
		}
	case op.Flags&sketch.Repeatable != 0 && !f.inLoop:
		key = op.Key
		for _, operand := range n.operands {
			key = key.Mix(uint64(digest(operand.list())))
		}
		if first := f.nodeIDs.get(uint64(key)); first != 0 {
			return single(atom(labelAtom, first))
		}
	}
	return single(atom(labelAtom, f.define(key, n)))
}

func (f *frame) effect(op *sketch.Op) {
	switch op.Code {
	case sketch.Sink:
		f.effects[f.place] = []nodeID{f.applyRule(op).atoms[0].node()}
	case sketch.Unseen:
		f.giveAway(op)
	case sketch.Store:
		f.assign(f.regs[op.Args[0]], f.regs[op.Args[1]], op.Flags&sketch.Weak != 0, op.Note)
	case sketch.Flood:
		f.flood(f.regs[op.Args[0]], f.regs[op.Args[1]], op.Sel)
	case sketch.Vary:
		f.store(f.regs[op.Args[0]], varies, true)
	case sketch.Merge:
		if f.regs[op.Dst] == nil {
			f.bases[op.Dst] = f.bases[op.Args[0]]
		}
		f.regs[op.Dst] = f.join(f.regs[op.Dst], f.regs[op.Args[0]])
		delete(f.proofs, op.Dst)
	case sketch.Assert:
		f.assert(op)
	}
}

func (f *frame) assign(pointer, v *value, weak bool, note *sketch.Note) {
	weak = weak || !f.isExact(pointer)
	if weak || slices.ContainsFunc(pointer.list(), func(a Atom) bool { return a.hasPath() && f.isShared(a.path()) }) {
		v = f.noted(f.settle(f.checks, v), note)
	}
	f.store(pointer, f.bounded(v), weak)
}

// flood adds a value to what a pointer refers to, and to the function's own objects that a decoder gets to from there.
func (f *frame) flood(pointer, v *value, skipped sketch.Sel) {
	targets, seen := []*value{pointer}, map[Atom]bool{}
	var follow func(contents *value)
	follow = func(contents *value) {
		for _, a := range contents.atoms {
			if a.kind() == refAtom && f.at(a.path()).kind == FreshRoot && !seen[a] {
				seen[a], targets = true, append(targets, single(a))
			}
		}
		for sel, part := range contents.parts.all {
			if _, passes := sketch.Sel(sel).Passes(skipped); passes {
				follow(part)
			}
		}
	}
	for i := 0; i < len(targets); i++ {
		follow(cmp.Or(f.load(targets[i]), hollow))
		f.store(targets[i], v, true)
	}
}

// noted returns a label that passes a step of the trace. Other values stay as they are.
func (f *frame) noted(v *value, note *sketch.Note) *value {
	if !note.IsWritten() || v == nil || len(v.atoms) != 1 || v.atoms[0].kind() != labelAtom {
		return v
	}
	n := f.define(f.place.Mix(uint64(labelAtom)), node{kind: ApplyNode, operands: []*value{{atoms: v.atoms}}, note: note})
	return v.withAtoms([]Atom{atom(labelAtom, n)})
}

func (f *frame) assert(op *sketch.Op) {
	x := f.regs[op.Args[0]]
	known := f.ask(f.project(x, sketch.DynamicType), typeAtom, depthFor(op))
	mayPass, mayFail := known.open || len(known.keys) == 0 && !known.zero, known.open || known.zero || op.Test.Inexact || len(known.keys) == 0
	for _, key := range known.keys {
		passes := op.Test.Type == 0 || op.Test.Type == key
		for _, name := range op.Test.Methods {
			_, has := f.task.program.types[key].Method(name)
			passes = passes && has
		}
		mayPass, mayFail = mayPass || passes, mayFail || !passes
	}
	ok := unknown
	switch {
	case !mayPass:
		x, ok = zero, zero
	case !mayFail:
		ok = f.constant(ir.Bool(true))
	}
	f.regs[op.Dst], f.regs[op.Dst+1], f.bases[op.Dst] = f.narrow(x, op.Class, nil), ok, f.bases[op.Args[0]]
}

func (f *frame) fold(op *sketch.Op) *value {
	var operands [2]ir.Constant
	kind, operator, all := ir.Kind(op.Key), ir.Op(op.N), true
	for _, r := range op.Args {
		if !isAskable(f.regs[r]) {
			return unknown
		}
	}
	for i, r := range op.Args {
		var known bool
		operands[i], known = f.constantOf(f.regs[r], kind)
		all = all && known
	}
	x, y := operands[0], operands[1]
	switch {
	case !all:
	case operator == ir.OpNot:
		return f.constant(ir.Bool(!x.Bool()))
	case operator.IsComparison() && kind == ir.KindString:
		return f.constant(ir.Bool(arith.Holds(operator, cmp.Compare(x.Text, y.Text))))
	case operator.IsComparison():
		return f.constant(ir.Bool(arith.Holds(operator, arith.Compare(x, y))))
	case !kind.IsInteger() || f.inLoop:
	case len(op.Args) == 1:
		return f.constant(arith.Unary(operator, x))
	default:
		if c, defined := arith.Binary(operator, x, y); defined {
			return f.constant(c)
		}
	}
	return unknown
}

func (f *frame) prove(op *sketch.Op) {
	both := f.proofs[op.Dst]
	switch op.Code {
	case sketch.Every:
		f.every(op)
		return
	case sketch.Vouch:
		id, v := f.identity(f.regs[op.Args[0]]), voucher{f.regs[op.Args[1]], f.regs[op.Args[0]], op.Rule}
		known := slices.ContainsFunc(f.vouchers[id], func(old voucher) bool { return old.rule == v.rule && f.identity(old.subject) == f.identity(v.subject) })
		if f.vouchers == nil {
			f.vouchers = map[uint64][]voucher{}
		}
		if id != 0 && !known && len(f.vouchers[id]) < maxTargets {
			f.vouchers[id] = append(f.vouchers[id], v)
		}
		return
	case sketch.Check:
		if op.Dst == sketch.None {
			f.checks = f.withCheck(f.checks, f.regs[op.Args[0]], f.regs[op.Args[1]], f.place, 0)
			return
		}
		both[op.N].checks = f.withCheck(both[op.N].checks, f.regs[op.Args[0]], f.regs[op.Args[1]], f.place, 0)
	case sketch.Never:
		both[op.N].impossible = true
	case sketch.Imply:
		for outcome := range both {
			theirs := outcome ^ int(op.N)
			implied := f.proofs[op.Args[0]][theirs].checks.put(outcomeKey(op.Args[0], theirs), outcomeKnown)
			both[outcome].checks = f.both(both[outcome].checks, implied, f.place.Mix(uint64(outcome)))
		}
	}
	f.setProofs(op.Dst, both)
}

func (f *frame) throw(v *value, note *sketch.Note) {
	if thrown := f.smear(f.contents(v), f.place.Mix(uint64(sketch.Panic)), note); thrown != unknown {
		f.thrown = append(f.thrown, thrown.atoms...)
	}
	f.mayPanic()
}

func (f *frame) ret(at int32, op *sketch.Op) {
	x := &exit{state: f.state, results: make([]*value, len(op.Args)), proofs: make([][2]proof, len(op.Args))}
	for i, r := range op.Args {
		x.results[i] = f.regs[r]
		x.proofs[i] = [2]proof{f.proofOf(r, sketch.IsZero, f.checks), f.proofOf(r, sketch.IsNotZero, f.checks)}
	}
	f.exits[at] = x
}
