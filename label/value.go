package label

import (
	"go/types"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
	"github.com/sparseflow/sparseflow/ir"
)

// A Value is an operand or a result of a [Site], or a place that one leads to.
type Value struct {
	site *Site
	typ  types.Type // nil if it is not known
	// It has one of these.
	instr   ir.Instr
	result  *sketch.Reg
	address func() sketch.Reg
	compute func() sketch.Reg

	isResult bool // or it is reached from one
}

func (s *Site) valueOf(in ir.Instr) Value { return Value{site: s, typ: unboxed(in).Type(), instr: in} }

func unboxed(in ir.Instr) ir.Instr {
	if in.Op() == ir.OpBox || in.Op() == ir.OpCopy && in.Kind() == ir.KindInterface {
		return in.Arg(0)
	}
	return in
}

func (v Value) reg() sketch.Reg {
	raw := v.site.raw
	switch {
	case v.result != nil:
		if *v.result == sketch.None {
			*v.result = raw.Fresh(v.typ, sketch.None, 0)
		}
		return *v.result
	case v.address != nil:
		return raw.Load(v.address(), v.typ)
	case v.compute != nil:
		return v.compute()
	}
	return raw.Reg(v.instr)
}

// Type returns the static type, which for an operand is that before it was put
// in an interface. It is nil if it is not known.
func (v Value) Type() types.Type { return v.typ }

// Declared is [Value.Type], but for an operand it is the type that it is passed as.
func (v Value) Declared() types.Type {
	if v.instr.Func() != nil {
		return v.instr.Type()
	}
	return v.typ
}

// IsResult reports whether v is a result, or is reached from one.
func (v Value) IsResult() bool { return v.isResult }

// Origin returns the instruction that computes an operand, looking through
// variables and interfaces. For any other value it has no Func.
func (v Value) Origin() ir.Instr {
	in := v.instr
	for in.Func() != nil {
		switch in.Op() {
		case ir.OpGet, ir.OpSet, ir.OpAssume, ir.OpBox, ir.OpCopy:
			in = in.Arg(0)
		default:
			return in
		}
	}
	return in
}

// Constant returns the constant that the source spells here. One that arrives
// through a call or through memory is in the fact of a [Valuer].
func (v Value) Constant() (ir.Constant, bool) {
	if in := v.Origin(); in.Func() != nil && in.Op() == ir.OpConst {
		return in.Const(), true
	}
	return ir.Constant{}, false
}

// List returns the elements of a slice that is written out in place.
func (v Value) List() (elements []Value, isListed bool) {
	in := v.instr
	if in.Func() == nil || in.Kind() != ir.KindSlice || in.Op() != ir.OpComposite && in.Op() != ir.OpConst {
		return nil, false
	}
	for i := range in.Args() {
		elements = append(elements, v.site.valueOf(in.Arg(i)))
	}
	return elements, true
}

func (v Value) kind() ir.Kind {
	if v.typ == nil {
		return ir.KindInterface
	}
	return ir.KindOf(v.typ, v.site.Instr().Func().Pkg.Sizes)
}

// within returns a part of v, or of the object that v refers to.
func (v Value) within(sel sketch.Sel, t types.Type) Value {
	raw, part := v.site.raw, Value{site: v.site, typ: t, isResult: v.isResult}
	switch {
	case !v.kind().IsAggregate():
		part.address = func() sketch.Reg { return raw.Address(v.reg(), sel) }
	case v.address != nil:
		part.address = func() sketch.Reg { return raw.Address(v.address(), sel) }
	case v.result != nil:
		return v // a result that is a struct is described as a whole
	default:
		part.compute = func() sketch.Reg {
			return raw.Value(sketch.Op{Code: sketch.Part, Class: raw.ClassOf(t), Args: []sketch.Reg{v.reg()}, Sel: sel})
		}
	}
	return part
}

// Field returns a field of a struct, or of the one that v points to. It may be a promoted one.
func (v Value) Field(name string) (Value, bool) {
	if v.typ == nil || sketch.StructOf(v.typ) == nil {
		return v, false
	}
	var pkg *types.Package
	if s := sketch.StructOf(v.typ); s.NumFields() > 0 {
		pkg = s.Field(0).Pkg()
	}
	object, path, _ := types.LookupFieldOrMethod(v.typ, true, pkg, name)
	if _, isField := object.(*types.Var); !isField {
		return v, false
	}
	for _, index := range path {
		if v.result != nil && v.kind().IsAggregate() {
			break
		}
		sel, _ := v.site.raw.Field(v.typ, index)
		v = v.within(sel, sketch.StructOf(v.typ).Field(index).Type())
	}
	return v, true
}

// Elem returns any element of a slice, an array or a map, or what any other value points to.
func (v Value) Elem() Value {
	if kind := v.kind(); kind == ir.KindSlice || kind == ir.KindArray || kind == ir.KindMap {
		return v.within(sketch.AnyElement, sketch.Elem(v.typ))
	}
	return Value{site: v.site, typ: sketch.Elem(v.typ), address: v.reg, isResult: v.isResult}
}

// At returns one element of a slice or an array.
func (v Value) At(index int) Value {
	return v.within(sketch.ElementAt(sketch.ConstantKey(ir.Int(ir.KindInt64, int64(index)))), sketch.Elem(v.typ))
}

// Keys returns any key of a map.
func (v Value) Keys() Value {
	var key types.Type
	if v.typ != nil {
		if m, isMap := v.typ.Underlying().(*types.Map); isMap {
			key = m.Key()
		}
	}
	return v.within(sketch.Keys, key)
}

// State returns a place in the object that v refers to, for what a library keeps
// there. It is part of the object's contents.
func (v Value) State(name string) Value { return v.within(sketch.State(name, false), nil) }

// Hidden is [Value.State] for what is no part of the contents.
func (v Value) Hidden(name string) Value { return v.within(sketch.State(name, true), nil) }

// Entry returns what a place holds under a key. Keys are told apart by their
// types and their constant values. With the zero Value it is any entry.
func (v Value) Entry(key Value) Value {
	raw := v.site.raw
	if v.address == nil {
		return v
	}
	return Value{site: v.site, isResult: v.isResult, address: func() sketch.Reg {
		if key.site == nil {
			return raw.Address(v.address(), sketch.AnyElement)
		}
		return raw.Value(sketch.Op{Code: sketch.Address, Args: []sketch.Reg{v.address(), key.boxed()}, Sel: sketch.DynamicType})
	}}
}

func (v Value) boxed() sketch.Reg {
	if v.instr.Func() == nil || v.instr.Kind() == ir.KindInterface {
		return v.reg()
	}
	return v.site.raw.Box(v.reg(), v.typ)
}

// Fact returns the fact of v itself.
func (v Value) Fact() Data { return Data{reg: v.site.raw.Emit(sketch.Fact, v.reg())} }

// Contents returns the join of the facts of v and of all that it leads to.
func (v Value) Contents() Data {
	raw := v.site.raw
	switch {
	case v.typ != nil && !raw.Carries(v.typ):
		return Data{}
	case raw.ClassOf(v.typ) == sketch.Scalar:
		return v.Fact()
	}
	return Data{reg: raw.Emit(sketch.Contents, v.reg())}
}

// node returns a register that has all of some data as one label.
func (s *Site) node(data Data) sketch.Reg {
	if data.reg == sketch.None || s.raw.IsLabel(data.reg) {
		return data.reg
	}
	return s.raw.Emit(sketch.Apply, data.reg)
}

// Mark adds data to the fact of a result or a place, and not to what that leads to.
func (v Value) Mark(data Data) {
	if raw := v.site.raw; v.result != nil {
		*v.result = raw.Union(*v.result, v.site.node(data))
	} else if v.address != nil {
		raw.Store(v.address(), v.site.node(data), sketch.Weak)
	}
}

// Put overwrites a result or a place with a value that has some data.
func (v Value) Put(data Data) { v.overwrite(v.site.node(data)) }

func (v Value) overwrite(with sketch.Reg) {
	if v.result != nil {
		*v.result = with
	} else if v.address != nil {
		v.site.raw.Store(v.address(), with, 0)
	}
}

// Fill adds data to a result, a place or what an operand refers to, and to all that it leads to.
func (v Value) Fill(data Data) { v.Decode(data, "") }

// Decode is [Value.Fill] but for unexported fields, and those with "-" under a key in their tag.
func (v Value) Decode(data Data, tag string) {
	raw, skipped, kind := v.site.raw, sketch.Skipped(tag), v.kind()
	if data.reg == sketch.None || v.typ != nil && !raw.Carries(v.typ) {
		return
	}
	fresh := func(t types.Type) sketch.Reg { return raw.Fresh(t, v.site.node(data), skipped) }
	isOperand := v.instr.Func() != nil // of a type parameter, which is filled only if it is a pointer
	refers := (kind.IsNilable() || kind == ir.KindGeneric && isOperand) && kind != ir.KindFunc && (v.typ == nil || !ir.IsError(v.typ))
	switch elem := sketch.Elem(v.typ); {
	case v.result != nil && (*v.result == sketch.None || !refers):
		*v.result = raw.Union(*v.result, fresh(v.typ))
	case v.address != nil && (!refers || !v.isResult):
		raw.Store(v.address(), fresh(v.typ), sketch.Weak)
	case kind == ir.KindSlice && !v.isResult && types.IsInterface(elem): // a list of targets
		raw.Store(v.Elem().reg(), fresh(nil), sketch.Weak)
	case kind == ir.KindPointer && elem != nil && !raw.Carries(elem):
	case refers:
		raw.Do(sketch.Op{Code: sketch.Flood, Args: []sketch.Reg{v.reg(), fresh(nil)}, Sel: skipped})
	}
}

// Add makes a result or a place be another value, besides what it is already.
func (v Value) Add(other Value) {
	if raw := v.site.raw; v.result != nil {
		*v.result = raw.Union(*v.result, other.reg())
	} else if v.address != nil {
		raw.Store(v.address(), other.reg(), sketch.Weak)
	}
}

// Set overwrites a result or a place with another value.
func (v Value) Set(other Value) { v.overwrite(other.reg()) }

// Reset zeroes what an operand refers to. A result comes to refer to a new, zero object.
func (v Value) Reset() {
	if raw := v.site.raw; v.result != nil {
		*v.result = raw.Emit(sketch.Alloc, sketch.Zero)
	} else {
		raw.Store(v.reg(), sketch.Zero, 0)
	}
}

// Call has the library call a function with arguments that are filled with some
// data, now or later. It returns the contents of the results.
func (v Value) Call(data Data) Data {
	raw := v.site.raw
	if v.instr.Func() != nil {
		raw.Handed = append(raw.Handed, v.instr.Value())
	}
	return Data{reg: raw.Callback(v.reg(), data.reg)}
}

// Invoke calls a method of v's dynamic type, with one argument that is filled with
// some data, or with none. It returns the contents of the first result. Where that
// method has no body, or v's type is not known, otherwise describes what happens.
func (v Value) Invoke(method string, arg *Data, otherwise func() Data) Data {
	raw := v.site.raw
	op := sketch.Op{
		Code: sketch.Call, Flags: sketch.Quiet, Args: []sketch.Reg{sketch.None, v.boxed()}, Note: raw.Note("", ""),
		Callee: &sketch.Callee{Method: sketch.MethodKey(method), Results: []sketch.Class{sketch.Whole}},
	}
	if arg != nil {
		op.Flags, op.Args = 0, append(op.Args, raw.Fresh(nil, v.site.node(*arg), 0))
	}
	op.Dst = raw.NewRegs(1)
	raw.Enclose(op, func() {
		raw.Do(sketch.Op{Code: sketch.Merge, Dst: op.Dst, Args: []sketch.Reg{v.site.node(otherwise())}})
	})
	return Data{reg: raw.Emit(sketch.Contents, op.Dst)}
}

// An Outcome is how a result turns out.
type Outcome int32

// The outcomes.
const (
	False Outcome = sketch.IsZero    // false, nil, or a negative index
	True  Outcome = sketch.IsNotZero // any other
)

// Proves says that, wherever a result is known to have had an outcome, a subject has
// only the fact that a rule gives. The rule's operands are the subject's fact and
// then the steering ones. The branch may stand in a caller.
func (v Value) Proves(outcome Outcome, subject Value, rule Rule, steering ...Data) {
	s := v.site
	s.After(func() {
		operands := []Data{subject.Fact()}
		for _, d := range steering {
			operands = append(operands, d.Steering())
		}
		narrowed := s.Apply(rule, "", operands...)
		if v.reg() <= sketch.Zero {
			*v.result = s.raw.Emit(sketch.Join, v.reg())
		}
		s.raw.Do(sketch.Op{Code: sketch.Check, Dst: v.reg(), N: int32(outcome), Args: []sketch.Reg{subject.reg(), narrowed.reg}})
	})
}

// Given describes what happens only if the call's own check of a subject has passed.
// That check is a rule on the subject's fact. It says nothing of the code after the call.
func (s *Site) Given(subject Value, rule Rule, describe func()) {
	s.raw.Enclose(sketch.Op{Code: sketch.Go, Flags: sketch.Quiet}, func() {
		s.raw.Do(sketch.Op{Code: sketch.Check, Args: []sketch.Reg{subject.reg(), s.Apply(rule, "", subject.Fact()).reg}})
		describe()
	})
}

// Vouches says that a check on v, later in this function, narrows a subject too.
// The rule's operands are the subject's fact, what the check leaves of v's, and v's without any check.
func (v Value) Vouches(subject Value, rule Rule) {
	s := v.site
	s.After(func() {
		s.raw.Do(sketch.Op{Code: sketch.Vouch, Args: []sketch.Reg{v.reg(), subject.reg()}, Rule: (*sketch.Rule)(&rule)})
	})
}

// Yields says what the iterator of a range loop, which the site calls, gives to the
// body. A check that each trip makes on that then vouches for a subject after the loop.
func (s *Site) Yields(element Data, subject Value, rule Rule) {
	s.raw.Do(sketch.Op{Code: sketch.Vouch, Args: []sketch.Reg{element.reg, subject.reg()}, Rule: (*sketch.Rule)(&rule)})
	s.raw.TryBody(element.reg)
}
