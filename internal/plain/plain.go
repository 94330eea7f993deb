// Package plain turns a fact into data that package gob can encode, and back.
// Unlike gob it sees unexported fields, which nearly every fact has.
package plain

import (
	"go/token"
	"math"
	"reflect"

	"github.com/sparseflow/sparseflow/ir"
)

// Data is a value without its type.
type Data struct {
	Bits  uint64 // a boolean, a number, or 1 for a slice that is not nil
	Text  string
	Parts []Data
}

// Encode fails if the value refers to anything but slices and strings, or names
// something that only this process knows.
func Encode[T any](value T) (_ Data, isPlain bool) { return encode(reflect.ValueOf(&value).Elem()) }

var local = map[reflect.Type]bool{
	reflect.TypeFor[token.Pos](): true, reflect.TypeFor[ir.Value](): true, reflect.TypeFor[ir.VarID](): true,
	reflect.TypeFor[ir.BlockID](): true, reflect.TypeFor[ir.TypeID](): true,
}

func encode(v reflect.Value) (d Data, isPlain bool) {
	var parts []reflect.Value
	switch kind := v.Kind(); {
	case local[v.Type()]:
		return d, v.IsZero()
	case v.CanInt():
		d.Bits = uint64(v.Int())
	case v.CanUint():
		d.Bits = v.Uint()
	case v.CanFloat():
		d.Bits = math.Float64bits(v.Float())
	case kind == reflect.String:
		d.Text = v.String()
	case v.IsZero():
	case kind == reflect.Bool:
		d.Bits = 1
	case kind == reflect.Struct:
		for i := range v.NumField() {
			parts = append(parts, v.Field(i))
		}
	case kind == reflect.Array, kind == reflect.Slice:
		d.Bits = 1
		for i := range v.Len() {
			parts = append(parts, v.Index(i))
		}
	default:
		return d, false
	}
	for _, part := range parts {
		data, isPlain := encode(part)
		if !isPlain {
			return d, false
		}
		d.Parts = append(d.Parts, data)
	}
	return d, true
}

// Decode undoes [Encode] for the same type.
func Decode[T any](d Data) (value T) {
	decode(d, reflect.ValueOf(&value).Elem())
	return value
}

func decode(d Data, v reflect.Value) {
	v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem() // which may be set, though it is unexported
	part := v.Index
	switch kind := v.Kind(); {
	case v.CanInt():
		v.SetInt(int64(d.Bits))
	case v.CanUint():
		v.SetUint(d.Bits)
	case v.CanFloat():
		v.SetFloat(math.Float64frombits(d.Bits))
	case kind == reflect.String:
		v.SetString(d.Text)
	case kind == reflect.Bool:
		v.SetBool(d.Bits != 0)
	case kind == reflect.Struct:
		part = v.Field
	case kind == reflect.Slice && d.Bits != 0:
		v.Set(reflect.MakeSlice(v.Type(), len(d.Parts), len(d.Parts)))
	}
	for i, data := range d.Parts {
		decode(data, part(i))
	}
}
