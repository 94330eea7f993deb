// Package layout divides Go types into the locations that the pointer analysis
// tells apart.
//
// A struct has a location of its own, followed by those of its fields. An array
// is laid out as one of its elements, and a tuple as a struct. For
//
//	type T struct {
//		n    int
//		next *T
//		rows [8]struct{ key string; data []byte }
//	}
//
// the locations are these:
//
//	offset  location      leaf  pointer
//	0       the struct
//	1       n             0
//	2       next          1     0
//	3       rows[*]
//	4       rows[*].key   2
//	5       rows[*].data  3     1
//
// So the address of a field is the address of its struct plus a constant. The
// leaves hold the data. A value of type T needs two nodes in the constraint
// graph, one for each leaf that can point.
package layout

import (
	"go/token"
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer/internal/limit"
	"github.com/sparseflow/sparseflow/pointer/internal/locset"
)

// Layout says how a type divides into locations. Identical types share one Layout.
type Layout struct {
	Type   types.Type
	Kind   ir.Kind // of the core type, if Type is a type parameter that has one
	Size   int32   // the locations that it spans
	Leaves []Leaf  // the parts that are neither structs nor arrays, in field order

	ID       uint    // numbers the layouts of a Table from 0
	Slots    []Slot  // by offset
	Fields   []Field // of a struct or a tuple
	Pointers int32   // how many leaves can point
	// Open is set if the type mentions a type parameter that is not bound, as
	// in a generic function that only outside code calls.
	Open bool

	table *Table
	elem  *Layout
}

// Leaf is a part of a type. In a value at p, it is the location p+Offset.
type Leaf struct {
	Offset  locset.Loc
	Layout  *Layout
	InArray bool
}

// Slot describes one location of a layout.
type Slot struct {
	Layout  *Layout // never an array
	Pointer int32   // how many leaves before it can point
	InArray bool
}

// Field says where a field starts among the locations, the leaves and the
// pointers of its struct.
type Field struct {
	Layout        *Layout
	Offset        locset.Loc
	Leaf, Pointer int32
}

// Field returns the layout of field i of a struct or tuple, and the index in
// Leaves at which its leaves start.
func (l *Layout) Field(i int) (firstLeaf int, field *Layout) {
	return int(l.Fields[i].Leaf), l.Fields[i].Layout
}

// FieldOffset returns how far field i lies from the location of its struct.
func (l *Layout) FieldOffset(i int) locset.Loc { return l.Fields[i].Offset }

// The fields of a map's Elem.
const (
	MapKey = iota
	MapValue
)

// Elem returns the layout of what a pointer, slice, array or channel holds.
// A map holds a struct of its key and its value. For other types it returns nil.
func (l *Layout) Elem() *Layout {
	if l.elem != nil {
		return l.elem
	}
	switch t := ir.CoreType(l.Type).(type) {
	case *types.Map:
		l.elem = l.table.Of(types.NewStruct([]*types.Var{newField("key", t.Key()), newField("value", t.Elem())}, nil))
	case interface{ Elem() types.Type }:
		l.elem = l.table.Of(t.Elem())
	}
	return l.elem
}

func newField(name string, t types.Type) *types.Var {
	return types.NewField(token.NoPos, nil, name, t, false)
}

// CanPoint reports whether the type is a leaf that may refer to other memory.
func (l *Layout) CanPoint() bool { return l.Kind.IsNilable() || l.Kind == ir.KindGeneric }

// IsUnsafePointer reports whether the underlying type is unsafe.Pointer.
func (l *Layout) IsUnsafePointer() bool { return l.Kind == ir.KindPointer && l.Elem() == nil }

// Descend visits the fields on the way to an offset, and nil for each step
// into an array.
func (l *Layout) Descend(offset locset.Loc, visit func(*types.Var)) {
	for offset > 0 || l.Kind == ir.KindArray {
		fields, isStruct := ir.CoreType(l.Type).(*types.Struct)
		if !isStruct {
			visit(nil)
			l = l.Elem()
			continue
		}
		i := len(l.Fields) - 1
		for l.Fields[i].Offset > offset {
			i--
		}
		visit(fields.Field(i))
		l, offset = l.Fields[i].Layout, offset-l.Fields[i].Offset
	}
}

func (l *Layout) addField(part *Layout) {
	l.Fields = append(l.Fields, Field{part, locset.Loc(len(l.Slots)), int32(len(l.Leaves)), l.Pointers})
	l.embed(part, false)
}

// embed appends the locations of part to those of l.
func (l *Layout) embed(part *Layout, inArray bool) {
	offset := locset.Loc(len(l.Slots))
	if int32(offset)+part.Size > limit.TypeSize {
		limit.Exceed("the type %s has more than %d fields, counting nested ones", l.Type, limit.TypeSize)
	}
	for _, s := range part.Slots {
		l.Slots = append(l.Slots, Slot{s.Layout, l.Pointers + s.Pointer, s.InArray || inArray})
	}
	for _, leaf := range part.Leaves {
		l.Leaves = append(l.Leaves, Leaf{offset + leaf.Offset, leaf.Layout, leaf.InArray || inArray})
	}
	l.Pointers += part.Pointers
}
