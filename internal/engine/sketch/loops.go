package sketch

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
)

// blockOrder puts blocks in reverse postorder, with the body of a loop before what follows it.
type blockOrder struct {
	fn     *ir.Func
	ids    []ir.BlockID
	places []int32 // by BlockID; graph.None if it is unreachable
	blocks []Block
}

// lastFirst is a function's graph with the successors of each block exchanged.
type lastFirst struct{ *ir.Func }

func (g lastFirst) Succs(b ir.BlockID) []ir.BlockID {
	succs := g.Func.Succs(b)
	if len(succs) == 2 {
		return []ir.BlockID{succs[1], succs[0]}
	}
	return succs
}

func orderBlocks(fn *ir.Func) *blockOrder {
	if fn.Len() == 1 {
		return &blockOrder{fn: fn, ids: []ir.BlockID{ir.Entry}, places: []int32{0}, blocks: make([]Block, 1)}
	}
	var dfs graph.DFS[ir.BlockID]
	dfs.Compute(lastFirst{fn}, ir.Entry)
	o := &blockOrder{fn: fn, ids: slices.Clone(dfs.Postorder()), places: slices.Repeat([]int32{graph.None}, fn.Len())}
	slices.Reverse(o.ids)
	for i, b := range o.ids {
		o.places[b] = int32(i)
	}
	o.blocks = make([]Block, len(o.ids))
	for i, b := range o.ids {
		for _, succ := range fn.Succs(b) {
			o.blocks[i].Succs = append(o.blocks[i].Succs, o.places[succ])
		}
		for _, pred := range fn.Preds(b) {
			if o.has(pred) {
				o.blocks[i].Preds = append(o.blocks[i].Preds, o.places[pred])
			}
		}
	}
	if slices.ContainsFunc(o.ids, o.isHeader) {
		var components graph.Components[ir.BlockID]
		components.Compute(fn)
		for i, b := range o.ids {
			o.blocks[i].InLoop = components.OnCycle(fn, b)
		}
	}
	return o
}

func (o *blockOrder) has(b ir.BlockID) bool { return o.places[b] != graph.None }

func (o *blockOrder) isHeader(b ir.BlockID) bool {
	return slices.ContainsFunc(o.fn.Preds(b), func(pred ir.BlockID) bool { return o.places[pred] >= o.places[b] })
}

// deferFlags returns Weak unless the call is deferred just once, before any branch.
func (o *blockOrder) deferFlags(in ir.Instr) Flags {
	for b := in.Block(); b != ir.Entry; b = o.fn.Preds(b)[0] {
		if preds := o.fn.Preds(b); len(preds) != 1 || o.fn.Instr(o.fn.Last(preds[0])).Op() == ir.OpIf {
			return Weak
		}
	}
	return 0
}

// soleOperand returns the one value that a phi merges, under different assumptions.
func soleOperand(phi ir.Instr) (sole ir.Instr, exists bool) {
	const enough = 16
	phis := append(make([]ir.Instr, 0, enough), phi)
	for i := 0; i < len(phis); i++ {
		for k := range phis[i].Args() {
			switch arg := origin(phis[i].Arg(k)); {
			case arg == sole, slices.Contains(phis, arg):
			case arg.Op() == ir.OpPhi && len(phis) < enough:
				phis = append(phis, arg)
			case exists:
				return sole, false
			default:
				sole, exists = arg, true
			}
		}
	}
	return sole, exists
}

// countsToConstant reports whether a loop's first test may show that it never runs.
func (t *translator) countsToConstant(phi ir.Instr) bool {
	last := t.fn.Instr(t.fn.Last(phi.Block()))
	if last.Op() != ir.OpIf || last.Arg(0).Op() != ir.OpLt || origin(last.Arg(0).Arg(0)) != phi {
		return false
	}
	bound := origin(last.Arg(0).Arg(1))
	for bound.Op() == ir.OpPhi && bound.Block() == phi.Block() {
		bound = origin(bound.Arg(0))
	}
	return bound.Op() == ir.OpConst && bound.Const().Bits == 0
}

// afterLoop says, in the block that a loop over all of a string or a slice ends
// in, that the whole is as each trip has left its element.
func (t *translator) afterLoop(exit ir.BlockID) {
	preds := t.fn.Preds(exit)
	if len(preds) != 1 || !t.order.isHeader(preds[0]) {
		return
	}
	header := preds[0]
	last := t.fn.Instr(t.fn.Last(header))
	if last.Op() != ir.OpIf || last.Succs()[1] != exit {
		return
	}
	every := func(whole ir.Instr, element Reg, flags Flags) {
		if element != None && t.reg(whole) >= firstReg {
			t.Do(Op{Code: Every, Class: t.ClassOf(whole.Type()), Flags: flags, N: t.order.places[header], Args: []Reg{t.reg(whole), element}})
		}
	}
	test := last.Arg(0)
	if test.Op() == ir.OpNext && test.Arg(0).Arg(0).Kind() == ir.KindString {
		every(test.Arg(0).Arg(0), t.tuples[test.Value()][2], Weak)
	}
	if test.Op() != ir.OpLt || origin(test.Arg(1)).Op() != ir.OpLen || !countsFromZero(origin(test.Arg(0))) {
		return
	}
	whole := origin(test.Arg(1)).Arg(0)
	if whole.Kind() == ir.KindSlice && (StructOf(Elem(whole.Type())) != nil || isSlice(Elem(whole.Type()))) && t.reg(whole) >= firstReg {
		t.Do(Op{Code: Every, N: t.order.places[header], Args: []Reg{t.reg(whole)}})
	}
	if whole.Kind() != ir.KindString && (whole.Kind() != ir.KindSlice || t.ClassOf(Elem(whole.Type())) != Scalar) {
		return
	}
	isCurrent := func(in ir.Instr) bool {
		return (in.Op() == ir.OpIndex || in.Op() == ir.OpIndexAddr) && t.reg(in.Arg(0)) == t.reg(whole) && origin(in.Arg(1)) == origin(test.Arg(0))
	}
	// The first block of the body is enough for the usual loops.
	read, stored := None, None
	for in := range t.fn.Code(last.Succs()[0]) {
		switch {
		case in.Op() == ir.OpStore && isCurrent(in.Arg(0)):
			stored = t.reg(in.Arg(1))
		case in.Op() == ir.OpIndex && isCurrent(in), in.Op() == ir.OpLoad && isCurrent(in.Arg(0)):
			read = t.reg(in)
		}
	}
	if stores := t.elementStores(header, exit); stored != None && stores == 1 {
		every(whole, stored, 0)
	} else if stores == 0 {
		every(whole, read, Weak)
	}
}

func isSlice(t types.Type) bool {
	_, ok := ir.CoreType(t).(*types.Slice)
	return ok
}

// elementStores counts the stores to elements in a loop. In a long loop it assumes many.
func (t *translator) elementStores(header, exit ir.BlockID) (stores int) {
	const longest = 64
	blocks := t.order.ids[t.order.places[header]:t.order.places[exit]]
	if len(blocks) > longest {
		return len(blocks)
	}
	for _, b := range blocks {
		for in := range t.fn.Code(b) {
			if in.Op() == ir.OpStore && in.Arg(0).Op() == ir.OpIndexAddr {
				stores++
			}
		}
	}
	return stores
}

// countsFromZero reports whether a value is a phi that takes each of 0, 1, 2 and so on.
func countsFromZero(counter ir.Instr) bool {
	is := func(in ir.Instr, n uint64) bool { return origin(in).Op() == ir.OpConst && origin(in).Const().Bits == n }
	if counter.Op() != ir.OpPhi || !is(counter.Arg(0), 0) {
		return false
	}
	for k := 1; k < len(counter.Args()); k++ {
		next := origin(counter.Arg(k))
		if next.Op() != ir.OpAdd || !is(next.Arg(1), 1) || !isCopyOf(next.Arg(0), counter) {
			return false
		}
	}
	return true
}

// isCopyOf looks through the phis that join different assumptions about one value.
func isCopyOf(in, original ir.Instr) bool {
	in = origin(in)
	if in == original || in.Op() != ir.OpPhi || in.Block() == original.Block() {
		return in == original
	}
	return !slices.ContainsFunc(in.Args(), func(v ir.Value) bool { return origin(in.Func().Instr(v)) != original })
}
