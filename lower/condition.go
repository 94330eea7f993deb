package lower

import (
	"go/ast"
	"go/token"
	"slices"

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
	l.shortCircuit(e, done, done, func() { l.Set(result, l.exprAs(e.Y, t)) })
	l.Pos = e.OpPos
	l.place(done)
	return l.Get(result, false)
}

// branch ends the block on cond, and refines the variables that cond has just read.
func (l *lowerer) branch(cond ir.Value, yes, no label) {
	var holds edge
	in := l.fn.Instr(cond)
	if in.Kind() == ir.KindBool && l.isRefinable(in) {
		holds.add(assumption{in.Var(), cond, ir.NoValue, ir.OpEq})
		in = l.declaredAs(in)
	}
	if in.Op().IsComparison() {
		x, y := in.Arg(0), in.Arg(1)
		l.assume(&holds, y, in.Op().Swap(), x)
		l.assume(&holds, x, in.Op(), y)
	}
	l.fork(cond, yes, holds, no, holds.negated())
}

// maxLookBack bounds the instructions between a comparison and a branch on its variable.
const maxLookBack = 64

// declaredAs returns the comparison in "ok := x < y; if ok", given the read of
// ok, if all three are in one block and no variable has been assigned since.
// Otherwise it returns the read. Only a new variable will do: code further on
// may yet take the address of an older one.
func (l *lowerer) declaredAs(read ir.Instr) ir.Instr {
	value, in := read, read
	for range maxLookBack {
		if in.Prev() == ir.NoValue {
			break
		}
		switch in = l.fn.Instr(in.Prev()); {
		case in.Op() == ir.OpSet && !in.Declares():
			return read
		case in.Op() == ir.OpSet && in.Var() == read.Var():
			value = in.Arg(0)
		case value.Op().IsComparison() && in.Value() == slices.Min(value.Args()):
			return value
		}
	}
	return read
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

func (l *lowerer) isRefinable(in ir.Instr) bool {
	return in.Op() == ir.OpGet && in.IsRead() && !l.inMemory(in.Var())
}

// assume notes on e that "x relation y" holds, if that says something about a
// variable. Equal floats can differ (0 and -0) and a false "<" may mean NaN, so
// whatever may hold a float is left alone.
func (l *lowerer) assume(e *edge, x ir.Instr, relation ir.Op, y ir.Instr) {
	if !l.isRefinable(x) {
		return
	}
	switch k := x.Kind(); {
	case k == ir.KindInterface && y.Op() != ir.OpConst:
	case k.IsInteger(), k == ir.KindBool, k == ir.KindString, k.IsNilable():
		e.add(assumption{x.Var(), x.Value(), y.Value(), relation})
	}
}

func (e *edge) add(a assumption) {
	e.assumed[e.numAssumed] = a
	e.numAssumed++
}

func (e *edge) negated() edge {
	opposite := *e
	for i := range e.numAssumed {
		opposite.assumed[i].relation = e.assumed[i].relation.Negate()
	}
	return opposite
}
