package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/internal/frontend/dynamic"
	"github.com/sparseflow/sparseflow/ir"
)

// MethodWrapper adds to pkg the function that a call of method reaches in an
// interface that holds a recv. It takes the recv and then the method's
// parameters, goes through embedded fields and pointers, and calls the method.
// It returns nil if recv has no such method. The result is not in SSA form.
func MethodWrapper(pkg *ir.Package, recv types.Type, method *types.Func) *ir.Func {
	sel, ok := types.LookupSelection(dynamic.Receiver(recv), false, method.Pkg(), method.Name())
	if !ok || sel.Kind() != types.MethodVal {
		return nil
	}
	u := &unit{pkg: pkg}
	concrete := sel.Obj().(*types.Func)
	return u.unboundWrapper(recv, sel.Index(), instance{concrete, nil, concrete.Signature()}, nil, concrete.Pos())
}

// receiver follows a selection's path from p, and takes an address or follows a
// pointer to get what method expects.
func (ps *places) receiver(p place, path []int, method *types.Func, pos token.Pos) ir.Value {
	p = ps.fields(p, path[:len(path)-1], pos)
	if isAbstract(method) {
		return ps.load(p)
	}
	wantPointer := is[*types.Pointer](types.Unalias(method.Signature().Recv().Type()))
	havePointer := is[*types.Pointer](ps.pkg.Type(p.typ).Underlying())
	switch {
	case wantPointer && !havePointer:
		return ps.address(p)
	case havePointer && !wantPointer:
		return ps.load(ps.indirect(p, pos))
	}
	return ps.load(p)
}

func isAbstract(method *types.Func) bool { return types.IsInterface(method.Signature().Recv().Type()) }

func (l *lowerer) callMethod(mode ir.Mode, method instance, args []ir.Value) ir.Value {
	t := l.resultType(method.sig, mode)
	if isAbstract(method.object) {
		return l.Invoke(mode, t, method.object, args...)
	}
	return l.Call(mode, t, method.object, method.typeArgs, args...)
}

// methodValue lowers x.M or T.M where it is not called at once.
func (l *lowerer) methodValue(e *ast.SelectorExpr, sel *types.Selection) ir.Value {
	pos, method := e.Sel.Pos(), l.instance(e.Sel, sel.Obj().(*types.Func))
	if sel.Kind() == types.MethodExpr {
		fn := l.unboundWrapper(sel.Recv(), sel.Index(), method, l.fn, pos)
		l.Pos = pos
		return l.Closure(l.pkg.TypeID(fn.Sig), fn)
	}

	recv := l.receiver(l.locate(e.X), sel.Index(), method.object, pos)
	t := l.typeOf(recv)
	l.Pos = pos
	if l.pkg.Kind(t) == ir.KindInterface {
		l.Emit(ir.OpTypeAssert, t, recv) // a nil interface panics here, not at the call
	}
	fn := l.wrapper(method, nil, l.fn, pos, func(w *lowerer) ir.Value { return w.EmitIndexed(ir.OpFreeVar, t, 0) })
	return l.Closure(l.pkg.TypeID(fn.Sig), fn, recv)
}

func (u *unit) unboundWrapper(recv types.Type, path []int, method instance, parent *ir.Func, pos token.Pos) *ir.Func {
	param := types.NewParam(pos, nil, "", recv)
	return u.wrapper(method, []*types.Var{param}, parent, pos, func(w *lowerer) ir.Value {
		return w.receiver(w.valuePlace(w.Get(w.variable(param), false)), path, method.object, pos)
	})
}

// wrapper builds a function of the leading parameters and then those of method,
// which calls method on what receiver evaluates.
func (u *unit) wrapper(method instance, leading []*types.Var, parent *ir.Func, pos token.Pos, receiver func(*lowerer) ir.Value) *ir.Func {
	inner := method.sig
	params := slices.AppendSeq(leading, inner.Params().Variables())
	sig := types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), inner.Results(), inner.Variadic())
	fn := u.pkg.NewFunc(ir.Wrapper, method.object, sig, parent)
	fn.Pos, fn.End = pos, pos

	w := u.begin(fn, nil)
	for i, param := range params {
		w.Param(i, w.newVar(param))
	}
	w.push(receiver(w))
	for v := len(leading); v < len(params); v++ {
		w.push(w.Get(ir.VarID(v), false))
	}
	if call := w.callMethod(ir.Now, method, w.pop(0)); sig.Results().Len() > 0 {
		w.spread(call)
	}
	w.terminate(ir.OpReturn, w.pop(0)...)
	w.finish()
	return fn
}
