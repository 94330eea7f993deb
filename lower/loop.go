package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/sparseflow/sparseflow/internal/frontend/refine"
	"github.com/sparseflow/sparseflow/ir"
)

func (l *lowerer) forStmt(s *ast.ForStmt, name string) {
	l.stmt(s.Init, "")
	l.revive()
	l.Pos = s.For
	head, next, done := l.loopHead(), l.newLabel(), l.newLabel()
	if s.Cond != nil {
		body := l.newLabel()
		l.condition(s.Cond, body, done)
		l.place(body)
	}
	l.within(target{name, done, next, noLabel}, s.Body.List)
	l.Pos = s.Body.Rbrace
	l.place(next)
	if !l.dead {
		block, last := l.Block(), l.fn.Last(l.Block())
		l.stmt(s.Post, "")
		end := l.Block()

		// Only now is it known which variables have their address taken.
		if l.SetStart(block); last != ir.NoValue {
			l.SetAfter(last)
		}
		l.renewLoopVars(s)
		l.SetEnd(end)
		l.jumpBack(head)
	}
	l.place(done)
}

// renewLoopVars gives the next trip its own copies, where a program could tell.
func (l *lowerer) renewLoopVars(s *ast.ForStmt) {
	init, ok := s.Init.(*ast.AssignStmt)
	if !ok || init.Tok != token.DEFINE || !l.perIteration(s.For) {
		return
	}
	for _, e := range init.Lhs {
		object, _ := l.info.Defs[e.(*ast.Ident)].(*types.Var)
		if v, declared := l.varIDs[object]; declared && l.inMemory(v) {
			l.Pos = e.Pos()
			l.Declare(v, l.Get(v, false))
		}
	}
}

func isBlank(e ast.Expr) bool {
	id, ok := ast.Unparen(e).(*ast.Ident)
	return e == nil || ok && id.Name == "_"
}

// rangeLoop is a range statement in the making.
type rangeLoop struct {
	*ast.RangeStmt
	name string
	done label
}

func (l *lowerer) rangeStmt(s *ast.RangeStmt, name string) {
	// Go does not evaluate an array whose length is all that it needs. The compiler
	// does if there is a second variable, even a blank one.
	x, typ := ir.NoValue, l.info.TypeOf(s.X)
	id := l.pkg.TypeID(typ)
	if s.Value != nil || !l.hasConstantLen(s.X, typ) {
		p := l.locate(s.X)
		x, id = l.load(p), p.typ
	}
	core := l.anyTerm(id)
	if pointer, ok := core.(*types.Pointer); ok {
		core = ir.CoreType(pointer.Elem())
	}
	l.sequencePoint()
	if s.Tok == token.DEFINE && !l.perIteration(s.For) {
		for _, e := range [...]ast.Expr{s.Key, s.Value} {
			if !isBlank(e) {
				l.declareZero(l.info.Defs[e.(*ast.Ident)].(*types.Var))
			}
		}
	}

	l.Pos = s.Range
	loop := rangeLoop{s, name, l.newLabel()}
	switch core := core.(type) {
	case *types.Array:
		l.countUp(loop, l.number(core.Len(), ir.IntType), x, l.elemType(core))
	case *types.Slice:
		l.countUp(loop, l.Emit(ir.OpLen, ir.IntType, x), x, l.elemType(core))
	case *types.Map:
		l.iterate(loop, x, l.pkg.TypeID(core.Key()), l.pkg.TypeID(core.Elem()))
	case *types.Chan:
		head := l.loopHead()
		value, ok := l.EmitCommaOK(ir.OpRecv, l.chanElem(x), x)
		l.enterIf(ok, edge{}, loop.done)
		l.trip(loop, value, ir.NoValue)
		l.jumpBack(head)
	case *types.Signature:
		l.rangeFunc(loop, x, core)
	case *types.Basic:
		if core.Info()&types.IsString != 0 {
			l.iterate(loop, x, ir.IntType, ir.TypeID(types.Rune))
		} else {
			l.countUp(loop, x, ir.NoValue, ir.NoType)
		}
	}
	l.place(loop.done)
}

// hasConstantLen reports whether e, of type t, is an array or a pointer to one,
// and holds no call or receive.
func (l *lowerer) hasConstantLen(e ast.Expr, t types.Type) bool {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if !is[*types.Array](t.Underlying()) {
		return false
	}
	constant := true
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.UnaryExpr:
			constant = constant && n.Op != token.ARROW
		case *ast.CallExpr:
			if l.info.Types[n].Value != nil {
				return false
			}
			constant = constant && l.info.Types[n.Fun].IsType()
		}
		return constant
	})
	return constant
}

// enterIf goes on where cond holds, and otherwise at a label.
func (l *lowerer) enterIf(cond ir.Value, holds edge, otherwise label) {
	body := l.newLabel()
	l.fork(cond, body, holds, otherwise, edge{})
	l.place(body)
}

// countUp ranges from 0 to limit, over the elements of x if the loop wants them.
func (l *lowerer) countUp(loop rangeLoop, limit, x ir.Value, elem ir.TypeID) {
	t := l.typeOf(limit)
	counter := l.newTemp(t)
	l.Declare(counter, l.number(0, t))
	head := l.loopHead()
	i := l.Get(counter, false)
	var holds edge
	if l.pkg.Kind(t).IsInteger() {
		holds.assumed.Add(refine.Assumption{Var: counter, X: i, Y: limit, Relation: ir.OpLt})
	}
	l.enterIf(l.Emit(ir.OpLt, ir.BoolType, i, limit), holds, loop.done)

	i, value := l.Get(counter, false), ir.NoValue
	switch {
	case isBlank(loop.Value):
	case is[*types.Array](l.anyTerm(l.typeOf(x))):
		value = l.Emit(ir.OpIndex, elem, x, i)
		l.MarkImplicit(value)
	default:
		address := l.Emit(ir.OpIndexAddr, l.pkg.PointerTo(elem), x, i)
		l.MarkImplicit(address)
		value = l.Emit(ir.OpLoad, elem, address)
	}
	l.trip(loop, i, value)
	if !l.dead {
		l.Set(counter, l.Emit(ir.OpAdd, t, i, l.number(1, t)))
		l.jumpBack(head)
	}
}

// iterate ranges over a map or a string.
func (l *lowerer) iterate(loop rangeLoop, x ir.Value, keyType, valueType ir.TypeID) {
	iterator := l.Emit(ir.OpRange, ir.TypeID(types.UnsafePointer), x)
	head := l.loopHead()
	next := l.Emit(ir.OpNext, ir.BoolType, iterator)
	l.enterIf(next, edge{}, loop.done)
	key, value := ir.NoValue, ir.NoValue
	if !isBlank(loop.Key) {
		key = l.EmitIndexed(ir.OpExtract, keyType, 0, next)
	}
	if !isBlank(loop.Value) {
		value = l.EmitIndexed(ir.OpExtract, valueType, 1, next)
	}
	l.trip(loop, key, value)
	l.jumpBack(head)
}

// trip assigns the loop's variables and lowers its body, up to where continue goes.
func (l *lowerer) trip(loop rangeLoop, key, value ir.Value) {
	places := [2]place{blank, blank}
	for i, e := range [...]ast.Expr{loop.Key, loop.Value} {
		switch {
		case isBlank(e):
		case loop.Tok == token.DEFINE && !l.perIteration(loop.For):
			places[i] = l.variablePlace(l.info.Defs[e.(*ast.Ident)].(*types.Var), e.Pos())
		default:
			places[i] = l.target(e, loop.Tok)
		}
	}
	l.store(places[0], key)
	l.store(places[1], value)

	next := l.newLabel()
	l.within(target{loop.name, loop.done, next, noLabel}, loop.Body.List)
	l.Pos = loop.Range
	l.place(next)
}
