package lower

import (
	"go/ast"
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
)

var builtins = func() map[string]ir.Builtin {
	byName := map[string]ir.Builtin{}
	for b := range ir.NumBuiltins {
		byName[b.String()] = b
	}
	return byName
}()

// builtin lowers a call, of type result, of a built-in function.
func (l *lowerer) builtin(name string, e *ast.CallExpr, result types.Type, mode ir.Mode) ir.Value {
	t := ir.NoType
	if mode == ir.Now && !is[*types.Tuple](result) {
		t = l.pkg.TypeID(result)
	}
	mark := len(l.stack)
	switch name {
	case "len", "cap":
		op := ir.OpLen
		if name == "cap" {
			op = ir.OpCap
		}
		x := l.expr(e.Args[0])
		l.Pos = e.Lparen
		return l.Emit(op, t, x)

	case "min", "max":
		op := ir.OpMin
		if name == "max" {
			op = ir.OpMax
		}
		l.pushValues(e.Args, l.countArguments(e), func(int) ir.TypeID { return t })
		l.Pos = e.Lparen
		args := l.pop(mark)
		best := args[0]
		for _, arg := range args[1:] {
			best = l.Emit(op, t, best, arg)
		}
		return best

	case "new":
		if !l.info.Types[e.Args[0]].IsType() {
			l.push(l.exprAs(e.Args[0], l.pkg.TypeID(ir.Pointee(result))))
		}
		l.Pos = e.Lparen
		return l.Emit(ir.OpAlloc, t, l.pop(mark)...)

	case "make":
		return l.makeCall(e, t)

	case "append":
		l.pushAppend(e, t)

	case "Alignof", "Offsetof", "Sizeof": // the operand is not evaluated

	default:
		// The type checker records the signature that fits this call.
		params := l.info.Types[e.Fun].Type.(*types.Signature).Params()
		l.pushValues(e.Args, params.Len(), func(i int) ir.TypeID { return l.pkg.TypeID(params.At(i).Type()) })
	}

	l.Pos = e.Lparen
	if name == "panic" && mode == ir.Now {
		l.terminate(ir.OpPanic, l.pop(mark)...)
		return ir.NoValue
	}
	return l.CallBuiltin(mode, t, builtins[name], l.pop(mark)...)
}

func (l *lowerer) makeCall(e *ast.CallExpr, t ir.TypeID) ir.Value {
	mark := len(l.stack)
	for _, size := range e.Args[1:] {
		l.push(l.expr(size))
	}
	op := ir.OpMakeSlice
	switch l.anyTerm(t).(type) {
	case *types.Map:
		op = ir.OpMakeMap
	case *types.Chan:
		op = ir.OpMakeChan
	}
	l.Pos = e.Lparen
	return l.Emit(op, t, l.pop(mark)...)
}

// pushAppend pushes the slice, of type t, and one value with all that is added to it.
func (l *lowerer) pushAppend(e *ast.CallExpr, t ir.TypeID) {
	if e.Ellipsis.IsValid() {
		l.push(l.exprAs(e.Args[0], t))
		if l.isNil(e.Args[1]) {
			l.push(l.Zero(t))
		} else {
			l.push(l.expr(e.Args[1]))
		}
		return
	}
	mark, core := len(l.stack), l.anyTerm(t)
	elem := l.elemType(core)
	l.pushValues(e.Args, l.countArguments(e), func(i int) ir.TypeID {
		if i == 0 {
			return t
		}
		return elem
	})
	l.Pos = e.Lparen
	l.push(l.sliceOf(l.pkg.TypeID(core), l.pop(mark+1)))
}
