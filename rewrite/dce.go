package rewrite

import (
	"context"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

func eliminate(ctx context.Context, b *Builder) error {
	if b.fn.Edited() { // conversion to SSA form leaves nothing of these kinds
		b.search.Compute(b.fn, ir.Entry)
		if err := b.EraseBlocks(slices.DeleteFunc(slices.Collect(b.fn.Blocks()), b.search.Reached)...); err != nil {
			return err
		}
		if err := eraseLonePhis(b); err != nil {
			return err
		}
	}
	return b.Erase(unneeded(ctx, b)...)
}

// eraseLonePhis goes from the entry down, so that each use is moved once.
func eraseLonePhis(b *Builder) error {
	for _, block := range slices.Backward(b.search.Postorder()) {
		if len(b.fn.Preds(block)) != 1 {
			continue
		}
		for phi := range b.fn.Phis(block) {
			if err := b.Replace(phi.Value(), phi.Args()[0]); err != nil {
				return err
			}
		}
	}
	return nil
}

// unneeded marks from the effects back, and so finds dead cycles too. Going
// down by id meets most operations after a user has marked them, which saves
// asking whether they can panic.
func unneeded(ctx context.Context, b *Builder) []ir.Value {
	fn := b.fn
	b.needed.reset()
	dead, late := b.list[:0], b.late[:0]
	for v := ir.Value(fn.NumValues() - 1); v >= 0; v-- {
		switch in := fn.Instr(v); {
		case in.Block() == ir.NoBlock:
			continue
		case !b.needed.has(int32(v)) && !b.hasEffect(ctx, in):
			dead = append(dead, v)
			continue
		}
		b.needed.add(int32(v))
		for late = append(late, v); len(late) > 0; {
			user := late[len(late)-1]
			late = late[:len(late)-1]
			for _, arg := range fn.Instr(user).Args() {
				if b.needed.add(int32(arg)) && arg > v { // the sweep has passed it
					late = append(late, arg)
				}
			}
		}
	}
	b.list, b.late = dead, late
	return slices.DeleteFunc(dead, func(v ir.Value) bool { return b.needed.has(int32(v)) })
}
