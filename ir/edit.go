package ir

import "slices"

// This file holds every change to existing code. None of them maintains more
// than its comment says.

func (f *Func) setArgs(d *instr, args []Value) {
	switch n := len(args); {
	case n == 0:
		d.arity = 0
	case n == 1:
		d.arity, d.arg[0] = 1, args[0]
	case n == 2:
		d.arity, d.arg = 2, [2]Value(args)
	case d.arity == pooled && n <= int(d.arg[1]):
		d.arg[1] = Value(copy(f.pool[d.arg[0]:], args))
	default:
		d.arity, d.arg = pooled, [2]Value{Value(len(f.pool)), Value(n)}
		f.pool = append(f.pool, args...)
	}
}

// attach links v in at the insertion point.
func (b *Builder) attach(v Value) {
	f := b.fn
	d, blk := &f.instrs[v], &f.blocks[b.block]
	d.block, d.next = b.block, b.before
	if b.before == NoValue {
		d.prev, blk.last = blk.last, v
	} else {
		d.prev, f.instrs[b.before].prev = f.instrs[b.before].prev, v
	}
	if d.prev == NoValue {
		blk.first = v
	} else {
		f.instrs[d.prev].next = v
	}
}

// Remove takes v out of its block. Its id is never used again.
func (b *Builder) Remove(v Value) {
	f := b.fn
	d := &f.instrs[v]
	blk := &f.blocks[d.block]
	if b.before == v {
		b.before = d.next
	}
	if d.prev == NoValue {
		blk.first = d.next
	} else {
		f.instrs[d.prev].next = d.next
	}
	if d.next == NoValue {
		blk.last = d.prev
	} else {
		f.instrs[d.next].prev = d.prev
	}
	d.block, d.prev, d.next = NoBlock, NoValue, NoValue
}

// SetArg makes x operand i of v.
func (b *Builder) SetArg(v Value, i int, x Value) { Instr{b.fn, v}.Args()[i] = x }

// SetArgs replaces the operands of v.
func (b *Builder) SetArgs(v Value, args ...Value) { b.fn.setArgs(&b.fn.instrs[v], args) }

// Morph turns v into another operation in place. It keeps the id, the position
// and the variable.
func (b *Builder) Morph(v Value, op Op, t TypeID, args ...Value) {
	d := &b.fn.instrs[v]
	d.op, d.typ, d.kind = op, t, b.fn.Pkg.Kind(t)
	b.fn.setArgs(d, args)
}

// Link gives from its missing successor in the given slot. It becomes the last
// predecessor of to.
func (b *Builder) Link(from BlockID, slot int, to BlockID) {
	f := b.fn
	f.blocks[from].succs[slot] = to
	blk := &f.blocks[to]
	if n := blk.numPreds; n&(n-1) == 0 { // full: move to twice the room
		old := f.Preds(to)
		blk.predAt = int32(len(f.preds))
		f.preds = append(append(f.preds, old...), make([]BlockID, max(n, 1))...)
	}
	f.preds[blk.predAt+blk.numPreds] = from
	blk.numPreds++
}

// Unlink undoes Link. The last predecessor of the old target takes the place of
// from, in its phis too.
func (b *Builder) Unlink(from BlockID, slot int) {
	f := b.fn
	to := f.blocks[from].succs[slot]
	f.blocks[from].succs[slot] = NoBlock
	preds := f.Preds(to)
	i, last := slices.Index(preds, from), len(preds)-1
	preds[i] = preds[last]
	f.blocks[to].numPreds--
	for phi := range f.Code(to) {
		if phi.Op() != OpPhi {
			break
		}
		args := phi.Args()
		args[i] = args[last]
		f.setArgs(phi.data(), args[:last])
	}
}

// RemoveBlock removes a block with its code and the edges that leave it.
func (b *Builder) RemoveBlock(id BlockID) {
	for slot, succ := range b.fn.Succs(id) {
		if succ != NoBlock {
			b.Unlink(id, slot)
		}
	}
	for in := range b.fn.Code(id) {
		b.Remove(in.id)
	}
	b.fn.blocks[id].numSuccs, b.fn.blocks[id].removed = 0, true
}

// MarkSSA records that the function is now in SSA form.
func (b *Builder) MarkSSA() { b.fn.inSSA = true }

// Discard drops the body of f, so that nothing can be concluded from it.
func (f *Func) Discard() { f.storage, f.inSSA = storage{}, false }
