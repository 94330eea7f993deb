package ir

import (
	"go/token"
	"slices"
)

// This file holds every change to existing code. Each one notifies, and none
// maintains more than its comment says.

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

func (f *Func) setConst(d *instr, c Constant) {
	d.aux, d.arg = 0, [2]Value{Value(c.Bits), Value(c.Bits >> 32)}
	if p := f.Pkg; c.Text != "" {
		d.aux = int32(len(p.strings))
		p.strings = append(p.strings, c.Text)
	}
}

// Insert puts v, which is in no block, at the insertion point. A terminator
// gives the block its successors: an edge that was there already stays, with
// its phi operands. At a [Detached] point Insert does nothing.
func (b *Builder) Insert(v Value) {
	if b.block == NoBlock {
		return
	}
	f := b.fn
	if d := &f.instrs[v]; d.op.IsTerminator() {
		b.setSuccs(d.targets(), d.op.numSuccs())
	}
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
	if f.watched {
		f.notifyOf(Insert, v, AnyOperand)
	}
}

func (b *Builder) setSuccs(targets [2]BlockID, n uint8) {
	kept := [2]BlockID{NoBlock, NoBlock}
	for slot, old := range b.fn.Succs(b.block) {
		if i := slices.Index(targets[:n], old); i >= 0 {
			kept[i] = old
			b.fn.flow.cut++ // the order of successors decides the header of an irreducible loop
		} else if old != NoBlock {
			b.Unlink(b.block, slot)
		}
	}
	blk := &b.fn.blocks[b.block]
	blk.succs, blk.numSuccs = kept, n
	for slot, to := range targets[:n] {
		if to != kept[slot] {
			b.Link(b.block, slot, to)
		}
	}
}

// Clone returns a copy of v that is in no block.
func (b *Builder) Clone(v Value) Value {
	f := b.fn
	d := f.instrs[v]
	f.release(&d)
	if d.arity == pooled {
		d.arity = 0
		f.setArgs(&d, f.Instr(v).Args())
	}
	f.instrs = append(f.instrs, d)
	return Value(len(f.instrs) - 1)
}

// release makes d forget its place.
func (f *Func) release(d *instr) {
	if d.block != NoBlock && d.op.numSuccs() > 0 {
		d.setTargets(f.blocks[d.block].succs)
	}
	d.block, d.prev, d.next = NoBlock, NoValue, NoValue
}

// Remove takes v out of its block. No other instruction ever gets its id.
func (b *Builder) Remove(v Value) {
	f := b.fn
	if f.watched {
		f.notifyOf(Erase, v, AnyOperand)
	}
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
	f.release(d)
}

// SetArg makes x operand i of v.
func (b *Builder) SetArg(v Value, i int, x Value) {
	Instr{b.fn, v}.Args()[i] = x
	if b.fn.watched {
		b.fn.notifyOf(Update, v, i)
	}
}

// SetArgs replaces the operands of v.
func (b *Builder) SetArgs(v Value, args ...Value) {
	b.fn.setArgs(&b.fn.instrs[v], args)
	if b.fn.watched {
		b.fn.notifyOf(Update, v, AnyOperand)
	}
}

// Morph turns v into another operation in place. It keeps the id, the position
// and the variable.
func (b *Builder) Morph(v Value, op Op, t TypeID, args ...Value) {
	d := &b.fn.instrs[v]
	d.op, d.typ, d.kind = op, t, b.fn.Pkg.Kind(t)
	b.SetArgs(v, args...)
}

// A Use is one place where a value is an operand.
type Use struct {
	User    Value
	Operand int
}

// Replace announces that with stands for old, and makes it so in the given uses.
func (b *Builder) Replace(old, with Value, uses []Use) {
	if f := b.fn; f.watched {
		f.notify(Edit{Replace, f, old, f.instrs[old].block, NoBlock, with, AnyOperand})
	}
	for _, use := range uses {
		b.SetArg(use.User, use.Operand, with)
	}
}

// A Draft is what can change in an instruction while its type and its users stay.
type Draft struct {
	Op    Op
	Args  []Value
	Const Constant // if Op is OpConst
	Pos   token.Pos
}

// Draft returns a copy of what [Builder.Update] can change.
func (in Instr) Draft() Draft {
	draft := Draft{Op: in.Op(), Args: slices.Clone(in.Args()), Pos: in.Pos()}
	if draft.Op == OpConst {
		draft.Const = in.Const()
	}
	return draft
}

// Update gives v the contents of a draft. If check is not nil, it sees the
// result first; its error leaves v as it was.
func (b *Builder) Update(v Value, draft Draft, check func(Instr) error) error {
	f := b.fn
	d := &f.instrs[v]
	old := *d
	if draft.Op != d.op {
		d.op, d.sub, d.aux = draft.Op, 0, -1
	}
	d.pos, d.arity = int32(draft.Pos), 0 // so the old operands stay in the pool
	if draft.Op == OpConst {
		f.setConst(d, draft.Const)
	}
	f.setArgs(d, draft.Args)
	if check != nil {
		if err := check(Instr{f, v}); err != nil {
			f.instrs[v] = old
			return err
		}
	}
	if f.watched {
		f.notifyOf(Update, v, AnyOperand)
	}
	return nil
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
	f.flow.grown++
	if f.watched {
		f.notify(f.blockEdit(Insert, from, to))
	}
}

// Unlink undoes Link. The last predecessor of the old target takes the place of
// from, in its phis too.
func (b *Builder) Unlink(from BlockID, slot int) {
	f := b.fn
	to := f.blocks[from].succs[slot]
	if f.watched {
		f.notify(f.blockEdit(Erase, from, to))
	}
	f.blocks[from].succs[slot] = NoBlock
	preds := f.Preds(to)
	i, last := slices.Index(preds, from), len(preds)-1
	preds[i] = preds[last]
	f.blocks[to].numPreds--
	f.flow.cut++
	for phi := range f.Phis(to) {
		args := phi.Args()
		args[i] = args[last]
		b.SetArgs(phi.id, args[:last]...)
	}
}

// RemoveBlock removes a block with its code and the edges that leave it.
func (b *Builder) RemoveBlock(id BlockID) {
	f := b.fn
	if f.watched {
		f.notify(f.blockEdit(Erase, id, NoBlock))
	}
	for in := range f.Code(id) {
		b.Remove(in.id)
	}
	for slot, succ := range f.Succs(id) {
		if succ != NoBlock {
			b.Unlink(id, slot)
		}
	}
	f.blocks[id].numSuccs, f.blocks[id].removed = 0, true
	f.flow.cut++
}

// MarkSSA records that the function is now in SSA form, and that the operand of
// each read is the definition of its variable that reaches it.
func (b *Builder) MarkSSA() { b.fn.inSSA, b.fn.watched, b.fn.edited = true, true, false }

// MarkEdited makes [Func.Edited] hold for a function in SSA form.
func (b *Builder) MarkEdited() { b.fn.edited = true }

// Discard drops the body of f, so that nothing can be concluded from it. Its
// listeners hear each block go, and then listen no more.
func (f *Func) Discard() {
	if b := (Builder{Point: Detached(f)}); len(f.listeners) > 0 {
		for id := range f.Blocks() {
			b.RemoveBlock(id)
		}
	}
	f.storage, f.listeners, f.inSSA, f.watched, f.edited = storage{}, nil, false, false, false
	f.lost = true
	f.flow.grown++
}
