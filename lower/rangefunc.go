package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
)

// loopBody is the state of the yield function that the body of a range over a
// function becomes. To jump out of the loop, it stores the jump's number in
// exit and returns false; once the iterator has returned, the parent jumps.
type loopBody struct {
	exit  *types.Var
	jumps []ast.Stmt // jump n is jumps[n-1]
}

func (l *lowerer) rangeFunc(loop rangeLoop, iterator ir.Value, sig *types.Signature) {
	body := &loopBody{exit: types.NewVar(token.NoPos, nil, "", types.Typ[types.Int])}
	exit := l.declareZero(body.exit)
	if results := l.fn.Sig.Results(); l.loopBody == nil && l.results == nil && results.Len() > 0 {
		temps := make([]*types.Var, results.Len()) // for a return in the body
		for i := range temps {
			temps[i] = types.NewVar(token.NoPos, nil, "", results.At(i).Type())
		}
		l.declareResults(temps)
		defer func() { l.results = nil }()
	}

	yieldType := l.pkg.TypeID(sig.Params().At(0).Type())
	yieldSig := l.anyTerm(yieldType).(*types.Signature)
	yield := l.closure(ir.RangeBody, yieldSig, loop.Body, func(inner *lowerer) {
		inner.loopBody = body
		inner.yieldFunction(loop)
	})
	l.Pos = loop.Range
	l.CallValue(ir.Now, ir.NoType, iterator, l.convert(yield, yieldType))

	for i, jump := range body.jumps {
		l.Pos = jump.Pos()
		other := l.newLabel()
		l.enterIf(l.Emit(ir.OpEq, ir.BoolType, l.Get(exit, false), l.number(int64(i+1), ir.IntType)), edge{}, other)
		l.stmt(jump, "")
		l.place(other)
	}
}

func (l *lowerer) yieldFunction(loop rangeLoop) {
	values := [2]ir.Value{ir.NoValue, ir.NoValue}
	var params [2]ir.VarID
	n := l.fn.Sig.Params().Len()
	for i := range n {
		params[i] = l.newTemp(l.pkg.TypeID(l.fn.Sig.Params().At(i).Type()))
		l.Param(i, params[i])
	}
	for i := range n {
		values[i] = l.Get(params[i], false)
	}
	loop.done = l.newLabel()
	l.trip(loop, values[0], values[1])
	l.yieldResult(true)
	l.place(loop.done)
	l.yieldResult(false)
}

func (l *lowerer) yieldResult(goOn bool) {
	if !l.dead {
		l.terminate(ir.OpReturn, l.Const(l.pkg.TypeID(l.fn.Sig.Results().At(0).Type()), ir.Bool(goOn)))
	}
}

func (l *lowerer) leaveLoopBody(jump ast.Stmt) {
	body := l.loopBody
	body.jumps = append(body.jumps, jump)
	l.setVar(l.variable(body.exit), l.number(int64(len(body.jumps)), ir.IntType))
	l.yieldResult(false)
}
