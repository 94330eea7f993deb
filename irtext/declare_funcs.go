package irtext

import (
	"cmp"
	"go/token"
	"go/types"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

// A funcDecl is a line "func ...", and the lines of its body.
type funcDecl struct {
	line, body extent
	afterName  extent
	key        key
	name       word
	scope      typeReader

	recvParams, params []*types.TypeParam
	object             *types.Func // of a declared function
	fn                 *ir.Func    // of one in the unit's own package
	edited             bool
	discarded          bool
	bindings           []ir.TypeID // of a closure, once an instruction makes it
	made               bool
}

const initializer = "init$vars"

// parent returns the key of the function that a closure lies in.
func (k key) parent() (key, bool) {
	cut := strings.LastIndexByte(k.name, '$')
	if cut <= 0 || k.name == initializer {
		return key{}, false
	}
	k.name = k.name[:cut]
	return k, true
}

// funcKey reads "f", "pkg.f" or "(r *pkg.T[P]).m" without looking up any type.
func (u *unit) funcKey(r *typeReader) (key, word) {
	if !r.eat("(") {
		pkg, name := r.qualified("the name of a function")
		return key{pkg: u.homeOf(pkg, name), name: name.text}, name
	}
	if r.atNames() {
		r.ident()
	}
	r.eat("*")
	pkg, receiver := r.qualified("the type of a receiver")
	r.skipItem()
	r.expect(")")
	r.eat(".")
	name := r.required(r.ident(), "the name of a method")
	return key{u.homeOf(pkg, receiver), receiver.text, name.text}, name
}

func (u *unit) funcNamed(r *typeReader) *funcDecl {
	id, name := u.funcKey(r)
	if u.funcs[id] == nil {
		failAt(name.pos, "the function %s is not declared", name.text)
	}
	return u.funcs[id]
}

func (u *unit) nameFunc(d *funcDecl) {
	r := u.reader(d.line)
	if r.peek() == '[' {
		d.recvParams = r.declareParams()
	}
	d.key, d.name = u.funcKey(&r)
	r.home, d.afterName = d.key.pkg, u.rest()
	if r.touches('[') {
		d.params = r.declareParams()
	}
	d.scope = r
	if u.funcs[d.key] != nil {
		failAt(d.name.pos, "%s is declared twice", d.name.text)
	}
	if r.home != u.own && d.body.start < d.body.end {
		failAt(d.name.pos, "only a function of package %s can have a body here", u.own.Name())
	}
	u.funcs[d.key] = d
}

// declareFunc makes the object of a function that is no closure.
func (u *unit) declareFunc(d *funcDecl) {
	if _, nested := d.key.parent(); nested || d.key.name == initializer {
		return
	}
	r := &d.scope
	u.seek(d.line)
	if r.peek() == '[' {
		r.constrain()
	}
	var recv *types.Var
	var owner *typeDecl
	if r.eat("(") {
		name := word{}
		if r.atNames() {
			name = r.ident()
		}
		recv, owner = types.NewParam(name.pos, r.home, name.text, r.typ()), u.types[key{pkg: r.home, name: d.key.receiver}]
	}
	switch {
	case recv != nil && (owner == nil || types.IsInterface(owner.named)):
		failAt(d.name.pos, "the receiver of %s must be a declared type, and no interface", d.name.text)
	case recv != nil && len(owner.params) != len(d.recvParams) || recv == nil && len(d.recvParams) > 0:
		failAt(d.name.pos, "a method of a generic type lists the type's parameters first, as in func [T any] (l *List[T]).Len() int")
	}
	u.seek(d.afterName)
	if r.touches('[') {
		r.constrain()
	}
	d.object = types.NewFunc(d.name.pos, r.home, plain(d.name.text), r.signature(recv, d.recvParams, d.params))
	r.flags(map[string]*bool{"edited": &d.edited, "discarded": &d.discarded})
	if recv == nil {
		publish(d.object, d.name)
	} else if d.object.Name() != "_" {
		owner.named.AddMethod(d.object)
	}
}

// createFunc adds a function of the unit's own package to it, after its parent.
func (u *unit) createFunc(d *funcDecl, depth int) {
	if d.fn != nil || d.key.pkg != u.own {
		return
	}
	if d.object != nil {
		d.fn = u.pkg.NewFunc(ir.Declared, d.object, d.object.Signature(), nil)
	} else {
		u.createNested(d, depth)
	}
	d.fn.Pos, d.fn.End = d.name.pos, u.base+token.Pos(d.body.end)
	if d.discarded {
		d.fn.Discard()
	}
	u.created = append(u.created, d)
}

// createNested takes a closure, a wrapper or the initializer.
func (u *unit) createNested(d *funcDecl, depth int) {
	var parent *ir.Func
	role := ir.Initializer
	if len(d.recvParams)+len(d.params) > 0 || d.key.name == initializer && d.key.receiver != "" {
		failAt(d.name.pos, "%s cannot have type parameters or a receiver of its own", d.name.text)
	}
	if outer, nested := d.key.parent(); nested {
		around := u.funcs[outer]
		if around == nil {
			failAt(d.name.pos, "the function %s, which this closure lies in, is not declared", outer.name)
		}
		u.spend(d.name.pos, depth, "the closures are nested too deep")
		u.createFunc(around, depth+1)
		parent, role, d.scope.params = around.fn, ir.Literal, around.scope.params
	}
	r := &d.scope
	u.seek(d.afterName)
	sig := r.signature(nil, nil, nil)
	var wrapped *types.Func
	r.marks(func(mark string) bool {
		switch {
		case mark == "edited":
			d.edited = true
		case mark == "discarded":
			d.discarded = true
		case mark == "rangebody" && role == ir.Literal:
			role = ir.RangeBody
		case mark == "wraps" && role == ir.Literal:
			role, wrapped = ir.Wrapper, u.callee(r)
		default:
			return false
		}
		return true
	})
	d.fn = u.pkg.NewFunc(role, wrapped, sig, parent)
	if role == ir.Initializer {
		if sig.Params().Len()+sig.Results().Len() > 0 {
			failAt(d.name.pos, "%s takes and returns nothing", initializer)
		}
		u.pkg.Init = d.fn
	}
}

// ensureInit gives a package without an initializer one that calls its init functions.
func (u *unit) ensureInit() {
	if u.pkg.Init != nil {
		return
	}
	fn := u.pkg.NewFunc(ir.Initializer, nil, types.NewSignatureType(nil, nil, nil, nil, nil, false), nil)
	u.pkg.Init, fn.Pos, fn.End = fn, u.clause, u.clause
	b := ir.NewBuilder(fn)
	for _, d := range u.created {
		if d.object != nil && d.object.Name() == "init" && types.Identical(d.fn.Sig, fn.Sig) && d.key.receiver == "" {
			b.Pos = d.name.pos
			b.Call(ir.Now, ir.NoType, d.object, nil)
		}
	}
	b.Emit(ir.OpReturn, ir.NoType)
	u.finish(fn)
}

// finish checks a function, and converts it if that is wanted.
func (u *unit) finish(fn *ir.Func) {
	must(fn.Pos, u.converter.Check(fn))
	if u.toSSA {
		must(fn.Pos, u.converter.Convert(fn))
	}
	fn.Shrink()
}

// callee reads the name of a declared function or of a method, abstract or not.
func (u *unit) callee(r *typeReader) *types.Func {
	if !r.eat("(") {
		d := u.funcNamed(r)
		if d.object == nil {
			r.fail("%s is no declared function: make a closure of it", d.name.text)
		}
		return d.object
	}
	receiver := r.typ()
	r.expect(")")
	r.expect(".")
	name := r.required(r.ident(), "the name of a method")
	if abstract, ok := receiver.Underlying().(*types.Interface); ok {
		for method := range abstract.Methods() {
			if method.Name() == name.text {
				return method
			}
		}
	} else if named, ok := cmp.Or(pointee(receiver), receiver).(*types.Named); ok {
		object, path, _ := types.LookupFieldOrMethod(receiver, true, named.Obj().Pkg(), name.text)
		if method, ok := object.(*types.Func); ok && len(path) == 1 {
			return method
		}
	}
	failAt(name.pos, "the method %s of %s is not declared", name.text, u.spell(receiver))
	return nil
}

// spell returns a type for an error.
func (u *unit) spell(t types.Type) string { return types.TypeString(t, types.RelativeTo(u.own)) }
