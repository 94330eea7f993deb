// Package rewrite edits functions in SSA form, and optimises them.
//
// A [Builder] checks each edit before it makes it, so the function is valid
// after every call, and an error leaves it as it was. The listeners of the
// function hear of every edit: see [ir.Func.Listen], [Printer] and
// [sparse.Incremental]. The passes [Fold], [DCE] and [LICM] are clients of the
// builder.
//
// A builder keeps the form right, and its user the meaning. In particular an
// [ir.OpAssume] must stay true, since analyses believe it.
package rewrite

import (
	"errors"
	"fmt"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/ir"
)

// A Builder edits one function. Its insertion point moves by the setters of [ir.Point].
type Builder struct {
	ir.Point

	fn    *ir.Func
	maker ir.Builder
	stop  func()
	live  defuse.Live
	tree  ir.Tree
	order order

	replaced      []ir.Use
	values, going marks // what an erasure covers: operations, and blocks
	passState
}

// ErrClosed is the error of an edit after [Builder.Close].
var ErrClosed = errors.New("the builder is closed")

// NewBuilder returns a builder at a point, whose function must be in SSA form.
// It takes time in proportion to the function, and listens to it until Close.
func NewBuilder(at ir.Point) (*Builder, error) {
	b := new(Builder)
	return b, b.Reset(at)
}

// Reset is [NewBuilder] in the memory of b, which may be the zero Builder.
func (b *Builder) Reset(at ir.Point) error {
	b.Close()
	fn := at.Func()
	if fn == nil || !fn.InSSA() {
		return errors.New("only a function with a body in SSA form can be rewritten")
	}
	b.Point, b.fn = at, fn
	b.live.Reset(fn)
	b.tree.Reset(fn)
	b.order.reset(fn)
	b.stop = fn.Listen((*follower)(b))
	return nil
}

// Close ends the builder's work on its function.
func (b *Builder) Close() {
	if b.stop != nil {
		b.stop()
		b.stop = nil
	}
	b.passState.close()
}

// follower keeps the builder current, whoever edits.
type follower Builder

func (b *follower) Notify(e ir.Edit) {
	b.live.Notify(e)
	switch {
	case e.Value == ir.NoValue:
	case e.Action == ir.Insert:
		b.order.place(e.Instr())
	case e.Action == ir.Erase && e.Value == b.Next() && b.Func() == b.fn:
		b.SetAfter(e.Value)
	}
}

// Tree returns the loops and dominators of the function.
func (b *Builder) Tree() *ir.Tree { return &b.tree }

// Edges returns the def-use edges of the function, which are always current.
func (b *Builder) Edges() *defuse.Live { return &b.live }

// Make returns a builder whose new operations are in no block, ready for
// [Builder.Insert] or [Builder.Replace]. They get the position of the code at
// the insertion point.
func (b *Builder) Make() *ir.Builder {
	b.maker = ir.Builder{Point: ir.Detached(b.fn), Pos: b.fn.Pos}
	if next := b.Next(); next != ir.NoValue && b.Func() == b.fn {
		b.maker.Pos = b.fn.Instr(next).Pos()
	}
	return &b.maker
}

func (b *Builder) refuse(action string, v ir.Value, err error) error {
	if b.fn == nil {
		return err
	}
	return fmt.Errorf("%s: cannot %s %s: %w", b.fn.Name(), action, b.fn.Instr(v).Name(), err)
}

// Clone returns a copy of an operation, with the same operands, that is in no block.
func (b *Builder) Clone(v ir.Value) (ir.Value, error) {
	if err := b.checkExists(v); err != nil {
		return ir.NoValue, b.refuse("clone", v, err)
	}
	return b.Make().Clone(v), nil
}

// Insert puts an operation that is in no block at the insertion point.
func (b *Builder) Insert(v ir.Value) error {
	if err := b.checkInsert(v, b.Point); err != nil {
		return b.refuse("insert", v, err)
	}
	insert(v, b.Point)
	return nil
}

func insert(v ir.Value, at ir.Point) {
	raw := ir.Builder{Point: at}
	raw.Insert(v)
}

// Erase removes operations that nothing uses but they themselves, so a cycle
// can go in one call.
func (b *Builder) Erase(values ...ir.Value) error {
	if b.stop == nil {
		return ErrClosed
	}
	b.values.reset()
	for _, v := range values {
		if err := b.checkErase(v); err != nil {
			return b.refuse("erase", v, err)
		}
	}
	for _, v := range values {
		for use := range b.live.Uses(v) {
			if !b.values.has(int32(use.User)) {
				return b.refuse("erase", v, b.stillUsed(use))
			}
		}
	}
	raw := b.Make()
	for _, v := range values {
		raw.Remove(v)
	}
	return nil
}

// EraseBlocks removes blocks that no other block leads to, with their code and
// the phi operands that came from them. No other block may use their values.
func (b *Builder) EraseBlocks(blocks ...ir.BlockID) error {
	if err := b.checkEraseBlocks(blocks); err != nil {
		return err
	}
	raw := b.Make()
	for _, block := range blocks {
		raw.RemoveBlock(block)
	}
	return nil
}

// Update lets change edit a draft of an operation, and then makes it so. The
// operation keeps its type and its users. It may become a constant, an operator
// or a conversion; if it stays what it is, it keeps its number of operands.
func (b *Builder) Update(v ir.Value, change func(*ir.Draft)) error {
	if err := b.checkExists(v); err != nil {
		return b.refuse("update", v, err)
	}
	draft := b.fn.Instr(v).Draft()
	change(&draft)
	err := checkDraft(b.fn.Instr(v), draft)
	if err == nil {
		err = b.Make().Update(v, draft, b.checkUpdated)
	}
	if err != nil {
		return b.refuse("update", v, err)
	}
	return nil
}

// ReplaceUses makes every use of old a use of with, and leaves old in place. If
// with is in no block, it is inserted at the insertion point.
func (b *Builder) ReplaceUses(old, with ir.Value) error { return b.replace(old, with, false) }

// Replace is [Builder.ReplaceUses], and then erases old.
//
// A terminator is replaced where it stands, by one that is in no block. That
// may drop successors, whose phis follow, but not add any: there would be no
// phi operands for the new edge.
func (b *Builder) Replace(old, with ir.Value) error { return b.replace(old, with, true) }

func (b *Builder) replace(old, with ir.Value, erase bool) error {
	if err := b.checkReplace(old, with, erase); err != nil {
		return b.refuse("replace", old, err)
	}
	if in := b.fn.Instr(old); in.Op().IsTerminator() {
		b.replaceTerminator(in, with)
		return nil
	}
	if b.fn.Instr(with).Block() == ir.NoBlock {
		insert(with, b.Point)
	}
	raw := b.Make()
	if raw.Replace(old, with, b.replaced); erase {
		raw.Remove(old)
	}
	return nil
}

func (b *Builder) replaceTerminator(old ir.Instr, with ir.Value) {
	atEnd := b.Point == ir.Before(old)
	raw := ir.Builder{Point: ir.After(old)}
	raw.Replace(old.Value(), with, nil)
	raw.Remove(old.Value())
	if raw.Insert(with); atEnd {
		b.SetBefore(with)
	}
}
