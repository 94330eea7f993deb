package pointer

import (
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer/internal/layout"
)

// value says what an instruction points to: the members of the set of node,
// each moved by offset. So a copy and a field's address need no node.
type value struct {
	node   node
	offset Loc
}

// generator turns the instructions of one instance after another into constraints.
//
//	p := new(T)    p has a node, which points to the object of this instruction
//	q := &p.next   q is p's node with the offset of next: no constraint
//	*q = r         a useStore of p's node, with that offset
//	s := phi(p, r) s has a node, with an edge from each operand
//	f(s)           an edge from s to the parameter of an instance of f
type generator struct {
	graph     *constraintGraph
	heap      *heap
	instances *instances
	outside   *outside
	calls     *calls

	// The instance at hand is a copy, since instances.all grows meanwhile.
	Instance
	id InstanceID
	at ir.Value // the instructions below it are done

	live liveBlocks
	args []node // scratch
}

func newGenerator(o *outside, c *calls) *generator {
	return &generator{graph: o.heap.graph, heap: o.heap, instances: o.instances, outside: o, calls: c}
}

func (g *generator) generate(id InstanceID) {
	g.Instance, g.id = g.instances.all[id], id
	g.values = make([]value, g.Func.NumValues())
	first := siteID(len(g.calls.sites))
	g.live.compute(g.Func)
	for in := range g.Func.Instrs() {
		g.at = in.Value()
		if !g.live.has(in.Block()) {
			continue
		}
		if op := in.Op(); op.IsCall() || hasEffect(op) || mayHoldPointer(in.Kind()) && g.layout(in).Pointers > 0 {
			g.instr(in)
		} else if op == ir.OpConvert {
			g.convert(in)
		}
	}
	in := &g.instances.all[id]
	in.values, in.allocated, in.firstSite, in.endSite = g.values, g.allocated, first, siteID(len(g.calls.sites))
}

func hasEffect(op ir.Op) bool {
	switch op {
	case ir.OpStore, ir.OpMapStore, ir.OpSend, ir.OpCase, ir.OpReturn, ir.OpPanic:
		return true
	}
	return false
}

func mayHoldPointer(k ir.Kind) bool { return k >= ir.KindPointer }

func (g *generator) layout(in ir.Instr) *Layout { return g.instances.layoutOf(&g.Instance, in) }

func (g *generator) instr(in ir.Instr) {
	switch in.Op() {
	case ir.OpParam:
		g.define(in, value{node: g.params.Plus(g.sig.params[in.Index()].Pointer)})
	case ir.OpFreeVar:
		g.define(in, value{node: g.bindings.Plus(g.bindingLayout.Fields[in.Index()].Pointer)})
	case ir.OpGet, ir.OpSet, ir.OpAssume, ir.OpCopy, ir.OpSlice:
		if len(in.Args()) > 0 {
			g.define(in, g.valueOf(in.Arg(0)))
		}
	case ir.OpPhi:
		for i := range in.Args() {
			g.graph.Flow(g.result(in), g.operand(in, i), g.layout(in).Pointers)
		}
	case ir.OpGlobal:
		if in.Func().Pkg.MayHaveAlias(in.Object()) {
			g.unknown(in)
		} else {
			g.pointTo(in, g.outside.global(in.Object()))
		}
	case ir.OpFunc:
		f := g.outside.functions.declared(calledObject(in), in.TypeArgs(), g.env)
		g.pointTo(in, g.heap.funcValue(f, g.layout(in)))
	case ir.OpClosure:
		g.closure(in)
	case ir.OpConvert, ir.OpBox:
		g.convert(in)
	case ir.OpTypeAssert:
		g.typeAssert(in)
	case ir.OpComposite:
		g.composite(in)
	case ir.OpField:
		g.calls.library.selects(g.Func.Pkg.Types, g.layout(in.Arg(0)), in.Index())
		g.field(in)
	case ir.OpExtract:
		g.extract(in)
	case ir.OpIndex, ir.OpIndexAddr:
		g.index(in)
	case ir.OpFieldAddr:
		base, parent := g.valueOf(in.Arg(0)), g.layout(in.Arg(0)).Elem()
		g.calls.library.selects(g.Func.Pkg.Types, parent, in.Index())
		g.define(in, value{base.node, base.offset + parent.Fields[in.Index()].Offset})
	case ir.OpAlloc:
		contents := g.allocate(in, Object{Kind: Variable, Layout: g.layout(in).Elem()})
		if len(in.Args()) > 0 {
			g.copyOperand(contents, in, 0)
		}
	case ir.OpMakeSlice, ir.OpMakeMap, ir.OpMakeChan:
		g.allocateElem(in)
	case ir.OpLoad, ir.OpRecv:
		g.load(in, in.Arg(0), whole)
	case ir.OpLookup:
		g.load(in, in.Arg(0), layout.MapValue)
	case ir.OpStore, ir.OpSend, ir.OpCase:
		if len(in.Args()) == 2 {
			g.store(in, whole, 1)
		}
	case ir.OpMapStore:
		g.store(in, layout.MapKey, 1)
		g.store(in, layout.MapValue, 2)
	case ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		g.call(in)
	case ir.OpBuiltin:
		g.builtin(in)
	case ir.OpReturn:
		for i := range in.Args() {
			g.copyOperand(g.results.Plus(g.sig.results.Fields[i].Pointer), in, i)
		}
	case ir.OpPanic:
		g.copyOperand(g.outside.panics, in, 0)
	}
}

// valueOf returns the value of an operand. One that is defined further on, as
// in a loop, gets its nodes now.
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
		v.node = g.graph.NewNodes(g.layout(in).Pointers)
	}
	return v.node
}

// operand returns the nodes of operand i, with no offset left to apply.
func (g *generator) operand(in ir.Instr, i int) node { return g.resolve(g.valueOf(in.Arg(i))) }

// resolve returns a node whose set is that of v.
func (g *generator) resolve(v value) node {
	if v.offset == 0 || v.node <= world {
		return v.node
	}
	n := g.graph.NewNodes(1)
	g.graph.AddUse(v.node, use{kind: useAddress, offset: v.offset, other: n})
	return n
}

func (g *generator) copyOperand(to node, in ir.Instr, i int) {
	if from := g.operand(in, i); from != nowhere {
		g.graph.Flow(to, from, g.layout(in.Arg(i)).Pointers)
	}
}

// define gives an instruction a value. If an earlier one has already asked for
// its nodes, the value flows into those.
func (g *generator) define(in ir.Instr, v value) {
	if early := g.values[in.Value()].node; early != nowhere {
		g.graph.Flow(early, g.resolve(v), g.layout(in).Pointers)
	} else {
		g.values[in.Value()] = v
	}
}

func (g *generator) pointTo(in ir.Instr, l Loc) {
	if g.values[in.Value()].node != nowhere {
		g.graph.Include(g.result(in), g.heap.sets.Singleton(l))
	} else {
		g.graph.Seed(g.result(in), g.heap.sets.Singleton(l))
	}
}

// allocate makes the instruction point to a new object, and returns the nodes of its contents.
func (g *generator) allocate(in ir.Instr, o Object) node {
	o.Instance, o.Site = g.id, in
	base := g.heap.add(o)
	g.allocated = append(g.allocated, g.heap.objectOf(base))
	g.pointTo(in, base)
	return g.heap.contents(base)
}

// allocateElem allocates what a slice, a map or a channel refers to.
func (g *generator) allocateElem(in ir.Instr) node {
	l := g.layout(in)
	if l.Elem() == nil {
		g.unknown(in)
		return world
	}
	return g.allocate(in, Object{Kind: kindBehind(l), Layout: l.Elem()})
}

// unknown treats an instruction as outside code.
func (g *generator) unknown(in ir.Instr) {
	for i := range in.Args() {
		g.outside.take(g.operand(in, i), g.layout(in.Arg(i)))
	}
	if in.Kind() != ir.KindVoid {
		g.outside.supply(g.result(in), g.layout(in), g.id, in.Value())
	}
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
			g.copyOperand(to.Plus(l.Fields[in.Key(i)].Pointer), in, i)
		} else {
			g.copyOperand(to, in, i)
		}
	}
}

func (g *generator) closure(in ir.Instr) {
	captured := make([]*Layout, len(in.Args()))
	for i := range captured {
		captured[i] = g.layout(in.Arg(i))
	}
	bindings := g.heap.layouts.StructOf(captured)
	code := &callable{function{body: in.Closure(), env: g.env}, g.layout(in)}
	contents := g.allocate(in, Object{Kind: Closure, Layout: bindings, code: code})
	for i, binding := range bindings.Fields {
		g.copyOperand(contents.Plus(binding.Pointer), in, i)
	}
}

func (g *generator) call(in ir.Instr) {
	g.args = g.args[:0]
	for i := range in.Args() {
		g.args = append(g.args, g.operand(in, i))
	}
	results := nowhere
	if in.Kind() != ir.KindVoid {
		results = g.result(in)
	}
	g.calls.add(callSite{g.id, in.Value()}, g.args, results)
}
