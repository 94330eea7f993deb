package layout

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// Env binds the type parameters of a generic function, for its body and its
// closures. The nil Env binds none, and equal bindings share one Env. A program
// has finitely many: Go rejects one whose instantiations have no end.
type Env struct {
	table  *Table
	owner  *types.Func
	params []*types.TypeParam
	args   []types.Type
	cache  map[types.Type]*Layout
	locals typeutil.Map // the types declared in owner, to their copies
}

// Args returns the type arguments: the receiver's, and then the function's own.
func (env *Env) Args() []types.Type {
	if env == nil {
		return nil
	}
	return env.args
}

// envPrefix keys a trie of lists of type arguments.
type envPrefix struct {
	owner  *types.Func
	before *Env
	arg    *Layout
}

// typeParams lists those of the receiver, and then the function's own.
func typeParams(sig *types.Signature) []*types.TypeParam {
	return slices.AppendSeq(slices.Collect(sig.RecvTypeParams().TypeParams()), sig.TypeParams().TypeParams())
}

// TypeArgs lists the type arguments of object's receiver, and then its own.
func TypeArgs(object *types.Func, own *types.TypeList) []types.Type {
	var args []types.Type
	if recv := object.Signature().Recv(); recv != nil {
		t := types.Unalias(recv.Type())
		if pointer, ok := t.(*types.Pointer); ok {
			t = types.Unalias(pointer.Elem())
		}
		if named, ok := t.(*types.Named); ok {
			args = slices.Collect(named.TypeArgs().Types())
		}
	}
	return slices.AppendSeq(args, own.Types())
}

// Bind binds fn's type parameters to args, which are spelled in the scope of
// from. Unless each has an argument, they all stay open, since the constraint
// of one may mention another.
func (ls *Table) Bind(fn *types.Func, args []types.Type, from *Env) *Env {
	params := typeParams(fn.Signature())
	var env *Env
	var bound []types.Type
	for i, param := range params {
		arg := ls.Of(param)
		if len(args) == len(params) {
			arg = ls.In(from, args[i])
		}
		bound = append(bound, arg.Type)
		key := envPrefix{fn, env, arg}
		env = ls.envs[key]
		if env == nil {
			env = &Env{table: ls, owner: fn, params: params, args: bound, cache: map[types.Type]*Layout{}}
			ls.envs[key] = env
		}
	}
	return env
}

// In returns the layout of t with the type arguments of env put in.
func (ls *Table) In(env *Env, t types.Type) *Layout {
	if env == nil {
		return ls.Of(t)
	}
	l := env.cache[t]
	if l == nil {
		l = ls.Of(env.substitute(t))
		env.cache[t] = l
	}
	return l
}

func (env *Env) substitute(t types.Type) types.Type {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		if i := slices.Index(env.params, t); i >= 0 {
			return env.args[i]
		}
	case *types.Pointer:
		return types.NewPointer(env.substitute(t.Elem()))
	case *types.Slice:
		return types.NewSlice(env.substitute(t.Elem()))
	case *types.Array:
		return types.NewArray(env.substitute(t.Elem()), t.Len())
	case *types.Chan:
		return types.NewChan(t.Dir(), env.substitute(t.Elem()))
	case *types.Map:
		return types.NewMap(env.substitute(t.Key()), env.substitute(t.Elem()))
	case *types.Tuple:
		return env.tuple(t)
	case *types.Signature:
		return env.signature(t)
	case *types.Struct:
		fields, tags := make([]*types.Var, t.NumFields()), make([]string, t.NumFields())
		for i := range fields {
			f := t.Field(i)
			fields[i], tags[i] = types.NewField(f.Pos(), f.Pkg(), f.Name(), env.substitute(f.Type()), f.Embedded()), t.Tag(i)
		}
		return types.NewStruct(fields, tags)
	case *types.Interface:
		var methods []*types.Func
		for m := range t.Methods() {
			methods = append(methods, types.NewFunc(m.Pos(), m.Pkg(), m.Name(), env.signature(m.Signature())))
		}
		return types.NewInterfaceType(methods, nil).Complete()
	case *types.Named:
		return env.named(t)
	}
	return t
}

func (env *Env) tuple(t *types.Tuple) *types.Tuple {
	var vars []*types.Var
	for v := range t.Variables() {
		vars = append(vars, types.NewParam(v.Pos(), v.Pkg(), v.Name(), env.substitute(v.Type())))
	}
	return types.NewTuple(vars...)
}

func (env *Env) signature(t *types.Signature) *types.Signature {
	return types.NewSignatureType(nil, nil, nil, env.tuple(t.Params()), env.tuple(t.Results()), t.Variadic())
}

func (env *Env) named(t *types.Named) types.Type {
	if isLocalTo(env.owner, t.Obj()) {
		return env.local(t)
	}
	return env.withArguments(t)
}

// isLocalTo reports whether a function declares a type. One that was not checked
// from Go has no scope, and gives such types its own position.
func isLocalTo(fn *types.Func, name *types.TypeName) bool {
	if fn.Scope() == nil {
		return name.Pos() == fn.Pos() && name.Pos().IsValid()
	}
	return name.Pkg() == fn.Pkg() && fn.Scope().Contains(name.Pos())
}

func (env *Env) withArguments(t *types.Named) types.Type {
	if t.TypeArgs().Len() == 0 {
		return t
	}
	var args []types.Type
	for arg := range t.TypeArgs().Types() {
		args = append(args, env.substitute(arg))
	}
	instance, _ := types.Instantiate(env.table.context, t.Origin(), args, false) // only validation can fail
	return instance
}

// local copies a type that the generic function declares: each instantiation
// has its own.
func (env *Env) local(t *types.Named) types.Type {
	key := env.withArguments(t) // L[T] and L[int] may be one type
	if known, ok := env.locals.At(key).(*types.Named); ok {
		return known
	}
	name := types.NewTypeName(t.Obj().Pos(), t.Obj().Pkg(), t.Obj().Name(), nil)
	env.table.openLocals[name] = slices.ContainsFunc(env.args, env.table.isOpen)
	copied := types.NewNamed(name, nil, nil)
	env.locals.Set(key, copied)
	copied.SetUnderlying(env.substitute(t.Underlying()))
	return copied
}
