package irtext

import (
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
)

// A class is a set of kinds that an operation takes or gives.
type class struct {
	kinds uint32
	name  string
}

func classOf(name string, kinds ...ir.Kind) class {
	c := class{1 << ir.KindGeneric, name}
	for _, kind := range kinds {
		c.kinds |= 1 << kind
	}
	return c
}

// admits is true of every kind for the zero class.
func (c class) admits(kind ir.Kind) bool { return c.kinds == 0 || c.kinds>>kind&1 != 0 }

var (
	integers  = class{1<<(ir.KindUint64+1) - 1<<ir.KindInt8 | 1<<ir.KindGeneric, "an integer"}
	ordered   = class{integers.kinds | classOf("", ir.KindFloat32, ir.KindFloat64, ir.KindString).kinds, "a number or a string"}
	aSlice    = classOf("a slice", ir.KindSlice)
	aMap      = classOf("a map", ir.KindMap)
	aChannel  = classOf("a channel", ir.KindChan)
	aPointer  = classOf("a pointer", ir.KindPointer)
	aSequence = classOf("a string or a slice", ir.KindString, ir.KindSlice)
)

// A form gives the classes of an operation's first operand, of its others, and of its result.
type form struct{ first, others, result class }

var forms = [ir.NumOps]form{
	ir.OpZero:      {result: classOf("a struct or an array", ir.KindStruct, ir.KindArray)},
	ir.OpShl:       {others: integers},
	ir.OpShr:       {others: integers},
	ir.OpMin:       {first: ordered},
	ir.OpMax:       {first: ordered},
	ir.OpLt:        {first: ordered},
	ir.OpLe:        {first: ordered},
	ir.OpGt:        {first: ordered},
	ir.OpGe:        {first: ordered},
	ir.OpNot:       {first: classOf("a boolean", ir.KindBool)},
	ir.OpOK:        {result: classOf("a boolean", ir.KindBool)},
	ir.OpLen:       {first: classOf("a container", ir.KindString, ir.KindSlice, ir.KindMap, ir.KindChan, ir.KindArray, ir.KindPointer)},
	ir.OpCap:       {first: classOf("a slice, an array or a channel", ir.KindSlice, ir.KindChan, ir.KindArray, ir.KindPointer)},
	ir.OpComposite: {result: classOf("a struct, an array or a slice", ir.KindStruct, ir.KindArray, ir.KindSlice)},
	ir.OpIndex:     {first: classOf("an array or a string", ir.KindArray, ir.KindString), others: integers},
	ir.OpIndexAddr: {first: classOf("a slice or a pointer to an array", ir.KindSlice, ir.KindPointer), others: integers},
	ir.OpSlice:     {classOf("a string, a slice or a pointer to an array", ir.KindString, ir.KindSlice, ir.KindPointer), integers, aSequence},
	ir.OpAlloc:     {result: aPointer},
	ir.OpLoad:      {first: aPointer},
	ir.OpStore:     {first: aPointer},
	ir.OpMakeSlice: {integers, integers, aSlice},
	ir.OpMakeMap:   {first: integers, result: aMap},
	ir.OpMakeChan:  {first: integers, result: aChannel},
	ir.OpRange:     {first: classOf("a map or a string", ir.KindMap, ir.KindString)},
	ir.OpSend:      {first: aChannel},
	ir.OpRecv:      {first: aChannel},
	ir.OpCase:      {first: aChannel},
	ir.OpInvoke:    {first: classOf("an interface", ir.KindInterface)},
}

const anyNumber = -1

var builtinForms = [ir.NumBuiltins]struct {
	operands int
	hasValue bool
	form
}{
	ir.BuiltinAppend:     {2, true, form{aSlice, aSequence, aSlice}},
	ir.BuiltinClear:      {1, false, form{first: classOf("a slice or a map", ir.KindSlice, ir.KindMap)}},
	ir.BuiltinClose:      {1, false, form{first: aChannel}},
	ir.BuiltinComplex:    {2, true, form{}},
	ir.BuiltinCopy:       {2, true, form{aSlice, aSequence, integers}},
	ir.BuiltinDelete:     {2, false, form{first: aMap}},
	ir.BuiltinImag:       {1, true, form{}},
	ir.BuiltinPanic:      {1, false, form{}},
	ir.BuiltinPrint:      {anyNumber, false, form{}},
	ir.BuiltinPrintln:    {anyNumber, false, form{}},
	ir.BuiltinReal:       {1, true, form{}},
	ir.BuiltinRecover:    {0, true, form{result: classOf("an interface", ir.KindInterface)}},
	ir.BuiltinAdd:        {2, true, form{aPointer, integers, aPointer}},
	ir.BuiltinAlignof:    {0, true, form{result: integers}},
	ir.BuiltinOffsetof:   {0, true, form{result: integers}},
	ir.BuiltinSizeof:     {0, true, form{result: integers}},
	ir.BuiltinSlice:      {2, true, form{aPointer, integers, aSlice}},
	ir.BuiltinSliceData:  {1, true, form{first: aSlice, result: aPointer}},
	ir.BuiltinString:     {2, true, form{aPointer, integers, aSequence}},
	ir.BuiltinStringData: {1, true, form{first: aSequence, result: aPointer}},
}

// check refuses operands and results that do not suit the operation.
func (t typer) check() {
	s, f := t.s, &forms[t.s.op]
	if s.op == ir.OpBuiltin {
		builtin := &builtinForms[s.index]
		if builtin.operands != anyNumber && builtin.operands != len(t.args) {
			failAt(s.pos, "%s takes %d operands", ir.Builtin(s.index), builtin.operands)
		}
		f = &builtin.form
	}
	if s.typ != ir.NoType && !f.result.admits(t.pkg.Kind(s.typ)) {
		failAt(s.pos, "this %s must give %s", s.op, f.result.name)
	}
	for i, x := range t.args {
		wanted, got := &f.others, t.steps[x.step].typ
		if i == 0 {
			wanted = &f.first
		}
		if got == ir.NoType { // a phi's, from further down
			continue
		}
		if kind := t.pkg.Kind(got); !wanted.admits(kind) {
			failAt(x.pos, "%s needs %s, and %s has type %s", s.op, wanted.name, x.text, t.spell(t.arg(i)))
		} else if kind == ir.KindTuple && s.op != ir.OpExtract {
			failAt(x.pos, "a tuple is only for extract: give it a name such as v1")
		}
		if want := t.operandType(i); want != nil && !types.Identical(want, t.arg(i)) {
			failAt(x.pos, "%s has type %s, not %s", x.text, t.spell(t.arg(i)), t.spell(want))
		}
	}
	if need := t.unmetNeed(); need != "" {
		failAt(s.pos, "this %s needs %s", s.op, need)
	}
}

// unmetNeed covers the rules that are about more than kinds.
func (t typer) unmetNeed() string {
	switch s := t.s; s.op {
	case ir.OpNext:
		return unless(t.source(0).op == ir.OpRange, "the value of a range")
	case ir.OpOK:
		return unless(t.source(0).marks&commaOK != 0 || t.source(0).op == ir.OpSelect, "a select, or a value that is marked !commaok")
	case ir.OpSelect:
		for i := range t.args {
			if t.source(i).op != ir.OpCase {
				return "cases"
			}
		}
	case ir.OpLen, ir.OpCap, ir.OpIndexAddr, ir.OpSlice:
		pointer, isPointer := t.arg(0).Underlying().(*types.Pointer)
		_, isUnsafe := t.arg(0).Underlying().(*types.Basic)
		isUnsafe = isUnsafe && t.pkg.Kind(t.source(0).typ) == ir.KindPointer
		return unless(!isUnsafe && (!isPointer || element(pointer) != nil || core(pointer.Elem()) == nil), "a pointer to an array, if any pointer")
	case ir.OpConvert:
		from, to := t.arg(0), t.own()
		return unless(t.pkg.Kind(s.typ) == ir.KindGeneric || t.pkg.Kind(t.source(0).typ) == ir.KindGeneric || types.ConvertibleTo(from, to) && !types.IsInterface(to), "types that Go can convert between, and no interface")
	case ir.OpCopy:
		return unless(types.ConvertibleTo(t.arg(0), t.own()), "types of the same structure")
	case ir.OpComposite:
		array, isArray := core(t.own()).(*types.Array)
		for i, x := range t.args {
			if isArray && int64(t.key(i)) >= array.Len() || (x.key.text == "") != (t.args[0].key.text == "") {
				return "elements that fit its type, all with keys or all without"
			}
		}
	case ir.OpCall, ir.OpInvoke, ir.OpFunc:
		recv := t.symbols[s.symbol].object.Type().(*types.Signature).Recv()
		abstract := recv != nil && types.IsInterface(recv.Type())
		return unless(abstract == (s.op == ir.OpInvoke) && (s.op != ir.OpFunc || recv == nil), "another callee: invoke is for the methods of interfaces, and func is for no methods")
	case ir.OpBuiltin:
		return unless(ir.Builtin(s.index) != ir.BuiltinPanic || s.mode != ir.Now, "go or defer; otherwise write panic alone")
	}
	return ""
}

func unless(holds bool, need string) string {
	if holds {
		return ""
	}
	return need
}
