// Package analysed presents a program as the pointer analysis left it: a list
// of instances, whose instructions each have a layout, targets and callees.
// The phases that follow the pointer analysis all read it through a [Program].
package analysed

import (
	"cmp"
	"go/types"
	"iter"
	"slices"
	"sort"

	"github.com/sparseflow/sparseflow/internal/engine/dominance"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// MaxSteps bounds the instructions that are looked through to find where a value came from.
const MaxSteps = 16

// Site is an instruction of one instance of its function.
type Site struct {
	Instance pointer.InstanceID
	Value    ir.Value
}

// At returns the site of v in instance i.
func At(i pointer.InstanceID, v ir.Value) Site { return Site{i, v} }

// With returns the site of another instruction of the same instance.
func (s Site) With(v ir.Value) Site { return Site{s.Instance, v} }

// Program is the result of the pointer analysis, by [Site]. It is not safe for concurrent use.
type Program struct {
	Pointers  *pointer.Result
	Instances []pointer.Instance
	trees     dominance.Cache
}

// New returns the program that pts was computed for.
func New(pts *pointer.Result) *Program { return &Program{Pointers: pts, Instances: pts.Instances()} }

// NumInstances returns one more than the highest instance.
func (p *Program) NumInstances() pointer.InstanceID { return pointer.InstanceID(len(p.Instances)) }

// Func returns the function of an instance.
func (p *Program) Func(i pointer.InstanceID) *ir.Func { return p.Instances[i].Func }

// IsRoot reports whether an instance may run without a call that we can see.
func (p *Program) IsRoot(i pointer.InstanceID) bool {
	return p.Instances[i].Entry || p.Instances[i].FromOutside || p.Instances[i].CalledBack
}

// Dominance returns the dominator tree that all instances of a function share.
func (p *Program) Dominance(i pointer.InstanceID) *dominance.Tree { return p.trees.Of(p.Func(i)) }

// InLoop reports whether one activation can run an instruction more than once.
func (p *Program) InLoop(at Site) bool { return p.Dominance(at.Instance).InLoop(at.Value) }

// Instr returns the instruction at a site.
func (p *Program) Instr(at Site) ir.Instr { return p.Func(at.Instance).Instr(at.Value) }

// Code yields every instruction of an instance, in the order of their values.
func (p *Program) Code(i pointer.InstanceID) iter.Seq2[Site, ir.Instr] {
	return func(yield func(Site, ir.Instr) bool) {
		for in := range p.Func(i).Instrs() {
			if !yield(Site{i, in.Value()}, in) {
				return
			}
		}
	}
}

// Operand returns the site of operand k.
func (p *Program) Operand(of Site, k int) Site { return of.With(p.Instr(of).Args()[k]) }

// Layout returns the layout of a value's type.
func (p *Program) Layout(of Site) *pointer.Layout { return p.Pointers.Layout(of.Instance, of.Value) }

// PointsTo returns the points-to set of a value.
func (p *Program) PointsTo(of Site) pointer.Set { return p.Pointers.PointsTo(of.Instance, of.Value) }

// Targets returns the members of a value's points-to set. Do not modify them.
func (p *Program) Targets(of Site) []pointer.Loc { return p.Pointers.Locs(p.PointsTo(of)) }

// Object returns the object that l is a part of.
func (p *Program) Object(l pointer.Loc) *pointer.Object {
	return &p.Pointers.Objects()[p.Pointers.ObjectOf(l)]
}

// Callees returns the instances that an instruction may start, and whether it
// may run outside code. It need not be a call.
func (p *Program) Callees(at Site) (callees []pointer.InstanceID, outside bool) {
	if op := p.Instr(at).Op(); !op.IsCall() || op == ir.OpBuiltin {
		return nil, false
	}
	return p.Pointers.Callees(at.Instance, at.Value)
}

// Library returns what an instruction does by a contract. One that has none is
// described as outside code, if it may run any.
func (p *Program) Library(at Site) (call pointer.LibraryCall, hasContract bool) {
	if _, outside := p.Callees(at); !outside {
		return call, false
	}
	call, hasContract = p.Pointers.Library(at.Instance, at.Value)
	call.Outside = call.Outside || !hasContract
	return call, hasContract
}

// HasUnseenCallee reports whether the results of a call may come from a
// function that is not among its callees.
func (p *Program) HasUnseenCallee(call Site) bool {
	funcs, unknown := p.Pointers.Unseen(call.Instance, call.Value)
	return len(funcs) > 0 || unknown
}

// Started returns the callees of an instruction, and what a library calls back there.
func (p *Program) Started(at Site) []pointer.InstanceID {
	callees, _ := p.Callees(at)
	if library, _ := p.Library(at); len(library.Callbacks) > 0 {
		return slices.Concat(callees, library.Callbacks)
	}
	return callees
}

// Argument returns the operand of a call that becomes the parameter index. It is
// boxed if the operand is an interface, and the parameter is the value inside it.
func (p *Program) Argument(call Site, index int) (arg Site, boxed bool) {
	switch p.Instr(call).Op() {
	case ir.OpCallValue:
		return p.Operand(call, index+1), false
	case ir.OpInvoke:
		arg = p.Operand(call, index)
		return arg, index == 0 && types.IsInterface(p.Layout(arg).Type)
	}
	return p.Operand(call, index), false
}

// Allocation returns the OpAlloc whose variable an address plainly lies in, or NoValue.
func (p *Program) Allocation(address Site) ir.Value {
	in := p.Instr(address)
	for range MaxSteps {
		switch op := in.Op(); {
		case op == ir.OpAlloc:
			return in.Value()
		case op == ir.OpIndexAddr && pointsToReference(p.Layout(address.With(in.Args()[0]))):
			return ir.NoValue
		case op.IsCopy(), op == ir.OpFieldAddr, op == ir.OpIndexAddr, op == ir.OpSlice, op == ir.OpBox:
			in = in.Arg(0)
		default:
			return ir.NoValue
		}
	}
	return ir.NoValue
}

// pointsToReference reports whether the elements that an OpIndexAddr selects from
// lie behind a further pointer or slice, as those of a type parameter may.
func pointsToReference(operand *pointer.Layout) bool {
	return operand.Kind == ir.KindPointer && operand.Elem().Kind != ir.KindArray
}

// HasOutside reports whether the members of a set include Outside.
func HasOutside(targets []pointer.Loc) bool { return len(targets) > 0 && targets[0] == pointer.Outside }

// Inside returns the members of a set other than Outside.
func Inside(targets []pointer.Loc) []pointer.Loc {
	if HasOutside(targets) {
		return targets[1:]
	}
	return targets
}

// IsStruct reports whether a layout, which may be nil, is that of a struct.
func IsStruct(layout *pointer.Layout) bool { return layout != nil && layout.Kind == ir.KindStruct }

// FieldOf returns the field of a struct that holds leaf k, and which of the field's leaves that is.
func FieldOf(layout *pointer.Layout, k int) (field, leaf int) {
	field = sort.Search(layout.Type.Underlying().(*types.Struct).NumFields(), func(i int) bool {
		first, inner := layout.Field(i)
		return first+len(inner.Leaves) > k
	})
	first, _ := layout.Field(field)
	return field, k - first
}

// LeafAt returns the first of an object's leaves that lies at or after l.
func LeafAt(object *pointer.Object, l pointer.Loc) int {
	k, _ := slices.BinarySearchFunc(object.Layout.Leaves, l-object.Base, func(leaf pointer.Leaf, offset pointer.Loc) int {
		return cmp.Compare(leaf.Offset, offset)
	})
	return k
}

// Selected returns the operand that holds leaf k of a copy, a field or a composite
// struct, and which of its leaves that is. A field that a composite omits has none.
func (p *Program) Selected(at Site, k int) (from Site, leaf int, found bool) {
	switch in := p.Instr(at); {
	case in.Op().IsCopy():
		return p.Operand(at, 0), k, true
	case in.Op() == ir.OpField:
		if whole := p.Layout(p.Operand(at, 0)); IsStruct(whole) {
			first, _ := whole.Field(in.Index())
			return p.Operand(at, 0), first + k, true
		}
	case in.Op() == ir.OpComposite && IsStruct(p.Layout(at)):
		field, leaf := FieldOf(p.Layout(at), k)
		if field < len(in.Args()) && in.Key(field) == field { // as in a literal that lists them all
			return p.Operand(at, field), leaf, true
		}
		for i := range in.Args() {
			if in.Key(i) == field {
				return p.Operand(at, i), leaf, true
			}
		}
	}
	return at, k, false
}
