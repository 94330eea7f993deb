package irtext

import (
	"cmp"
	"go/types"
	"strconv"

	"github.com/sparseflow/sparseflow/ir"
)

// A typer holds the typing rules, as they apply to one step. A nil type means
// that a rule says nothing, as when an operand's type is a type parameter.
// What [ir.Verify] checks is not checked again.
type typer struct {
	*body
	s    *step
	args []operand
}

var (
	boolType = types.Typ[types.Bool]
	intType  = types.Typ[types.Int]
)

// arg returns the type of an operand, or nil for a literal that has none yet.
func (t typer) arg(i int) types.Type {
	if i >= len(t.args) {
		failAt(t.s.pos, "%s needs more operands", t.s.op)
	}
	if id := t.steps[t.args[i].step].typ; id != ir.NoType {
		return t.pkg.Type(id)
	}
	return nil
}

func (t typer) source(i int) *step {
	t.arg(i)
	return &t.steps[t.args[i].step]
}

func (t typer) own() types.Type {
	if t.s.typ == ir.NoType {
		return cmp.Or(t.typeOfVariable(t.s.assignedTo), t.typeOfVariable(t.s.variable))
	}
	return t.pkg.Type(t.s.typ)
}

func core(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	return ir.CoreType(t)
}

func pointee(t types.Type) types.Type {
	if pointer, ok := t.(*types.Pointer); ok {
		return pointer.Elem()
	}
	return nil
}

func (t typer) pointerTo(elem types.Type) types.Type {
	if elem == nil {
		return nil
	}
	return t.pkg.Type(t.pkg.PointerTo(t.pkg.TypeID(elem)))
}

// element returns what a container holds. A pointer stands for its array.
func element(container types.Type) types.Type {
	switch c := core(container).(type) {
	case *types.Pointer:
		if array, ok := core(c.Elem()).(*types.Array); ok {
			return array.Elem()
		}
	case interface{ Elem() types.Type }:
		return c.Elem()
	case *types.Basic:
		if c.Info()&types.IsString != 0 {
			return types.Universe.Lookup("byte").Type()
		}
	}
	return nil
}

func mapKey(container types.Type) types.Type {
	if m, ok := core(container).(*types.Map); ok {
		return m.Key()
	}
	return nil
}

func (t typer) field(of types.Type, i int) types.Type {
	structure, ok := core(of).(*types.Struct)
	if !ok || i >= structure.NumFields() {
		failAt(t.s.pos, "this %s needs a struct that has a field #%d", t.s.op, i)
	}
	return structure.Field(i).Type()
}

// signature returns that of a call, and how many operands come before its parameters.
func (t typer) signature() (sig *types.Signature, leading int) {
	if t.s.op == ir.OpCallValue {
		sig, _ = core(t.arg(0)).(*types.Signature)
		if sig == nil {
			failAt(t.s.pos, "callvalue needs a function")
		}
		return sig, 1
	}
	callee := &t.symbols[t.s.symbol]
	if callee.object.Type().(*types.Signature).Recv() != nil {
		return callee.sig, 1
	}
	return callee.sig, 0
}

func (t typer) hasValue() bool {
	switch op := t.s.op; op {
	case ir.OpStore, ir.OpMapStore, ir.OpSend, ir.OpRunDefers:
		return false
	case ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		sig, _ := t.signature()
		return t.s.mode == ir.Now && sig.Results().Len() > 0
	case ir.OpBuiltin:
		return t.s.mode == ir.Now && builtinForms[t.s.index].hasValue
	default:
		return !op.IsTerminator()
	}
}

// result returns the only type that the step can have.
func (t typer) result() types.Type {
	switch s := t.s; s.op {
	case ir.OpGet, ir.OpPhi:
		return t.typeOfVariable(s.variable)
	case ir.OpSet, ir.OpAssume:
		return t.arg(0)
	case ir.OpAddrOf:
		return t.pointerTo(t.typeOfVariable(s.variable))
	case ir.OpGlobal:
		return t.pointerTo(t.symbols[s.symbol].object.Type())
	case ir.OpFunc:
		return t.symbols[s.symbol].sig
	case ir.OpClosure:
		return t.closure()
	case ir.OpFreeVar:
		return t.binding()
	case ir.OpLen, ir.OpCap, ir.OpSelect:
		return intType
	case ir.OpRange:
		return types.Typ[types.UnsafePointer]
	case ir.OpNext, ir.OpCase:
		return boolType
	case ir.OpField:
		return t.field(t.arg(0), int(s.index))
	case ir.OpFieldAddr:
		return t.pointerTo(t.field(pointee(core(t.arg(0))), int(s.index)))
	case ir.OpLoad:
		return pointee(core(t.arg(0)))
	case ir.OpIndex, ir.OpLookup, ir.OpRecv:
		return element(t.arg(0))
	case ir.OpIndexAddr:
		return t.pointerTo(element(t.arg(0)))
	case ir.OpExtract:
		return t.component()
	case ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		if sig, _ := t.signature(); sig.Results().Len() == 1 {
			return sig.Results().At(0).Type()
		} else if sig.Results().Len() > 1 {
			return sig.Results()
		}
	}
	return nil
}

// guess returns the type of a step that could have others, when the text gives none.
func (t typer) guess() types.Type {
	switch op := t.s.op; {
	case op == ir.OpConst:
		return cmp.Or(t.own(), defaultType(t.symbols[t.s.symbol].literal.text))
	case op.IsComparison(), op == ir.OpOK:
		return cmp.Or[types.Type](t.own(), boolType)
	case op.IsBinary(), op == ir.OpNeg, op == ir.OpCom, op == ir.OpNot, op == ir.OpCopy:
		return t.arg(0)
	case op == ir.OpAlloc && len(t.args) > 0:
		return t.pointerTo(t.arg(0))
	case op == ir.OpBox:
		return cmp.Or(t.own(), types.Universe.Lookup("any").Type())
	case op == ir.OpSlice && pointee(core(t.arg(0))) != nil && element(t.arg(0)) != nil:
		return types.NewSlice(element(t.arg(0)))
	case op == ir.OpSlice, op == ir.OpBuiltin && ir.Builtin(t.s.index) == ir.BuiltinAppend:
		return t.arg(0)
	case op == ir.OpBuiltin && ir.Builtin(t.s.index) == ir.BuiltinCopy:
		return intType
	case op == ir.OpPhi:
		for i := range t.args {
			if known := t.arg(i); known != nil {
				return known
			}
		}
	}
	return t.typeOfVariable(t.s.assignedTo)
}

// component returns the type of an extract.
func (t typer) component() types.Type {
	from, i := t.source(0), int(t.s.index)
	inner := typer{t.body, from, t.argsOf(from)}
	tuple, _ := t.arg(0).(*types.Tuple)
	switch {
	case i < tuple.Len():
		return tuple.At(i).Type()
	case from.op == ir.OpSelect && i < len(inner.args):
		chosen := inner.source(i)
		return element(typer{t.body, chosen, t.argsOf(chosen)}.arg(0))
	case from.op == ir.OpNext && i < 2:
		iterator := inner.source(0)
		over := typer{t.body, iterator, t.argsOf(iterator)}.arg(0)
		if _, isString := core(over).(*types.Basic); isString {
			return [2]types.Type{intType, types.Universe.Lookup("rune").Type()}[i]
		}
		return [2]types.Type{mapKey(over), element(over)}[i]
	}
	failAt(t.s.pos, "%s has no component #%d", t.args[0].text, i)
	return nil
}

// closure notes the bindings for the closure's own body, which is read later.
func (t typer) closure() types.Type {
	d := t.symbols[t.s.symbol].closure
	if d.fn == nil || d.fn.Parent != t.fn || d.made {
		failAt(t.s.pos, "a closure is made once, by the function whose name it extends, as f$1 does that of f")
	}
	if d.body.start == d.body.end {
		failAt(t.s.pos, "the closure %s needs a body", d.name.text)
	}
	d.made = true
	for _, x := range t.args {
		d.bindings = append(d.bindings, t.steps[x.step].typ)
	}
	return d.fn.Sig
}

func (t typer) binding() types.Type {
	switch d := t.decl; {
	case d.fn.Parent == nil || d.made && int(t.s.index) >= len(d.bindings):
		failAt(t.s.pos, "the function has no binding #%d", t.s.index)
	case d.made:
		return t.pkg.Type(d.bindings[t.s.index])
	}
	return nil
}

// operandType returns the only type that operand i can have.
func (t typer) operandType(i int) types.Type {
	switch op := t.s.op; {
	case op == ir.OpReturn && i < t.fn.Sig.Results().Len():
		return t.fn.Sig.Results().At(i).Type()
	case op == ir.OpStore && i == 1:
		return pointee(core(t.arg(0)))
	case (op == ir.OpLookup || op == ir.OpMapStore) && i == 1:
		return mapKey(t.arg(0))
	case op == ir.OpMapStore && i == 2, (op == ir.OpSend || op == ir.OpCase) && i == 1:
		return element(t.arg(0))
	case op == ir.OpComposite:
		if _, isStruct := core(t.own()).(*types.Struct); isStruct {
			return t.field(t.own(), t.key(i))
		}
		return element(t.own())
	case op.IsCall() && op != ir.OpBuiltin && (op != ir.OpCallValue || i > 0):
		if sig, leading := t.signature(); leading <= i && i-leading < sig.Params().Len() {
			return sig.Params().At(i - leading).Type()
		}
	}
	return nil
}

// literalType returns the type that suits a literal as operand i.
func (t typer) literalType(i int) types.Type {
	switch op := t.s.op; {
	case op == ir.OpShl || op == ir.OpShr:
		return [2]types.Type{t.own()}[min(i, 1)]
	case op.IsComparison() || op == ir.OpAssume:
		return cmp.Or(t.arg(0), t.arg(1), widerDefault(t.args))
	case op.IsBinary():
		return cmp.Or(t.arg(0), t.arg(1), t.own(), widerDefault(t.args))
	case op == ir.OpSet || op == ir.OpCopy || op == ir.OpNeg || op == ir.OpCom || op == ir.OpNot:
		return t.own()
	case op == ir.OpAlloc && t.s.typ != ir.NoType:
		return pointee(core(t.own()))
	case op == ir.OpBuiltin && ir.Builtin(t.s.index) == ir.BuiltinDelete && i == 1:
		return mapKey(t.arg(0))
	}
	return t.operandType(i)
}

// widerDefault makes a float of the 1 in "add 1, 0.5".
func widerDefault(literals []operand) types.Type {
	if first := defaultType(literals[0].text); first != intType {
		return first
	}
	return defaultType(literals[1].text)
}

// key returns where element i of a composite goes.
func (t typer) key(i int) int {
	key := t.args[i].key
	if key.text == "" {
		return i
	}
	n, err := strconv.ParseUint(key.text, 10, 30)
	if err != nil {
		failAt(key.pos, "%s is no index", key.text)
	}
	return int(n)
}
