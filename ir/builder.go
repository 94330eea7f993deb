package ir

import (
	"go/token"
	"go/types"
	"slices"
)

// Builder adds instructions to a function at an insertion point, and changes
// existing code. It tells the function's listeners of every edit, but checks
// nothing: [Verify] does, and so does package rewrite.
type Builder struct {
	Point
	// Pos is the position that new instructions get.
	Pos token.Pos
}

// NewBuilder returns a builder at the end of the entry block of f, which it
// creates if f has no body yet.
func NewBuilder(f *Func) Builder {
	b := Builder{Point{f, Entry, NoValue}, f.Pos}
	if !f.HasBody() {
		if spare, ok := spareStorage.Get().(*storage); ok {
			f.storage = *spare
		}
		b.NewBlock()
	}
	return b
}

// NewBlock adds an empty block.
func (b *Builder) NewBlock() BlockID {
	f := b.fn
	id := BlockID(len(f.blocks))
	f.blocks = append(f.blocks, block{first: NoValue, last: NoValue})
	f.flow.grown++
	if f.watched {
		f.notify(f.blockEdit(Insert, id, NoBlock))
	}
	return id
}

// NewVar adds a variable. Its declaration must dominate its uses.
func (b *Builder) NewVar(v Var) VarID {
	b.fn.vars = append(b.fn.vars, v)
	return VarID(len(b.fn.vars) - 1)
}

// create adds an instruction that is in no block.
func (b *Builder) create(op Op, t TypeID, aux int32, sub uint8, args []Value) Value {
	f := b.fn
	v := Value(len(f.instrs))
	f.instrs = append(f.instrs, instr{op: op, kind: f.Pkg.types[t].kind, sub: sub, typ: t, aux: aux, pos: int32(b.Pos), block: NoBlock, prev: NoValue, next: NoValue})
	f.setArgs(&f.instrs[v], args)
	return v
}

func (b *Builder) emit(op Op, t TypeID, aux int32, sub uint8, args []Value) Value {
	v := b.create(op, t, aux, sub, args)
	b.Insert(v)
	return v
}

func mark(on bool) uint8 {
	if on {
		return marked
	}
	return 0
}

// Emit adds an instruction that needs nothing but its type and its operands.
func (b *Builder) Emit(op Op, t TypeID, args ...Value) Value { return b.emit(op, t, -1, 0, args) }

// EmitIndexed adds an OpField, OpFieldAddr, OpExtract or OpFreeVar.
func (b *Builder) EmitIndexed(op Op, t TypeID, index int, args ...Value) Value {
	return b.emit(op, t, int32(index), 0, args)
}

// EmitCommaOK adds an OpTypeAssert, OpLookup or OpRecv with its OpOK.
func (b *Builder) EmitCommaOK(op Op, t TypeID, args ...Value) (value, ok Value) {
	value = b.emit(op, t, -1, marked, args)
	return value, b.Emit(OpOK, BoolType, value)
}

// Const adds the constant c, whose kind must be that of t.
func (b *Builder) Const(t TypeID, c Constant) Value {
	v := b.create(OpConst, t, 0, 0, nil)
	b.fn.setConst(&b.fn.instrs[v], c)
	b.Insert(v)
	return v
}

// MarkNamed makes [Instr.IsNamed] hold for v, if that is an OpConst.
func (b *Builder) MarkNamed(v Value) {
	if d := &b.fn.instrs[v]; d.op == OpConst {
		d.sub = marked
	}
}

// MarkRead makes [Instr.IsRead] hold for v, which must read a variable.
func (b *Builder) MarkRead(v Value) { b.fn.instrs[v].sub = marked }

// MarkCommaOK makes [Instr.CommaOK] hold for v, for an OpOK that comes later.
func (b *Builder) MarkCommaOK(v Value) { b.fn.instrs[v].sub = marked }

// MarkWrite makes [Instr.IsWrite] hold for v, which must be a write.
func (b *Builder) MarkWrite(v Value) { b.fn.instrs[v].sub |= spelled }

// Zero adds the zero value of t.
func (b *Builder) Zero(t TypeID) Value {
	if kind := b.fn.Pkg.Kind(t); kind < KindStruct {
		return b.Const(t, Constant{Kind: kind})
	}
	return b.Emit(OpZero, t)
}

// Param declares v as the parameter with the given index.
func (b *Builder) Param(index int, v VarID) Value {
	param := b.create(OpParam, b.fn.vars[v].Type, int32(v), 0, nil)
	b.fn.instrs[param].arg[0] = Value(index)
	b.Insert(param)
	return param
}

// Declare creates v afresh, holding x.
func (b *Builder) Declare(v VarID, x Value) Value {
	return b.emit(OpSet, b.fn.vars[v].Type, int32(v), marked, []Value{x})
}

// Set assigns x to v.
func (b *Builder) Set(v VarID, x Value) Value {
	return b.emit(OpSet, b.fn.vars[v].Type, int32(v), 0, []Value{x})
}

// Get reads v. The read is an [Instr.IsRead] if the source spells it out.
func (b *Builder) Get(v VarID, inSource bool) Value {
	return b.emit(OpGet, b.fn.vars[v].Type, int32(v), mark(inSource), nil)
}

// AddrOf takes the address of v, which makes it address-taken.
func (b *Builder) AddrOf(v VarID) Value {
	if !b.fn.inSSA { // where it is too late, and the result does not verify
		b.fn.vars[v].AddrTaken = true
	}
	return b.emit(OpAddrOf, b.fn.Pkg.PointerTo(b.fn.vars[v].Type), int32(v), 0, nil)
}

// Assume records that x, the current value of v, stands in relation to y.
func (b *Builder) Assume(v VarID, x Value, relation Op, y Value) Value {
	return b.emit(OpAssume, b.fn.vars[v].Type, int32(v), uint8(relation), []Value{x, y})
}

// Phi merges one definition of v from each predecessor.
func (b *Builder) Phi(v VarID, args ...Value) Value {
	return b.emit(OpPhi, b.fn.vars[v].Type, int32(v), 0, args)
}

// LoadVar is Get for a variable that lives at an address.
func (b *Builder) LoadVar(v VarID, address Value, inSource bool) Value {
	return b.emit(OpLoad, b.fn.vars[v].Type, int32(v), mark(inSource), []Value{address})
}

// StoreVar is Set for a variable that lives at an address.
func (b *Builder) StoreVar(v VarID, address, x Value) Value {
	return b.emit(OpStore, NoType, int32(v), 0, []Value{address, x})
}

// Global takes the address of a package variable.
func (b *Builder) Global(v *types.Var) Value {
	p := b.fn.Pkg
	return b.emit(OpGlobal, p.PointerTo(p.TypeID(v.Type())), p.symbolID(v, nil), 0, nil)
}

// FuncValue makes a value of type t from a declared function.
func (b *Builder) FuncValue(t TypeID, fn *types.Func, typeArgs *types.TypeList) Value {
	return b.emit(OpFunc, t, b.fn.Pkg.symbolID(fn, typeArgs), 0, nil)
}

// Closure makes a value of type t from a function of the same package.
func (b *Builder) Closure(t TypeID, fn *Func, bindings ...Value) Value {
	return b.emit(OpClosure, t, fn.index, 0, bindings)
}

// Composite makes a struct, array or slice. With nil keys, element i goes to i.
func (b *Builder) Composite(t TypeID, keys []int32, elems []Value) Value {
	at := int32(-1)
	if keys != nil {
		at = int32(len(b.fn.pool))
		for _, key := range keys {
			b.fn.pool = append(b.fn.pool, Value(key))
		}
	}
	return b.emit(OpComposite, t, at, 0, elems)
}

// Slice slices x. A bound that is left out is NoValue.
func (b *Builder) Slice(t TypeID, x Value, bounds [3]Value) Value {
	args, present := append(make([]Value, 0, 4), x), int32(0)
	for i, bound := range bounds {
		if bound != NoValue {
			args, present = append(args, bound), present|1<<i
		}
	}
	return b.emit(OpSlice, t, present, 0, args)
}

// Select chooses among OpCase instructions.
func (b *Builder) Select(hasDefault bool, cases ...Value) Value {
	return b.emit(OpSelect, IntType, -1, mark(hasDefault), cases)
}

// Call calls a declared function or a concrete method.
func (b *Builder) Call(mode Mode, t TypeID, fn *types.Func, typeArgs *types.TypeList, args ...Value) Value {
	return b.emit(OpCall, t, b.fn.Pkg.symbolID(fn, typeArgs), uint8(mode), args)
}

// Invoke calls an abstract method of args[0].
func (b *Builder) Invoke(mode Mode, t TypeID, method *types.Func, args ...Value) Value {
	return b.emit(OpInvoke, t, b.fn.Pkg.symbolID(method, nil), uint8(mode), args)
}

// CallValue calls the function args[0].
func (b *Builder) CallValue(mode Mode, t TypeID, args ...Value) Value {
	return b.emit(OpCallValue, t, -1, uint8(mode), args)
}

// CallBuiltin calls a built-in function.
func (b *Builder) CallBuiltin(mode Mode, t TypeID, fn Builtin, args ...Value) Value {
	return b.emit(OpBuiltin, t, int32(fn), uint8(mode), args)
}

// Jump ends the block. Here and in If and Catch, a successor may be NoBlock
// until Link gives it.
func (b *Builder) Jump(to BlockID) Value { return b.branch(OpJump, nil, to, NoBlock) }

// If ends the block with a choice between two distinct successors.
func (b *Builder) If(cond Value, yes, no BlockID) Value {
	return b.branch(OpIf, []Value{cond}, yes, no)
}

// Catch ends the block, and names where the function resumes after a recovery.
func (b *Builder) Catch(body, recovered BlockID) Value {
	return b.branch(OpCatch, nil, body, recovered)
}

func (b *Builder) branch(op Op, args []Value, first, second BlockID) Value {
	v := b.create(op, NoType, 0, 0, args)
	b.fn.instrs[v].setTargets([2]BlockID{first, second})
	b.Insert(v)
	return v
}

// AddSpan records a statement that starts at the insertion point, and returns
// the index of its span.
func (b *Builder) AddSpan(pos token.Pos, depth int, first bool) int {
	b.fn.spans = append(b.fn.spans, Span{pos: int32(pos), Block: b.block, Depth: uint16(min(depth, 1<<16-1)), First: first})
	return len(b.fn.spans) - 1
}

// ExtendSpan moves the end of a span.
func (b *Builder) ExtendSpan(span int, end token.Pos) { b.fn.spans[span].end = int32(end) }

// MarkUnordered records that Go may run the calls from lo to hi before or after
// read. Reads must be marked in increasing order.
func (b *Builder) MarkUnordered(read, lo, hi Value) {
	b.fn.unordered = append(b.fn.unordered, unordered{read, lo, hi})
}

// MarkImplicit makes [Instr.IsIndexing] fail for v, an OpIndex, an OpIndexAddr or an OpSlice.
func (b *Builder) MarkImplicit(v Value) { b.fn.instrs[v].sub = marked }

// SetSequencePoints does at once what [Builder.MarkSequencePoint] would have done
// just before each of some values was added.
func (b *Builder) SetSequencePoints(values []Value) {
	b.fn.sequence = slices.Compact(slices.Sorted(slices.Values(values)))
}

// MarkSequencePoint records that every bounds check so far precedes all that
// is added from now on.
func (b *Builder) MarkSequencePoint() {
	b.fn.sequence = append(b.fn.sequence, Value(len(b.fn.instrs)))
}
