package check

// This file tells the conditions that are constant by mistake from those that
// a maintainer would keep.

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"sort"

	"github.com/sparseflow/sparseflow/ir"
)

// A site is a whole condition with one value, and the syntax around it.
type site struct {
	verdict
	cond  ast.Expr
	stack []ast.Node
	judge *judge
}

// outer returns the node that lies n levels around the condition.
func (s site) outer(n int) ast.Node { return s.stack[len(s.stack)-n] }

func (s site) isTaggedCase() bool {
	if _, ok := s.outer(1).(*ast.CaseClause); !ok {
		return false
	}
	stmt, ok := s.outer(3).(*ast.SwitchStmt)
	return !ok || stmt.Tag != nil
}

func (s site) isMeant() bool {
	switch parent := s.outer(1).(type) {
	case *ast.CaseClause:
		return s.value || s.isDefence(parent.Body) // a last case may spell out what is left
	case *ast.IfStmt:
		return s.isMeantIf(parent)
	case *ast.ForStmt: // it may only be primed for a first trip, and end by a break
		return s.value && !isOrdering(s.in) && s.assigns(parent.Body.List)
	}
	return !s.in.Op().IsComparison()
}

func (s site) isMeantIf(stmt *ast.IfStmt) bool {
	switch {
	case ir.IsError(s.subject().Type()): // most likely, the call before it was meant to set it
		return s.value && s.endsChain(stmt)
	case s.assigns(stmt.Body.List) && !s.isAgainstType(): // it fills in a default, or clamps
		return true
	case !s.value:
		return s.isDefence(stmt.Body.List)
	case stmt.Else == nil:
		return s.endsChain(stmt) || s.isReminder()
	}
	otherwise, ok := stmt.Else.(*ast.BlockStmt)
	return ok && s.isDefence(otherwise.List)
}

func (s site) endsChain(stmt *ast.IfStmt) bool {
	chain, ok := s.outer(2).(*ast.IfStmt)
	return ok && chain.Else == stmt
}

// isAgainstType reports whether the type alone orders the operands, as when
// someone has forgotten that a number is unsigned.
func (s site) isAgainstType() bool {
	if !isOrdering(s.in) {
		return false
	}
	x, relation, y := s.subject(), s.in.Op(), s.in.Arg(1)
	if x == y {
		relation, y = relation.Swap(), s.in.Arg(0)
	}
	return (relation == ir.OpLt || relation == ir.OpGe) && y.Op() == ir.OpConst && y.Const().Bits == 0 &&
		(x.Op() == ir.OpLen || x.Op() == ir.OpCap || !x.Kind().IsSigned())
}

func isOrdering(in ir.Instr) bool {
	return in.Op().IsComparison() && in.Op() != ir.OpEq && in.Op() != ir.OpNe && in.Arg(0).Kind().IsInteger()
}

// isReminder reports whether the variable was settled too far above for a
// reader to have it in mind.
func (s site) isReminder() bool {
	const inView = 10 // lines
	def := s.subject().Definition()
	for n := 0; n < inView && def.Op() == ir.OpPhi; n++ { // past the branches in between
		if def = def.Arg(0); def.Op() == ir.OpAssume {
			def = def.Arg(0).Definition()
		}
	}
	if def.Op() == ir.OpAssume {
		def = def.Arg(0)
	}
	return !s.isAgainstType() && s.in.Position().Line-def.Position().Line > inView
}

func (s site) assigns(body []ast.Stmt) bool {
	return slices.Contains(assigned(body), s.subject().VarName())
}

// assigned returns the variables that the statements themselves set.
func assigned(body []ast.Stmt) (names []string) {
	for _, stmt := range body {
		if assign, ok := stmt.(*ast.AssignStmt); ok && assign.Tok != token.DEFINE {
			if id, ok := assign.Lhs[0].(*ast.Ident); ok {
				names = append(names, id.Name)
			}
		}
	}
	return names
}

// standardComplaints are the functions of the standard library that report an error.
var standardComplaints = regexp.MustCompile(`^(net/http|\(\*testing\.common\)|\(testing\.TB\))\.Error$`)

var errorInterface = types.Universe.Lookup("error").Type().Underlying().(*types.Interface)

// rejects reports whether in makes, reads or reports an error.
func rejects(in ir.Instr) bool {
	t := in.Type()
	return t != nil && types.Implements(t, errorInterface) || standardComplaints.MatchString(calleeName(in)) || logsMessage(in)
}

// logsMessage reports whether in calls a function with the shape of a logger's:
// it takes a text and then any values, and returns nothing.
func logsMessage(in ir.Instr) bool {
	if calleeName(in) == "" {
		return false
	}
	sig := in.Object().(*types.Func).Signature()
	params, n := sig.Params(), sig.Params().Len()
	return sig.Variadic() && n >= 2 && sig.Results().Len() == 0 && types.Identical(params.At(n-2).Type(), types.Typ[types.String]) &&
		types.Identical(params.At(n-1).Type(), types.NewSlice(types.Universe.Lookup("any").Type()))
}

// isDefence reports whether a branch that is never taken asserts something, or
// rejects a number that is out of range or a value that was tested far above.
func (s site) isDefence(body []ast.Stmt) bool {
	if len(body) == 0 || s.isAgainstType() {
		return false
	}
	last := body[len(body)-1]
	isRecheck := s.subject().Definition().Op() == ir.OpAssume && s.isReminder()
	if !isCallOrReturn(last) {
		return false
	}
	j := s.judge
	code := j.code.between(s.in.Func(), j.file.Pos(offset(last.Pos())), j.file.Pos(offset(last.End())))
	return slices.ContainsFunc(code, j.code.asserts) ||
		(isOrdering(s.in) || isRecheck) && (mentions(last, "nil") || slices.ContainsFunc(code, rejects))
}

func isCallOrReturn(stmt ast.Stmt) bool {
	switch stmt.(type) {
	case *ast.ExprStmt, *ast.ReturnStmt:
		return true
	}
	return false
}

// mentions reports whether a call or a return holds a predeclared name.
func mentions(stmt ast.Stmt, name string) bool {
	if !isCallOrReturn(stmt) {
		return false
	}
	for n := range ast.Preorder(stmt) {
		if id, ok := n.(*ast.Ident); ok && id.Name == name {
			return true
		}
	}
	return false
}

// statements finds the instructions that a piece of source became.
type statements struct {
	*exits
	byPos map[*ir.Func][]ir.Instr
}

func (s *statements) between(fn *ir.Func, start, end token.Pos) []ir.Instr {
	if s.byPos[fn] == nil {
		s.byPos[fn] = slices.SortedFunc(fn.Instrs(), func(a, b ir.Instr) int { return cmp.Compare(a.Pos(), b.Pos()) })
	}
	code := s.byPos[fn]
	first := func(pos token.Pos) int {
		return sort.Search(len(code), func(i int) bool { return code[i].Pos() >= pos })
	}
	return code[first(start):first(end)]
}

// comparesWithLimit reports whether in orders a value against a named constant,
// with no earlier branch to contradict. Such a limit may lie at the end of a
// type in this build alone.
func comparesWithLimit(in ir.Instr) bool {
	return isOrdering(in) && (in.Arg(0).IsNamed() || in.Arg(1).IsNamed()) &&
		verdict{in: in}.subject().Definition().Op() != ir.OpAssume
}
