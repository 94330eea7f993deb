package interp

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// Object says where a piece of memory came from.
type Object struct {
	Global *types.Var // a package variable; or else
	Site   ir.Instr   // the allocation, composite, make, append or conversion
}

// Address is a place in an object. That of a slice is any element of its array.
type Address struct {
	Object
	Path []int // from the outside in: the number of a field, or Element
}

// Element stands in a path for an element of an array.
const Element = -1

// Address returns what a pointer, a slice, a map or a channel refers to, unless
// the library made that.
func (v Value) Address() (Address, bool) {
	switch p := v.rest.(type) {
	case *cell:
		return p.address(), *p.object != Object{}
	case *slice:
		a := p.array.address()
		a.Path = append(a.Path, Element)
		return a, a.Object != Object{}
	case *table:
		return Address{Object: Object{Site: p.site}}, true
	case *channel:
		return Address{Object: Object{Site: p.site}}, true
	}
	return Address{}, false
}

// cell is a variable, or a part of one. A pointer is a *cell.
type cell struct {
	value Value // of an aggregate, only the kind
	parts []cell

	object *Object
	parent *cell
	index  int
}

func allocate(object Object, v Value) *cell {
	c := &cell{object: &object}
	c.shape(v)
	return c
}

func (c *cell) shape(v Value) {
	c.value = v
	if v.Kind.IsAggregate() {
		c.parts = make([]cell, len(as[parts](v)))
		for i, part := range as[parts](v) {
			c.parts[i] = cell{object: c.object, parent: c, index: i}
			c.parts[i].shape(part)
		}
	}
}

func (c *cell) address() Address {
	a := Address{Object: *c.object}
	for ; c.parent != nil; c = c.parent {
		step := c.index
		if c.parent.value.Kind == ir.KindArray {
			step = Element
		}
		a.Path = append(a.Path, step)
	}
	slices.Reverse(a.Path)
	return a
}

func (c *cell) load() Value {
	if c.value.Kind.IsAggregate() {
		return aggregate(c.value.Kind, loadAll(c.parts))
	}
	return c.value
}

func (c *cell) store(v Value) {
	if v.Kind.IsAggregate() {
		storeAll(c.parts, as[parts](v))
	} else {
		c.value = v
	}
}

func loadAll(cells []cell) parts {
	values := make(parts, len(cells))
	for i := range cells {
		values[i] = cells[i].load()
	}
	return values
}

func storeAll(cells []cell, values parts) {
	for i, v := range values {
		cells[i].store(v)
	}
}

func pointer(c *cell) Value { return reference(ir.KindPointer, c) }

func pointee(v Value) *cell {
	if v.rest == nil {
		panic(nilDereference())
	}
	return as[*cell](v)
}

func (m *machine) global(object types.Object) *cell {
	c := m.globals[object]
	if c == nil {
		if object.Pkg() != m.at.Func().Pkg.Types {
			panic(unsupported("a variable of another package"))
		}
		v, _ := object.(*types.Var)
		c = allocate(Object{Global: v}, m.zero(object.Type()))
		m.globals[object] = c
	}
	return c
}

// window returns a slice, or a whole array through its pointer, as a slice.
func window(v Value) slice {
	switch {
	case v.Kind == ir.KindPointer:
		array := pointee(v)
		return slice{array, 0, len(array.parts), len(array.parts)}
	case v.rest == nil:
		return slice{}
	}
	return *as[*slice](v)
}

func (s slice) cells() []cell {
	if s.array == nil {
		return nil
	}
	return s.array.parts[s.start:][:s.len]
}

func (s slice) value() Value {
	if s.array == nil {
		return scalar(ir.KindSlice, 0)
	}
	return reference(ir.KindSlice, &s)
}

// newSlice returns the first n elements of a new array.
func newSlice(site ir.Instr, array Value, n int) slice {
	c := allocate(Object{Site: site}, array)
	return slice{c, 0, n, len(c.parts)}
}

func elemType(t types.Type) types.Type {
	container, _ := t.Underlying().(interface{ Elem() types.Type })
	return container.Elem()
}

// index returns i if it is below limit. A negative one is huge as Bits.
func index(i Value, limit int) int {
	if i.Bits >= uint64(limit) {
		panic(runtimeError("index out of range"))
	}
	return int(i.Bits)
}

func (fr *frame) reslice(in ir.Instr) Value {
	x := fr.operand(in, 0)
	s := slice{len: len(x.Text), cap: len(x.Text)}
	if x.Kind != ir.KindString {
		s = window(x)
	}
	bounds := [3]uint64{0, uint64(s.len), uint64(s.cap)}
	for i, bound := range in.Bounds() {
		if bound != ir.NoValue {
			bounds[i] = fr.value(bound).Bits
		}
	}
	if !slices.IsSorted(bounds[:]) || bounds[2] > uint64(s.cap) {
		panic(runtimeError("slice bounds out of range"))
	}
	low, high, limit := int(bounds[0]), int(bounds[1]), int(bounds[2])
	if x.Kind == ir.KindString {
		return text(x.Text[low:high])
	}
	return slice{s.array, s.start + low, high - low, limit - low}.value()
}

func (m *machine) makeSlice(fr *frame, in ir.Instr, sizes []Value) Value {
	length, capacity := sizes[0].Int(), sizes[len(sizes)-1].Int()
	if length < 0 || length > capacity {
		panic(runtimeError("makeslice: size out of range"))
	}
	return newSlice(in, m.zeroArray(elemType(fr.typeOf(in)), capacity), int(length)).value()
}

func (m *machine) composite(fr *frame, in ir.Instr, elems []Value) Value {
	var whole Value
	if m.kindOf(fr, in) == ir.KindSlice {
		length := 0
		for i := range elems {
			length = max(length, in.Key(i)+1)
		}
		whole = m.zeroArray(elemType(fr.typeOf(in)), int64(length))
	} else {
		whole = m.zero(fr.typeOf(in))
	}
	for i, elem := range elems {
		as[parts](whole)[in.Key(i)] = elem
	}
	if m.kindOf(fr, in) == ir.KindSlice {
		return newSlice(in, whole, len(as[parts](whole))).value()
	}
	return whole
}
