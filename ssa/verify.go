package ssa

import (
	"fmt"

	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
)

// Verify checks all that [ir.Verify] does, and that f is in SSA form: every
// definition dominates its uses, and no address-taken variable is renamed.
// Blocks that no path reaches, as an edit may leave, are held to the first only.
func Verify(f *ir.Func) error {
	if !f.HasBody() {
		return nil
	}
	if !f.InSSA() {
		return fmt.Errorf("%s: not in SSA form", f.Name())
	}
	return verify(f, new(graph.Dominators[ir.BlockID]))
}

// verify takes either form, and leaves the dominators of f in dom.
func verify(f *ir.Func, dom *graph.Dominators[ir.BlockID]) error {
	if err := ir.Verify(f); err != nil {
		return err
	}
	dom.Compute(f, ir.Entry)
	seen := make([]bool, f.NumValues())
	for _, b := range dom.Preorder() {
		for in := range f.Code(b) {
			if v := in.Var(); f.InSSA() && v != ir.NoVar && in.Op() > ir.OpParam && in.Op() <= ir.OpPhi && f.Vars()[v].AddrTaken {
				return fmt.Errorf("%s: %s: %w", f.Name(), in, faultAt(in, "the variable %s is address-taken", v))
			}
			for i, arg := range in.Args() {
				home := f.Instr(arg).Block()
				available := seen[arg] && dom.Dominates(home, b)
				if in.Op() == ir.OpPhi {
					pred := f.Preds(b)[i]
					available = !dom.Reached(pred) || dom.Reached(home) && dom.Dominates(home, pred)
				}
				if !available {
					return fmt.Errorf("%s: %s: %w", f.Name(), in, &ir.Fault{Pos: in.Pos(), Cause: fmt.Errorf("operand %d does not dominate its use", i)})
				}
			}
			seen[in.Value()] = true
		}
	}
	return nil
}
