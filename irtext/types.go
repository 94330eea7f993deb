package irtext

import (
	"go/token"
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
)

// maxNesting keeps the recursion over a type, here and in every analysis, shallow.
const maxNesting = 100

// A typeReader reads the types of one declaration.
type typeReader struct {
	*cursor
	unit   *unit
	home   *types.Package // that of fields and methods without a qualifier
	params map[string]*types.TypeParam
}

// qualified reads "name" or "pkg.name". The package is nil for the first.
func (r *typeReader) qualified(what string) (*types.Package, word) {
	name := r.required(r.ident(), what)
	if !r.touches('.') || r.at+1 < len(r.text) && r.text[r.at+1] == '.' {
		return nil, name
	}
	r.at++
	return r.unit.packageNamed(name), r.required(r.ident(), what)
}

func (r *typeReader) startsType() bool {
	next := r.peek()
	return isLetter(next) || next >= 0x80 || next == '*' || next == '[' || next == '(' || next == '<'
}

func (r *typeReader) typ() types.Type {
	r.nesting++
	if r.nesting > maxNesting {
		r.fail("the type is nested more than %d deep", maxNesting)
	}
	t := r.typeLiteral()
	r.nesting--
	return t
}

func (r *typeReader) typeLiteral() types.Type {
	switch {
	case r.eat("*"):
		return types.NewPointer(r.typ())
	case r.eat("[]"):
		return types.NewSlice(r.typ())
	case r.eat("["):
		length := r.natural(64)
		r.expect("]")
		return types.NewArray(r.typ(), length)
	case r.eat("<-"):
		r.expect("chan")
		return types.NewChan(types.RecvOnly, r.typ())
	case r.eat("("):
		t := r.typ()
		r.expect(")")
		return t
	}
	pkg, name := r.qualified("a type")
	if pkg != nil {
		return r.typeNamed(pkg, name)
	}
	switch name.text {
	case "map":
		r.expect("[")
		key := r.typ()
		r.expect("]")
		return types.NewMap(key, r.typ())
	case "chan":
		if r.eat("<-") {
			return types.NewChan(types.SendOnly, r.typ())
		}
		return types.NewChan(types.SendRecv, r.typ())
	case "func":
		return r.signature(nil, nil, nil)
	case "struct":
		return r.structure()
	case "interface":
		return r.iface(nil)
	}
	return r.typeNamed(nil, name)
}

func (r *typeReader) typeNamed(pkg *types.Package, name word) types.Type {
	universal := types.Universe
	switch pkg {
	case nil:
		if param := r.params[name.text]; param != nil {
			return param
		}
		pkg = r.unit.own
	case types.Unsafe:
		universal = pkg.Scope()
	default:
		universal = nil
	}
	if universal != nil {
		if object, ok := universal.Lookup(name.text).(*types.TypeName); ok {
			return object.Type()
		}
	}
	decl := r.unit.types[key{pkg: pkg, name: name.text}]
	if decl == nil && name.text == "invalid" {
		return types.Typ[types.Invalid]
	} else if decl == nil {
		failAt(name.pos, "the type %s is not declared", name.text)
	}
	return instantiate(decl.named, len(decl.params), r.typeArgs(), name)
}

func instantiate(generic types.Type, params int, args []types.Type, name word) types.Type {
	if len(args) != params {
		failAt(name.pos, "%s takes %d type arguments, not %d", name.text, params, len(args))
	}
	if params == 0 {
		return generic
	}
	instance, err := types.Instantiate(nil, generic, args, false)
	must(name.pos, err)
	return instance
}

func (r *typeReader) typeArgs() (args []types.Type) {
	if r.touches('[') {
		r.at++
		r.list(",", "]", func() { args = append(args, r.typ()) })
	}
	return args
}

// typeOrTuple reads the type of a value, which for a call may be a tuple.
func (r *typeReader) typeOrTuple() types.Type {
	if r.peek() != '(' {
		return r.typ()
	}
	start := r.pos()
	tuple, variadic := r.tuple()
	if tuple.Len() < 2 || variadic {
		failAt(start, "a tuple holds two types or more")
	}
	return tuple
}

func (r *typeReader) signature(recv *types.Var, recvParams, params []*types.TypeParam) *types.Signature {
	in, variadic := r.tuple()
	var out *types.Tuple
	if r.peek() == '(' {
		out, _ = r.tuple()
	} else if r.startsType() {
		out = types.NewTuple(types.NewParam(token.NoPos, r.home, "", r.typ()))
	}
	return types.NewSignatureType(recv, recvParams, params, in, out, variadic)
}

// atNames reports whether "a T" or "a, b T" comes next, and not a bare type.
func (r *typeReader) atNames() bool {
	defer func(start int) { r.at = start }(r.at)
	for {
		switch name := r.ident(); {
		case name.text == "" || token.IsKeyword(name.text) || r.touches('['):
			return false
		case !r.eat(","):
			return r.startsType() || r.eat("...")
		}
	}
}

func (r *typeReader) names() []word {
	names := []word{r.required(r.ident(), "a name")}
	for r.eat(",") {
		names = append(names, r.required(r.ident(), "a name"))
	}
	return names
}

func (r *typeReader) tuple() (tuple *types.Tuple, variadic bool) {
	r.expect("(")
	var vars []*types.Var
	named := r.atNames()
	r.list(",", ")", func() {
		if variadic {
			r.fail("only the last parameter can have ...")
		}
		names := []word{{}}
		if named {
			names = r.names()
		}
		variadic = len(names) == 1 && r.eat("...")
		t := r.typ()
		if variadic {
			t = types.NewSlice(t)
		}
		for _, name := range names {
			vars = append(vars, types.NewParam(name.pos, r.home, name.text, t))
		}
	})
	return types.NewTuple(vars...), variadic
}

// member reads what may be the name of a field or a method.
func (r *typeReader) member() (*types.Package, word) {
	if next := r.peek(); !isLetter(next) && next < 0x80 {
		return r.home, word{}
	}
	pkg, name := r.qualified("a name")
	if token.IsKeyword(name.text) {
		return r.home, word{}
	} else if pkg == nil {
		return r.home, name
	}
	return pkg, name
}

func (r *typeReader) structure() *types.Struct {
	var fields []*types.Var
	var tags []string
	r.expect("{")
	r.list(";", "}", func() {
		start := r.at
		pkg, name := r.member()
		names, embedded := []word{name}, false
		switch {
		case name.text != "" && r.eat(","):
			names = append(names, r.names()...)
		case name.text != "" && r.eat("="):
			embedded = true
		case name.text == "" || r.touches('[') || !r.startsType():
			r.at, pkg, embedded, names[0].text = start, r.home, true, ""
		}
		t := r.typ()
		if names[0].text == "" {
			names[0].text = ir.EmbeddedName(t)
		}
		if names[0].text == "" {
			failAt(r.base+token.Pos(start), "the field needs a name")
		}
		tag, _ := r.quoted()
		for _, name := range names {
			fields, tags = append(fields, types.NewField(name.pos, pkg, name.text, t, embedded)), append(tags, tag)
		}
	})
	return types.NewStruct(fields, tags)
}

// iface reads an interface, which is that of the named type owner unless that is nil.
func (r *typeReader) iface(owner *types.Named) *types.Interface {
	var methods []*types.Func
	var embedded []types.Type
	r.expect("{")
	r.list(";", "}", func() {
		start := r.at
		pkg, name := r.member()
		if name.text == "" || r.peek() != '(' {
			r.at = start
			embedded = append(embedded, r.union())
			return
		}
		var recv *types.Var
		if owner != nil {
			recv = types.NewParam(name.pos, pkg, "", owner)
		}
		methods = append(methods, types.NewFunc(name.pos, pkg, name.text, r.signature(recv, nil, nil)))
	})
	return r.unit.newInterface(r.pos(), methods, embedded)
}

// union reads an element of an interface, or a constraint.
func (r *typeReader) union() types.Type {
	var terms []*types.Term
	for len(terms) == 0 || r.eat("|") {
		tilde, start := r.eat("~"), r.pos()
		t := r.typ()
		if _, generic := t.(*types.TypeParam); generic {
			failAt(start, "a type parameter cannot constrain")
		}
		terms = append(terms, types.NewTerm(tilde, t))
	}
	if len(terms) == 1 && !terms[0].Tilde() {
		return terms[0].Type()
	}
	return types.NewUnion(terms)
}

// declareParams reads the names of a list of type parameters into the scope.
// Their constraints must wait until every type has its name.
func (r *typeReader) declareParams() (params []*types.TypeParam) {
	r.expect("[")
	if r.params == nil {
		r.params = map[string]*types.TypeParam{}
	}
	r.list(",", "]", func() {
		name := r.required(r.ident(), "a type parameter")
		if r.params[name.text] != nil {
			failAt(name.pos, "the type parameter %s is declared twice", name.text)
		}
		r.params[name.text] = types.NewTypeParam(types.NewTypeName(name.pos, r.home, plain(name.text), nil), nil)
		params = append(params, r.params[name.text])
		r.skipItem()
	})
	return params
}

// constrain reads the list again, for the constraints.
func (r *typeReader) constrain() {
	r.expect("[")
	r.list(",", "]", func() {
		names, bound := r.names(), r.union()
		if !types.IsInterface(bound) {
			implicit := r.unit.newInterface(r.pos(), nil, []types.Type{bound})
			implicit.MarkImplicit()
			bound = implicit
		}
		for _, name := range names {
			r.params[name.text].SetConstraint(bound)
		}
	})
}
