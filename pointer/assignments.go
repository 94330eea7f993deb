package pointer

import (
	"go/token"
	"go/types"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

// assignments lists what is assigned to each field and variable that holds an
// interface or a function value, and says where the list may lack something.
type assignments struct {
	r         *Result
	fields    map[fieldName][]instrAt
	variables map[Loc][]instrAt
	callers   [][]siteID // by instance

	// A field without a layout here stands for all those of its name.
	unlistedFields    map[fieldName]bool
	unlistedVariables map[Loc]bool

	// Unsafe code can assign any field. That of the standard library does so only
	// as reflection could. Other code is taken to assign the fields whose types it
	// reaches from a pointer that it converts, and any at all by reflect.NewAt.
	unsafeTypes map[*Layout]bool
	unsafeAll   bool
}

func newAssignments(r *Result) *assignments {
	a := &assignments{
		r: r, fields: map[fieldName][]instrAt{}, variables: map[Loc][]instrAt{}, callers: make([][]siteID, len(r.instances.all)),
		unlistedFields: map[fieldName]bool{}, unlistedVariables: map[Loc]bool{}, unsafeTypes: map[*Layout]bool{},
	}
	for id, s := range r.calls.sites {
		for _, callee := range s.callees {
			a.callers[callee] = append(a.callers[callee], siteID(id))
		}
		call, _ := r.calls.library.describe(siteID(id), false)
		for _, l := range r.Locs(call.Writes) {
			a.unlistedVariables[l] = true
		}
	}
	for i := range InstanceID(len(r.instances.all)) {
		fn := r.instances.all[i].Func
		trusted := fn.Pkg.Source.Standard && !strings.HasPrefix(fn.Pkg.Source.ID, "cmd/")
		for in := range fn.Instrs() {
			a.add(instrAt{i, in})
			if !trusted {
				a.addUnsafe(instrAt{i, in})
			}
		}
	}
	return a
}

// isCallable reports whether a value of a type may be called, or have a method called dynamically.
func isCallable(l *Layout) bool {
	return l.Kind == ir.KindInterface || l.Kind == ir.KindFunc || l.Kind == ir.KindGeneric
}

func (a *assignments) add(at instrAt) {
	in := at.in
	for k := range in.Args() {
		if in.Arg(k).Op() != ir.OpFieldAddr || k == 0 && in.Op() == ir.OpLoad {
			continue
		}
		field := fieldNameOf(a.r.layoutAt(at.arg(k).arg(0)).Elem(), in.Arg(k).Index())
		if k == 0 && in.Op() == ir.OpStore {
			a.assign(field, at.arg(1))
		} else {
			a.assignUnknown(field)
		}
	}
	switch {
	case in.Op() == ir.OpComposite && a.r.layoutAt(at).Kind == ir.KindStruct:
		for k := range in.Args() {
			a.assign(fieldNameOf(a.r.layoutAt(at), in.Key(k)), at.arg(k))
		}
	case in.Op() == ir.OpStore && in.Arg(0).Op() != ir.OpFieldAddr:
		a.store(at.arg(0), at.arg(1))
	case in.Op() == ir.OpAlloc && len(in.Args()) > 0:
		a.store(at, at.arg(0))
	}
}

func (a *assignments) addUnsafe(at instrAt) {
	switch at.in.Op() {
	case ir.OpConvert:
		if to, from := a.r.layoutAt(at), a.r.layoutAt(at.arg(0)); to.IsUnsafePointer() || from.IsUnsafePointer() {
			a.unsafeReaches(to)
			a.unsafeReaches(from)
		}
	case ir.OpCall, ir.OpFunc:
		f := calledObject(at.in)
		a.unsafeAll = a.unsafeAll || f.Name() == "NewAt" && f.Pkg().Path() == "reflect"
	}
}

func (a *assignments) unsafeReaches(l *Layout) {
	l = a.underlying(l)
	if a.unsafeTypes[l] {
		return
	}
	a.unsafeTypes[l] = true
	for _, leaf := range l.Leaves {
		a.unsafeReaches(leaf.Layout)
	}
	if l.Elem() != nil {
		a.unsafeReaches(l.Elem())
	}
}

func (a *assignments) underlying(l *Layout) *Layout { return a.r.heap.layouts.Of(l.Type.Underlying()) }

func (a *assignments) assign(field fieldName, value instrAt) {
	if field.layout.Open {
		a.assignUnknown(field)
	} else if isCallable(field.layout) {
		a.fields[field] = append(a.fields[field], value)
	}
}

func (a *assignments) assignUnknown(field fieldName) {
	if !isCallable(field.layout) {
		return
	}
	if field.layout.Open {
		field.layout = nil
	}
	a.unlistedFields[field] = true
}

func (a *assignments) store(address, value instrAt) {
	if isCallable(a.r.layoutAt(value)) {
		for _, l := range a.r.Locs(a.r.pointsToAt(address)) {
			a.variables[l] = append(a.variables[l], value)
		}
	}
}

// knowsField reports whether a field only ever holds what is listed for it.
func (a *assignments) knowsField(f fieldName) bool {
	pkg := a.r.calls.functions.packages[f.pkg]
	if token.IsExported(f.name) || pkg == nil || f.layout.Open || a.unsafeAll || a.unsafeTypes[a.underlying(f.layout)] {
		return false
	}
	users := unseenUsersOf(pkg)
	users.tests = users.tests && pkg.Source.Target
	return !users.inGo(f.name) && !users.foreign && !a.unlistedFields[f] && !a.unlistedFields[fieldName{f.pkg, f.name, nil}]
}

// knowsVariable reports whether a location only ever holds what is listed for it.
func (a *assignments) knowsVariable(l Loc) bool {
	object := a.r.heap.objectAt(l)
	return (object.Kind == Variable || object.Kind == Global) && isCallable(object.Layout) && !a.r.Escaped(l) && !a.unlistedVariables[l]
}

// fieldName is what the fields of two structs share if one converts to the other.
type fieldName struct {
	pkg    *types.Package
	name   string
	layout *Layout
}

func fieldNameOf(parent *Layout, i int) fieldName {
	fields, _ := ir.CoreType(parent.Type).(*types.Struct)
	return fieldName{fields.Field(i).Pkg(), fields.Field(i).Name(), parent.Fields[i].Layout}
}
