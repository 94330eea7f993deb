package lower

import (
	"go/ast"
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
)

// call lowers a call or a conversion.
func (l *lowerer) call(e *ast.CallExpr, mode ir.Mode) ir.Value {
	reads, mark := len(l.pending), len(l.stack)
	fun := ast.Unparen(e.Fun)
	name := l.withoutTypeArgs(fun)
	var sel *types.Selection
	selector, qualified := name.(*ast.SelectorExpr)
	if qualified {
		sel = l.info.Selections[selector]
	}
	var object types.Object
	id := identOf(name)
	if id != nil && sel == nil {
		object = l.info.Uses[id]
	}

	var call ir.Value
	switch fn, declared := object.(*types.Func); {
	case declared:
		callee := l.instance(id, fn)
		l.pushArguments(e, callee.sig)
		call = l.Call(mode, l.resultType(callee.sig, mode), fn, callee.typeArgs, l.pop(mark)...)
	case sel != nil && sel.Kind() == types.MethodVal:
		fn = sel.Obj().(*types.Func)
		l.push(l.receiver(l.locate(selector.X), sel.Index(), fn, id.Pos()))
		method := l.instance(id, fn)
		l.pushArguments(e, method.sig)
		call = l.callMethod(mode, method, l.pop(mark))
	case sel == nil && l.isBuiltinOrType(object, fun):
		tv := l.info.Types[e]
		if tv.Value != nil {
			l.Pos = e.Pos()
			return l.folded(e, tv.Value, tv.Type)
		}
		builtin, ok := object.(*types.Builtin)
		if !ok {
			return l.conversion(e, l.pkg.TypeID(tv.Type))
		}
		if call = l.builtin(builtin.Name(), e, tv.Type, mode); l.dead || !l.fn.Instr(call).Op().IsCall() || builtin.Pkg() == types.Unsafe {
			return call // the compiler treats those of unsafe as operators, which have no order
		}
	default:
		callee := l.expr(fun)
		sig := l.anyTerm(l.typeOf(callee)).(*types.Signature)
		l.push(callee)
		l.pushArguments(e, sig)
		call = l.CallValue(mode, l.resultType(sig, mode), l.pop(mark)...)
	}
	l.noteCall(call, reads)
	return call
}

// isBuiltinOrType classifies fun, which names object unless that is nil.
func (l *lowerer) isBuiltinOrType(object types.Object, fun ast.Expr) bool {
	switch object.(type) {
	case *types.Builtin, *types.TypeName:
		return true
	case nil:
		return l.info.Types[fun].IsType()
	}
	return false
}

func (l *lowerer) conversion(e *ast.CallExpr, to ir.TypeID) ir.Value {
	if l.isNil(e.Args[0]) {
		return l.exprAs(e.Args[0], to)
	}
	start := l.here()
	x := l.expr(e.Args[0])
	l.Pos = e.Lparen
	if l.pkg.Kind(to).IsFloat() { // even to its own type it rounds, which forbids fusing
		return l.Emit(ir.OpConvert, to, x)
	}
	converted := l.convert(x, to)
	if l.kindOf(x) == ir.KindSlice && l.kindOf(converted) != ir.KindSlice { // it reads the elements
		l.noteRead(converted, start, converted)
	}
	return converted
}

func (l *lowerer) resultType(sig *types.Signature, mode ir.Mode) ir.TypeID {
	switch results := sig.Results(); {
	case mode != ir.Now || results.Len() == 0:
		return ir.NoType
	case results.Len() == 1:
		return l.pkg.TypeID(results.At(0).Type())
	default:
		return l.pkg.TypeID(results)
	}
}

// pushArguments pushes one value for each parameter of sig.
func (l *lowerer) pushArguments(e *ast.CallExpr, sig *types.Signature) {
	mark, params := len(l.stack), sig.Params()
	fixed := params.Len()
	var rest, restElem ir.TypeID
	if sig.Variadic() && !e.Ellipsis.IsValid() {
		fixed--
		rest = l.pkg.TypeID(params.At(fixed).Type())
		restElem = l.elemType(l.anyTerm(rest))
	}
	l.pushValues(e.Args, l.countArguments(e), func(i int) ir.TypeID {
		if i < fixed {
			return l.pkg.TypeID(params.At(i).Type())
		}
		return restElem
	})
	l.Pos = e.Lparen
	if rest != ir.NoType {
		l.push(l.sliceOf(rest, l.pop(mark+fixed)))
	}
}

// countArguments counts each result of g in f(g()).
func (l *lowerer) countArguments(e *ast.CallExpr) int {
	if len(e.Args) == 1 {
		if inner, ok := ast.Unparen(e.Args[0]).(*ast.CallExpr); ok {
			if tuple, ok := l.info.Types[inner].Type.(*types.Tuple); ok {
				return tuple.Len()
			}
		}
	}
	return len(e.Args)
}

func (l *lowerer) sliceOf(t ir.TypeID, elems []ir.Value) ir.Value {
	if len(elems) == 0 {
		return l.Zero(t)
	}
	return l.Composite(t, nil, elems)
}
