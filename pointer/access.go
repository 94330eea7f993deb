package pointer

import "github.com/sparseflow/sparseflow/ir"

// whole stands for all of what a value refers to, as against layout.MapKey or layout.MapValue.
const whole = -1

// offsetIn returns where a part lies in what a value refers to. It fails for a
// type parameter whose types differ in shape.
func offsetIn(container *Layout, part int) (offset Loc, ok bool) {
	elem := container.Elem()
	if elem == nil || part == whole {
		return 0, elem != nil
	}
	return elem.Fields[part].Offset, true
}

// load defines in as a part of what from refers to.
func (g *generator) load(in, from ir.Instr, part int) {
	offset, ok := offsetIn(g.layout(from), part)
	if !ok {
		g.outside.take(g.resolve(g.valueOf(from)), g.layout(from))
		g.outside.supply(g.result(in), g.layout(in), g.id, in.Value())
		return
	}
	address := g.valueOf(from)
	g.graph.AddUse(address.node, use{kind: useLoad, offset: address.offset + offset, other: g.result(in), layout: g.layout(in)})
}

// store writes operand i to a part of what operand 0 refers to.
func (g *generator) store(in ir.Instr, part, i int) {
	stored := g.operand(in, i)
	if stored == nowhere {
		return
	}
	offset, ok := offsetIn(g.layout(in.Arg(0)), part)
	if !ok {
		g.unknown(in)
		return
	}
	address := g.valueOf(in.Arg(0))
	g.graph.AddUse(address.node, use{kind: useStore, offset: address.offset + offset, other: stored, layout: g.layout(in.Arg(i))})
}

// field defines a field of a struct or a component of a tuple.
func (g *generator) field(in ir.Instr) {
	from := g.valueOf(in.Arg(0))
	g.define(in, value{node: from.node.Plus(g.layout(in.Arg(0)).Fields[in.Index()].Pointer)})
}

func (g *generator) extract(in ir.Instr) {
	if container, part, ok := extractedFrom(in); ok {
		g.load(in, container, part)
	} else {
		g.field(in)
	}
}

// extractedFrom returns the map or channel that an OpExtract reads, if it reads one.
func extractedFrom(in ir.Instr) (container ir.Instr, part int, ok bool) {
	switch tuple := in.Arg(0); tuple.Op() {
	case ir.OpNext:
		return tuple.Arg(0).Arg(0), in.Index(), true
	case ir.OpSelect:
		return tuple.Arg(in.Index()).Arg(0), whole, true
	}
	return ir.Instr{}, 0, false
}

// index defines an element of an array, or its address. An array is laid out as
// one element, so neither differs from that of the whole array.
func (g *generator) index(in ir.Instr) {
	switch x := in.Arg(0); indexing(in, g.layout(x)) {
	case inPlace:
		g.define(in, g.valueOf(x))
	case throughOperand:
		g.load(in, x, whole)
	case throughPointee:
		slice, address := g.graph.NewNodes(1), g.valueOf(x)
		g.graph.AddUse(address.node, use{kind: useLoad, offset: address.offset, other: slice, layout: g.layout(x).Elem()})
		g.define(in, value{node: slice})
	default:
		g.unknown(in)
	}
}

// indirection says where an index expression finds its array. In a generic
// function that depends on the type arguments.
type indirection uint8

const (
	undecided      indirection = iota
	inPlace                    // the operand is the array, or for OpIndexAddr refers to it
	throughOperand             // the operand of an OpIndex refers to it
	throughPointee             // the operand of an OpIndexAddr points to what refers to it
)

func indexing(in ir.Instr, x *Layout) indirection {
	switch {
	case x.Kind == ir.KindGeneric || x.Kind == ir.KindPointer && x.Elem().Kind == ir.KindGeneric:
		return undecided
	case in.Op() == ir.OpIndex && (x.Kind == ir.KindSlice || x.Kind == ir.KindPointer):
		return throughOperand
	case x.Kind == ir.KindPointer && x.Elem().Kind != ir.KindArray:
		return throughPointee
	}
	return inPlace
}
