package interp

import (
	"go/token"
	"go/types"
	"reflect"

	"github.com/sparseflow/sparseflow/ir"
)

// frame is one activation of a function.
type frame struct {
	*closure
	args   []Value
	values []Value // by ir.Value

	defers []func(*panicking)
	catch  ir.BlockID // whose OpCatch ran last
	// recoverable is the panic that made this call run, if it was deferred.
	recoverable *panicking
}

func (fr *frame) value(v ir.Value) Value {
	x := fr.values[v]
	if x.Kind == ir.KindVoid && x.rest == nil {
		panic(invalid("the operand %s has not been computed", fr.fn.Instr(v).Name()))
	}
	x.ok = false // it belongs to the instruction, and does not travel
	return x
}

func (fr *frame) operand(in ir.Instr, i int) Value { return fr.value(in.Args()[i]) }

func (fr *frame) operands(in ir.Instr) []Value {
	values := make([]Value, len(in.Args()))
	for i, arg := range in.Args() {
		values[i] = fr.value(arg)
	}
	return values
}

// deferrer returns the frame that a defer statement in this one adds to.
func (fr *frame) deferrer() *frame {
	if fr.fn.Role == ir.RangeBody {
		return fr.loop
	}
	return fr
}

func (fr *frame) popDefer() func(*panicking) {
	last := len(fr.defers) - 1
	call := fr.defers[last]
	fr.defers = fr.defers[:last]
	return call
}

func (fr *frame) runDefers() {
	for len(fr.defers) > 0 {
		fr.popDefer()(nil)
	}
}

// panicking is a panic of the program. It travels as one of the interpreter.
type panicking struct {
	value     Value // an interface
	recovered bool
	goexit    bool // it is no panic but runtime.Goexit, which nothing recovers
}

var runtimeErrorType types.Type = types.NewNamed(types.NewTypeName(token.NoPos, nil, "runtimeError", nil), types.Typ[types.String], nil)

func runtimeError(cause string) *panicking {
	return &panicking{value: reference(ir.KindInterface, &boxed{runtimeErrorType, text(cause)})}
}

func nilDereference() *panicking { return runtimeError("nil pointer dereference") }

func raise(v Value) *panicking {
	if v.IsNil() {
		return runtimeError("panic called with nil argument")
	}
	return &panicking{value: v}
}

func (p *panicking) String() string {
	typ, v := p.value.Unbox()
	if typ == runtimeErrorType {
		return "runtime error: " + v.Text
	}
	if s, ok := printed(v); ok {
		return "panic: " + s
	}
	return "panic: (" + typ.String() + ")"
}

// try returns the program's panic that ended f, if any. It lets the panic pass
// if the frame has nothing left to run: raising it again in every frame is quadratic.
func (fr *frame) try(f func()) (p *panicking) {
	defer func() {
		if len(fr.defers) == 0 {
			return
		}
		switch r := recover().(type) {
		case nil:
		case *panicking:
			p = r
		default:
			panic(r)
		}
	}()
	f()
	return nil
}

// run calls the function of a new frame, and sees to its panics.
func (m *machine) run(fr *frame) (results []Value) {
	m.at = fr.fn.Instr(fr.fn.First(ir.Entry))
	if !fr.fn.InSSA() {
		panic(invalid("the function is not in SSA form"))
	}
	if m.depth++; m.depth > maxDepth {
		panic(abort{ErrLimit})
	}
	defer func() { m.depth-- }()
	fr.values, fr.catch = make([]Value, fr.fn.NumValues()), ir.NoBlock

	p := fr.try(func() { results = m.execute(fr, ir.NoBlock, ir.Entry) })
	if p == nil {
		if len(fr.defers) > 0 {
			panic(invalid("the function returned with calls still deferred"))
		}
		return results
	}
	goexit := p.goexit
	for len(fr.defers) > 0 {
		if later := fr.try(func() { fr.popDefer()(p) }); later != nil {
			p, goexit = later, goexit || later.goexit
		}
	}
	if p.recovered && goexit {
		p = &panicking{goexit: true}
	}
	if !p.recovered {
		panic(p)
	}
	if fr.catch == ir.NoBlock {
		panic(invalid("%s recovered from a panic, but has no catch", fr.fn.Name()))
	}
	return m.execute(fr, fr.catch, fr.fn.Succs(fr.catch)[1])
}

func (m *machine) callInstr(fr *frame, in ir.Instr) Value {
	call := m.prepare(fr, in)
	if in.Mode() == ir.Go {
		m.start(func() { call(nil) })
		return Value{}
	}
	if in.Mode() == ir.Defer {
		owner := fr.deferrer()
		owner.defers = append(owner.defers, func(p *panicking) { call(p) })
		return Value{}
	}
	if fr.fn.Role == ir.Wrapper { // to recover, it is as if it were not there
		return call(fr.recoverable)
	}
	return call(nil)
}

// prepare evaluates the function and the arguments of a call.
func (m *machine) prepare(fr *frame, in ir.Instr) func(*panicking) Value {
	args := fr.operands(in)
	var callee *closure
	switch in.Op() {
	case ir.OpBuiltin:
		return func(*panicking) Value { return m.builtin(fr, in, args) }
	case ir.OpCall:
		callee = m.declared(in.Object(), in.TypeArgs(), fr.typeArgs)
	case ir.OpCallValue:
		callee, args = as[*closure](args[0]), args[1:]
	default:
		if args[0] = fr.box(in, args[0]); args[0].IsNil() {
			panic(nilDereference())
		}
	}
	return func(p *panicking) Value {
		if in.Op() == ir.OpInvoke {
			callee, args[0] = m.dispatch(args[0], in.Object())
		}
		if callee == nil {
			panic(nilDereference())
		}
		if m.Call != nil && callee.fn != nil {
			m.Call(in, callee.fn)
		}
		results := m.call(callee, args, p)
		if len(results) == 1 {
			return results[0]
		}
		return aggregate(ir.KindTuple, results)
	}
}

// call runs a function of the program's or of the library's.
func (m *machine) call(callee *closure, args []Value, recoverable *panicking) []Value {
	if callee.fn == nil {
		return m.callLibrary(callee.library, args)
	}
	return m.run(&frame{closure: callee, args: args, recoverable: recoverable})
}

// declared returns a function or a method. Its type arguments may mention those of its caller.
func (m *machine) declared(object types.Object, args *types.TypeList, caller typeArgs) *closure {
	named, _ := object.(*types.Func)
	fn := m.funcs[named.Origin()]
	if fn == nil {
		return &closure{library: m.library(named)}
	}
	if !fn.HasBody() {
		panic(unsupported(object.Name() + " has no body"))
	}
	bound := typeArgs{}
	if fn.Sig.Recv() != nil {
		bound.bind(fn.Sig.RecvTypeParams(), caller.resolveAll(receiverArgs(named)))
	}
	bound.bind(fn.Sig.TypeParams(), caller.resolveAll(args))
	return &closure{fn: fn, typeArgs: bound}
}

// dispatch finds the method of an interface's dynamic type, and its receiver
// through any embedded fields.
func (m *machine) dispatch(receiver Value, abstract types.Object) (*closure, Value) {
	typ, v := receiver.Unbox()
	if typ == nil {
		panic(nilDereference())
	}
	if typ == libraryError {
		return &closure{library: reflect.ValueOf(error.Error)}, receiver
	}
	object, path, _ := types.LookupFieldOrMethod(typ, false, abstract.Pkg(), abstract.Name())
	method, ok := object.(*types.Func)
	if !ok {
		panic(invalid("%s has no method %s", typ, abstract.Name()))
	}
	var place *cell // that holds v, if any
	follow := func() {
		place, typ = pointee(v), elemType(typ)
		v = place.load()
	}
	for _, field := range path[:len(path)-1] {
		if v.Kind == ir.KindPointer {
			follow()
		}
		if place != nil {
			place = &place.parts[field]
		}
		fields, _ := typ.Underlying().(*types.Struct)
		v, typ = as[parts](v)[field], fields.Field(field).Type()
	}
	_, wantsPointer := types.Unalias(method.Signature().Recv().Type()).(*types.Pointer)
	switch {
	case v.Kind == ir.KindInterface:
		return m.dispatch(v, abstract)
	case wantsPointer && v.Kind != ir.KindPointer:
		v = pointer(place)
	case !wantsPointer && v.Kind == ir.KindPointer:
		follow()
	}
	return m.declared(method, nil, nil), v
}
