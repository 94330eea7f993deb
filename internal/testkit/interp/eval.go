package interp

import (
	"go/types"
	"slices"
	"unicode/utf8"

	"github.com/sparseflow/sparseflow/ir"
)

// evaluate runs an instruction that is neither a phi nor a terminator.
func (m *machine) evaluate(fr *frame, in ir.Instr) Value {
	op, k := in.Op(), m.kindOf(fr, in)
	if op.IsCall() {
		return m.callInstr(fr, in)
	}
	var x, y Value
	if args := in.Args(); len(args) > 0 && op != ir.OpSelect {
		x = fr.value(args[0])
		if len(args) > 1 {
			y = fr.value(args[1])
		}
	}
	switch {
	case op.IsComparison():
		return boolean(compare(op, x, y))
	case op.IsBinary() || op == ir.OpNeg || op == ir.OpCom:
		return operate(op, k, x, y)
	}

	switch op {
	case ir.OpParam:
		return fr.args[in.Index()]
	case ir.OpGet, ir.OpSet, ir.OpCopy:
		return x
	case ir.OpAssume:
		if m.Change == nil && !compare(in.Relation(), x, y) {
			panic(invalid("the assumption %s %s %s is false", x, in.Relation().Symbol(), y))
		}
		return x
	case ir.OpConst:
		return Value{Constant: in.Const()}
	case ir.OpZero:
		return m.zero(fr.typeOf(in))
	case ir.OpGlobal:
		return pointer(m.global(in.Object()))
	case ir.OpFunc:
		return reference(k, m.declared(in.Object(), in.TypeArgs(), fr.typeArgs))
	case ir.OpFreeVar:
		return fr.bindings[in.Index()]
	case ir.OpClosure:
		return reference(k, &closure{fn: in.Closure(), bindings: fr.operands(in), typeArgs: fr.typeArgs, loop: fr.deferrer()})
	case ir.OpNot:
		return boolean(x.Bits == 0)
	case ir.OpLen:
		return scalar(k, uint64(length(x)))
	case ir.OpCap:
		return scalar(k, uint64(capacity(x)))
	case ir.OpConvert:
		return m.convert(fr, in, x)
	case ir.OpBox:
		return fr.box(in, x)
	case ir.OpTypeAssert:
		return m.assert(fr, in, x)
	case ir.OpComposite:
		return m.composite(fr, in, fr.operands(in))
	case ir.OpField, ir.OpExtract:
		if in.Index() >= len(as[parts](x)) {
			panic(invalid("there is no such part"))
		}
		return as[parts](x)[in.Index()]
	case ir.OpIndex:
		if x.Kind == ir.KindString {
			return scalar(k, uint64(x.Text[index(y, len(x.Text))]))
		}
		if x.Kind != ir.KindArray { // in a generic function
			return window(x).cells()[index(y, length(x))].load()
		}
		return as[parts](x)[index(y, length(x))]
	case ir.OpSlice:
		return fr.reslice(in)
	case ir.OpOK:
		return boolean(fr.values[in.Args()[0]].ok)
	case ir.OpRunDefers:
		fr.runDefers()
		return Value{}
	}
	return m.access(fr, in, x, y)
}

// access runs an instruction on memory or on a channel.
func (m *machine) access(fr *frame, in ir.Instr, x, y Value) Value {
	switch in.Op() {
	case ir.OpAlloc:
		if len(in.Args()) == 0 {
			x = m.zero(elemType(fr.typeOf(in)))
		}
		return pointer(allocate(Object{Site: in}, x))
	case ir.OpLoad:
		return pointee(x).load()
	case ir.OpStore:
		pointee(x).store(y)
	case ir.OpFieldAddr:
		return pointer(&pointee(x).parts[in.Index()])
	case ir.OpIndexAddr:
		if x.Kind == ir.KindPointer && pointee(x).value.Kind != ir.KindArray { // in a generic function
			x = pointee(x).load()
		}
		cells := window(x).cells()
		return pointer(&cells[index(y, len(cells))])
	case ir.OpMakeSlice:
		return m.makeSlice(fr, in, fr.operands(in))
	case ir.OpMakeMap:
		return reference(ir.KindMap, &table{site: in})
	case ir.OpLookup:
		if e := as[*table](x).find(y); e != nil {
			return found(e.value)
		}
		return m.zero(fr.typeOf(in))
	case ir.OpMapStore:
		as[*table](x).store(y, fr.operand(in, 2))
	case ir.OpRange:
		return Value{Constant: ir.Constant{Kind: in.Kind()}, rest: &iterator{entries: slices.Clone(as[*table](x).list()), text: x.Text}}
	case ir.OpNext:
		return as[*iterator](x).next(in.Func().Pkg.Kind(ir.IntType))
	case ir.OpMakeChan:
		if x.Int() < 0 {
			panic(runtimeError("makechan: size out of range"))
		}
		return reference(ir.KindChan, &channel{site: in, size: int(x.Int())})
	case ir.OpSend:
		m.send(as[*channel](x), y)
	case ir.OpRecv:
		return m.receive(as[*channel](x), m.zero(fr.typeOf(in)))
	case ir.OpCase:
		return scalar(in.Kind(), 0)
	case ir.OpSelect:
		return m.choose(fr, in)
	default:
		panic(invalid("%s cannot be run here", in.Op()))
	}
	return Value{}
}

// found gives v a second result that is true.
func found(v Value) Value {
	v.ok = true
	return v
}

func (m *machine) assert(fr *frame, in ir.Instr, x Value) Value {
	typ, value := x.Unbox()
	iface, abstract := fr.typeOf(in).Underlying().(*types.Interface)
	switch {
	case typ == runtimeErrorType && abstract && !iface.Empty():
		panic(unsupported("the methods of a run-time error"))
	case typ != nil && abstract && types.Implements(typ, iface):
		return found(x)
	case typ != nil && types.Identical(typ, fr.typeOf(in)):
		return found(value)
	case in.CommaOK():
		return m.zero(fr.typeOf(in))
	}
	panic(runtimeError("interface conversion"))
}

func (m *machine) convert(fr *frame, in ir.Instr, x Value) Value {
	isReal := func(k ir.Kind) bool { return k.IsInteger() || k.IsFloat() }
	switch from, to := x.Kind, m.kindOf(fr, in); {
	case isReal(from) && isReal(to):
		return operate(ir.OpConvert, to, x, x)
	case to == ir.KindInterface:
		return fr.box(in, x)
	case from == to && (in.Kind() == ir.KindGeneric || in.Arg(0).Kind() == ir.KindGeneric):
		return x
	case from.IsInteger() && to == ir.KindString:
		return text(string(rune(min(x.Bits, utf8.MaxRune+1))))
	case from == ir.KindSlice && to == ir.KindString:
		var bytes []byte
		for _, elem := range elements(x) {
			if elem.Kind == ir.KindUint8 {
				bytes = append(bytes, byte(elem.Bits))
			} else {
				bytes = utf8.AppendRune(bytes, rune(elem.Bits))
			}
		}
		return text(string(bytes))
	case from == ir.KindString && to == ir.KindSlice:
		elems := elements(x)
		if m.zero(elemType(fr.typeOf(in))).Kind == ir.KindInt32 {
			elems = elems[:0]
			for _, r := range x.Text {
				elems = append(elems, scalar(ir.KindInt32, uint64(r)))
			}
		}
		return newSlice(in, aggregate(ir.KindArray, elems), len(elems)).value()
	case from == ir.KindSlice && to == ir.KindArray:
		n := length(m.zero(fr.typeOf(in)))
		if length(x) < n {
			panic(runtimeError("cannot convert slice to a longer array"))
		}
		return aggregate(to, elements(x)[:n])
	}
	panic(unsupported("this conversion"))
}

// elements returns a copy of the elements of a slice, or the bytes of a string.
func elements(x Value) parts {
	if x.Kind != ir.KindString {
		return loadAll(window(x).cells())
	}
	bytes := make(parts, len(x.Text))
	for i := range bytes {
		bytes[i] = scalar(ir.KindUint8, uint64(x.Text[i]))
	}
	return bytes
}
