package pointer

import "github.com/sparseflow/sparseflow/ir"

// unsafeCode widens the escape of a field to its whole object where pointer
// arithmetic may get from one to the other.
//
// Ordinary outside code stays within the field that it is given. But after
//
//	keep(&s.a)                      // has no body, so s.a escapes alone
//	unsafe.Pointer(fetch().(*int))  // fetch has no body either
//
// the unsafe pointer may be &s.a, from which s.b is one addition away. So once
// a pointer from outside is converted, each field of its shape that has escaped
// takes its object along.
type unsafeCode struct {
	heap    *heap
	exposed *exposure

	converted map[shape]bool  // the pointers from outside that unsafe code has got
	fields    map[shape][]Loc // the fields that have escaped alone
	shapes    []shape         // the keys of fields, in a fixed order
}

// shape is what two types share if a pointer to one converts to a pointer to the other.
type shape struct {
	kind ir.Kind
	size int32
}

var anyShape = shape{ir.KindGeneric, 1}

func shapeOf(l *Layout) shape { return shape{l.Slots[0].Layout.Kind, l.Size} }

func newUnsafeCode(h *heap, exposed *exposure) *unsafeCode {
	return &unsafeCode{heap: h, exposed: exposed, converted: map[shape]bool{}, fields: map[shape][]Loc{}}
}

// gets hands unsafe code some addresses of values of one type.
func (u *unsafeCode) gets(addresses Set, pointee *Layout) {
	for _, l := range u.heap.sets.Locs(addresses) {
		if l == Outside {
			u.getsFromOutside(shapeOf(pointee))
		} else {
			u.escapeObject(l)
		}
	}
}

// getsFromOutside hands unsafe code the address of every escaped field of one shape.
func (u *unsafeCode) getsFromOutside(s shape) {
	if u.converted[s] {
		return
	}
	u.converted[s] = true
	for _, other := range u.shapes {
		if s == other || s == anyShape {
			for _, l := range u.fields[other] {
				u.escapeObject(l)
			}
		}
	}
}

// fieldEscaped is told that the field l has escaped, and its object may not have.
func (u *unsafeCode) fieldEscaped(l Loc, field *Layout) {
	for _, part := range field.Slots {
		s := shapeOf(part.Layout)
		if u.converted[s] || u.converted[anyShape] {
			u.escapeObject(l)
			return
		}
		if u.fields[s] == nil {
			u.shapes = append(u.shapes, s)
		}
		u.fields[s] = append(u.fields[s], l)
	}
}

func (u *unsafeCode) escapeObject(l Loc) {
	o := u.heap.objectAt(l)
	u.heap.letEscape(o.Base)
	u.exposed.addStatic(o.Layout)
}
