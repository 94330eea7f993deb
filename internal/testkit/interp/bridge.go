package interp

import (
	"go/token"
	"go/types"
	"io"
	"reflect"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// bridge carries the values of one library call to Go and back.
//
// Scalars and slices of them are copied out, and what the function made of the
// copies is copied back. A variable of a library's type, such as a Builder, has a
// real one as its twin. Any other value goes as a proxy that calls its methods.
type bridge struct {
	*machine
	copies []exported
}

// exported is a slice or a pointer, and the Go value that holds a copy of its memory.
type exported struct {
	original Value
	copied   reflect.Value
}

// native is a pointer or an error that the library made.
type native struct{ value any }

func (native) isPayload() {}

// libraryError is the dynamic type of every error that the library made.
var libraryError = func() types.Type {
	t := types.NewNamed(types.NewTypeName(token.NoPos, nil, "libraryError", nil), types.Typ[types.UnsafePointer], nil)
	text := types.NewTuple(types.NewParam(token.NoPos, nil, "", types.Typ[types.String]))
	t.AddMethod(types.NewFunc(token.NoPos, nil, "Error", types.NewSignatureType(types.NewParam(token.NoPos, nil, "", t), nil, nil, nil, text, false)))
	return t
}()

var scalarTypes = map[ir.Kind]reflect.Type{
	ir.KindBool: reflect.TypeFor[bool](), ir.KindString: reflect.TypeFor[string](),
	ir.KindFloat32: reflect.TypeFor[float32](), ir.KindFloat64: reflect.TypeFor[float64](),
	ir.KindInt8: reflect.TypeFor[int8](), ir.KindInt16: reflect.TypeFor[int16](),
	ir.KindInt32: reflect.TypeFor[int32](), ir.KindInt64: reflect.TypeFor[int64](),
	ir.KindUint8: reflect.TypeFor[uint8](), ir.KindUint16: reflect.TypeFor[uint16](),
	ir.KindUint32: reflect.TypeFor[uint32](), ir.KindUint64: reflect.TypeFor[uint64](),
}

// callLibrary calls a Go function. A parameter of type Value gets its argument as it is.
func (m *machine) callLibrary(fn reflect.Value, args []Value) (results []Value) {
	b := &bridge{machine: m}
	in := make([]reflect.Value, len(args))
	for i, arg := range args {
		in[i] = b.export(arg, fn.Type().In(i))
	}
	defer func() {
		b.copyBack()
		cause := recover()
		if m.aborted != nil { // fmt may have recovered from it
			panic(m.aborted)
		}
		switch cause := cause.(type) {
		case nil:
		case thrown:
			panic(cause.panicking)
		case string:
			panic(raise(reference(ir.KindInterface, &boxed{types.Typ[types.String], text(cause)})))
		case interface{ RuntimeError() }:
			panic(runtimeError("in the library"))
		default:
			panic(cause)
		}
	}()
	call := fn.Call
	if fn.Type().IsVariadic() {
		call = fn.CallSlice
	}
	for _, result := range call(in) {
		results = append(results, b.adopt(result))
	}
	return results
}

// export returns v as a Go value of type t.
func (b *bridge) export(v Value, t reflect.Type) reflect.Value {
	x := reflect.New(t).Elem()
	switch {
	case t == reflect.TypeFor[Value]():
		return reflect.ValueOf(v)
	case x.CanInt():
		x.SetInt(v.Int())
	case x.CanUint():
		x.SetUint(v.Bits)
	case x.CanFloat():
		x.SetFloat(v.Float())
	case t.Kind() == reflect.Bool:
		x.SetBool(v.Bool())
	case t.Kind() == reflect.String:
		x.SetString(v.Text)
	case v.IsNil():
	case as[native](v).value != nil:
		x.Set(reflect.ValueOf(as[native](v).value))
	case t == reflect.TypeFor[io.Writer]():
		x.Set(reflect.ValueOf(writerProxy{proxy{b.machine, v}}))
	case t.Kind() == reflect.Interface:
		x.Set(reflect.ValueOf(b.proxyOf(v, false)))
	case t.Kind() == reflect.Func:
		return b.exportFunc(as[*closure](v), t)
	case t.Kind() == reflect.Slice:
		return b.exportSlice(v, t)
	case t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct:
		if !b.twins[pointee(v)].IsValid() {
			b.twins[pointee(v)] = reflect.New(t.Elem())
		}
		return b.twins[pointee(v)]
	case t.Kind() == reflect.Pointer:
		x.Set(reflect.New(t.Elem()))
		x.Elem().Set(b.export(pointee(v).load(), t.Elem()))
		b.copies = append(b.copies, exported{v, x})
	default:
		panic(unsupported("passing a " + t.String() + " to the library"))
	}
	return x
}

// whole returns a slice out to its capacity.
func whole(v Value) slice {
	s := window(v)
	s.len = s.cap
	return s
}

func (b *bridge) exportSlice(v Value, t reflect.Type) reflect.Value {
	cells := whole(v).cells()
	x := reflect.MakeSlice(t, len(cells), len(cells))
	for i := range cells {
		x.Index(i).Set(b.export(cells[i].load(), t.Elem()))
	}
	if t.Elem().Kind() != reflect.Interface {
		b.copies = append(b.copies, exported{v, x})
	}
	return x.Slice(0, length(v))
}

func (b *bridge) exportFunc(callee *closure, t reflect.Type) reflect.Value {
	return reflect.MakeFunc(t, func(in []reflect.Value) (out []reflect.Value) {
		var args []Value
		for _, x := range in {
			args = append(args, b.adopt(x))
		}
		for i, result := range b.callBack(func() []Value { return b.call(callee, args, nil) }) {
			out = append(out, b.export(result, t.Out(i)))
		}
		return out
	})
}

func (b *bridge) copyBack() {
	for _, c := range b.copies {
		if c.copied.Kind() == reflect.Pointer {
			pointee(c.original).store(b.adopt(c.copied.Elem()))
			continue
		}
		cells := whole(c.original).cells()
		for i := range cells {
			cells[i].store(b.adopt(c.copied.Index(i)))
		}
	}
}

// adopt returns a Go value as one of the program's.
func (b *bridge) adopt(x reflect.Value) Value {
	switch k := x.Kind(); {
	case x.CanInt():
		return scalar(ir.KindInt8+widthOf(x), uint64(x.Int()))
	case x.CanUint():
		return scalar(ir.KindUint8+widthOf(x), x.Uint())
	case k == reflect.Bool:
		return boolean(x.Bool())
	case k == reflect.String:
		return text(x.String())
	case k == reflect.Slice:
		return b.adoptSlice(x)
	case k == reflect.Pointer && !x.IsNil():
		return reference(ir.KindPointer, native{x.Interface()})
	case k == reflect.Interface && x.IsNil():
		return scalar(ir.KindInterface, 0)
	case k == reflect.Interface:
		if p, ok := x.Interface().(*errorProxy); ok {
			return p.value
		}
		return reference(ir.KindInterface, &boxed{libraryError, reference(ir.KindPointer, native{x.Interface()})})
	}
	panic(unsupported("a " + x.Type().String() + " from the library"))
}

// widthOf counts the integer kinds that are narrower than x's.
func widthOf(x reflect.Value) ir.Kind {
	return ir.Kind(slices.Index([]int{8, 16, 32, 64}, x.Type().Bits()))
}

// adoptSlice finds the program's own array if x is a part of its copy.
func (b *bridge) adoptSlice(x reflect.Value) Value {
	if x.IsNil() {
		return scalar(ir.KindSlice, 0)
	}
	for _, c := range b.copies {
		if offset := (x.Pointer() - c.copied.Pointer()) / x.Type().Elem().Size(); c.copied.Type() == x.Type() && offset < uintptr(c.copied.Len()) {
			s := window(c.original)
			return slice{s.array, s.start + int(offset), x.Len(), x.Cap()}.value()
		}
	}
	elems := make(parts, x.Cap())
	for i := range elems {
		elems[i] = b.adopt(x.Slice(0, x.Cap()).Index(i))
	}
	return newSlice(ir.Instr{}, aggregate(ir.KindArray, elems), x.Len()).value()
}
