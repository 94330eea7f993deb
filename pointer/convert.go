package pointer

import (
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
)

// convert handles OpConvert and OpBox. What one does in a generic function
// depends on the type arguments.
func (g *generator) convert(in ir.Instr) {
	x := in.Arg(0)
	if !mayHoldPointer(in.Kind()) && !mayHoldPointer(x.Kind()) {
		return
	}
	from, to := g.layout(x), g.layout(in)
	switch {
	case to.Kind == ir.KindInterface && from.Kind != ir.KindInterface:
		g.box(in, from)
	case from.IsUnsafePointer() || to.IsUnsafePointer() || from.Kind == ir.KindGeneric || to.Kind == ir.KindGeneric:
		if from.Kind == ir.KindPointer && !from.IsUnsafePointer() {
			g.toUnsafe(in) // a type parameter may be unsafe.Pointer too
			return
		}
		if from.IsUnsafePointer() && to.Pointers > 0 && !to.IsUnsafePointer() && !startsAtTypedPointer(x) {
			g.outside.unsafe.getsFromOutside(anyShape) // it may be any field's address, as reflect gives them out
		}
		g.unknown(in)
	case to.Pointers == 0:
	case from.Kind == ir.KindString:
		g.allocateElem(in)
	case from.Kind == ir.KindSlice && to.Kind == ir.KindArray:
		g.load(in, x, whole)
	default:
		g.define(in, g.valueOf(x))
	}
}

// startsAtTypedPointer reports whether a few steps of arithmetic plainly derive
// an unsafe.Pointer from a typed one.
func startsAtTypedPointer(in ir.Instr) bool {
	for range 32 {
		if _, typed := in.Type().Underlying().(*types.Pointer); typed {
			return true
		}
		switch op := in.Op(); {
		case op == ir.OpGet, op == ir.OpSet, op == ir.OpCopy, op == ir.OpConvert, op == ir.OpAdd, op == ir.OpSub,
			op == ir.OpBuiltin && in.Builtin() == ir.BuiltinAdd:
			in = in.Arg(0)
		default:
			return false
		}
	}
	return false
}

func (g *generator) box(in ir.Instr, dynamic *Layout) {
	// An open type may turn out to be any of many, so no assertion could be decided.
	if dynamic.Open {
		g.unknown(in)
		return
	}
	g.copyOperand(g.allocate(in, Object{Kind: Box, Layout: dynamic}), in, 0)
}

func (g *generator) typeAssert(in ir.Instr) {
	if to := g.layout(in); to.Open {
		g.unknown(in)
	} else {
		g.graph.AddUse(g.operand(in, 0), use{kind: useAssert, other: g.result(in), layout: to})
	}
}

// toUnsafe hands the address in operand 0 to unsafe code.
func (g *generator) toUnsafe(in ir.Instr) {
	g.graph.AddUse(g.operand(in, 0), use{kind: useUnsafe, layout: g.layout(in.Arg(0)).Elem()})
	g.unknown(in)
}

func (g *generator) builtin(in ir.Instr) {
	switch in.Builtin() {
	case ir.BuiltinAppend:
		g.append(in)
	case ir.BuiltinCopy:
		g.copyElements(in, g.operand(in, 0), 1)
	case ir.BuiltinPanic:
		g.copyOperand(g.outside.panics, in, 0)
	case ir.BuiltinRecover:
		if in.Kind() != ir.KindVoid {
			g.graph.Flow(g.result(in), g.outside.panics, 1)
			g.unknown(in)
		}
	case ir.BuiltinSliceData:
		g.define(in, g.valueOf(in.Arg(0)))
	case ir.BuiltinSlice:
		g.toUnsafe(in)
	case ir.BuiltinAdd, ir.BuiltinStringData:
		g.unknown(in)
	}
}

// append gives either the old array or a new one. Only the new one gets the old
// elements, so that the arrays of one slice do not share theirs.
func (g *generator) append(in ir.Instr) {
	elem := g.layout(in).Elem()
	contents := g.allocateElem(in)
	g.copyOperand(g.result(in), in, 0)
	if elem != nil && elem.Pointers > 0 {
		g.graph.AddUse(g.operand(in, 0), use{kind: useLoad, other: contents, layout: elem})
	}
	g.copyElements(in, g.result(in), 1)
}

// copyElements copies the elements of operand i to the slice to.
func (g *generator) copyElements(in ir.Instr, to node, i int) {
	if elem := g.layout(in.Arg(i)).Elem(); elem != nil && elem.Pointers > 0 {
		elements := g.graph.NewNodes(elem.Pointers)
		g.graph.AddUse(g.operand(in, i), use{kind: useLoad, other: elements, layout: elem})
		g.graph.AddUse(to, use{kind: useStore, other: elements, layout: elem})
	}
}
