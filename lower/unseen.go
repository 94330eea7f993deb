package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
)

var noSignature = types.NewSignatureType(nil, nil, nil, nil, nil, false)

// abandon leaves fn, whose code is node, and the closures in it without bodies.
func (u *unit) abandon(fn *ir.Func, node ast.Node) {
	fn.Discard()
	ast.Inspect(node, func(inner ast.Node) bool {
		if literal, ok := inner.(*ast.FuncLit); ok && inner != node {
			u.abandonNested(fn, literal)
			return false
		}
		return true
	})
}

func (u *unit) abandonNested(parent *ir.Func, node ast.Node) {
	fn := u.pkg.NewFunc(ir.Literal, nil, noSignature, parent)
	fn.Pos, fn.End = node.Pos(), node.End()
	u.abandon(fn, node)
}

// lostClosure lowers a literal that does not compile as a value that unseen code
// makes. That code gets the address of every variable in scope, since the names
// in the literal may be the very thing that is wrong.
func (l *lowerer) lostClosure(e *ast.FuncLit, sig *types.Signature) ir.Value {
	l.abandonNested(l.fn, e)
	l.Pos = e.Pos()
	mark, global := len(l.stack), l.pkg.Types.Scope()
	innermost := global.Innermost(e.Pos() - 1) // the literal opens a scope of its own
	for scope := innermost; scope != nil && scope != global; scope = scope.Parent() {
		for _, name := range scope.Names() {
			_, visible := scope.LookupParent(name, e.Pos())
			if v, ok := visible.(*types.Var); ok && v.Parent() == scope {
				l.push(l.varAddress(l.variable(v)))
			}
		}
	}
	return l.callUnseen(sig, l.pop(mark))
}

// callUnseen calls a function without a body. Result is nil if it returns nothing.
func (l *lowerer) callUnseen(result types.Type, args []ir.Value) ir.Value {
	var params, results []*types.Var
	for _, arg := range args {
		params = append(params, types.NewParam(token.NoPos, nil, "", l.pkg.Type(l.typeOf(arg))))
	}
	if result != nil {
		results = append(results, types.NewParam(token.NoPos, nil, "", result))
	}
	sig := types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), types.NewTuple(results...), false)
	return l.Call(ir.Now, l.resultType(sig, ir.Now), types.NewFunc(token.NoPos, l.pkg.Types, "$unseen", sig), nil, args...)
}
