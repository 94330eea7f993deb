package explain

import (
	"go/token"
	"go/types"
	"strings"

	"github.com/sparseflow/sparseflow/internal/ui/caption"
	"github.com/sparseflow/sparseflow/ir"
)

// This file turns instructions back into Go, as the syntax is long gone.

var symbols = map[ir.Op]token.Token{
	ir.OpAdd: token.ADD, ir.OpSub: token.SUB, ir.OpMul: token.MUL, ir.OpDiv: token.QUO, ir.OpRem: token.REM,
	ir.OpAnd: token.AND, ir.OpOr: token.OR, ir.OpXor: token.XOR, ir.OpAndNot: token.AND_NOT, ir.OpShl: token.SHL, ir.OpShr: token.SHR,
	ir.OpEq: token.EQL, ir.OpNe: token.NEQ, ir.OpLt: token.LSS, ir.OpLe: token.LEQ, ir.OpGt: token.GTR, ir.OpGe: token.GEQ,
	ir.OpNeg: token.SUB, ir.OpCom: token.XOR, ir.OpNot: token.NOT, ir.OpRecv: token.ARROW,
}

const maxDepth = 5

// spelling returns the expression that an instruction computes, with … for its deeper parts.
func spelling(in ir.Instr) string { return spell(in, maxDepth) }

func spell(in ir.Instr, depth int) string {
	op := in.Op()
	switch name := in.VarName(); {
	case name != "" && op == ir.OpAlloc:
		return "&" + name
	case name != "":
		return name
	case op == ir.OpConst:
		return caption.Abridge(in.Const().String())
	case depth == 0:
		return "…"
	}
	arg := func(i int) string { return spell(in.Arg(i), depth-1) }
	tight := func(i, precedence int) string { return spellOperand(in.Arg(i), precedence, depth-1) }
	switch op {
	case ir.OpGet, ir.OpAssume:
		return spell(in.Arg(0), depth) // they lead to a definition in a few steps, and add nothing to it
	case ir.OpSet, ir.OpCopy, ir.OpBox, ir.OpRange:
		return arg(0)
	case ir.OpParam:
		return spellUnnamedParam(in)
	case ir.OpFreeVar:
		return spellBinding(in)
	case ir.OpPhi:
		if in.Kind().IsInteger() {
			return spellCounter(in, depth)
		}
		return spellLogical(in, depth)
	case ir.OpMin, ir.OpMax:
		return op.String() + "(" + arg(0) + ", " + arg(1) + ")"
	case ir.OpLen, ir.OpCap:
		return op.String() + "(" + arg(0) + ")"
	case ir.OpNeg, ir.OpCom, ir.OpNot, ir.OpRecv:
		return symbols[op].String() + tight(0, token.UnaryPrec)
	case ir.OpConvert:
		return typeName(in.Type()) + "(" + arg(0) + ")"
	case ir.OpTypeAssert:
		return arg(0) + ".(" + typeName(in.Type()) + ")"
	case ir.OpComposite, ir.OpZero:
		return typeName(in.Type()) + "{…}"
	case ir.OpMakeSlice, ir.OpMakeMap, ir.OpMakeChan:
		return "make(" + typeName(in.Type()) + ")"
	case ir.OpField:
		return arg(0) + "." + fieldName(in)
	case ir.OpIndex, ir.OpLookup:
		return arg(0) + "[" + arg(1) + "]"
	case ir.OpSlice:
		return arg(0) + "[…]"
	case ir.OpLoad:
		return spellPointee(in.Arg(0), depth-1)
	case ir.OpGlobal, ir.OpFieldAddr, ir.OpIndexAddr:
		return "&" + spellPointee(in, depth-1)
	case ir.OpAlloc:
		if len(in.Args()) > 0 {
			return "&" + arg(0)
		}
		return "new(…)"
	case ir.OpFunc:
		return objectName(in.Object())
	case ir.OpClosure:
		return "func(…) {…}"
	case ir.OpCall, ir.OpCallValue, ir.OpInvoke, ir.OpBuiltin:
		return spellCalleeTo(in, depth-1) + "(…)"
	case ir.OpExtract:
		return "a result of " + arg(0)
	case ir.OpOK:
		return "the ok of " + arg(0)
	case ir.OpNext:
		return "range " + arg(0)
	case ir.OpSelect:
		return "select"
	case ir.OpCase:
		if len(in.Args()) > 1 {
			return "case " + arg(0) + " <- " + arg(1)
		}
		return "case <-" + arg(0)
	}
	if symbol := symbols[op]; op.IsBinary() {
		return tight(0, symbol.Precedence()) + " " + symbol.String() + " " + tight(1, symbol.Precedence()+1)
	}
	return "a temporary"
}

// spellOperand puts an operand in parentheses if it binds less tightly than its operator.
func spellOperand(in ir.Instr, precedence, depth int) string {
	op, text := in.Op(), spell(in, depth)
	isLogical := op == ir.OpGet && in.VarName() == "" && in.Arg(0).Op() == ir.OpPhi && in.Kind() == ir.KindBool
	if isLogical || op.IsBinary() && symbols[op].IsOperator() && symbols[op].Precedence() < precedence {
		return "(" + text + ")"
	}
	return text
}

// spellPointee returns the variable that an address stands for.
func spellPointee(address ir.Instr, depth int) string {
	base := func() string { return strings.TrimPrefix(spell(address.Arg(0), depth), "&") }
	switch op := address.Op(); {
	case op == ir.OpGlobal:
		return objectName(address.Object())
	case depth <= 0:
		return "…"
	case op == ir.OpFieldAddr:
		return base() + "." + fieldName(address)
	case op == ir.OpIndexAddr:
		return base() + "[" + spell(address.Arg(1), depth-1) + "]"
	}
	return strings.TrimPrefix("*"+spell(address, depth-1), "*&")
}

// spellTarget returns the memory that an instruction stores to or makes.
func spellTarget(in ir.Instr) string {
	switch {
	case in.VarName() != "":
		return in.VarName()
	case in.Op() == ir.OpStore:
		return spellPointee(in.Arg(0), 4)
	}
	return spelling(in)
}

func spellWriter(in ir.Instr) string {
	switch in.Op() {
	case ir.OpStore:
		return "the store to " + spellTarget(in)
	case ir.OpRunDefers:
		return "a deferred call"
	}
	return "the call of " + spellCallee(in)
}

func spellCallee(call ir.Instr) string { return spellCalleeTo(call, 3) }

func spellCalleeTo(call ir.Instr, depth int) string {
	switch call.Op() {
	case ir.OpBuiltin:
		return call.Builtin().String()
	case ir.OpCallValue:
		return spell(call.Arg(0), depth)
	}
	switch fn, _ := call.Object().(*types.Func); {
	case call.Func().Role == ir.Wrapper: // the source has no call, and so no receiver to spell
	case fn.Signature().Recv() != nil:
		return strings.TrimPrefix(spell(call.Arg(0), depth), "&") + "." + fn.Name()
	case fn.Pkg() == call.Func().Pkg.Types:
		return fn.Name()
	}
	return objectName(call.Object())
}

func spellAssumption(in ir.Instr) string {
	return spelling(in) + " " + in.Relation().Symbol() + " " + spelling(in.Arg(1))
}

// fieldName returns the field that an OpField or an OpFieldAddr selects.
func fieldName(in ir.Instr) string {
	t := ir.CoreType(in.Arg(0).Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = ir.CoreType(pointer.Elem())
	}
	if fields, ok := t.(*types.Struct); ok {
		return fields.Field(in.Index()).Name()
	}
	return "…"
}

func objectName(object types.Object) string {
	if fn, ok := object.(*types.Func); ok && fn.Signature().Recv() != nil {
		return "(" + typeName(fn.Signature().Recv().Type()) + ")." + fn.Name()
	}
	if object.Pkg() == nil || !token.IsExported(object.Name()) {
		return object.Name()
	}
	return object.Pkg().Name() + "." + object.Name()
}

func typeName(t types.Type) string {
	return caption.Abridge(types.TypeString(t, (*types.Package).Name))
}

func funcName(fn *ir.Func) string {
	switch fn.Role {
	case ir.Declared, ir.Wrapper:
		return fn.Object.Name()
	case ir.Initializer:
		return "the package's initialiser"
	}
	return "the closure"
}
