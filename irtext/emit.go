package irtext

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/internal/frontend/refine"
	"github.com/sparseflow/sparseflow/ir"
)

// An emitter makes the instructions of a body. It creates them in the order of
// their ids, outside any block, and then puts each in its place.
type emitter struct {
	*body
	out        ir.Builder
	args       []ir.Value
	sequence   []ir.Value
	renumbered bool
}

func (b *body) emit() {
	e := emitter{body: b, out: ir.NewBuilder(b.fn)}
	e.findDeclarations()
	blocks := b.numberBlocks()
	for range len(blocks) - 1 {
		e.out.NewBlock()
	}
	for _, v := range b.numberVars() {
		if v == none {
			e.out.NewVar(ir.Var{Type: ir.IntType})
		} else {
			e.out.NewVar(b.vars[v].Var)
		}
	}
	e.out.Point = ir.Detached(b.fn)
	order, renumbered := b.numberSteps()
	e.renumbered = renumbered
	for _, id := range order {
		if id == none {
			e.out.Emit(ir.OpInvalid, ir.NoType)
		} else {
			e.create(&b.steps[id])
		}
	}
	for i := range b.steps {
		e.out.SetEnd(b.blocks[b.steps[i].block].id)
		e.out.Insert(b.steps[i].id)
	}
	e.out.SetSequencePoints(e.sequence)
	e.link()
	for id, block := range blocks {
		if block == none {
			e.out.RemoveBlock(ir.BlockID(id))
		}
	}
	e.addSpans()
	if b.inSSA {
		e.out.MarkSSA()
	}
	if b.decl.edited {
		e.out.MarkEdited()
	}
}

// blockGraph is the control flow of a body, for package graph.
type blockGraph []block

func (g blockGraph) Len() int                  { return len(g) }
func (g blockGraph) Preds(b blockID) []blockID { return g[b].preds }
func (g blockGraph) Succs(b blockID) []blockID {
	if n := slices.Index(g[b].succs[:], none); n >= 0 {
		return g[b].succs[:n]
	}
	return g[b].succs[:]
}

// findDeclarations lets the first set of a variable declare it, if that comes
// before all its other mentions on every path. It also tells the variables of
// the frame from the outer ones, which no step makes.
func (e *emitter) findDeclarations() {
	var dom graph.Dominators[blockID]
	computed := false
	precedes := func(first, later stepID) bool {
		from, to := e.steps[first].block, e.steps[later].block
		if from == to || from == 0 {
			return from != to || first <= later
		}
		if !computed {
			dom.Compute(blockGraph(e.blocks), 0)
			computed = true
		}
		return !dom.Reached(to) || dom.Reached(from) && dom.Dominates(from, to)
	}
	for i := range e.steps {
		switch s := &e.steps[i]; {
		case s.variable == none:
		case s.op == ir.OpLoad || s.op == ir.OpStore:
			e.checkAddress(s)
		case (s.op == ir.OpSet || s.op == ir.OpParam) && e.vars[s.variable].firstSet == none:
			e.vars[s.variable].firstSet = stepID(i)
			if s.marks&assigns == 0 {
				s.marks |= declares
			}
		}
	}
	for i := range e.steps {
		if s := &e.steps[i]; s.variable != none && s.op < ir.OpAlloc && s.marks&declares == 0 {
			if first := e.vars[s.variable].firstSet; first != none && !e.vars[s.variable].AddrTaken && !precedes(first, stepID(i)) {
				e.steps[first].marks &^= declares
			}
		}
	}
}

// checkAddress makes sure that a load or a store is of the variable that it names.
func (e *emitter) checkAddress(s *step) {
	v, address := &e.vars[s.variable], &e.steps[e.argsOf(s)[0].step]
	v.Outer, v.Captured = !v.allocation, address.op == ir.OpFreeVar
	switch {
	case e.decl.edited:
	case v.Outer && (address.op == ir.OpGlobal || address.op == ir.OpFreeVar):
	case !v.Outer && address.op == ir.OpAlloc && address.variable == s.variable:
	case !v.Outer && address.op == ir.OpGet && e.vars[address.variable].Name == "&"+v.Name:
	default:
		failAt(s.pos, "the address is not that of %s: it must come straight from its alloc, global or freevar", v.text)
	}
}

func (e *emitter) create(s *step) {
	e.args = e.args[:0]
	for _, x := range e.argsOf(s) {
		e.args = append(e.args, e.steps[x.step].id)
	}
	e.out.Pos = s.pos
	id := e.instruction(s)
	if len(e.fn.Instr(id).Args()) != len(e.args) {
		failAt(s.pos, "%s has the wrong number of operands", s.op)
	}
	in := e.fn.Instr(id)
	if s.marks&namedConst != 0 {
		e.out.MarkNamed(id)
	}
	if s.marks&spelled != 0 || in.LooksSpelled() && s.marks&implicit == 0 {
		e.markSpelled(in)
	}
	if in.IsIndexing() {
		e.markIndexing(s, id)
	}
	if ends := e.symbols[s.symbol].unordered; ends[0].text != "" {
		e.out.MarkUnordered(id, e.steps[e.valueNamed(ends[0])].id, e.steps[e.valueNamed(ends[1])].id)
	}
}

// markIndexing takes the bounds to be checked at once, unless the text says otherwise.
func (e *emitter) markIndexing(s *step, id ir.Value) {
	switch until := e.symbols[s.symbol].until; {
	case s.marks&implicit != 0:
		e.out.MarkImplicit(id)
	case until.text == "":
		e.sequence = append(e.sequence, id+1)
	case until.text != "_":
		if number := ir.Value(numberIn(until)); !e.renumbered {
			e.sequence = append(e.sequence, max(number, id+1))
		}
	}
}

func (e *emitter) markSpelled(in ir.Instr) {
	switch in.Op() {
	case ir.OpGet, ir.OpLoad:
		if in.Var() != ir.NoVar {
			e.out.MarkRead(in.Value())
		}
	case ir.OpSet, ir.OpStore, ir.OpMapStore, ir.OpAlloc:
		e.out.MarkWrite(in.Value())
	}
}

// arg returns NoValue for an operand that is missing, which create then reports.
func (e *emitter) arg(i int) ir.Value {
	if i >= len(e.args) {
		return ir.NoValue
	}
	return e.args[i]
}

func (e *emitter) instruction(s *step) ir.Value {
	if s.variable != none {
		return e.access(s, e.vars[s.variable].id)
	}
	out, sym, args := &e.out, &e.symbols[s.symbol], e.args
	fn, _ := sym.object.(*types.Func)
	switch s.op {
	case ir.OpConst:
		return out.Const(s.typ, e.constant(sym.literal, s.typ))
	case ir.OpGlobal:
		return out.Global(sym.object.(*types.Var))
	case ir.OpFunc:
		return out.FuncValue(s.typ, fn, typeList(sym.typeArgs))
	case ir.OpClosure:
		return out.Closure(s.typ, sym.closure.fn, args...)
	case ir.OpFreeVar, ir.OpField, ir.OpFieldAddr, ir.OpExtract:
		return out.EmitIndexed(s.op, s.typ, int(s.index), args...)
	case ir.OpComposite:
		return out.Composite(s.typ, e.keys(s), args)
	case ir.OpSlice:
		return out.Slice(s.typ, args[0], e.sliceBounds(s))
	case ir.OpSelect:
		return out.Select(s.marks&commaOK != 0, args...)
	case ir.OpCall:
		return out.Call(s.mode, s.typ, fn, typeList(sym.typeArgs), args...)
	case ir.OpInvoke:
		return out.Invoke(s.mode, s.typ, fn, args...)
	case ir.OpCallValue:
		return out.CallValue(s.mode, s.typ, args...)
	case ir.OpBuiltin:
		return out.CallBuiltin(s.mode, s.typ, ir.Builtin(s.index), args...)
	case ir.OpJump:
		return out.Jump(ir.NoBlock)
	case ir.OpIf:
		return out.If(e.arg(0), ir.NoBlock, ir.NoBlock)
	case ir.OpCatch:
		return out.Catch(ir.NoBlock, ir.NoBlock)
	}
	id := out.Emit(s.op, s.typ, args...)
	if s.marks&commaOK != 0 {
		out.MarkCommaOK(id)
	}
	return id
}

// access makes an instruction that names the variable v.
func (e *emitter) access(s *step, v ir.VarID) ir.Value {
	switch out := &e.out; s.op {
	case ir.OpParam:
		return out.Param(int(s.index), v)
	case ir.OpGet:
		id := out.Get(v, false)
		out.SetArgs(id, e.args...)
		return id
	case ir.OpAddrOf:
		return out.AddrOf(v)
	case ir.OpAssume:
		return out.Assume(v, e.arg(0), s.relation, e.arg(1))
	case ir.OpPhi:
		return out.Phi(v, e.args...)
	case ir.OpLoad:
		return out.LoadVar(v, e.arg(0), false)
	case ir.OpStore:
		return out.StoreVar(v, e.arg(0), e.arg(1))
	case ir.OpAlloc:
		id := out.Declare(v, ir.NoValue)
		out.Morph(id, ir.OpAlloc, s.typ, e.args...)
		return id
	}
	if s.marks&declares != 0 {
		return e.out.Declare(v, e.arg(0))
	}
	return e.out.Set(v, e.arg(0))
}

func (e *emitter) keys(s *step) (keys []int32) {
	t := typer{e.body, s, e.argsOf(s)}
	for i, x := range t.args {
		if x.key.text != "" {
			keys = append(keys, int32(t.key(i)))
		}
	}
	return keys
}

func (e *emitter) sliceBounds(s *step) [3]ir.Value {
	bounds, next := [3]ir.Value{ir.NoValue, ir.NoValue, ir.NoValue}, 1
	for i := range bounds {
		if s.index>>i&1 != 0 {
			bounds[i] = e.arg(next)
			next++
		}
	}
	return bounds
}

// typeList gets a list the only way that go/types offers: from an instance.
func typeList(args []types.Type) *types.TypeList {
	if len(args) == 0 {
		return nil
	}
	params := make([]*types.TypeParam, len(args))
	for i := range params {
		params[i] = types.NewTypeParam(types.NewTypeName(token.NoPos, nil, "_", nil), types.Universe.Lookup("any").Type())
	}
	generic := types.NewNamed(types.NewTypeName(token.NoPos, nil, "_", nil), intType, nil)
	generic.SetTypeParams(params)
	instance, _ := types.Instantiate(nil, generic, args, false) // only validation can fail
	return instance.(*types.Named).TypeArgs()
}

// link adds the edges. Before SSA, a function with no assume of its own gets
// those that lowering would give, in a new block where the target is a join.
func (e *emitter) link() {
	refines := !e.inSSA && !slices.ContainsFunc(e.steps, func(s step) bool { return s.op == ir.OpAssume })
	for to := range e.blocks {
		target := &e.blocks[to]
		for _, pred := range target.preds {
			from, slot := e.blocks[pred].id, slices.Index(e.blocks[pred].succs[:], blockID(to))
			var known refine.Edge
			if branch := e.fn.Instr(e.fn.Last(from)); refines && branch.Op() == ir.OpIf {
				known, e.out.Pos = assumptions(branch, slot), branch.Pos()
			}
			if len(known.All()) == 0 || len(target.preds) == 1 {
				e.out.Link(from, slot, target.id)
				e.out.SetStart(target.id)
				known.Emit(&e.out)
				continue
			}
			between := e.out.NewBlock()
			e.out.Link(from, slot, between)
			e.out.SetEnd(between)
			known.Emit(&e.out)
			e.out.Jump(target.id)
		}
	}
}

// assumptions returns what an edge of a branch says. By hand, unlike in Go, a
// variable may be assigned between its read and the branch, so that is checked.
func assumptions(branch ir.Instr, slot int) (known refine.Edge) {
	cond := branch.Arg(0)
	if cond.Op().IsComparison() && len(cond.Args()) != 2 {
		return known // the verifier will refuse it
	}
	all := refine.IfTrue(cond)
	if slot == 1 {
		all = all.Negated()
	}
	for _, a := range all.All() {
		for at := branch.Prev(); at != ir.NoValue && branch.Func().Instr(at).Defines() != a.Var; at = branch.Func().Instr(at).Prev() {
			if at == a.X {
				known.Add(a)
				break
			}
		}
	}
	return known
}

// addSpans makes the instructions of each block one run of statements.
func (e *emitter) addSpans() {
	for i := range e.blocks {
		if block := &e.blocks[i]; block.text.start != 0 {
			e.out.SetEnd(block.id)
			e.out.ExtendSpan(e.out.AddSpan(token.Pos(block.text.start), 1, len(e.fn.Spans()) == 0), token.Pos(block.text.end))
		}
	}
}
