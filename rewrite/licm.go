package rewrite

import (
	"context"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// A hoister moves the invariant operations out of one loop after another.
//
// Reads, assignments and assumptions cost nothing and stay where the source has
// them. A hoisted operation takes as operand the nearest copy outside the loop,
// which keeps what the guards around the loop show and drops what those in it do.
type hoister struct {
	*Builder
	copies  copies
	nearest []ir.Value // by Value: an earlier copy of it, which may be outside the loop
	args    []ir.Value

	loop ir.Loop
	// certain says that entering the loop is sure to run the operation at hand,
	// with no effect before it. So it may as well panic in the preheader.
	certain      bool
	dereferenced marks // pointers that the preheader has shown not to be nil
}

// maxNesting keeps the cost linear, since an operation moves once for each loop that it leaves.
const maxNesting = 64

// loopsToTreat leaves out the loops that have maxNesting levels of loops inside them.
func loopsToTreat(tree *ir.Tree) []ir.Loop {
	loops := tree.Loops()
	if len(loops) <= maxNesting {
		return loops
	}
	levels := map[ir.Loop]int{}
	for _, loop := range loops {
		if parent, nested := loop.Parent(); nested {
			levels[parent] = max(levels[parent], levels[loop]+1)
		}
	}
	return slices.DeleteFunc(loops, func(loop ir.Loop) bool { return levels[loop] >= maxNesting })
}

func hoistAll(ctx context.Context, b *Builder) error {
	loops := loopsToTreat(&b.tree)
	if len(loops) == 0 {
		return nil
	}
	h := &b.hoister
	h.Builder, h.nearest = b, h.nearest[:0]
	h.copies.find(b.fn)
	h.cover()
	for _, h.loop = range loops {
		if h.loop.Irreducible() { // no one block comes before it
			continue
		}
		if err := h.hoistLoop(ctx); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (h *hoister) cover() {
	h.copies.cover(h.fn)
	for v := len(h.nearest); v < h.fn.NumValues(); v++ {
		h.nearest = append(h.nearest, ir.Value(v))
	}
}

// hoistLoop passes over the inner loops: what could leave them has.
func (h *hoister) hoistLoop(ctx context.Context) error {
	h.Point = ir.Detached(h.fn)
	h.dereferenced.reset()
	for _, block := range h.loop.Blocks() {
		h.certain = block == h.loop.Header()
		for in := range h.fn.Code(block) {
			var err error
			switch nature := natureOf(in); {
			case nature == names:
				err = h.trace(in)
			case h.isInvariant(in, nature) && h.isSafe(ctx, in):
				err = h.hoist(in)
			default:
				h.certain = h.certain && !h.hasEffect(ctx, in)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// leave puts the insertion point before the loop.
func (h *hoister) leave() error {
	if h.Block() != ir.NoBlock {
		return nil
	}
	defer h.cover()
	return h.SetBeforeLoop(h.loop)
}

// outside returns a value from before the loop that v always equals, or NoValue.
func (h *hoister) outside(v ir.Value) ir.Value {
	for _, same := range [...]ir.Value{v, h.nearest[v], h.copies.root(v)} {
		if block := h.fn.Instr(same).Block(); block != ir.NoBlock && !h.loop.Contains(block) {
			return same
		}
	}
	return ir.NoValue
}

// trace finds the nearest copy of in that is outside the loop.
func (h *hoister) trace(in ir.Instr) error {
	from := 0
	if in.Op() == ir.OpPhi {
		if in.Block() != h.loop.Header() || !h.isSteady(in) {
			return nil
		}
		if from = h.soleEntry(); from < 0 {
			if err := h.leave(); err != nil {
				return err
			}
			from = h.soleEntry()
		}
	}
	if same := h.outside(in.Args()[from]); same != ir.NoValue {
		h.nearest[in.Value()] = same
	}
	return nil
}

// isSteady reports whether each trip brings a phi of the header its own value.
func (h *hoister) isSteady(phi ir.Instr) bool {
	self := h.copies.root(phi.Value())
	for i, pred := range h.fn.Preds(phi.Block()) {
		if h.loop.Contains(pred) && h.copies.root(phi.Args()[i]) != self {
			return false
		}
	}
	return true
}

// soleEntry returns which predecessor of the header is outside the loop, or -1 if several are.
func (h *hoister) soleEntry() int {
	isEntry := func(pred ir.BlockID) bool { return !h.loop.Contains(pred) }
	preds := h.fn.Preds(h.loop.Header())
	first := slices.IndexFunc(preds, isEntry)
	if slices.ContainsFunc(preds[first+1:], isEntry) {
		return -1
	}
	return first
}

// isInvariant leaves in h.args the operands that in would have before the loop.
func (h *hoister) isInvariant(in ir.Instr, nature nature) bool {
	if nature != computes && (nature != loads || !h.loads.isStable(in.Value(), h.loop)) {
		return false
	}
	h.args = h.args[:0]
	for _, arg := range in.Args() {
		if arg = h.outside(arg); arg == ir.NoValue {
			return false
		}
		h.args = append(h.args, arg)
	}
	return true
}

// isSafe reports whether it does no harm to run in before the loop.
func (h *hoister) isSafe(ctx context.Context, in ir.Instr) bool {
	switch op := in.Op(); {
	case op == ir.OpLoad && !h.certain && (in.Kind() == ir.KindString || mayHoldInterface(in.Kind())):
		return false // a guard may be what keeps it from a race, and comparing a torn value can fault
	case op == ir.OpLoad || op == ir.OpFieldAddr:
		pointer := int32(h.copies.root(h.args[0]))
		if h.certain {
			h.dereferenced.add(pointer)
		}
		if h.dereferenced.has(pointer) {
			return true
		}
	case op == ir.OpAdd && (in.Kind() == ir.KindString || in.Kind() == ir.KindGeneric):
		return h.certain // a guard may be all that keeps a string from filling the memory
	}
	return h.certain || !h.mayPanic(ctx, in, h.args)
}

func (h *hoister) hoist(in ir.Instr) error {
	if err := h.leave(); err != nil {
		return err
	}
	clone, err := h.Clone(in.Value())
	if err != nil {
		return err
	}
	h.Make().SetArgs(clone, h.args...)
	if err := h.Replace(in.Value(), clone); err != nil {
		return err
	}
	h.cover()
	h.copies.parent[in.Value()] = clone
	if in.Op() == ir.OpLoad {
		h.loads.moved(in.Value(), clone)
	}
	for i := range in.Args() {
		if read := in.Arg(i); read.Op() == ir.OpGet && read.Block() != ir.NoBlock && !h.live.IsUsed(read.Value()) {
			if err := h.Erase(read.Value()); err != nil {
				return err
			}
		}
	}
	return nil
}
