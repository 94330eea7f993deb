package pointer

import (
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

// Loc names a location: an object, or a field of one. All elements of an array
// are one location.
type Loc int32

// Outside stands, in a set, for every location that has escaped, and for the
// memory, interface values and functions that outside code has made.
const Outside Loc = 0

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
	Opaque   bool // outside code made it; only under [Options.Optimistic]
	Base     Loc
	Instance InstanceID // NoInstance for a Global or a Func, which have no Site
	Layout   *Layout
	Site     ir.Instr
	Name     types.Object // of a Global or a Func

	code *callable // of a Closure or a Func
}

// String names the object as a reader of the source would: "x", "new(main.T)",
// "[]int", "box(*main.T)" or "main.f$1".
func (o *Object) String() string {
	spell := func(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }
	switch {
	case o.Kind == World:
		return "outside"
	case o.Name != nil:
		return ir.ObjectName(o.Name)
	case o.Opaque:
		return "opaque(" + spell(o.Layout.Type) + ")"
	case o.Kind == Closure:
		return o.code.fn.Name()
	case o.Kind == Variable && o.Site.VarName() != "":
		return o.Site.VarName()
	case o.Kind == Variable:
		return "new(" + spell(o.Layout.Type) + ")"
	case o.Kind == Array:
		return "[]" + spell(o.Layout.Type)
	case o.Kind == Map:
		return "map[" + spell(o.Layout.fields[mapKey].layout.Type) + "]" + spell(o.Layout.fields[mapValue].layout.Type)
	case o.Kind == Chan:
		return "chan " + spell(o.Layout.Type)
	}
	return "box(" + spell(o.Layout.Type) + ")"
}

type cell struct {
	object ObjectID
	// contents is the node of the first leaf at or after the location that can
	// point. Those of one object are consecutive.
	contents node
}

func (a *analysis) newObject(o Object) ObjectID {
	if len(a.cells) > maxLocations {
		panic(tooLarge("it has more than " + strconv.Itoa(maxLocations) + " locations"))
	}
	id, first := ObjectID(len(a.objects)), a.newNodes(o.Layout.pointers)
	o.Base = Loc(len(a.cells))
	a.objects = append(a.objects, o)
	for _, s := range o.Layout.slots {
		a.cells = append(a.cells, cell{id, first.plus(s.pointer)})
	}
	a.sets.admit(len(o.Layout.slots))
	return id
}

func (a *analysis) objectAt(l Loc) *Object { return &a.objects[a.cells[l].object] }

func (a *analysis) slotAt(l Loc) slot {
	o := a.objectAt(l)
	return o.Layout.slots[l-o.Base]
}

// global returns the location of a package variable.
func (a *analysis) global(v types.Object) Loc {
	base, known := a.globals[v]
	if !known {
		foreign := a.packages[v.Pkg()] == nil
		id := a.newObject(Object{Kind: Global, Instance: NoInstance, Layout: a.layouts.of(v.Type()), Name: v, Opaque: foreign && a.Optimistic})
		base = a.objects[id].Base
		a.globals[v] = base
		if foreign {
			a.letEscape(base)
		}
	}
	return base
}

// funcValue returns the location of a declared function, of the given type.
func (a *analysis) funcValue(f function, typ *Layout) Loc {
	base, known := a.funcValues[f]
	if !known {
		id := a.newObject(Object{Kind: Func, Instance: NoInstance, Layout: typ, Name: f.object, code: &callable{f, typ}})
		base = a.objects[id].Base
		a.funcValues[f] = base
	}
	return base
}

// Objects returns the objects, by ObjectID. Do not modify them.
func (r *Result) Objects() []Object { return r.a.objects }

// NumLocs returns one more than the highest Loc.
func (r *Result) NumLocs() int { return len(r.a.cells) }

// ObjectOf returns the object that l is a part of.
func (r *Result) ObjectOf(l Loc) ObjectID { return r.a.cells[l].object }

// LayoutAt returns the type of l, which is never an array.
func (r *Result) LayoutAt(l Loc) *Layout { return r.a.slotAt(l).layout }

// Escaped reports whether outside code can reach l. It may then read and write
// it, but only read a Box and only call a Closure or a Func.
func (r *Result) Escaped(l Loc) bool { return r.a.escaped.Test(uint(l)) }

// Summary reports whether l stands for many cells of one allocation, as it does
// in an array, a map or a channel.
func (r *Result) Summary(l Loc) bool {
	kind := r.a.objectAt(l).Kind
	return kind == World || kind == Array || kind == Map || kind == Chan || r.a.slotAt(l).inArray
}

// Position returns where an object is allocated or declared, if that is known.
func (r *Result) Position(id ObjectID) token.Position {
	switch o := &r.a.objects[id]; {
	case o.Instance != NoInstance:
		return o.Site.Position()
	case o.Name != nil:
		return r.a.wrappers.Position(o.Name.Pos())
	}
	return token.Position{}
}

// Name spells a location as its object and its path.
func (r *Result) Name(l Loc) string { return r.a.objectAt(l).String() + r.Path(l) }

// Path spells the way from l's object to l, such as ".items[*].next".
func (r *Result) Path(l Loc) string {
	var path strings.Builder
	o := r.a.objectAt(l)
	if o.Kind == Box && l == o.Base {
		return ""
	}
	if o.Kind == Array && l != o.Base {
		path.WriteString("[*]")
	}
	o.Layout.descend(l-o.Base, func(f *types.Var) {
		if f == nil {
			path.WriteString("[*]")
		} else {
			path.WriteString("." + f.Name())
		}
	})
	return path.String()
}

// descend visits the fields on the way to an offset, and nil for an element.
func (l *Layout) descend(offset Loc, visit func(*types.Var)) {
	for offset > 0 || l.Kind == ir.KindArray {
		fields, isStruct := ir.CoreType(l.Type).(*types.Struct)
		if !isStruct {
			visit(nil)
			l = l.Elem()
			continue
		}
		i := len(l.fields) - 1
		for l.fields[i].offset > offset {
			i--
		}
		visit(fields.Field(i))
		l, offset = l.fields[i].layout, offset-l.fields[i].offset
	}
}
