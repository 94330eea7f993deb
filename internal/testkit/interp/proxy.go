package interp

import (
	"fmt"
	"go/types"
	"reflect"
	"strconv"

	"github.com/sparseflow/sparseflow/ir"
)

// proxy is a value of the program's in the library's hands. The types that embed
// it have the methods that the library looks for, and run the program's.
type proxy struct {
	*machine
	value Value // an interface
}

func (p proxy) method(name string) types.Object {
	typ, _ := p.value.Unbox()
	object, _, _ := types.LookupFieldOrMethod(typ, false, nil, name)
	if _, isMethod := object.(*types.Func); !isMethod {
		return nil
	}
	return object
}

func (p proxy) invoke(name string, args ...Value) []Value {
	return p.callBack(func() []Value {
		callee, receiver := p.dispatch(p.value, p.method(name))
		return p.call(callee, append([]Value{receiver}, args...), nil)
	})
}

// thrown is a panic of the program's on its way through the library.
type thrown struct {
	*machine
	panicking *panicking
}

// Format lets fmt print the value of the panic, as it does if it recovers.
func (t thrown) Format(f fmt.State, verb rune) {
	_, _ = fmt.Fprintf(f, fmt.FormatString(f, verb), t.proxyOf(t.panicking.value, false))
}

// callBack runs the program's code for the library.
func (m *machine) callBack(run func() []Value) []Value {
	defer func() {
		switch cause := recover().(type) {
		case nil:
			return
		case *panicking:
			if !cause.goexit {
				panic(thrown{m, cause})
			}
			m.aborted = unsupported("Goexit in a function that the library calls")
		default:
			m.aborted = cause
		}
		panic(m.aborted)
	}()
	if m.aborted != nil {
		panic(m.aborted)
	}
	return run()
}

// proxyOf returns what the library is given for an interface.
func (m *machine) proxyOf(v Value, nested bool) any {
	typ, x := v.Unbox()
	switch p := (proxy{m, v}); {
	case typ == nil:
		return nil
	case typ == libraryError:
		return as[native](x).value
	case p.method("Error") != nil:
		for _, known := range m.errors { // the library compares errors
			if types.Comparable(typ) && equal(known.value, v) {
				return known
			}
		}
		m.errors = append(m.errors, &errorProxy{p})
		return m.errors[len(m.errors)-1]
	case p.method("String") != nil:
		return stringProxy{p}
	}
	return m.printable(typ, x, nested, true)
}

type (
	errorProxy  struct{ proxy }
	stringProxy struct{ proxy }
	writerProxy struct{ proxy }
)

func (p *errorProxy) Error() string  { return p.invoke("Error")[0].Text }
func (p stringProxy) String() string { return p.invoke("String")[0].Text }

func (p *errorProxy) Unwrap() error {
	if p.method("Unwrap") == nil {
		return nil
	}
	err, _ := p.proxyOf(p.invoke("Unwrap")[0], false).(error)
	return err
}

// wanted is the target of errors.As, which wants one that is an error.
type wanted struct {
	typ   types.Type
	place *cell
}

func (wanted) Error() string { return "wanted" }

func (p *errorProxy) As(target any) bool {
	w, ok := target.(*wanted)
	typ, x := p.value.Unbox()
	if !ok || !types.Identical(typ, w.typ) {
		return false
	}
	w.place.store(x)
	return true
}

func (p writerProxy) Write(data []byte) (int, error) {
	results := p.invoke("Write", (&bridge{machine: p.machine}).adopt(reflect.ValueOf(data)))
	err, _ := p.proxyOf(results[1], false).(error)
	return int(results[0].Int()), err
}

// late is read when fmt comes to it, since a String method before it may write it.
type late func() any

func (l late) Format(f fmt.State, verb rune) { _, _ = fmt.Fprintf(f, fmt.FormatString(f, verb), l()) }

// printable returns a Go value that fmt prints as it would x, but for the names of
// types and fields. Under an unexported field, fmt calls no methods.
func (m *machine) printable(typ types.Type, x Value, nested, exported bool) any {
	if t := scalarTypes[x.Kind]; t != nil {
		return (&bridge{machine: m}).export(x, t).Interface()
	}
	part := func(typ types.Type, x Value, exported bool) any {
		if x.Kind == ir.KindInterface {
			typ, x = x.Unbox()
		}
		switch {
		case typ == nil:
			return nil
		case exported:
			return m.proxyOf(reference(ir.KindInterface, &boxed{typ, x}), true)
		}
		return m.printable(typ, x, true, false)
	}
	return late(func() any {
		switch t := typ.Underlying().(type) {
		case *types.Struct:
			var fields []reflect.StructField
			for i := range t.NumFields() {
				fields = append(fields, reflect.StructField{Name: "F" + strconv.Itoa(i), Type: reflect.TypeFor[any]()})
			}
			s := reflect.New(reflect.StructOf(fields)).Elem()
			for i, field := range as[parts](x) {
				printed := part(t.Field(i).Type(), field, exported && t.Field(i).Exported())
				s.Field(i).Set(reflect.ValueOf(&printed).Elem())
			}
			return s.Interface()
		case *types.Array, *types.Slice:
			elems := as[parts](x)
			if x.Kind == ir.KindSlice {
				elems = elements(x)
			}
			list := []any{}
			for _, elem := range elems {
				list = append(list, part(elemType(t), elem, exported))
			}
			return list
		case *types.Map:
			entries := map[any]any{}
			for _, e := range as[*table](x).list() {
				if scalarTypes[e.key.Kind] == nil {
					return "a map whose order is not modelled"
				}
				entries[part(t.Key(), e.key, false)] = part(t.Elem(), e.value, exported)
			}
			return entries
		case *types.Pointer:
			if c := as[*cell](x); c != nil && !nested && (c.value.Kind.IsAggregate() || c.value.Kind == ir.KindSlice || c.value.Kind == ir.KindMap) {
				return "&" + fmt.Sprint(m.printable(t.Elem(), c.load(), true, exported))
			}
		}
		if x.IsNil() {
			return nil
		}
		return "an address"
	})
}
