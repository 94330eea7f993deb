package sketch

import (
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
)

// value translates an instruction with one result.
func (t *translator) value(in ir.Instr) Reg {
	class := t.ClassOf(in.Type())
	if op := in.Op(); op != ir.OpLoad && op != ir.OpFieldAddr && op != ir.OpIndexAddr {
		t.thawOperands(in)
	}
	switch op := in.Op(); op {
	case ir.OpParam:
		input := Op{Code: Input, Class: class, N: int32(FirstParam + in.Index())}
		if in.Kind() == ir.KindBool || ir.IsError(in.Type()) {
			input.Flags = Tested
		}
		return t.Value(input)
	case ir.OpConst:
		return t.Constant(in.Const())
	case ir.OpZero:
		return Zero
	case ir.OpGlobal:
		return t.Value(Op{Code: Global, Key: globalKey(in.Object())})
	case ir.OpFunc:
		return t.function(t.valueOf(in.Object().(*types.Func)), nil)
	case ir.OpClosure:
		return t.closure(in)
	case ir.OpFreeVar:
		return t.Value(Op{Code: Part, Class: class, Args: []Reg{t.self}, Sel: Binding(t.body.Key, in.Index())})
	case ir.OpCopy, ir.OpConvert:
		return t.conversion(in)
	case ir.OpBox:
		return t.box(t.reg(in.Arg(0)), in.Arg(0).Type(), in.Type())
	case ir.OpComposite:
		return t.composite(in)
	case ir.OpField:
		sel, name := t.Field(in.Arg(0).Type(), in.Index())
		return t.Value(Op{Code: Part, Class: class, Args: t.args(in), Sel: sel, Note: t.Note("is read from ", name)})
	case ir.OpFieldAddr:
		sel, _ := t.Field(in.Arg(0).Type(), in.Index())
		return t.Address(t.reg(in.Arg(0)), sel)
	case ir.OpIndex:
		return t.index(in)
	case ir.OpIndexAddr:
		return t.Emit(Address, t.args(in)...)
	case ir.OpLookup:
		return t.element(Op{Code: Load, Args: []Reg{t.Emit(Address, t.args(in)...)}}, in.Type(), in.Arg(0), in.Arg(1))
	case ir.OpRecv:
		return t.receive(in.Arg(0))
	case ir.OpSlice:
		return t.slice(in)
	case ir.OpAlloc:
		if len(in.Args()) == 1 {
			return t.Emit(Alloc, t.reg(in.Arg(0)))
		}
		return t.Emit(Alloc, Zero)
	case ir.OpMakeSlice, ir.OpMakeMap, ir.OpMakeChan:
		return t.Emit(Alloc, Zero)
	case ir.OpLoad:
		return t.load(in)
	case ir.OpBuiltin:
		return t.builtin(in)
	case ir.OpLen, ir.OpCap:
		if in.Arg(0).Kind() == ir.KindString && origin(in.Arg(0)).Op() == ir.OpConst {
			return t.Constant(ir.Int(in.Kind(), int64(len(origin(in.Arg(0)).Const().Text))))
		}
		return Unknown
	}
	return t.operator(in)
}

func (t *translator) load(in ir.Instr) Reg {
	op := Op{Code: Load, Class: t.ClassOf(in.Type()), Args: t.args(in)}
	switch address := in.Arg(0); {
	case address.Op() == ir.OpGlobal && t.isStream(address.Object()):
		return t.Fresh(in.Type(), None, 0)
	case address.Op() == ir.OpIndexAddr:
		return t.element(op, in.Type(), address.Arg(0), address.Arg(1))
	case op.Class != Plain && (address.Op() == ir.OpFieldAddr || address.Op() == ir.OpGlobal):
		op.Note = t.noteOn("is read", " from ", in)
	}
	r := t.Value(op)
	if in.Arg(0).Op() == ir.OpGlobal && ir.IsError(in.Type()) { // a sentinel
		t.Do(Op{Code: Never, Dst: r, N: IsZero})
	}
	return r
}

// isStream holds for io.Discard, os.Stderr and their like, which keep nothing that
// is written to them. Shared as they are, they would join all that writes there.
func (t *translator) isStream(v types.Object) bool {
	if t.isRead(v.Pkg()) {
		return false
	}
	write, _, _ := types.LookupFieldOrMethod(v.Type(), false, nil, "Write")
	return write != nil
}

type element struct {
	container, index Reg
	computed         ir.Value // tells apart the indices that are Unknown
}

// element finishes a read of one element of many. Reads with the same container
// and index get the same number, so that a check on one holds for the other.
func (t *translator) element(op Op, of types.Type, container, index ir.Instr) Reg {
	op.Class, op.Flags, op.N = t.ClassOf(of), Element, int32(t.Len())
	if op.Class == Scalar && index.Func() != nil {
		key := element{t.reg(container), t.reg(index), ir.NoValue}
		if key.index == Unknown {
			key.computed = origin(index).Value()
		}
		if first, seen := t.elements[key]; seen {
			op.N = first
		}
		t.elements[key] = op.N
	}
	return t.Value(op)
}

func (t *translator) index(in ir.Instr) Reg {
	x := in.Arg(0)
	switch x.Kind() {
	case ir.KindString:
		return t.element(Op{Code: Join, Args: []Reg{t.reg(x), Unknown}}, in.Type(), x, in.Arg(1))
	case ir.KindArray:
		return t.element(Op{Code: Part, Args: t.args(in)}, in.Type(), x, in.Arg(1))
	}
	// A type parameter may be any of a string, an array and a slice.
	return t.Union(t.derive(in.Type(), nil, x), t.Emit(Part, t.args(in)...), t.Load(t.Emit(Address, t.args(in)...), in.Type()))
}

func (t *translator) slice(in ir.Instr) Reg {
	x := t.reg(in.Arg(0))
	switch {
	case in.Kind() == ir.KindString:
		return t.derive(in.Type(), nil, in.Arg(0))
	case len(in.Args()) == 1:
		return x
	case in.Kind() == ir.KindGeneric:
		return t.Union(x, t.Address(x, Section))
	}
	return t.Address(x, Section)
}

// derive returns a new value that is made from all of some others.
func (t *translator) derive(of types.Type, note *Note, operands ...ir.Instr) Reg {
	if !t.Carries(of) {
		return Unknown
	}
	data := []Reg{Unknown}
	for _, x := range operands {
		data = append(data, t.Emit(Contents, t.reg(x)))
	}
	return t.Fresh(of, t.Value(Op{Code: Apply, Args: data, Note: note}), 0)
}

func (t *translator) conversion(in ir.Instr) Reg {
	x := in.Arg(0)
	from, to := t.ClassOf(x.Type()), t.ClassOf(in.Type())
	t.rewire(x.Type(), in.Type())
	switch {
	case isUnsafe(x.Type()) && in.Kind() == ir.KindPointer && t.ClassOf(Elem(in.Type())) != Plain && StructOf(in.Type()) == nil:
		return t.Union(t.reg(x), t.derive(in.Type(), nil, x)) // as when bytes are read as a string
	case in.Op() == ir.OpCopy && from == to, in.Kind() == ir.KindPointer && x.Kind() == ir.KindPointer:
		return t.reg(x)
	case to == Plain && from == Plain && (x.Kind() == in.Kind() || in.Op() == ir.OpCopy):
		return t.reg(x)
	case from == Plain && to != Whole:
		return Unknown
	case x.Kind() == ir.KindSlice && in.Kind() == ir.KindArray:
		return t.with(None, AnyElement, t.elementsOf(x))
	case x.Kind() == ir.KindSlice && in.Kind() == ir.KindPointer:
		return t.reg(x)
	case x.Kind() == ir.KindGeneric && in.Kind() != ir.KindString, in.Kind() == ir.KindGeneric:
		return t.Union(t.reg(x), t.derive(types.Typ[types.String], nil, x))
	}
	return t.derive(in.Type(), nil, x)
}

func isUnsafe(t types.Type) bool { return t.Underlying() == types.Typ[types.UnsafePointer] }

// box gives a value its dynamic type, to be seen through an interface.
func (t *translator) box(x Reg, of, as types.Type) Reg {
	if mentionsParam(of) || types.IsInterface(of) {
		t.rewire(of, as)
		return x
	}
	dynamic := t.typeOf(of)
	t.wire(dynamic.Key, as)
	t.expose(of)
	if abstract, ok := as.Underlying().(*types.Interface); ok {
		for fn := range abstract.Methods() {
			if m, found := dynamic.Method(MethodKey(fn.Name())); found && m.Func != 0 {
				t.body.Uses = append(t.body.Uses, m.Func)
			}
		}
	}
	return t.Box(x, of)
}

// Method finds a method by its name.
func (t *Type) Method(name Key) (Method, bool) {
	for i := 0; t != nil && i < len(t.Methods); i++ {
		if t.Methods[i].Name == name {
			return t.Methods[i], true
		}
	}
	return Method{}, false
}

func (t *translator) function(key Key, bindings []Reg) Reg {
	t.body.Uses = append(t.body.Uses, key)
	return t.Value(Op{Code: Func, Key: key, Args: bindings})
}

func (t *translator) closure(in ir.Instr) Reg {
	fn := in.Closure()
	if fn.Pkg != t.pkg {
		if t.keys[fn] == 0 {
			return Unknown
		}
		t.addStandIn(fn)
	}
	t.exposed[t.keys[fn]] = true
	bindings := t.args(in)
	for i := 0; i < len(bindings) && fn.Pkg == t.pkg && t.entryOf(fn, t.keys[fn]).body != nil; i++ {
		bindings[i] = t.Union(bindings[i], t.longLivedBinding(in, i))
	}
	return t.function(t.keys[fn], bindings)
}

func (t *translator) composite(in ir.Instr) Reg {
	whole, isStruct := Zero, StructOf(in.Type()) != nil
	if in.Kind() == ir.KindSlice && len(in.Args()) > 0 {
		whole = None
	}
	for i, part := range t.args(in) {
		sel := ElementAt(ConstantKey(ir.Int(ir.KindInt64, int64(in.Key(i)))))
		if isStruct {
			sel, _ = t.Field(in.Type(), in.Key(i))
		}
		whole = t.with(whole, sel, part)
	}
	if _, isSlice := ir.CoreType(in.Type()).(*types.Slice); isSlice {
		return t.Emit(Alloc, whole)
	}
	return whole
}

func (t *translator) with(whole Reg, sel Sel, part Reg) Reg {
	return t.Value(Op{Code: With, Args: []Reg{whole, part}, Sel: sel})
}

// The outcomes of a test. An integer counts as zero if it is negative, as an
// index is that was not found.
const (
	IsZero = iota
	IsNotZero
)

func (t *translator) operator(in ir.Instr) Reg {
	args, op := t.args(in), in.Op()
	if op == ir.OpAdd && in.Kind() == ir.KindString && t.ClassOf(in.Type()) == Scalar {
		data := []Reg{t.Emit(Fact, args[0]), t.Emit(Fact, args[1])}
		return t.Value(Op{Code: Apply, Flags: Folds, Args: data, Note: t.Note("is concatenated", "")})
	}
	if t.ClassOf(in.Type()) != Plain && !op.IsComparison() && op != ir.OpNot {
		operands := []ir.Instr{in.Arg(0), in.Arg(len(args) - 1)}
		return t.derive(in.Type(), nil, operands[:len(args)]...)
	}
	kind := in.Arg(0).Kind()
	if !kind.IsInteger() && kind != ir.KindBool && kind != ir.KindString || args[0] == Unknown || args[len(args)-1] == Unknown {
		if in.Kind() != ir.KindBool {
			return Unknown
		}
		args = []Reg{Unknown}
	}
	r := t.Value(Op{Code: Compute, N: int32(op), Key: Key(kind), Args: args})
	if op == ir.OpNot {
		t.Do(Op{Code: Imply, Dst: r, N: 1, Args: []Reg{t.reg(in.Arg(0))}})
	} else if op.IsComparison() {
		t.imply(r, in.Arg(0), op, in.Arg(1))
		t.imply(r, in.Arg(1), op.Swap(), in.Arg(0))
	}
	return r
}

// imply ties "x relation y" to the outcomes of x, if y is a constant that tells them apart.
func (t *translator) imply(result Reg, x ir.Instr, relation ir.Op, y ir.Instr) {
	isLength := origin(x).Op() == ir.OpLen && origin(x).Arg(0).Kind() == ir.KindSlice
	if isLength { // an empty list, as of problems, counts as nil
		x = origin(x).Arg(0)
	}
	if y = origin(y); y.Op() != ir.OpConst || t.reg(x) < firstReg {
		return
	}
	var trueIfZero bool
	switch c := y.Const(); {
	case isLength && (c.Bits != 0 || relation == ir.OpLt || relation == ir.OpGe):
		return
	case isLength:
		trueIfZero = relation == ir.OpEq || relation == ir.OpLe
	case c.Kind == ir.KindBool, c.IsNil():
		trueIfZero = (relation == ir.OpEq) == (c.Bits == 0)
	case !c.Kind.IsSigned():
		return
	case c.Int() == 0 && (relation == ir.OpLt || relation == ir.OpGe):
		trueIfZero = relation == ir.OpLt
	case c.Int() == -1 && relation != ir.OpLt && relation != ir.OpGe:
		trueIfZero = relation == ir.OpEq || relation == ir.OpLe
	default:
		return
	}
	op := Op{Code: Imply, Dst: result, Args: []Reg{t.reg(x)}}
	if trueIfZero {
		op.N = 1
	}
	t.Do(op)
}

func (t *translator) builtin(in ir.Instr) Reg {
	t.thawOperands(in)
	switch args := t.args(in); in.Builtin() {
	case ir.BuiltinAppend:
		added := t.elementsOf(in.Arg(1))
		// Appending to a part of a slice writes over the rest.
		if origin(in.Arg(0)).Op() == ir.OpSlice {
			t.Store(t.Address(args[0], AnyElement), added, Weak)
		}
		longer := t.Emit(Alloc, t.with(None, AnyElement, t.Union(t.elementsOf(in.Arg(0)), added)))
		if in.Arg(1).Op() == ir.OpComposite && len(in.Arg(1).Args()) > 0 {
			t.Do(Op{Code: Never, Dst: longer, N: IsZero})
		}
		return longer
	case ir.BuiltinCopy:
		t.Store(t.Address(args[0], AnyElement), t.elementsOf(in.Arg(1)), Weak)
	case ir.BuiltinClear:
		t.Store(args[0], Zero, 0)
	case ir.BuiltinDelete:
		t.Store(t.Emit(Address, args...), Zero, 0)
	case ir.BuiltinRecover:
		return t.Value(Op{Code: Input, N: Panicking})
	case ir.BuiltinAdd, ir.BuiltinSlice, ir.BuiltinSliceData, ir.BuiltinString, ir.BuiltinStringData, ir.BuiltinComplex, ir.BuiltinReal, ir.BuiltinImag:
		return t.derive(in.Type(), nil, in.Arg(0))
	}
	return Unknown
}

func (t *translator) elementsOf(list ir.Instr) Reg {
	if list.Kind() == ir.KindString {
		return t.derive(types.Typ[types.Byte], nil, list)
	}
	return t.Load(t.Address(t.reg(list), AnyElement), Elem(list.Type()))
}

// origin looks through the variables that a value passes.
func origin(in ir.Instr) ir.Instr {
	for in.Op() == ir.OpGet || in.Op() == ir.OpSet || in.Op() == ir.OpAssume {
		in = in.Arg(0)
	}
	return in
}
