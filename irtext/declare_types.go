package irtext

import (
	"go/token"
	"go/types"
	"maps"
)

// A typeDecl is a line "type T[P any] ...".
type typeDecl struct {
	name        word
	named       *types.Named
	params      []*types.TypeParam
	scope       typeReader
	line        extent
	constraints extent // from the list of type parameters on
	underlying  extent
	defined     bool
}

type placedInterface struct {
	*types.Interface
	pos token.Pos
}

func (u *unit) nameType(d *typeDecl) {
	r := u.reader(d.line)
	pkg, name := r.qualified("the name of a type")
	r.home, d.name, d.constraints = u.homeOf(pkg, name), name, u.rest()
	if r.touches('[') {
		d.params = r.declareParams()
	}
	pos := name.pos
	if r.eat("!in ") {
		owner := u.funcNamed(&r)
		inner := r.params
		r.params, pos = map[string]*types.TypeParam{}, owner.name.pos // its place says whose it is
		maps.Copy(r.params, owner.scope.params)
		maps.Copy(r.params, inner)
	}
	d.scope, d.underlying = r, u.rest()
	d.named = types.NewNamed(types.NewTypeName(pos, r.home, plain(name.text), nil), nil, nil)
	d.named.SetTypeParams(d.params)
	id := key{pkg: r.home, name: name.text}
	if u.types[id] != nil {
		failAt(name.pos, "%s is declared twice", name.text)
	}
	u.types[id] = d
	publish(d.named.Obj(), name)
}

func (u *unit) defineType(d *typeDecl) {
	u.seek(d.underlying)
	var t types.Type
	if u.eat("interface{") || u.eat("interface {") {
		u.at--
		t = d.scope.iface(d.named)
	} else {
		t = d.scope.typ()
	}
	u.expectEnd()
	switch other := t.(type) {
	case *types.TypeParam:
		failAt(d.name.pos, "a type cannot be declared as a type parameter")
	case *types.Named:
		if object := other.Obj(); object.Pkg() != nil && (other.TypeArgs().Len() > 0 || !u.isDefined(object)) {
			failAt(d.name.pos, "spell out the structure of %s, or declare %s before it and without type parameters", d.name.text, object.Name())
		}
	}
	d.named.SetUnderlying(t.Underlying())
	d.defined = true
}

func (u *unit) isDefined(object *types.TypeName) bool {
	d := u.types[key{pkg: object.Pkg(), name: object.Name()}]
	return d != nil && d.defined && d.named.Obj() == object
}

func (u *unit) constrainType(d *typeDecl) {
	if len(d.params) > 0 {
		u.seek(d.constraints)
		d.scope.constrain()
	}
}

func (u *unit) newInterface(pos token.Pos, methods []*types.Func, embedded []types.Type) *types.Interface {
	t := types.NewInterfaceType(methods, embedded)
	u.interfaces = append(u.interfaces, placedInterface{t, pos})
	return t
}

// completeInterfaces makes them safe to read from many goroutines.
func (u *unit) completeInterfaces() {
	for _, t := range u.interfaces {
		u.at = int(t.pos - u.base) // for the error, if go/types has one
		t.Complete()
	}
	u.interfaces = nil
}

// checkTypes refuses a type that contains itself, which would have no size.
func (u *unit) checkTypes() {
	w := containment{unit: u, finite: map[*types.Named]bool{}, open: map[*types.Named]int{}}
	for _, d := range u.typeList {
		w.name = d.name
		w.walk(d.named, 0)
	}
	u.completeInterfaces()
}

// A containment walks what types hold by value.
type containment struct {
	unit   *unit
	name   word // of the declaration in hand
	finite map[*types.Named]bool
	open   map[*types.Named]int // by generic type: how many of its instances the walk is in
}

// maxSelfNesting allows Pair[Pair[int]], and stops a type whose arguments grow.
const maxSelfNesting = 6

func (w *containment) walk(t types.Type, depth int) {
	w.unit.spend(w.name.pos, 1, "the types hold too many others")
	if depth > 10*maxNesting {
		failAt(w.name.pos, "the type %s is nested too deep", w.name.text)
	}
	switch t := t.(type) {
	case *types.Named:
		if w.finite[t] {
			return
		}
		if w.open[t.Origin()] == maxSelfNesting {
			failAt(w.name.pos, "the type %s contains itself", t.Obj().Name())
		}
		w.open[t.Origin()]++
		w.walk(t.Underlying(), depth+1)
		w.open[t.Origin()]--
		w.finite[t] = true
	case *types.Array:
		w.walk(t.Elem(), depth+1)
	case *types.Struct:
		for field := range t.Fields() {
			w.walk(field.Type(), depth+1)
		}
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			w.walk(embedded, depth+1)
		}
	case *types.Union:
		for term := range t.Terms() {
			w.walk(term.Type(), depth+1)
		}
	}
}
