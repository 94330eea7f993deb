package lower

import (
	"go/ast"
	"go/token"

	"github.com/sparseflow/sparseflow/internal/frontend/refine"
	"github.com/sparseflow/sparseflow/ir"
)

// condition evaluates e and continues at yes or at no.
func (l *lowerer) condition(e ast.Expr, yes, no label) {
	switch e := e.(type) {
	case *ast.ParenExpr:
		l.condition(e.X, yes, no)
		return
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			l.condition(e.X, no, yes)
			return
		}
	case *ast.BinaryExpr:
		// A constant's operands have no final types, so it is not taken apart.
		if (e.Op == token.LAND || e.Op == token.LOR) && l.info.Types[e].Value == nil {
			l.shortCircuit(e, yes, no, func() { l.condition(e.Y, yes, no) })
			return
		}
	}
	l.branch(l.expr(e), yes, no)
}

// shortCircuit lowers the left side of && or ||, and calls right where the
// right side is needed. Otherwise it continues at yes or at no.
func (l *lowerer) shortCircuit(e *ast.BinaryExpr, yes, no label, right func()) {
	mark, before, undecided := len(l.pending), l.firstCall, l.newLabel()
	if e.Op == token.LAND {
		l.condition(e.X, undecided, no)
	} else {
		l.condition(e.X, yes, undecided)
	}
	l.place(undecided)

	// The left side's calls come before the right side's reads.
	l.settle(mark)
	first := l.firstCall
	l.firstCall = before
	right()
	l.settle(mark)
	if first != ir.NoValue {
		l.firstCall = first
	}
}

// logical lowers && or || for its value.
func (l *lowerer) logical(e *ast.BinaryExpr, t ir.TypeID) ir.Value {
	result, done := l.newTemp(t), l.newLabel()
	l.Pos = e.OpPos
	l.Declare(result, l.convert(l.Const(ir.BoolType, ir.Bool(e.Op == token.LOR)), t))
	l.logicals++
	l.shortCircuit(e, done, done, func() { l.Set(result, l.exprAs(e.Y, t)) })
	l.logicals--
	l.Pos = e.OpPos
	l.place(done)
	return l.Get(result, false)
}

// branch ends the block on cond, and refines the variables that cond has just read.
func (l *lowerer) branch(cond ir.Value, yes, no label) {
	holds := edge{assumed: refine.IfTrue(l.fn.Instr(cond))}
	l.fork(cond, yes, holds, no, edge{assumed: holds.assumed.Negated()})
	if l.logicals == 0 { // the condition is the whole of its statement
		l.checksDone()
	}
}

func (l *lowerer) fork(cond ir.Value, yes label, ifTrue edge, no label, ifFalse edge) {
	l.If(l.convert(cond, l.boolTypeFor(cond)), ir.NoBlock, ir.NoBlock)
	ifTrue.slot, ifFalse.slot = 0, 1
	l.leave(yes, ifTrue)
	l.leave(no, ifFalse)
}

// boolTypeFor is the type of cond, unless that is a type parameter.
func (l *lowerer) boolTypeFor(cond ir.Value) ir.TypeID {
	if l.kindOf(cond) == ir.KindBool {
		return l.typeOf(cond)
	}
	return ir.BoolType
}
