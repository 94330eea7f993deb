// Package dynamic says which methods a value has at run time.
//
// The compiler leaves generic methods out of a type before it promotes the
// methods of embedded fields. Given
//
//	type Outer struct{ Inner }
//	func (Inner) Name() string
//	func (Outer) Name[T any]() string
//
// the type checker finds that Outer has only the generic Name. But as of Go
// 1.27.3, any(Outer{}).(interface{ Name() string }) succeeds, and calls Inner's.
package dynamic

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// Receiver returns the type in which to look up the methods that an interface
// finds in a t. That is t, unless it or a field that it embeds has a generic
// method. Then it is a copy without those, whose fields are in the same places.
func Receiver(t types.Type) types.Type {
	if !hasGenericMethod(t, map[*types.Named]bool{}) {
		return t
	}
	return erase(t, new(typeutil.Map))
}

// IsGeneric reports whether m has type parameters of its own. No interface has
// such a method, and reflection omits it.
func IsGeneric(m *types.Func) bool { return m.Signature().TypeParams().Len() > 0 }

func hasGenericMethod(t types.Type, seen map[*types.Named]bool) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return hasGenericMethod(t.Elem(), seen)
	case *types.Named:
		origin := t.Origin() // a type parameter cannot be embedded, so the arguments add nothing
		if seen[origin] {
			return false
		}
		seen[origin] = true
		return slices.ContainsFunc(slices.Collect(origin.Methods()), IsGeneric) || hasGenericMethod(origin.Underlying(), seen)
	case *types.Struct:
		for f := range t.Fields() {
			if f.Embedded() && hasGenericMethod(f.Type(), seen) {
				return true
			}
		}
	}
	return false
}

// erase copies t and what it embeds. Go rejects a type whose instances have no
// end, so this ends too.
func erase(t types.Type, copies *typeutil.Map) types.Type {
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return types.NewPointer(erase(t.Elem(), copies))
	case *types.Named:
		copied, known := copies.At(t).(*types.Named)
		if !known {
			name := types.NewTypeName(t.Obj().Pos(), t.Obj().Pkg(), t.Obj().Name(), nil)
			copied = types.NewNamed(name, nil, slices.DeleteFunc(slices.Collect(t.Methods()), IsGeneric))
			copies.Set(t, copied)
			copied.SetUnderlying(erase(t.Underlying(), copies))
		}
		return copied
	case *types.Struct:
		fields := slices.Collect(t.Fields())
		for i, f := range fields {
			if f.Embedded() {
				fields[i] = types.NewField(f.Pos(), f.Pkg(), f.Name(), erase(f.Type(), copies), true)
			}
		}
		return types.NewStruct(fields, nil)
	}
	return t
}
