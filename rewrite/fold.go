package rewrite

import (
	"context"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/sparse"
)

// fold needs no fresh facts as it goes: it moves nothing, and each new value
// equals the one that it replaces.
func fold(ctx context.Context, b *Builder) error {
	if b.constants == nil {
		b.constants = sparse.New(constprop.Analysis{}, flow.Options{})
	}
	result, err := b.constants.Solve(ctx, b.fn)
	if err != nil {
		return err
	}
	for block := range b.fn.Blocks() {
		b.SetStartOf(b.fn.Block(block)) // where the constants of its phis go
		for in := range b.fn.Code(block) {
			if v := int(in.Value()); v < len(result.Facts) {
				if err := foldValue(ctx, b, in, result.Facts[v]); err != nil {
					return err
				}
			}
		}
	}
	for block := range b.fn.Blocks() {
		if err := foldBranch(b, b.fn.Instr(b.fn.Last(block))); err != nil {
			return err
		}
	}
	return nil
}

func foldValue(ctx context.Context, b *Builder, in ir.Instr, fact constprop.Fact) error {
	if in.Op() == ir.OpConst || in.Op() == ir.OpSet { // which names the constant that its operand becomes
		return nil
	}
	c, known := fact.Constant()
	if !known {
		return nil
	}
	stays := b.hasEffect(ctx, in) // 0/n is 0, unless it panics
	if stays && !b.live.IsUsed(in.Value()) {
		return nil
	}
	if in.Op() != ir.OpPhi {
		b.SetBefore(in.Value())
	}
	maker := b.Make()
	maker.Pos = in.Pos()
	if stays {
		return b.ReplaceUses(in.Value(), maker.Const(in.TypeID(), c))
	}
	return b.Replace(in.Value(), maker.Const(in.TypeID(), c))
}

func foldBranch(b *Builder, branch ir.Instr) error {
	if branch.Op() != ir.OpIf || branch.Arg(0).Op() != ir.OpConst {
		return nil
	}
	to := branch.Succs()[1]
	if branch.Arg(0).Const().Bool() {
		to = branch.Succs()[0]
	}
	b.SetBefore(branch.Value())
	return b.Replace(branch.Value(), b.Make().Jump(to))
}
