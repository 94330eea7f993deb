package interp

import (
	"go/types"
	"reflect"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// Value is a value of a running program. Its Constant holds all of a scalar; of
// a reference, whether it is nil; of an aggregate, only the kind.
type Value struct {
	ir.Constant
	rest payload
	ok   bool // the second result, for OpOK
}

// payload is what a Value holds beyond its Constant.
type payload interface{ isPayload() }

type (
	// parts are those of a struct, an array or a tuple. They never change.
	parts []Value

	slice struct {
		array           *cell
		start, len, cap int
	}

	boxed struct {
		typ   types.Type
		value Value
	}

	closure struct {
		fn       *ir.Func
		bindings []Value
		typeArgs
		loop *frame // that a range body defers to

		library reflect.Value // in place of fn
	}
)

func (parts) isPayload()     {}
func (*slice) isPayload()    {}
func (*boxed) isPayload()    {}
func (*closure) isPayload()  {}
func (*cell) isPayload()     {}
func (*table) isPayload()    {}
func (*channel) isPayload()  {}
func (*iterator) isPayload() {}

// as returns the payload of v, or the zero P if v is nil.
func as[P payload](v Value) P {
	p, _ := v.rest.(P)
	return p
}

func scalar(k ir.Kind, bits uint64) Value { return Value{Constant: ir.Constant{Kind: k, Bits: bits}} }

func boolean(b bool) Value { return Value{Constant: ir.Bool(b)} }

func text(s string) Value {
	limitLength(int64(len(s)))
	return Value{Constant: ir.String(s)}
}

func reference(k ir.Kind, p payload) Value {
	return Value{Constant: ir.Constant{Kind: k, Bits: 1}, rest: p}
}

func aggregate(k ir.Kind, p parts) Value { return Value{Constant: ir.Constant{Kind: k}, rest: p} }

// Func returns the function that v calls, or nil.
func (v Value) Func() *ir.Func {
	if c := as[*closure](v); c != nil {
		return c.fn
	}
	return nil
}

// Unbox returns the dynamic type and value of an interface. The type is nil if there is none.
func (v Value) Unbox() (types.Type, Value) {
	if b := as[*boxed](v); b != nil {
		return b.typ, b.value
	}
	return nil, Value{}
}

func (m *machine) zero(t types.Type) Value {
	switch u := t.Underlying().(type) {
	case *types.Struct:
		fields := make(parts, u.NumFields())
		for i := range fields {
			fields[i] = m.zero(u.Field(i).Type())
		}
		return aggregate(ir.KindStruct, fields)
	case *types.Array:
		return m.zeroArray(u.Elem(), u.Len())
	}
	return scalar(ir.KindOf(t, m.sizes), 0)
}

func (m *machine) zeroArray(elem types.Type, n int64) Value {
	limitLength(n)
	return aggregate(ir.KindArray, slices.Repeat(parts{m.zero(elem)}, int(n)))
}

// equal is Go's ==.
func equal(x, y Value) bool {
	switch k := x.Kind; {
	case k == ir.KindComplex:
		panic(unsupported("complex numbers"))
	case k.IsFloat():
		return x.Float() == y.Float()
	case k.IsAggregate():
		return slices.EqualFunc(as[parts](x), as[parts](y), equal)
	case x.rest == nil || y.rest == nil:
		return x.Constant == y.Constant
	case k == ir.KindInterface:
		a, b := as[*boxed](x), as[*boxed](y)
		if !types.Identical(a.typ, b.typ) {
			return false
		}
		if !types.Comparable(a.typ) {
			panic(runtimeError("comparing uncomparable type"))
		}
		return equal(a.value, b.value)
	}
	return x.rest == y.rest
}
