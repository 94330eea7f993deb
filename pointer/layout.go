package pointer

import (
	"fmt"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/sparseflow/sparseflow/ir"
)

// Layout says how a type divides into locations. A struct has a location of
// its own, followed by those of its fields. An array is laid out as one of its
// elements, and a tuple as a struct. Identical types share one Layout.
type Layout struct {
	Type   types.Type
	Kind   ir.Kind // of the core type, if Type is a type parameter that has one
	Size   int32   // the locations that it spans
	Leaves []Leaf  // the parts that are neither structs nor arrays, in field order

	table    *layouts
	slots    []slot
	fields   []field
	elem     *Layout
	pointers int32 // how many leaves can point: a value has one node for each
	// open is set if the type mentions a type parameter, which only a caller
	// outside can bind.
	open    bool
	exposed bool // outside code knows of the type
}

// Leaf is a part of a type. In a value at p, it is the location p+Offset.
type Leaf struct {
	Offset  Loc
	Layout  *Layout
	InArray bool
}

// slot describes one location of a layout.
type slot struct {
	layout  *Layout // never an array
	pointer int32   // how many leaves before it can point
	inArray bool
}

type field struct {
	layout        *Layout
	offset        Loc
	leaf, pointer int32
}

// Field returns the layout of field i of a struct or tuple, and the index in
// Leaves at which its leaves start.
func (l *Layout) Field(i int) (firstLeaf int, field *Layout) {
	return int(l.fields[i].leaf), l.fields[i].layout
}

// FieldOffset returns how far field i lies from the location of its struct.
func (l *Layout) FieldOffset(i int) Loc { return l.fields[i].offset }

// Elem returns the layout of what a pointer, slice, array or channel holds.
// A map holds a struct of its key and its value. For other types it returns nil.
func (l *Layout) Elem() *Layout {
	if l.elem != nil {
		return l.elem
	}
	switch t := ir.CoreType(l.Type).(type) {
	case *types.Map:
		l.elem = l.table.of(types.NewStruct([]*types.Var{newField("key", t.Key()), newField("value", t.Elem())}, nil))
	case interface{ Elem() types.Type }:
		l.elem = l.table.of(t.Elem())
	}
	return l.elem
}

// The fields of a map's Elem.
const (
	mapKey = iota
	mapValue
)

func newField(name string, t types.Type) *types.Var {
	return types.NewField(token.NoPos, nil, name, t, false)
}

func (l *Layout) canPoint() bool { return l.Kind.IsNilable() || l.Kind == ir.KindGeneric }

// layouts interns layouts.
type layouts struct {
	sizes     types.Sizes
	byPointer map[types.Type]*Layout // spares most types the hashing of byType
	byType    typeutil.Map
	context   *types.Context
	// openLocals holds the types declared in a generic function whose type
	// arguments are open.
	openLocals map[*types.TypeName]bool
}

func (ls *layouts) of(t types.Type) *Layout {
	l := ls.byPointer[t]
	if l != nil {
		return l
	}
	l, _ = ls.byType.At(t).(*Layout)
	if l == nil {
		l = ls.build(types.Unalias(t))
		ls.byType.Set(t, l)
	}
	ls.byPointer[t] = l
	return l
}

func (ls *layouts) build(t types.Type) *Layout {
	l := &Layout{Type: t, Kind: ir.KindGeneric, table: ls, open: ls.isOpen(t)}
	core := ir.CoreType(t)
	if core != nil {
		l.Kind = ir.KindOf(core, ls.sizes)
	}
	l.slots = []slot{{layout: l}}
	switch core := core.(type) {
	case *types.Struct:
		for f := range core.Fields() {
			l.addField(ls.of(f.Type()))
		}
	case *types.Tuple:
		for v := range core.Variables() {
			l.addField(ls.of(v.Type()))
		}
	case *types.Array:
		l.slots = nil
		l.embed(l.Elem(), true)
	default:
		l.Leaves = []Leaf{{Layout: l}}
		if l.canPoint() {
			l.pointers = 1
		}
	}
	l.Size = int32(len(l.slots))
	return l
}

func (l *Layout) addField(part *Layout) {
	l.fields = append(l.fields, field{part, Loc(len(l.slots)), int32(len(l.Leaves)), l.pointers})
	l.embed(part, false)
}

func (l *Layout) embed(part *Layout, inArray bool) {
	offset := Loc(len(l.slots))
	if int32(offset)+part.Size > maxTypeSize {
		panic(tooLarge(fmt.Sprintf("the type %s has more than %d fields, counting nested ones", l.Type, maxTypeSize)))
	}
	for _, s := range part.slots {
		l.slots = append(l.slots, slot{s.layout, l.pointers + s.pointer, s.inArray || inArray})
	}
	for _, leaf := range part.Leaves {
		l.Leaves = append(l.Leaves, Leaf{offset + leaf.Offset, leaf.Layout, leaf.InArray || inArray})
	}
	l.pointers += part.pointers
}

func (ls *layouts) isOpen(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return true
	case *types.Named:
		if t.TypeParams().Len() > t.TypeArgs().Len() || ls.openLocals[t.Obj()] {
			return true
		}
	}
	open := false
	eachComponent(t, func(part types.Type) { open = open || ls.isOpen(part) })
	return open
}

// eachComponent visits the types that t is spelled with. Those of a named type
// are its type arguments.
func eachComponent(t types.Type, visit func(types.Type)) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		for arg := range t.TypeArgs().Types() {
			visit(arg)
		}
	case *types.Map:
		visit(t.Key())
		visit(t.Elem())
	case interface{ Elem() types.Type }:
		visit(t.Elem())
	case *types.Struct:
		for f := range t.Fields() {
			visit(f.Type())
		}
	case *types.Tuple:
		for v := range t.Variables() {
			visit(v.Type())
		}
	case *types.Signature:
		eachComponent(t.Params(), visit)
		eachComponent(t.Results(), visit)
	case *types.Interface:
		for m := range t.ExplicitMethods() {
			eachComponent(m.Type(), visit)
		}
		for embedded := range t.EmbeddedTypes() {
			visit(embedded)
		}
	case *types.Union:
		for term := range t.Terms() {
			visit(term.Type())
		}
	}
}
