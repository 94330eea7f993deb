package ir

import "go/types"

// Kind is how the target represents a value: int, uint and uintptr have the
// kind of their width there.
type Kind uint8

// The kinds.
const (
	KindVoid Kind = iota // the instruction has no value
	KindBool
	KindInt8
	KindInt16
	KindInt32
	KindInt64
	KindUint8
	KindUint16
	KindUint32
	KindUint64
	KindFloat32
	KindFloat64
	KindComplex
	KindString
	KindPointer // unsafe.Pointer too
	KindSlice
	KindMap
	KindChan
	KindFunc
	KindInterface
	KindStruct
	KindArray
	KindTuple
	KindGeneric // a type parameter, whose representation is not fixed
)

// IsInteger reports whether k is an integer of any width.
func (k Kind) IsInteger() bool { return KindInt8 <= k && k <= KindUint64 }

// IsSigned reports whether k is a signed integer.
func (k Kind) IsSigned() bool { return KindInt8 <= k && k <= KindInt64 }

// IsFloat reports whether k is float32 or float64.
func (k Kind) IsFloat() bool { return k == KindFloat32 || k == KindFloat64 }

// IsNilable reports whether nil is a value of kind k.
func (k Kind) IsNilable() bool { return KindPointer <= k && k <= KindInterface }

// IsAggregate reports whether k is a struct or an array.
func (k Kind) IsAggregate() bool { return k == KindStruct || k == KindArray }

// Bits returns the width of an integer kind.
func (k Kind) Bits() uint { return 8 << ((k - KindInt8) & 3) }

// Wrap cuts bits to the width of an integer kind and extends them again by its
// signedness, as a conversion does.
func (k Kind) Wrap(bits uint64) uint64 {
	spare := 64 - k.Bits()
	if k.IsSigned() {
		return uint64(int64(bits<<spare) >> spare)
	}
	return bits << spare >> spare
}

// KindOf returns the kind of t on the target that sizes describes.
func KindOf(t types.Type, sizes types.Sizes) Kind {
	if _, generic := types.Unalias(t).(*types.TypeParam); generic {
		return KindGeneric
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return basicKind(t, sizes)
	case *types.Pointer:
		return KindPointer
	case *types.Slice:
		return KindSlice
	case *types.Map:
		return KindMap
	case *types.Chan:
		return KindChan
	case *types.Signature:
		return KindFunc
	case *types.Interface:
		return KindInterface
	case *types.Struct:
		return KindStruct
	case *types.Array:
		return KindArray
	}
	return KindTuple
}

func basicKind(t *types.Basic, sizes types.Sizes) Kind {
	t, _ = types.Default(t).Underlying().(*types.Basic)
	switch info := t.Info(); {
	case info&types.IsBoolean != 0:
		return KindBool
	case info&types.IsInteger != 0:
		kind := KindInt8
		if info&types.IsUnsigned != 0 {
			kind = KindUint8
		}
		for size := sizes.Sizeof(t); size > 1; size /= 2 {
			kind++
		}
		return kind
	case t.Kind() == types.Float32:
		return KindFloat32
	case t.Kind() == types.Float64:
		return KindFloat64
	case info&types.IsComplex != 0:
		return KindComplex
	case info&types.IsString != 0:
		return KindString
	case t.Kind() == types.Invalid:
		return KindVoid
	}
	return KindPointer
}

// IsError reports whether t is the type error.
func IsError(t types.Type) bool { return types.Unalias(t) == errorType }

var errorType = types.Universe.Lookup("error").Type()

// CoreType returns the underlying type of t. For a type parameter it returns
// the one that its whole type set shares, channel directions aside, or nil.
func CoreType(t types.Type) types.Type {
	param, generic := types.Unalias(t).(*types.TypeParam)
	if !generic {
		return t.Underlying()
	}
	var core types.Type
	for _, term := range Terms(param) {
		if core != nil && !sameCore(core, term) {
			return nil
		}
		core = term
	}
	return core
}

func sameCore(a, b types.Type) bool {
	if x, ok := a.(*types.Chan); ok {
		y, ok := b.(*types.Chan)
		return ok && types.Identical(x.Elem(), y.Elem())
	}
	return types.Identical(a, b)
}

// Terms returns the underlying types that a value of type t may have. It
// returns nil if t is an interface or a type parameter that admits any.
func Terms(t types.Type) []types.Type {
	terms, _ := restriction(t)
	return terms
}

func restriction(t types.Type) (terms []types.Type, restricted bool) {
	switch t := t.Underlying().(type) {
	case *types.Union:
		for term := range t.Terms() {
			more, restricted := restriction(term.Type())
			if !restricted {
				return nil, false
			}
			terms = append(terms, more...)
		}
		return terms, true
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			more, restricts := restriction(embedded)
			if restricts && restricted {
				terms = intersect(terms, more)
			} else if restricts {
				terms, restricted = more, true
			}
		}
		return terms, restricted
	default:
		return []types.Type{t}, true
	}
}

func intersect(xs, ys []types.Type) (both []types.Type) {
	for _, x := range xs {
		for _, y := range ys {
			if types.Identical(x, y) {
				both = append(both, x)
				break
			}
		}
	}
	return both
}
