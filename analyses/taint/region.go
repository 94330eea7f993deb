package taint

import (
	"go/types"
	"reflect"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// A region is a value, a variable, or a field of either.
type region struct {
	layout *pointer.Layout
	form   form
	value  site          // the value, or the pointer to the cell
	first  int           // the region's first leaf in that
	locs   []pointer.Loc // where it may lie, unless it is in a value
}

type form uint8

const (
	inValue  form = iota
	inCell        // memory that is followed from one instruction to the next
	inMemory      // memory as it is at any time
)

func (p *program) whole(value site) region { return region{layout: p.layout(value), value: value} }

// part returns a field of a struct.
func (p *program) part(r region, index int) region {
	first, layout := r.layout.Field(index)
	field := region{layout, r.form, r.value, r.first + first, slices.Clone(r.locs)}
	for i := range field.locs {
		field.locs[i] += r.layout.FieldOffset(index)
	}
	return field
}

// sets returns what leaf k of a region may point to.
func (p *program) sets(r region, k int) (sets []pointer.Set) {
	if r.form == inValue {
		return []pointer.Set{p.pts.LeafPointsTo(r.value.Instance, r.value.Value, r.first+k)}
	}
	for _, l := range r.locs {
		if set := p.pts.Contents(l + r.layout.Leaves[k].Offset); !slices.Contains(sets, set) {
			sets = append(sets, set)
		}
	}
	return sets
}

// targets returns the members of those sets. Do not modify them.
func (p *program) targets(r region, k int) (locs []pointer.Loc) {
	sets := p.sets(r, k)
	if len(sets) == 1 {
		return p.pts.Locs(sets[0])
	}
	for _, set := range sets {
		locs = append(locs, p.pts.Locs(set)...)
	}
	return locs
}

// pointee returns what a pointer, a slice or a map refers to.
func (p *program) pointee(r region) region {
	behind := region{layout: r.layout.Elem(), form: inMemory, locs: p.targets(r, 0)}
	if r.form == inValue && r.layout.Kind == ir.KindPointer && r.layout == p.layout(r.value) {
		behind.form, behind.value = inCell, r.value
	}
	return behind
}

// at returns what lies at a location that a leaf with the given layout points to.
func (p *program) at(l pointer.Loc, from *pointer.Layout) region {
	layout := from.Elem()
	if layout == nil { // a box or a function
		layout = p.object(l).Layout
	}
	return region{layout: layout, form: inMemory, locs: []pointer.Loc{l}}
}

// selectFields follows fields from r. Where the program never looks behind a
// pointer on the way, that pointer stands for what lies there.
func (p *program) selectFields(r region, fields []string) (region, bool) {
	for _, name := range fields {
		path := fieldPath(r.layout.Type, name)
		if path == nil {
			return r, false
		}
		for _, index := range path {
			if r.layout.Kind == ir.KindPointer {
				behind := p.pointee(r)
				if len(behind.locs) == 0 {
					return r, true
				}
				r = behind
			}
			r = p.part(r, index)
		}
	}
	return r, true
}

// leaf is a part of a type that can hold untrusted data.
type leaf struct {
	pointer.Leaf
	index    int
	private  bool // only an analysed package can name it
	hidden   bool // only a package that is not analysed can
	embedded bool
	tags     []reflect.StructTag // of the fields on the way to it
}

func (p *program) leavesOf(layout *pointer.Layout) []leaf {
	leaves, known := p.leaves[layout]
	if !known {
		leaves = p.appendLeaves(nil, layout, layout, leaf{embedded: true})
		p.leaves[layout] = leaves
	}
	return leaves
}

func (p *program) appendLeaves(leaves []leaf, whole, part *pointer.Layout, at leaf) []leaf {
	switch {
	case len(part.Leaves) == 0, p.isInert(part.Type):
	case part.Kind == ir.KindArray:
		leaves = p.appendLeaves(leaves, whole, part.Elem(), at)
	case part.Kind == ir.KindStruct:
		s := structOf(part.Type)
		for i := range s.NumFields() {
			first, layout := part.Field(i)
			inner, f := at, s.Field(i)
			inner.index, inner.embedded = at.index+first, at.embedded && f.Embedded()
			if tag := s.Tag(i); tag != "" {
				inner.tags = append(slices.Clip(at.tags), reflect.StructTag(tag))
			}
			if !f.Exported() && !f.Embedded() && f.Pkg() != nil {
				inner.private, inner.hidden = at.private || p.analysed[f.Pkg()] != nil, at.hidden || p.analysed[f.Pkg()] == nil
			}
			if !p.field(part.Type, i).clean {
				leaves = p.appendLeaves(leaves, whole, layout, inner)
			}
		}
	default:
		if at.Leaf = whole.Leaves[at.index]; carries(part, part == whole || at.InArray) {
			leaves = append(leaves, at)
		}
	}
	return leaves
}

// carries reports whether a leaf can hold text. A byte or a rune counts when it
// stands alone or in an array, but not as a field.
func carries(layout *pointer.Layout, alone bool) bool {
	switch kind := layout.Kind; kind {
	case ir.KindUint8, ir.KindInt32:
		_, unnamed := layout.Type.(*types.Basic)
		return alone && unnamed
	case ir.KindPointer, ir.KindSlice, ir.KindChan:
		elem := layout.Elem()
		return elem == nil || elem.Kind >= ir.KindString || kind == ir.KindSlice && holdsText(elem.Kind)
	default:
		return kind >= ir.KindString && kind != ir.KindTuple
	}
}

// mayCarry reports whether a value could hold untrusted data, by its looks.
func (p *program) mayCarry(value site) bool {
	in := p.instr(value)
	if in.Op() == ir.OpBox {
		value = p.operand(value, 0)
		in = p.instr(value)
	}
	return in.Op() != ir.OpConst && len(p.leavesOf(p.layout(value))) > 0
}

// appendLeaf adds the terms of leaf k of a region, as the instruction at sees it.
func (p *program) appendLeaf(data []term, r region, k int, at site) []term {
	switch {
	case r.form == inValue:
		return append(data, p.d.Leaf(r.value, r.first+k))
	case r.form == inCell && r.value.Instance == at.Instance:
		return append(data, p.d.Cell(r.value, r.first+k, at.Value))
	}
	for _, l := range r.locs {
		data = append(data, p.d.StoredAt(l+r.layout.Leaves[k].Offset, at))
	}
	return data
}

// read adds the terms of all that a region holds or leads to.
func (p *program) read(data []term, r region, at site) []term {
	isWhole := r.form == inValue && r.layout == p.layout(r.value)
	if isWhole && !p.mayCarry(r.value) {
		return data
	}
	leadsOn := false
	for _, leaf := range p.leavesOf(r.layout) {
		data = p.appendLeaf(data, r, leaf.index, at)
		if kind := leaf.Layout.Kind; kind.IsNilable() && kind != ir.KindFunc {
			if leadsOn = true; !isWhole {
				for _, set := range p.sets(r, leaf.index) {
					data = append(data, p.d.Beyond(set, leaf.Layout))
				}
			}
		}
	}
	if isWhole && leadsOn {
		data = append(data, p.d.Behind(r.value, at.Value))
	}
	return data
}
