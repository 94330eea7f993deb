package ir

import (
	"go/token"
	"go/types"
	"iter"
	"strconv"
)

// A speller writes types and the names of objects much as Go does, but so that
// no two that differ look alike. It appends to one buffer, since a listing can
// have a million lines.
type speller struct {
	out   []byte
	names *names
	own   *types.Package // its types need no qualifier
	home  *types.Package // its unexported fields and methods need none
}

func (s *speller) text(text string) *speller {
	s.out = append(s.out, text...)
	return s
}

func (s *speller) number(n int) *speller {
	s.out = strconv.AppendInt(s.out, int64(n), 10)
	return s
}

func (s *speller) qualifier(pkg *types.Package) *speller {
	if pkg == nil {
		return s
	}
	return s.text(s.names.ofPackage(pkg)).text(".")
}

// separated yields the items, and writes the separator between them.
func separated[T any](s *speller, separator string, items iter.Seq[T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		next := ""
		for item := range items {
			s.text(next)
			if !yield(item) {
				return
			}
			next = separator
		}
	}
}

var anyType = types.Universe.Lookup("any").Type().Underlying()

func (s *speller) typ(t types.Type) *speller {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			s.qualifier(types.Unsafe)
		} else if t.Kind() == types.Invalid {
			return s.text("invalid")
		}
		s.text(t.Name())
	case *types.Named:
		s.named(t, t.Obj().Pkg() != s.own || s.names.hides(t.Obj().Name()))
	case *types.TypeParam:
		s.text(s.names.ofTypeParam(t))
	case *types.Pointer:
		s.text("*").typ(t.Elem())
	case *types.Slice:
		s.text("[]").typ(t.Elem())
	case *types.Array:
		s.text("[").text(strconv.FormatInt(t.Len(), 10)).text("]").typ(t.Elem())
	case *types.Map:
		s.text("map[").typ(t.Key()).text("]").typ(t.Elem())
	case *types.Chan:
		s.channel(t)
	case *types.Signature:
		s.text("func").signature(t)
	case *types.Tuple:
		s.tuple(t, false)
	case *types.Struct:
		s.structure(t)
	case *types.Interface:
		s.iface(t)
	case *types.Union:
		for term := range separated(s, " | ", t.Terms()) {
			if term.Tilde() {
				s.text("~")
			}
			s.typ(term.Type())
		}
	}
	return s
}

func (s *speller) named(t *types.Named, qualified bool) {
	if qualified {
		s.qualifier(t.Obj().Pkg())
	}
	s.text(s.names.ofType(t.Obj())).typeArgs(t.TypeArgs())
}

func (s *speller) typeArgs(args *types.TypeList) *speller {
	if args.Len() == 0 {
		return s
	}
	s.text("[")
	for arg := range separated(s, ", ", args.Types()) {
		s.typ(arg)
	}
	return s.text("]")
}

func (s *speller) typeParams(params *types.TypeParamList) *speller {
	if params.Len() == 0 {
		return s
	}
	s.text("[")
	for param := range separated(s, ", ", params.TypeParams()) {
		s.typ(param).text(" ").typ(param.Constraint())
	}
	return s.text("]")
}

func (s *speller) channel(t *types.Chan) {
	s.text([...]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()])
	if inner, ok := types.Unalias(t.Elem()).(*types.Chan); ok && t.Dir() == types.SendRecv && inner.Dir() == types.RecvOnly {
		s.text("(").typ(inner).text(")")
	} else {
		s.typ(t.Elem())
	}
}

func (s *speller) signature(sig *types.Signature) *speller {
	s.tuple(sig.Params(), sig.Variadic())
	switch results := sig.Results(); {
	case results.Len() == 1 && nameOf(results.At(0)) == "":
		s.text(" ").typ(results.At(0).Type())
	case results.Len() > 0:
		s.text(" ").tuple(results, false)
	}
	return s
}

func (s *speller) tuple(t *types.Tuple, variadic bool) {
	named := false
	for v := range t.Variables() {
		named = named || nameOf(v) != ""
	}
	s.text("(")
	for i := range t.Len() {
		v := t.At(i)
		if i > 0 {
			s.text(", ")
		}
		if nameOf(v) != "" {
			s.text(v.Name()).text(" ")
		} else if named {
			s.text("_ ")
		}
		if rest, ok := types.Unalias(v.Type()).(*types.Slice); ok && variadic && i == t.Len()-1 {
			s.text("...").typ(rest.Elem())
		} else {
			s.typ(v.Type())
		}
	}
	s.text(")")
}

// nameOf leaves out the names that the compiler makes up in export data, such as ~r0.
func nameOf(param *types.Var) string {
	if name := param.Name(); name != "" && name[0] != '~' && name[0] != '#' && name[0] != '.' {
		return name
	}
	return ""
}

// isAtHome reports whether the name of a field or a method says which it is.
func (s *speller) isAtHome(member types.Object) bool {
	return member.Pkg() == s.home || token.IsExported(member.Name())
}

func (s *speller) member(member types.Object) *speller {
	if !s.isAtHome(member) {
		s.qualifier(member.Pkg())
	}
	return s.text(member.Name())
}

func (s *speller) structure(t *types.Struct) {
	s.text("struct{")
	for i := range t.NumFields() {
		if i > 0 {
			s.text("; ")
		}
		switch field := t.Field(i); {
		case !field.Embedded():
			s.member(field).text(" ")
		case !s.isAtHome(field) || field.Name() != EmbeddedName(field.Type()): // it is embedded by an alias
			s.member(field).text(" = ")
		}
		s.typ(t.Field(i).Type())
		if tag := t.Tag(i); tag != "" {
			s.text(" ").text(strconv.Quote(tag))
		}
	}
	s.text("}")
}

// EmbeddedName returns the name of a field that embeds t, aliases aside, or ""
// if t has none to give.
func EmbeddedName(t types.Type) string {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return t.Obj().Name()
	case *types.Basic:
		return t.Name()
	}
	return ""
}

func (s *speller) iface(t *types.Interface) {
	switch {
	case t == anyType:
		s.text("any")
		return
	case t.IsImplicit() && t.NumEmbeddeds() == 1:
		s.typ(t.EmbeddedType(0))
		return
	}
	s.text("interface{")
	next := ""
	for method := range t.ExplicitMethods() {
		s.text(next).member(method).signature(method.Signature())
		next = "; "
	}
	for embedded := range t.EmbeddedTypes() {
		s.text(next).typ(embedded)
		next = "; "
	}
	s.text("}")
}

// object writes the name of a package variable, a function or a method.
func (s *speller) object(object types.Object) *speller { return s.objectWith(object, "") }

// objectWith is object, with a name for the receiver.
func (s *speller) objectWith(object types.Object, receiver string) *speller {
	fn, isFunc := object.(*types.Func)
	if !isFunc || fn.Signature().Recv() == nil {
		return s.qualifier(object.Pkg()).text(s.names.ofMember(object))
	}
	s.text("(")
	if receiver != "" {
		s.text(receiver).text(" ")
	}
	recv := types.Unalias(fn.Signature().Recv().Type())
	if pointer, ok := recv.(*types.Pointer); ok {
		s.text("*")
		recv = types.Unalias(pointer.Elem())
	}
	if named, ok := recv.(*types.Named); ok {
		s.named(named, true)
	} else {
		s.typ(recv)
	}
	s.text(").")
	if types.IsInterface(recv) {
		return s.text(fn.Name())
	}
	return s.text(s.names.ofMember(fn))
}

// declaration writes the first line of a declared function, without its end.
func (s *speller) declaration(fn *types.Func) {
	sig, receiver := fn.Signature(), ""
	s.text("func ")
	if sig.RecvTypeParams().Len() > 0 {
		s.typeParams(sig.RecvTypeParams()).text(" ")
	}
	if sig.Recv() != nil {
		receiver = nameOf(sig.Recv())
	}
	s.objectWith(fn, receiver).typeParams(sig.TypeParams()).signature(sig)
}

// function writes the name of f, which for a closure extends its parent's.
func (s *speller) function(f *Func) *speller {
	switch start := len(s.out); {
	case f.Role == Initializer:
		return s.qualifier(f.Pkg.Types).text("init$vars")
	case f.Role == Wrapper && f.Parent == nil:
		return s.object(f.Object).text("$wrapper")
	case f.Role == Wrapper:
		s.function(f.Parent)
		return s.text(s.names.ofWrapper(f, string(s.out[start:])))
	case f.Parent != nil:
		return s.function(f.Parent).text("$").number(int(f.ordinal))
	}
	return s.object(f.Object)
}
