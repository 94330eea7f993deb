package lower

import (
	"go/ast"
	"go/types"

	"github.com/sparseflow/sparseflow/internal/frontend/refine"
	"github.com/sparseflow/sparseflow/ir"
)

// clauses holds the labels of a switch or a select: one for each clause, and
// then the one after the statement. All tests are lowered before any body.
type clauses struct {
	first label
	count int
	name  string
}

func (l *lowerer) newClauses(body *ast.BlockStmt, name string) clauses {
	c := clauses{l.newLabel(), len(body.List), name}
	for range c.count {
		l.newLabel()
	}
	return c
}

func (c clauses) at(i int) label { return c.first + label(i) }
func (c clauses) done() label    { return c.at(c.count) }

func (l *lowerer) clauseBody(c clauses, i int, body []ast.Stmt) {
	l.within(target{c.name, c.done(), noLabel, c.at(i + 1)}, body)
	l.goTo(c.done())
}

// testCases calls test for each case expression in order, which continues at
// match or at miss. When all miss, control goes to the default clause or on.
func (l *lowerer) testCases(c clauses, body *ast.BlockStmt, test func(clause int, e ast.Expr, miss label)) {
	fallback := c.done()
	for i, clause := range body.List {
		list := clause.(*ast.CaseClause).List
		if list == nil {
			fallback = c.at(i)
		}
		for _, e := range list {
			l.sequencePoint()
			miss := l.newLabel()
			test(i, e, miss)
			l.place(miss)
		}
	}
	l.goTo(fallback)
}

func (l *lowerer) switchStmt(s *ast.SwitchStmt, name string) {
	l.stmt(s.Init, "")
	l.revive()
	c := l.newClauses(s.Body, name)
	if s.Tag == nil || l.isTrue(s.Tag) {
		l.testCases(c, s.Body, func(i int, e ast.Expr, miss label) { l.taglessCase(e, c.at(i), miss) })
	} else {
		tag := l.fn.Instr(l.expr(s.Tag))
		l.testCases(c, s.Body, func(i int, e ast.Expr, miss label) { l.taggedCase(tag, e, c.at(i), miss) })
	}
	for i, clause := range s.Body.List {
		l.place(c.at(i))
		l.clauseBody(c, i, clause.(*ast.CaseClause).Body)
	}
	l.Pos = s.Body.Rbrace
	l.place(c.done())
}

// isTrue reports whether e is the predeclared true.
func (l *lowerer) isTrue(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == "true" && l.info.Uses[id].Parent() == types.Universe
}

func (l *lowerer) taglessCase(e ast.Expr, match, miss label) {
	if t := l.info.TypeOf(e); types.IsInterface(t) { // it is compared with true
		l.branch(l.compare(ir.OpEq, ir.BoolType, l.Const(ir.BoolType, ir.Bool(true)), e, e.Pos()), match, miss)
	} else {
		l.condition(e, match, miss)
	}
}

func (l *lowerer) taggedCase(tag ir.Instr, e ast.Expr, match, miss label) {
	// After a miss, the block opens with what is known of the tag by then.
	known := tag.Value()
	if last := l.fn.Last(l.Block()); refine.CanRefine(tag) && last != ir.NoValue && l.fn.Instr(last).Op() == ir.OpAssume && l.fn.Instr(last).Var() == tag.Var() {
		known = last
	}
	equal := l.fn.Instr(l.compare(ir.OpEq, ir.BoolType, tag.Value(), e, e.Pos()))
	x, y := equal.Arg(0), equal.Arg(1)
	var holds edge
	holds.assumed.Compare(x, ir.OpEq, y)
	fails := edge{assumed: holds.assumed.Negated()}
	if all := fails.assumed.All(); len(all) > 0 && all[len(all)-1].X == tag.Value() {
		all[len(all)-1].X = known
	}
	l.fork(equal.Value(), match, holds, miss, fails)
}

func (l *lowerer) typeSwitchStmt(s *ast.TypeSwitchStmt, name string) {
	l.stmt(s.Init, "")
	l.revive()
	var guard ast.Expr
	switch assign := s.Assign.(type) {
	case *ast.AssignStmt:
		guard = assign.Rhs[0]
	case *ast.ExprStmt:
		guard = assign.X
	}
	x := l.expr(ast.Unparen(guard).(*ast.TypeAssertExpr).X)

	c := l.newClauses(s.Body, name)
	asserted := make([]ir.Value, c.count)
	l.testCases(c, s.Body, func(i int, e ast.Expr, miss label) {
		l.Pos = e.Pos()
		var ok ir.Value
		if l.isNil(e) {
			asserted[i], ok = x, l.compare(ir.OpEq, ir.BoolType, x, e, e.Pos())
		} else {
			asserted[i], ok = l.EmitCommaOK(ir.OpTypeAssert, l.pkg.TypeID(l.info.TypeOf(e)), x)
		}
		l.branch(ok, c.at(i), miss)
	})
	for i, clause := range s.Body.List {
		clause := clause.(*ast.CaseClause)
		l.place(c.at(i))
		if object, declares := l.info.Implicits[clause].(*types.Var); declares {
			value := x
			if len(clause.List) == 1 {
				value = asserted[i]
			}
			l.Pos = clause.Case
			l.Declare(l.newVar(object), value)
		}
		l.clauseBody(c, i, clause.Body)
	}
	l.Pos = s.Body.Rbrace
	l.place(c.done())
}

func (l *lowerer) selectStmt(s *ast.SelectStmt, name string) {
	c := l.newClauses(s.Body, name)
	var cases []ir.Value
	var order []int // the clause of each case, and last the default clause
	fallback := -1
	for i, clause := range s.Body.List {
		if comm := clause.(*ast.CommClause).Comm; comm == nil {
			fallback = i
		} else {
			cases, order = append(cases, l.selectCase(comm)), append(order, i)
		}
	}
	if fallback >= 0 {
		order = append(order, fallback)
	}
	l.sequencePoint()
	l.Pos = s.Select
	chosen := l.Select(fallback >= 0, cases...)
	if len(order) == 0 {
		l.spin()
		return
	}
	for n, i := range order[:len(order)-1] {
		miss := l.newLabel()
		l.fork(l.Emit(ir.OpEq, ir.BoolType, chosen, l.number(int64(n), ir.IntType)), c.at(i), edge{}, miss, edge{})
		l.place(miss)
	}
	l.goTo(c.at(order[len(order)-1]))

	n := 0
	for i, clause := range s.Body.List {
		clause := clause.(*ast.CommClause)
		l.place(c.at(i))
		if assign, ok := clause.Comm.(*ast.AssignStmt); ok {
			l.assignReceived(assign, chosen, n)
		}
		if clause.Comm != nil {
			n++
		}
		l.clauseBody(c, i, clause.Body)
	}
	l.Pos = s.Body.Rbrace
	l.place(c.done())
}

func (l *lowerer) selectCase(comm ast.Stmt) ir.Value {
	var receive ast.Expr
	switch comm := comm.(type) {
	case *ast.SendStmt:
		channel, x := l.sendOperands(comm)
		return l.Emit(ir.OpCase, ir.BoolType, channel, x)
	case *ast.AssignStmt:
		receive = comm.Rhs[0]
	case *ast.ExprStmt:
		receive = comm.X
	}
	arrow := ast.Unparen(receive).(*ast.UnaryExpr)
	channel := l.expr(arrow.X)
	l.Pos = arrow.OpPos
	return l.Emit(ir.OpCase, ir.BoolType, channel)
}

// assignReceived evaluates the left side of case n, after the choice has been made.
func (l *lowerer) assignReceived(s *ast.AssignStmt, chosen ir.Value, n int) {
	l.sequencePoint()
	places := [2]place{blank, blank}
	for i, e := range s.Lhs {
		places[i] = l.target(e, s.Tok)
	}
	l.Pos = s.TokPos
	channel := l.fn.Instr(chosen).Arg(n).Args()[0]
	l.store(places[0], l.EmitIndexed(ir.OpExtract, l.chanElem(channel), n, chosen))
	if len(s.Lhs) == 2 {
		l.store(places[1], l.Emit(ir.OpOK, ir.BoolType, chosen))
	}
}
