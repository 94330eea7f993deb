package pointer

import (
	"go/types"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer/internal/layout"
)

// ObjectID is an index into [Result.Objects].
type ObjectID int32

// ObjectKind says what made an object.
type ObjectKind uint8

// The kinds of object.
const (
	World    ObjectKind = iota // the object of Outside
	Variable                   // an address-taken variable, new(T) or &T{}
	Global                     // a package variable
	Array                      // the array of a slice, laid out as one element
	Map                        // laid out as a struct of the key and the value
	Chan                       // laid out as one element
	Box                        // the value in an interface, laid out as its dynamic type
	Closure                    // laid out as a struct of its bindings
	Func                       // a declared function, as a value
)

func (k ObjectKind) String() string {
	return [...]string{"outside", "variable", "global", "array", "map", "chan", "box", "closure", "func"}[k]
}

// Object stands for all that one instruction of one instance allocates, or for
// a package variable or a function.
type Object struct {
	Kind     ObjectKind
	Base     Loc
	Instance InstanceID // NoInstance for a Global or a Func, which have no Site
	Layout   *Layout
	Site     ir.Instr
	Name     types.Object // of a Global or a Func

	code *callable // of a Closure or a Func
}

// callable is a function as a value of some type.
type callable struct {
	function
	typ *Layout
}

// String names the object as a reader of the source would: "x", "new(main.T)",
// "[]int", "box(*main.T)" or "main.f$1".
func (o *Object) String() string {
	spell := func(t types.Type) string { // a layout's type has lost its alias, and since Go 1.27 any is no exception
		return strings.ReplaceAll(types.TypeString(t, (*types.Package).Name), "interface{}", "any")
	}
	switch {
	case o.Kind == World:
		return "outside"
	case o.Name != nil:
		return ir.ObjectName(o.Name)
	case o.Kind == Closure:
		return o.code.body.Name()
	case o.Kind == Variable && o.Site.VarName() != "":
		return o.Site.VarName()
	case o.Kind == Variable:
		return "new(" + spell(o.Layout.Type) + ")"
	case o.Kind == Array:
		return "[]" + spell(o.Layout.Type)
	case o.Kind == Map:
		return "map[" + spell(o.Layout.Fields[layout.MapKey].Layout.Type) + "]" + spell(o.Layout.Fields[layout.MapValue].Layout.Type)
	case o.Kind == Chan:
		return "chan " + spell(o.Layout.Type)
	}
	return "box(" + spell(o.Layout.Type) + ")"
}

// path spells the way from the object to its location l.
func (o *Object) path(l Loc) string {
	if o.Kind == Box && l == o.Base {
		return ""
	}
	var path strings.Builder
	if o.Kind == Array && l != o.Base {
		path.WriteString("[*]")
	}
	o.Layout.Descend(l-o.Base, func(f *types.Var) {
		if f == nil {
			path.WriteString("[*]")
		} else {
			path.WriteString("." + f.Name())
		}
	})
	return path.String()
}

// kindBehind returns the kind of object that a value of a type refers to.
func kindBehind(l *Layout) ObjectKind {
	switch l.Kind {
	case ir.KindPointer:
		return Variable
	case ir.KindSlice:
		return Array
	case ir.KindMap:
		return Map
	case ir.KindChan:
		return Chan
	case ir.KindFunc:
		return Func
	}
	return Box
}
