package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
)

// expr evaluates e. For a call with several results it returns the tuple.
func (l *lowerer) expr(e ast.Expr) ir.Value {
	// These are most expressions, and need no look-up of their type.
	switch e := e.(type) {
	case *ast.Ident:
		return l.named(e, e, l.info.Uses[e])
	case *ast.ParenExpr:
		return l.expr(e.X)
	case *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		return l.load(l.locate(e))
	case *ast.IndexListExpr:
		return l.expr(e.X)
	case *ast.CallExpr:
		return l.call(e, ir.Now)
	}

	tv := l.info.Types[e]
	if tv.Value != nil {
		l.Pos = e.Pos()
		return l.folded(e, tv.Value, tv.Type)
	}
	switch e := e.(type) {
	case *ast.BinaryExpr:
		return l.binary(e, l.pkg.TypeID(tv.Type))
	case *ast.UnaryExpr:
		return l.unary(e, l.pkg.TypeID(tv.Type))
	case *ast.CompositeLit:
		return l.composite(e, l.pkg.TypeID(tv.Type))
	case *ast.SliceExpr:
		return l.slice(e, l.pkg.TypeID(tv.Type))
	case *ast.TypeAssertExpr:
		x := l.expr(e.X)
		l.Pos = e.Lparen
		return l.Emit(ir.OpTypeAssert, l.pkg.TypeID(tv.Type), x)
	case *ast.FuncLit:
		if l.lost[e] {
			return l.lostClosure(e, tv.Type.(*types.Signature))
		}
		return l.closure(ir.Literal, tv.Type.(*types.Signature), e, func(inner *lowerer) { inner.function(e.Body) })
	}
	panic(fmt.Sprintf("unexpected expression %T", e))
}

// exprAs evaluates e and converts it as an assignment to type t does.
func (l *lowerer) exprAs(e ast.Expr, t ir.TypeID) ir.Value {
	if t == ir.NoType {
		return l.expr(e)
	}
	if l.isNil(e) {
		l.Pos = e.Pos()
		return l.Zero(t)
	}
	if c, ok := l.intLiteral(e, t); ok {
		l.Pos = e.Pos()
		return l.Const(t, c)
	}
	return l.convert(l.expr(e), t)
}

func (l *lowerer) isNil(e ast.Expr) bool {
	id, ok := ast.Unparen(e).(*ast.Ident)
	if ok && id.Name == "nil" {
		_, ok = l.info.Uses[id].(*types.Nil)
		return ok
	}
	return false
}

// named evaluates e, which is the identifier id, perhaps after a package name.
func (l *lowerer) named(e ast.Expr, id *ast.Ident, object types.Object) ir.Value {
	l.Pos = id.Pos()
	switch object := object.(type) {
	case *types.Var:
		return l.getVar(l.variable(object))
	case *types.Const:
		return l.folded(id, object.Val(), l.info.Types[e].Type)
	case *types.Func:
		fn := l.instance(id, object)
		return l.FuncValue(l.pkg.TypeID(fn.sig), object, fn.typeArgs)
	case *types.Nil:
		return l.Zero(l.pkg.TypeID(object.Type()))
	}
	panic("unexpected name " + id.Name)
}

// identOf returns the identifier that e is or ends in, or nil.
func identOf(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	}
	return nil
}

var binaryOps = [...]ir.Op{
	token.ADD: ir.OpAdd, token.SUB: ir.OpSub, token.MUL: ir.OpMul, token.QUO: ir.OpDiv, token.REM: ir.OpRem,
	token.AND: ir.OpAnd, token.OR: ir.OpOr, token.XOR: ir.OpXor, token.AND_NOT: ir.OpAndNot,
	token.SHL: ir.OpShl, token.SHR: ir.OpShr,
	token.ADD_ASSIGN: ir.OpAdd, token.SUB_ASSIGN: ir.OpSub, token.MUL_ASSIGN: ir.OpMul, token.QUO_ASSIGN: ir.OpDiv,
	token.REM_ASSIGN: ir.OpRem, token.AND_ASSIGN: ir.OpAnd, token.OR_ASSIGN: ir.OpOr, token.XOR_ASSIGN: ir.OpXor,
	token.AND_NOT_ASSIGN: ir.OpAndNot, token.SHL_ASSIGN: ir.OpShl, token.SHR_ASSIGN: ir.OpShr,
	token.INC: ir.OpAdd, token.DEC: ir.OpSub,
	token.EQL: ir.OpEq, token.NEQ: ir.OpNe, token.LSS: ir.OpLt, token.LEQ: ir.OpLe, token.GTR: ir.OpGt, token.GEQ: ir.OpGe,
}

func (l *lowerer) binary(e *ast.BinaryExpr, t ir.TypeID) ir.Value {
	if e.Op == token.LAND || e.Op == token.LOR {
		return l.logical(e, t)
	}
	op := binaryOps[e.Op]
	if !op.IsComparison() {
		x := l.exprAs(e.X, t)
		y := l.rightOperand(op, e.Y, t)
		l.Pos = e.OpPos
		return l.Emit(op, t, x, y)
	}

	if l.isNil(e.X) {
		return l.compare(op, t, l.expr(e.Y), e.X, e.OpPos)
	}
	return l.compare(op, t, l.expr(e.X), e.Y, e.OpPos)
}

// rightOperand evaluates the y of "x op y", where x has type t.
func (l *lowerer) rightOperand(op ir.Op, y ast.Expr, t ir.TypeID) ir.Value {
	if op != ir.OpShl && op != ir.OpShr {
		return l.exprAs(y, t)
	}
	if count := l.info.Types[y].Value; count != nil { // it may be written 1.0, or exceed int
		l.Pos = y.Pos()
		return l.folded(y, count, types.Typ[types.Uint64])
	}
	return l.expr(y)
}

// compare evaluates other and compares x with it, in a type that holds both.
func (l *lowerer) compare(op ir.Op, result ir.TypeID, x ir.Value, other ast.Expr, pos token.Pos) ir.Value {
	var y ir.Value
	if l.isNil(other) {
		y = l.exprAs(other, l.typeOf(x))
	} else {
		y = l.expr(other)
	}
	l.Pos = pos
	if tx, ty := l.typeOf(x), l.typeOf(y); tx != ty {
		if types.AssignableTo(l.pkg.Type(ty), l.pkg.Type(tx)) {
			y = l.convert(y, tx)
		} else {
			x = l.convert(x, ty)
		}
	}
	if l.pkg.Kind(result) != ir.KindBool {
		return l.convert(l.Emit(op, ir.BoolType, x, y), result)
	}
	return l.Emit(op, result, x, y)
}

func (l *lowerer) unary(e *ast.UnaryExpr, t ir.TypeID) ir.Value {
	op := ir.OpNot
	switch e.Op {
	case token.AND:
		if literal, ok := ast.Unparen(e.X).(*ast.CompositeLit); ok {
			x := l.expr(literal)
			l.Pos = e.OpPos
			return l.Emit(ir.OpAlloc, t, x)
		}
		p := l.locate(e.X)
		address := l.address(p)
		if p.root == rootPointer && p.last == noStep { // &*p panics on nil
			l.Emit(ir.OpLoad, p.typ, address)
		}
		return l.convert(address, t)
	case token.ARROW:
		value, _ := l.receive(e, false)
		return value
	case token.ADD:
		return l.exprAs(e.X, t)
	case token.SUB:
		op = ir.OpNeg
	case token.XOR:
		op = ir.OpCom
	}
	x := l.exprAs(e.X, t)
	l.Pos = e.OpPos
	return l.Emit(op, t, x)
}

func (l *lowerer) chanElem(channel ir.Value) ir.TypeID {
	return l.pkg.TypeID(l.anyTerm(l.typeOf(channel)).(*types.Chan).Elem())
}

func (l *lowerer) receive(e *ast.UnaryExpr, commaOK bool) (value, ok ir.Value) {
	mark := len(l.pending)
	channel := l.expr(e.X)
	l.Pos = e.OpPos
	if commaOK {
		value, ok = l.EmitCommaOK(ir.OpRecv, l.chanElem(channel), channel)
	} else {
		value = l.Emit(ir.OpRecv, l.chanElem(channel), channel)
	}
	l.noteCall(value, mark)
	return value, ok
}

func (l *lowerer) slice(e *ast.SliceExpr, t ir.TypeID) ir.Value {
	var x ir.Value
	if p := l.locate(e.X); is[*types.Array](l.core(p.typ)) {
		x = l.address(p)
	} else {
		x = l.load(p)
	}
	bounds := [3]ir.Value{ir.NoValue, ir.NoValue, ir.NoValue}
	for i, bound := range [...]ast.Expr{e.Low, e.High, e.Max} {
		if bound != nil {
			bounds[i] = l.expr(bound)
		}
	}
	l.Pos = e.Lbrack
	l.indexed = true
	return l.Slice(t, x, bounds)
}

// pushValues pushes n values, from n expressions or from one with n results.
// Value i is converted to typeAt(i), unless that is NoType.
func (l *lowerer) pushValues(list []ast.Expr, n int, typeAt func(i int) ir.TypeID) {
	if len(list) == n {
		for i, e := range list {
			l.push(l.exprAs(e, typeAt(i)))
		}
		return
	}
	mark := len(l.stack)
	l.pushResults(list[0])
	for i := range n {
		if t := typeAt(i); t != ir.NoType {
			l.stack[mark+i] = l.convert(l.stack[mark+i], t)
		}
	}
}

// pushResults pushes the results of a call or of a comma-ok expression.
func (l *lowerer) pushResults(e ast.Expr) {
	var value, ok ir.Value
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		value, ok = l.receive(e, true)
	case *ast.IndexExpr:
		p := l.locate(e)
		l.Pos = p.pos
		value, ok = l.EmitCommaOK(ir.OpLookup, p.typ, p.base, p.key)
		l.noteRead(value, p.start, p.end)
	case *ast.TypeAssertExpr:
		x := l.expr(e.X)
		l.Pos = e.Lparen
		value, ok = l.EmitCommaOK(ir.OpTypeAssert, l.pkg.TypeID(l.info.TypeOf(e.Type)), x)
	default:
		l.spread(l.expr(e))
		return
	}
	l.push(value)
	l.push(ok)
}

// spread pushes the components of a tuple, or any other value whole.
func (l *lowerer) spread(v ir.Value) {
	tuple, ok := l.fn.Instr(v).Type().(*types.Tuple)
	if !ok {
		l.push(v)
		return
	}
	for i := range tuple.Len() {
		l.push(l.EmitIndexed(ir.OpExtract, l.pkg.TypeID(tuple.At(i).Type()), i, v))
	}
}
