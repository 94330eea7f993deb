package ir

import (
	"cmp"
	"go/types"
	"slices"
	"strconv"
)

// names gives each package, function and type of a listing a name of its own.
// The second thing that is called x becomes x#2. A nil *names, which serves a
// single line, tells nothing apart.
type names struct {
	packages map[*types.Package]string
	objects  map[types.Object]string // functions, local types and type parameters
	wrappers map[*Func]string
	uses     map[nameKey]int

	scope     []string // the type parameters of the declaration in hand
	generic   *Func    // the generic function in hand, which owns the local types that it mentions
	mentioned []mention
	seen      map[types.Object]bool // nil if mentions are of no interest
}

// A nameKey is a name among those that it could be mistaken for.
type nameKey struct {
	pkg         *types.Package
	space, name string
}

// A mention is an object that needs a declaration.
type mention struct {
	object types.Object
	in     *Func // for a type that is local to a generic function
}

func newNames(own *types.Package) *names {
	n := &names{
		packages: map[*types.Package]string{}, objects: map[types.Object]string{},
		wrappers: map[*Func]string{}, uses: map[nameKey]int{},
	}
	n.ofPackage(own)
	return n
}

func numbered(name string, nth int) string {
	if nth == 1 {
		return name
	}
	return name + "#" + strconv.Itoa(nth)
}

func (n *names) count(key nameKey) int {
	n.uses[key]++
	return n.uses[key]
}

func (n *names) mention(object types.Object, in *Func) {
	if n.seen != nil && !n.seen[object] && object.Pkg() != nil {
		n.seen[object] = true
		n.mentioned = append(n.mentioned, mention{object, in})
	}
}

func (n *names) ofPackage(pkg *types.Package) string {
	if n == nil {
		return pkg.Name()
	}
	if n.packages[pkg] == "" {
		n.packages[pkg] = numbered(pkg.Name(), n.count(nameKey{space: "package", name: pkg.Name()}))
	}
	return n.packages[pkg]
}

// ofMember names a package variable, a function or a concrete method.
func (n *names) ofMember(object types.Object) string {
	if n == nil {
		return object.Name()
	}
	fn, isFunc := object.(*types.Func)
	if isFunc {
		object = fn.Origin()
	}
	n.mention(object, nil)
	name := object.Name()
	mayRepeat := name == "_" || name[0] == '$' || name == "init" && isFunc && fn.Signature().Recv() == nil
	if !mayRepeat {
		return name
	}
	if n.objects[object] == "" {
		n.objects[object] = numbered(name, n.count(nameKey{object.Pkg(), "func", name}))
	}
	return n.objects[object]
}

// ofType gives a type that is local to a function a number even if it is the first.
func (n *names) ofType(object *types.TypeName) string {
	if n == nil || object.Pkg() == nil {
		return object.Name()
	}
	if object.Parent() == object.Pkg().Scope() {
		n.mention(object, nil)
		return object.Name()
	}
	if n.objects[object] == "" {
		n.objects[object] = object.Name() + "#" + strconv.Itoa(n.count(nameKey{object.Pkg(), "type", object.Name()}))
		n.mention(object, n.generic)
	}
	return n.objects[object]
}

func (n *names) ofTypeParam(param *types.TypeParam) string {
	if n == nil {
		return param.Obj().Name()
	}
	return cmp.Or(n.objects[param.Obj()], param.Obj().Name())
}

// ofWrapper returns what follows the name of its parent.
func (n *names) ofWrapper(f *Func, parent string) string {
	if n == nil {
		return "$wrapper"
	}
	if n.wrappers[f] == "" {
		n.wrappers[f] = numbered("$wrapper", n.count(nameKey{nil, "wrapper", parent}))
	}
	return n.wrappers[f]
}

// hides reports whether a type of that name needs its package before it.
func (n *names) hides(name string) bool {
	return types.Universe.Lookup(name) != nil || n != nil && slices.Contains(n.scope, name)
}

// enter starts on a declaration that lies in f, or in no function if f is nil.
func (n *names) enter(f *Func) {
	n.scope, n.generic = n.scope[:0], nil
	if f == nil {
		return
	}
	f = f.outermost()
	n.declare(f.Sig.RecvTypeParams())
	n.declare(f.Sig.TypeParams())
	if len(n.scope) > 0 {
		n.generic = f
	}
}

func (n *names) declare(params *types.TypeParamList) {
	for param := range params.TypeParams() {
		name := param.Obj().Name()
		if n.hides(name) {
			name += "#0" + strconv.Itoa(len(n.scope)) // the zero keeps it from a local type's name
		}
		n.objects[param.Obj()], n.scope = name, append(n.scope, name)
	}
}

func (f *Func) outermost() *Func {
	for f.Parent != nil {
		f = f.Parent
	}
	return f
}
