package pointer

import (
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
)

// value says what an instruction points to: the members of the set of node,
// each moved by offset. So a copy and a field's address need no node.
type value struct {
	node   node
	offset Loc
}

// generator turns the instructions of one instance into constraints.
type generator struct {
	*analysis
	Instance // a copy, since analysis.instances grows meanwhile
	id       InstanceID
	at       ir.Value // instructions below it are done
}

func (a *analysis) generate(id InstanceID) {
	g := generator{analysis: a, Instance: a.instances[id], id: id}
	g.values, a.generating = make([]value, g.Func.NumValues()), g.Func
	first := siteID(len(a.sites))
	a.markLiveBlocks(g.Func)
	for in := range g.Func.Instrs() {
		g.at = in.Value()
		if !a.live.Test(uint(in.Block())) {
			continue
		}
		if op := in.Op(); op.IsCall() || hasEffect(op) || mayHoldPointer(in.Kind()) && g.layout(in).pointers > 0 {
			g.instr(in)
		} else if op == ir.OpConvert {
			g.convert(in)
		}
	}
	in := &a.instances[id]
	in.values, in.allocated, in.firstSite, in.endSite = g.values, g.allocated, first, siteID(len(a.sites))
	a.generating = nil
}

// markLiveBlocks finds the blocks that no constant condition cuts off. Much of
// the standard library would otherwise escape under "if race.Enabled".
func (a *analysis) markLiveBlocks(fn *ir.Func) {
	a.live.ClearAll().Set(uint(ir.Entry))
	a.blocks = append(a.blocks[:0], ir.Entry)
	for i := 0; i < len(a.blocks); i++ {
		succs := fn.Succs(a.blocks[i])
		if last := fn.Instr(fn.Last(a.blocks[i])); last.Op() == ir.OpIf && last.Arg(0).Op() == ir.OpConst {
			succs = succs[1-last.Arg(0).Const().Bits:][:1]
		}
		for _, b := range succs {
			if !a.live.Test(uint(b)) {
				a.live.Set(uint(b))
				a.blocks = append(a.blocks, b)
			}
		}
	}
}

func hasEffect(op ir.Op) bool {
	switch op {
	case ir.OpStore, ir.OpMapStore, ir.OpSend, ir.OpCase, ir.OpReturn, ir.OpPanic:
		return true
	}
	return false
}

func mayHoldPointer(k ir.Kind) bool { return k >= ir.KindPointer }

func (g *generator) layout(in ir.Instr) *Layout { return g.layoutOf(&g.Instance, in) }

func (g *generator) instr(in ir.Instr) {
	switch in.Op() {
	case ir.OpParam:
		g.define(in, value{node: g.params.plus(g.shape.params[in.Index()].pointer)})
	case ir.OpFreeVar:
		g.define(in, value{node: g.bindings.plus(g.bindingLayout.fields[in.Index()].pointer)})
	case ir.OpGet, ir.OpSet, ir.OpAssume, ir.OpCopy, ir.OpSlice:
		if len(in.Args()) > 0 {
			g.define(in, g.valueOf(in.Arg(0)))
		}
	case ir.OpPhi:
		for i := range in.Args() {
			g.flow(g.result(in), g.operand(in, i), g.layout(in).pointers)
		}
	case ir.OpGlobal:
		if !g.Optimistic && in.Func().Pkg.MayHaveAlias(in.Object()) {
			g.unknown(in)
		} else {
			g.pointTo(in, g.global(in.Object()))
		}
	case ir.OpFunc:
		object, _ := in.Object().(*types.Func)
		g.pointTo(in, g.funcValue(g.declared(object, in.TypeArgs(), g.env), g.layout(in)))
	case ir.OpClosure:
		g.closure(in)
	case ir.OpConvert, ir.OpBox:
		g.convert(in)
	case ir.OpTypeAssert:
		g.typeAssert(in)
	case ir.OpComposite:
		g.composite(in)
	case ir.OpField:
		g.part(in)
	case ir.OpExtract:
		g.extract(in)
	case ir.OpIndex, ir.OpIndexAddr:
		g.index(in)
	case ir.OpFieldAddr:
		base := g.valueOf(in.Arg(0))
		g.define(in, value{base.node, base.offset + g.layout(in.Arg(0)).Elem().fields[in.Index()].offset})
	case ir.OpAlloc:
		contents := g.allocate(in, Variable, g.layout(in).Elem())
		if len(in.Args()) > 0 {
			g.copyOperand(contents, in, 0)
		}
	case ir.OpMakeSlice, ir.OpMakeMap, ir.OpMakeChan:
		g.allocateElem(in)
	case ir.OpLoad, ir.OpRecv:
		g.load(in, in.Arg(0), whole)
	case ir.OpLookup:
		g.load(in, in.Arg(0), mapValue)
	case ir.OpStore, ir.OpSend, ir.OpCase:
		if len(in.Args()) == 2 {
			g.store(in, whole, 1)
		}
	case ir.OpMapStore:
		g.store(in, mapKey, 1)
		g.store(in, mapValue, 2)
	case ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		g.call(in)
	case ir.OpBuiltin:
		g.builtin(in)
	case ir.OpReturn:
		for i := range in.Args() {
			g.copyOperand(g.results.plus(g.shape.results.fields[i].pointer), in, i)
		}
	case ir.OpPanic:
		g.copyOperand(g.panics, in, 0)
	}
}

// valueOf returns the value of an operand. One that is yet to come, as from a
// loop, gets its nodes now.
func (g *generator) valueOf(in ir.Instr) value {
	if in.Value() >= g.at && mayHoldPointer(in.Kind()) {
		g.result(in)
	}
	return g.values[in.Value()]
}

// result returns nodes of the instruction's own, for constraints to fill.
func (g *generator) result(in ir.Instr) node {
	v := &g.values[in.Value()]
	if v.node == nowhere {
		v.node = g.newNodes(g.layout(in).pointers)
	}
	return v.node
}

// operand returns the nodes of operand i, with no offset left to apply.
func (g *generator) operand(in ir.Instr, i int) node { return g.resolve(g.valueOf(in.Arg(i))) }

func (g *generator) resolve(v value) node {
	if v.offset == 0 || v.node <= world {
		return v.node
	}
	n := g.newNodes(1)
	g.addUse(v.node, use{kind: useAddress, offset: v.offset, other: n})
	return n
}

func (g *generator) copyOperand(to node, in ir.Instr, i int) {
	if from := g.operand(in, i); from != nowhere {
		g.flow(to, from, g.layout(in.Arg(i)).pointers)
	}
}

func (g *generator) define(in ir.Instr, v value) {
	if early := g.values[in.Value()].node; early != nowhere {
		g.flow(early, g.resolve(v), g.layout(in).pointers)
	} else {
		g.values[in.Value()] = v
	}
}

func (g *generator) pointTo(in ir.Instr, l Loc) {
	if g.values[in.Value()].node != nowhere {
		g.include(g.result(in), g.sets.singleton(l))
		return
	}
	// A new node has no edges to tell, so it need not wait for a wave.
	n := g.result(in)
	g.vertices[n].set = g.sets.singleton(l)
}

// allocate makes the instruction point to a new object, and returns the nodes of its contents.
func (g *generator) allocate(in ir.Instr, kind ObjectKind, layout *Layout) node {
	id := g.newObject(Object{Kind: kind, Instance: g.id, Layout: layout, Site: in})
	g.allocated = append(g.allocated, id)
	g.pointTo(in, g.objects[id].Base)
	return g.cells[g.objects[id].Base].contents
}

// allocateElem allocates what a slice, a map or a channel refers to.
func (g *generator) allocateElem(in ir.Instr) node {
	l := g.layout(in)
	if l.Elem() == nil {
		g.unknown(in)
		return world
	}
	return g.allocate(in, kindBehind(l), l.Elem())
}

// kindBehind returns the kind of object that a value of a type refers to.
func kindBehind(l *Layout) ObjectKind {
	switch l.Kind {
	case ir.KindPointer:
		return Variable
	case ir.KindSlice:
		return Array
	case ir.KindMap:
		return Map
	case ir.KindChan:
		return Chan
	case ir.KindFunc:
		return Func
	}
	return Box
}

// unknown treats an instruction as outside code.
func (g *generator) unknown(in ir.Instr) {
	for i := range in.Args() {
		g.toOutside(g.operand(in, i), g.layout(in.Arg(i)))
	}
	if in.Kind() != ir.KindVoid {
		g.fromOutside(g.result(in), g.layout(in), family{instance: g.id, site: in.Value()})
	}
}

// whole stands for all of what a value refers to, as against mapKey or mapValue.
const whole = -1

// offsetIn returns where a part lies in what a value refers to. It fails for a
// type parameter whose types differ in shape.
func offsetIn(container *Layout, part int) (offset Loc, ok bool) {
	elem := container.Elem()
	if elem == nil || part == whole {
		return 0, elem != nil
	}
	return elem.fields[part].offset, true
}

func (g *generator) load(in, from ir.Instr, part int) {
	offset, ok := offsetIn(g.layout(from), part)
	if !ok {
		g.toOutside(g.resolve(g.valueOf(from)), g.layout(from))
		g.fromOutside(g.result(in), g.layout(in), family{instance: g.id, site: in.Value()})
		return
	}
	address := g.valueOf(from)
	g.addUse(address.node, use{kind: useLoad, offset: address.offset + offset, other: g.result(in), layout: g.layout(in)})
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
	g.addUse(address.node, use{kind: useStore, offset: address.offset + offset, other: stored, layout: g.layout(in.Arg(i))})
}

// part defines a field of a struct or a component of a tuple.
func (g *generator) part(in ir.Instr) {
	from := g.valueOf(in.Arg(0))
	g.define(in, value{node: from.node.plus(g.layout(in.Arg(0)).fields[in.Index()].pointer)})
}

func (g *generator) extract(in ir.Instr) {
	if container, part, ok := extractedFrom(in); ok {
		g.load(in, container, part)
	} else {
		g.part(in)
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

// index defines an element of an array, or its address. Both are as the whole.
func (g *generator) index(in ir.Instr) {
	switch x := in.Arg(0); indexing(in, g.layout(x)) {
	case inPlace:
		g.define(in, g.valueOf(x))
	case throughOperand:
		g.load(in, x, whole)
	case throughPointee:
		slice, address := g.newNodes(1), g.valueOf(x)
		g.addUse(address.node, use{kind: useLoad, offset: address.offset, other: slice, layout: g.layout(x).Elem()})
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

func (g *generator) composite(in ir.Instr) {
	l := g.layout(in)
	var to node
	switch l.Kind {
	case ir.KindSlice:
		to = g.allocateElem(in)
	case ir.KindStruct, ir.KindArray:
		to = g.result(in)
	default:
		g.unknown(in)
		return
	}
	for i := range in.Args() {
		if l.Kind == ir.KindStruct {
			g.copyOperand(to.plus(l.fields[in.Key(i)].pointer), in, i)
		} else {
			g.copyOperand(to, in, i)
		}
	}
}

func (g *generator) closure(in ir.Instr) {
	bindings := make([]*types.Var, len(in.Args()))
	for i := range bindings {
		bindings[i] = newField("_", g.layout(in.Arg(i)).Type)
	}
	layout := g.layouts.of(types.NewStruct(bindings, nil))
	contents := g.allocate(in, Closure, layout)
	g.objects[len(g.objects)-1].code = &callable{function{fn: in.Closure(), env: g.env}, g.layout(in)}
	for i, binding := range layout.fields {
		g.copyOperand(contents.plus(binding.pointer), in, i)
	}
}
