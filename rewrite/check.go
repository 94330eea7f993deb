package rewrite

import (
	"errors"
	"fmt"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

func (b *Builder) checkExists(v ir.Value) error {
	switch {
	case b.stop == nil:
		return ErrClosed
	case v < 0 || int(v) >= b.fn.NumValues():
		return errors.New("the function has no such operation")
	}
	return nil
}

func (b *Builder) checkAttached(v ir.Value) error {
	err := b.checkExists(v)
	if err == nil && b.fn.Instr(v).Block() == ir.NoBlock {
		return errors.New("it is in no block")
	}
	return err
}

func (b *Builder) stillUsed(use ir.Use) error {
	return fmt.Errorf("it is still used by %q", b.fn.Instr(use.User))
}

func (b *Builder) checkInsert(v ir.Value, at ir.Point) error {
	if err := b.checkExists(v); err != nil {
		return err
	}
	in, block, next := b.fn.Instr(v), at.Block(), at.Next()
	switch {
	case in.Block() != ir.NoBlock:
		return fmt.Errorf("it is in %s already", in.Block())
	case in.Op().IsTerminator():
		return errors.New("a block has one terminator, which Replace can change")
	case at.Func() != b.fn || block == ir.NoBlock || b.fn.Removed(block) || next != ir.NoValue && b.fn.Instr(next).Block() != block:
		return errors.New("the insertion point is in no block of the function")
	case next == ir.NoValue:
		return errors.New("the insertion point is past the terminator")
	}
	prev := b.fn.Instr(next).Prev()
	switch isPhi := in.Op() == ir.OpPhi; {
	case isPhi && prev != ir.NoValue && b.fn.Instr(prev).Op() != ir.OpPhi, !isPhi && b.fn.Instr(next).Op() == ir.OpPhi:
		return errors.New("phis come first in a block")
	case in.Op() <= ir.OpPhi && in.Var() != ir.NoVar && in.Op() != ir.OpParam && b.fn.Vars()[in.Var()].AddrTaken:
		return errors.New("its variable lives in memory")
	}
	return b.checkOperands(in, at)
}

// checkOperands checks those that in would have at a point.
func (b *Builder) checkOperands(in ir.Instr, at ir.Point) error {
	if err := ir.VerifyIn(in, at.Block()); err != nil {
		return err
	}
	for i := range in.Args() {
		arg, needed := in.Arg(i), at
		if in.Op() == ir.OpPhi {
			needed = b.whereRead(at.Block(), i)
		}
		if !b.dominates(ir.After(arg), needed) {
			return fmt.Errorf("its operand %s is not computed on every path to it", arg.Name())
		}
		if !canRead(in.Op(), arg) {
			return fmt.Errorf("%s cannot take the result of %s", in.Op(), arg.Op())
		}
	}
	return nil
}

// whereRead returns where operand i of a block's phis is read.
func (b *Builder) whereRead(block ir.BlockID, i int) ir.Point {
	return ir.EndOf(b.fn.Block(b.fn.Preds(block)[i]))
}

// dominates reports whether every path to the point q has passed p.
func (b *Builder) dominates(p, q ir.Point) bool {
	if p.Block() == q.Block() {
		return b.order.noLater(p.Next(), q.Next())
	}
	return b.tree.Dominates(p.Block(), q.Block())
}

// canRead holds the operations that read more than their operand's value.
func canRead(user ir.Op, arg ir.Instr) bool {
	switch op := arg.Op(); user {
	case ir.OpOK:
		return op == ir.OpSelect || (op == ir.OpTypeAssert || op == ir.OpLookup || op == ir.OpRecv) && arg.CommaOK()
	case ir.OpExtract:
		return op.IsCall() || op == ir.OpNext || op == ir.OpSelect
	case ir.OpNext:
		return op == ir.OpRange
	case ir.OpSelect:
		return op == ir.OpCase
	}
	return true
}

// checkErase also enters v in b.values.
func (b *Builder) checkErase(v ir.Value) error {
	switch err := b.checkAttached(v); {
	case err != nil:
		return err
	case b.fn.Instr(v).Op().IsTerminator():
		return errors.New("a block needs its terminator")
	case !b.values.add(int32(v)):
		return errors.New("it is named twice")
	}
	return nil
}

func (b *Builder) checkEraseBlocks(blocks []ir.BlockID) error {
	if b.stop == nil {
		return ErrClosed
	}
	fn := b.fn
	refuse := func(block ir.BlockID, err error) error {
		return fmt.Errorf("%s: cannot erase %s: %w", fn.Name(), block, err)
	}
	b.going.reset()
	for _, block := range blocks {
		if block <= ir.Entry || int(block) >= fn.Len() || fn.Removed(block) || !b.going.add(int32(block)) {
			return refuse(block, errors.New("it is the entry, is not in the function, or is named twice"))
		}
	}
	for _, block := range blocks {
		for _, pred := range fn.Preds(block) {
			if !b.going.has(int32(pred)) {
				return refuse(block, fmt.Errorf("%s still leads to it", pred))
			}
		}
		for in := range fn.Code(block) {
			for use := range b.live.Uses(in.Value()) {
				if at := b.pointOf(use); !b.going.has(int32(at.Block())) {
					return refuse(block, b.stillUsed(use))
				}
			}
		}
	}
	return nil
}

// pointOf returns where a use reads its value.
func (b *Builder) pointOf(use ir.Use) ir.Point {
	user := b.fn.Instr(use.User)
	if user.Op() == ir.OpPhi {
		return b.whereRead(user.Block(), use.Operand)
	}
	return ir.Before(user)
}

func checkDraft(in ir.Instr, draft ir.Draft) error {
	switch op := draft.Op; {
	case op == ir.OpConst && draft.Const.Kind != in.Kind():
		return fmt.Errorf("the constant is not of type %s", in.Type())
	case op == in.Op() && len(draft.Args) != len(in.Args()):
		return fmt.Errorf("it needs %d operands", len(in.Args()))
	case op == in.Op():
	case in.Op() == ir.OpPhi || in.Kind() == ir.KindVoid || op != ir.OpConst && (op < ir.OpAdd || op > ir.OpBox):
		return errors.New("that change of operation needs Replace")
	case (op.IsComparison() || op == ir.OpNot) && in.Kind() != ir.KindBool:
		return fmt.Errorf("%s gives a boolean", op)
	}
	return nil
}

// checkUpdated leaves an operation that is in no block to be checked when it is inserted.
func (b *Builder) checkUpdated(in ir.Instr) error {
	if in.Block() == ir.NoBlock {
		return nil
	}
	for use := range b.live.Uses(in.Value()) {
		if !canRead(b.fn.Instr(use.User).Op(), in) {
			return b.stillUsed(use)
		}
	}
	return b.checkOperands(in, ir.Before(in))
}

// checkReplace also lists the uses to change in b.replaced.
func (b *Builder) checkReplace(old, with ir.Value, erase bool) error {
	if err := b.checkAttached(old); err != nil {
		return err
	}
	if err := b.checkExists(with); err != nil {
		return err
	}
	was, now := b.fn.Instr(old), b.fn.Instr(with)
	switch {
	case old == with:
		return errors.New("it would replace itself")
	case was.TypeID() != now.TypeID() && !types.Identical(was.Type(), now.Type()):
		return fmt.Errorf("%s has type %s, not %s", now.Name(), now.Type(), was.Type())
	case was.Op().IsTerminator() || now.Op().IsTerminator():
		return b.checkTerminator(was, now, erase)
	}

	from := b.Point
	if now.Block() != ir.NoBlock {
		from = ir.After(now)
	} else if err := b.checkInsert(with, from); err != nil {
		return fmt.Errorf("cannot insert %s: %w", now.Name(), err)
	} else if erase && slices.Contains(now.Args(), old) {
		return fmt.Errorf("%s uses it", now.Name())
	}
	early := from.Next() == old // so it reaches all that old does
	b.replaced = b.replaced[:0]
	for use := range b.live.Uses(old) {
		switch user := b.fn.Instr(use.User); {
		case erase && use.User == old:
		case !canRead(user.Op(), now):
			return b.stillUsed(use)
		case !early && !b.dominates(from, b.pointOf(use)):
			return fmt.Errorf("%s is not computed on every path to %q", now.Name(), user)
		default:
			b.replaced = append(b.replaced, use)
		}
	}
	return nil
}

func (b *Builder) checkTerminator(was, now ir.Instr, erase bool) error {
	succs := now.Succs()
	switch {
	case !erase || !was.Op().IsTerminator() || !now.Op().IsTerminator() || now.Block() != ir.NoBlock:
		return errors.New("a terminator can only give way to another, which is in no block")
	case len(succs) == 2 && succs[0] == succs[1]:
		return errors.New("the successors must be distinct")
	}
	for _, succ := range succs {
		if !slices.Contains(was.Succs(), succ) {
			return fmt.Errorf("%s is not one of its successors", succ)
		}
	}
	return b.checkOperands(now, ir.Before(was))
}
