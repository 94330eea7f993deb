package pointer

import (
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/pointer/internal/layout"
)

// plan is what lending a value of one type involves, on some terms.
type plan struct {
	pointers []layout.Field // the parts whose targets are lent too
	methods  []plannedMethod
}

// plannedMethod is a method that is called on a part of the value.
type plannedMethod struct {
	receiver  layout.Field
	byAddress bool
	instance  InstanceID // NoInstance if it is outside code
}

func (ls *loans) planFor(t *terms, value *Layout) *plan {
	p := t.plans[value]
	if p == nil {
		p = new(plan)
		t.plans[value] = p
		ls.planPart(p, t, layout.Field{Layout: value})
	}
	return p
}

func (ls *loans) planPart(p *plan, t *terms, part layout.Field) {
	l := part.Layout
	if l.Kind != ir.KindInterface {
		ls.planMethods(p, t, part)
	}
	switch {
	case l.Kind == ir.KindFunc:
		if t.access == model.Calls && len(t.methods) == 0 {
			p.pointers = append(p.pointers, part)
		}
	case t.access == model.Calls && l.Kind != ir.KindInterface:
		// It calls the value itself, and does not look inside.
	case l.CanPoint():
		p.pointers = append(p.pointers, part)
	case l.Kind == ir.KindArray:
		ls.planPart(p, t, layout.Field{Layout: l.Elem(), Offset: part.Offset, Pointer: part.Pointer})
	case l.Kind == ir.KindStruct:
		fields, _ := ir.CoreType(l.Type).(*types.Struct)
		for i, f := range l.Fields {
			if !t.byReflection || isVisible(fields.Field(i)) {
				ls.planPart(p, t, layout.Field{Layout: f.Layout, Offset: part.Offset + f.Offset, Pointer: part.Pointer + f.Pointer})
			}
		}
	}
}

// isVisible reports whether reflection can set a field and call its methods, or
// those of the fields within it. The key and the value of a map belong to no package.
func isVisible(f *types.Var) bool { return f.Exported() || f.Embedded() || f.Pkg() == nil }

func (ls *loans) planMethods(p *plan, t *terms, part layout.Field) {
	if len(t.methods) == 0 || !mayHaveMethods(part.Layout.Type) {
		return
	}
	layouts := ls.heap.layouts
	address := layouts.Of(types.NewPointer(part.Layout.Type))
	for _, name := range t.methods {
		receiver, found := part.Layout, layouts.MethodSet(part.Layout).Lookup(nil, name)
		if found == nil && t.access == model.Formats {
			receiver, found = address, layouts.MethodSet(address).Lookup(nil, name)
		}
		if found == nil {
			if ls.mayGainMethod(part.Layout.Type, name) {
				p.methods = append(p.methods, plannedMethod{part, false, NoInstance}, plannedMethod{part, true, NoInstance})
			}
			continue
		}
		method, _ := found.Obj().(*types.Func)
		instance := NoInstance
		if f := ls.outside.functions.method(receiver, method); f.body != nil {
			instance = ls.outside.callBack(f, noClosure, 1)
			t.called = append(t.called, instance)
		}
		p.methods = append(p.methods, plannedMethod{part, receiver == address, instance})
	}
}

func mayHaveMethods(t types.Type) bool {
	switch types.Unalias(pointee(t)).(type) {
	case *types.Named, *types.Struct:
		return true
	}
	return false
}

// pointee returns T for *T, and any other type as it is.
func pointee(t types.Type) types.Type {
	if pointer, ok := t.(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// mayGainMethod reports whether tests that are not loaded give a type a method.
func (ls *loans) mayGainMethod(t types.Type, name string) bool {
	named, ok := types.Unalias(pointee(t)).(*types.Named)
	if !ok {
		return false
	}
	pkg := ls.outside.functions.packages[named.Obj().Pkg()]
	return pkg != nil && pkg.Source.UnseenTests && (pkg.Source.TestNames == nil || pkg.Source.TestNames[named.Obj().Name()+"."+name])
}
