package sketch

import (
	"go/types"
	"strconv"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

// FuncKey returns the key of a declared function or method.
func FuncKey(fn *types.Func) Key {
	fn = fn.Origin()
	owner := ""
	if recv := fn.Signature().Recv(); recv != nil {
		if named := namedOf(recv.Type()); named != nil {
			owner = named.Obj().Name()
		}
	}
	return Hash(pathOf(fn.Pkg()), owner, fn.Name())
}

// MethodKey returns the key by which a method is looked up.
func MethodKey(name string) Key { return Hash(name) }

// VariableKey returns the key of a shared variable.
func VariableKey(path, name string) Key { return Hash("var", path, name) &^ longLivedBit }

const longLivedBit Key = 1

// IsLongLived reports whether the key of a shared variable is that of the object
// which stands for all the long-lived ones of some type.
func (k Key) IsLongLived() bool { return k&longLivedBit != 0 }

func globalKey(v types.Object) Key { return VariableKey(pathOf(v.Pkg()), v.Name()) }

func pathOf(pkg *types.Package) string {
	if pkg == nil {
		return ""
	}
	return pkg.Path()
}

// commandOf returns the key of a package that cannot be imported, and otherwise zero.
func commandOf(pkg *types.Package) Key {
	if pkg == nil || pkg.Name() != "main" {
		return 0
	}
	return Hash(pkg.Path())
}

// namedOf returns the named type that t is or points to, or nil.
func namedOf(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

// typeKey returns the same key for identical types. It is inexact if other types
// may have it too, as the instances of a generic type do.
func typeKey(t types.Type) (key Key, inexact bool) {
	wrap := func(name string, parts ...types.Type) (Key, bool) {
		key = Hash(name)
		for _, part := range parts {
			inner, loose := typeKey(part)
			key, inexact = key.Mix(uint64(inner)), inexact || loose
		}
		return key, inexact
	}
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return Hash(types.Typ[t.Kind()].Name()), false
	case *types.Pointer:
		return wrap("*", t.Elem())
	case *types.Slice:
		return wrap("[]", t.Elem())
	case *types.Map:
		return wrap("map", t.Key(), t.Elem())
	case *types.Named:
		object := t.Obj()
		key = Hash(pathOf(object.Pkg()), object.Name())
		if object.Pkg() != nil && object.Parent() != object.Pkg().Scope() {
			return key.Mix(uint64(Hash(t.Underlying().String()))), true
		}
		return key, t.TypeArgs() != nil
	case *types.Struct:
		key = Hash("struct")
		for field := range t.Fields() {
			key = key.Mix(uint64(Hash(field.Name())))
		}
		return key, true
	}
	return Hash("other"), true
}

// mentionsParam reports whether the key of t depends on a type parameter.
func mentionsParam(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return true
	case *types.Pointer:
		return mentionsParam(t.Elem())
	case *types.Slice:
		return mentionsParam(t.Elem())
	case *types.Map:
		return mentionsParam(t.Key()) || mentionsParam(t.Elem())
	}
	return false
}

func methodOf(fn *types.Func) Method {
	m, sig := Method{Name: MethodKey(fn.Name())}, fn.Origin().Signature()
	key := Hash(strconv.Itoa(sig.Params().Len()))
	for _, list := range []*types.Tuple{sig.Params(), sig.Results()} {
		for v := range list.Variables() {
			if mentionsParam(v.Type()) {
				return m
			}
			part, _ := typeKey(v.Type())
			key = key.Mix(uint64(part))
		}
	}
	m.Signature = key
	return m
}

// StructOf returns the struct that t is or points to, or nil.
func StructOf(t types.Type) *types.Struct {
	core := ir.CoreType(t)
	if pointer, ok := core.(*types.Pointer); ok {
		core = ir.CoreType(pointer.Elem())
	}
	s, _ := core.(*types.Struct)
	return s
}

// hiddenFrom returns the decoders that a field's tag hides it from.
func hiddenFrom(tag string) (s Sel) {
	for pair := range strings.FieldsSeq(tag) {
		if key, isHidden := strings.CutSuffix(pair, `:"-"`); isHidden {
			s |= tagBit(key)
		}
	}
	return s
}

func hasUnmarshaler(t types.Type) bool {
	if named := namedOf(t); named != nil {
		for method := range named.Origin().Methods() {
			if strings.HasPrefix(method.Name(), "Unmarshal") {
				return true
			}
		}
	}
	return false
}

// TypeName spells a type with the names of packages, not their paths.
func TypeName(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }

// FuncName spells a function as "os.Open" or "(*sql.DB).Query".
func FuncName(fn *types.Func) string {
	switch recv := fn.Signature().Recv(); {
	case recv == nil:
		return fn.Pkg().Name() + "." + fn.Name()
	case namedOf(recv.Type()) == nil:
		return fn.Name()
	default:
		return "(" + TypeName(recv.Type()) + ")." + fn.Name()
	}
}

func bodyName(fn *ir.Func) string {
	switch {
	case fn.Role == ir.RangeBody:
		return "the body of a loop"
	case fn.Object == nil:
		return "a function literal"
	}
	return FuncName(fn.Object)
}

// Parameters returns the receiver of a function, if any, and then its parameters.
func Parameters(sig *types.Signature) (params []*types.Var) {
	if sig.Recv() != nil {
		params = append(params, sig.Recv())
	}
	for v := range sig.Params().Variables() {
		params = append(params, v)
	}
	return params
}
