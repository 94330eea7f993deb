package layout

import (
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/sparseflow/sparseflow/ir"
)

// Table interns the layouts of one universe of types.
type Table struct {
	// Incomplete is set if some package does not compile, so that a type may
	// have methods that we do not know of.
	Incomplete bool

	sizes     types.Sizes
	byPointer map[types.Type]*Layout // spares most types the hashing of byType
	byType    typeutil.Map

	context *types.Context
	envs    map[envPrefix]*Env
	// openLocals holds the types declared in a generic function whose type
	// arguments are open.
	openLocals map[*types.TypeName]bool

	methodSets      map[*Layout]*types.MethodSet
	implementations map[[2]*Layout]bool
}

// NewTable returns an empty table.
func NewTable(sizes types.Sizes) *Table {
	return &Table{
		sizes: sizes, byPointer: map[types.Type]*Layout{},
		context: types.NewContext(), envs: map[envPrefix]*Env{}, openLocals: map[*types.TypeName]bool{},
		methodSets: map[*Layout]*types.MethodSet{}, implementations: map[[2]*Layout]bool{},
	}
}

// Of returns the layout of t.
func (ls *Table) Of(t types.Type) *Layout {
	l := ls.byPointer[t]
	if l != nil {
		return l
	}
	l, _ = ls.byType.At(t).(*Layout)
	if l == nil {
		l = ls.build(types.Unalias(t))
		l.ID = uint(ls.byType.Len())
		ls.byType.Set(t, l)
	}
	ls.byPointer[t] = l
	return l
}

// StructOf returns the layout of a struct with unnamed fields of the given types.
func (ls *Table) StructOf(parts []*Layout) *Layout {
	fields := make([]*types.Var, len(parts))
	for i, part := range parts {
		fields[i] = newField("_", part.Type)
	}
	return ls.Of(types.NewStruct(fields, nil))
}

func (ls *Table) build(t types.Type) *Layout {
	l := &Layout{Type: t, Kind: ir.KindGeneric, table: ls, Open: ls.isOpen(t)}
	core := ir.CoreType(t)
	if _, generic := t.(*types.TypeParam); generic && holds(core, t, map[types.Type]bool{}) {
		core = nil // as in [P struct{ f P }], which is legal, though no type satisfies it
	}
	if core != nil {
		l.Kind = ir.KindOf(core, ls.sizes)
	}
	l.Slots = []Slot{{Layout: l}}
	switch core := core.(type) {
	case *types.Struct:
		for f := range core.Fields() {
			l.addField(ls.Of(f.Type()))
		}
	case *types.Tuple:
		for v := range core.Variables() {
			l.addField(ls.Of(v.Type()))
		}
	case *types.Array:
		l.Slots = nil
		l.embed(l.Elem(), true)
	default:
		l.Leaves = []Leaf{{Layout: l}}
		if l.CanPoint() {
			l.Pointers = 1
		}
	}
	l.Size = int32(len(l.Slots))
	return l
}

// holds reports whether a value of type outer has one of type inner within it.
func holds(outer, inner types.Type, seen map[types.Type]bool) bool {
	if outer == nil || seen[outer] {
		return false
	}
	seen[outer] = true
	switch core := ir.CoreType(outer).(type) {
	case *types.Struct:
		for f := range core.Fields() {
			if types.Unalias(f.Type()) == inner || holds(f.Type(), inner, seen) {
				return true
			}
		}
	case *types.Array:
		return types.Unalias(core.Elem()) == inner || holds(core.Elem(), inner, seen)
	}
	return false
}

func (ls *Table) isOpen(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return true
	case *types.Named:
		if t.TypeParams().Len() > t.TypeArgs().Len() || ls.openLocals[t.Obj()] {
			return true
		}
	}
	open := false
	EachComponent(t, func(part types.Type) { open = open || ls.isOpen(part) })
	return open
}

// EachComponent visits the types that t is spelled with. Those of a named type
// are its type arguments.
func EachComponent(t types.Type, visit func(types.Type)) {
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
		EachComponent(t.Params(), visit)
		EachComponent(t.Results(), visit)
	case *types.Interface:
		for m := range t.ExplicitMethods() {
			EachComponent(m.Type(), visit)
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
