package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
)

// stmtList lowers statements and records in which blocks they start.
func (l *lowerer) stmtList(list []ast.Stmt) {
	l.depth++
	span, block := -1, ir.NoBlock
	var previous ast.Stmt
	for _, whole := range list {
		if _, empty := whole.(*ast.EmptyStmt); empty {
			continue
		}
		s, name := whole, ""
		for labeled, ok := s.(*ast.LabeledStmt); ok; labeled, ok = s.(*ast.LabeledStmt) {
			if s, name = labeled.Stmt, labeled.Label.Name; name != "_" {
				l.placeGotoTarget(name, labeled.Pos())
			}
		}
		l.revive()
		if l.Block() != block {
			if span >= 0 {
				l.ExtendSpan(span, previous.End())
			}
			// The entry block always runs, so it needs a span only to part dead ones.
			if span, block = -1, l.Block(); block != ir.Entry || len(l.fn.Spans()) > 0 {
				span = l.AddSpan(whole.Pos(), l.depth, previous == nil)
			}
		}
		l.stmt(s, name)
		previous = whole
	}
	if span >= 0 {
		l.ExtendSpan(span, previous.End())
	}
	l.depth--
}

// stmt lowers s, which may be nil, and which has the label name.
func (l *lowerer) stmt(s ast.Stmt, name string) {
	l.sequencePoint()
	switch s := s.(type) {
	case nil, *ast.EmptyStmt:
	case *ast.ExprStmt:
		l.expr(s.X)
	case *ast.AssignStmt:
		l.assignStmt(s)
	case *ast.IncDecStmt:
		p := l.locate(s.X)
		l.Pos = s.TokPos
		l.update(p, s.Tok, s.TokPos, l.number(1, p.typ))
	case *ast.DeclStmt:
		l.declStmt(s.Decl.(*ast.GenDecl))
	case *ast.SendStmt:
		channel, x := l.sendOperands(s)
		l.Emit(ir.OpSend, ir.NoType, channel, x)
	case *ast.GoStmt:
		l.call(s.Call, ir.Go)
	case *ast.DeferStmt:
		l.call(s.Call, ir.Defer)
	case *ast.ReturnStmt:
		l.returnStmt(s)
	case *ast.BranchStmt:
		l.branchStmt(s)
	case *ast.BlockStmt:
		l.stmtList(s.List)
	case *ast.IfStmt:
		l.ifStmt(s)
	case *ast.ForStmt:
		l.forStmt(s, name)
	case *ast.RangeStmt:
		l.rangeStmt(s, name)
	case *ast.SwitchStmt:
		l.switchStmt(s, name)
	case *ast.TypeSwitchStmt:
		l.typeSwitchStmt(s, name)
	case *ast.SelectStmt:
		l.selectStmt(s, name)
	default:
		panic(fmt.Sprintf("unexpected statement %T", s))
	}
	l.sequencePoint()
}

func (l *lowerer) assignStmt(s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		p := l.locate(s.Lhs[0])
		l.update(p, s.Tok, s.TokPos, l.rightOperand(binaryOps[s.Tok], s.Rhs[0], p.typ))
		return
	}
	places := make([]place, 0, 4)
	for _, e := range s.Lhs {
		places = append(places, l.target(e, s.Tok))
	}
	l.assign(places, s.Rhs)
}

// assign evaluates all the values, and then stores them from left to right.
func (l *lowerer) assign(places []place, values []ast.Expr) {
	mark := len(l.stack)
	l.pushValues(values, len(places), func(i int) ir.TypeID { return places[i].typ })
	for i, p := range places {
		l.checksDone() // the operands come first, and then the targets from left to right
		l.store(p, l.stack[mark+i])
	}
	l.pop(mark)
}

// update lowers "p op= y".
func (l *lowerer) update(p place, tok token.Token, pos token.Pos, y ir.Value) {
	x := l.load(p)
	l.Pos = pos
	l.store(p, l.Emit(binaryOps[tok], p.typ, x, y))
}

func (l *lowerer) declStmt(decl *ast.GenDecl) {
	if decl.Tok != token.VAR {
		return
	}
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		places := make([]place, 0, 4)
		for _, name := range spec.Names {
			if len(spec.Values) > 0 {
				places = append(places, l.target(name, token.DEFINE))
			} else if name.Name != "_" {
				l.declareZero(l.info.Defs[name].(*types.Var))
			}
		}
		l.assign(places, spec.Values)
		l.sequencePoint()
	}
}

func (l *lowerer) sendOperands(s *ast.SendStmt) (channel, x ir.Value) {
	channel = l.expr(s.Chan)
	x = l.exprAs(s.Value, l.chanElem(channel))
	l.Pos = s.Arrow
	return channel, x
}

// ifStmt lowers a whole else-if chain, so that its arms meet at one label.
func (l *lowerer) ifStmt(s *ast.IfStmt) {
	done := l.newLabel()
	for s != nil {
		l.stmt(s.Init, "")
		l.revive()
		then, otherwise := l.newLabel(), done
		if s.Else != nil {
			otherwise = l.newLabel()
		}
		l.condition(s.Cond, then, otherwise)
		l.place(then)
		l.stmtList(s.Body.List)
		l.Pos = s.Body.Rbrace
		if s.Else == nil {
			break
		}
		l.goTo(done)
		l.place(otherwise)
		if block, last := s.Else.(*ast.BlockStmt); last {
			l.stmtList(block.List)
		}
		s, _ = s.Else.(*ast.IfStmt)
	}
	l.place(done)
}

// target is a statement that break, continue or fallthrough can refer to.
type target struct {
	name                        string
	onBreak, onContinue, onFall label
}

// within lowers the body of a statement that is a target.
func (l *lowerer) within(t target, body []ast.Stmt) {
	l.targets = append(l.targets, t)
	l.stmtList(body)
	l.targets = l.targets[:len(l.targets)-1]
}

func (l *lowerer) branchStmt(s *ast.BranchStmt) {
	l.Pos = s.TokPos
	if s.Tok == token.GOTO {
		if pos := l.info.Uses[s.Label].Pos(); l.loopBody == nil || l.fn.Pos <= pos && pos < l.fn.End {
			l.goTo(l.gotoTarget(s.Label.Name).incoming)
			return
		}
	}
	for i := len(l.targets) - 1; i >= 0 && s.Tok != token.GOTO; i-- {
		t := l.targets[i]
		to := t.onBreak
		switch s.Tok {
		case token.CONTINUE:
			to = t.onContinue
		case token.FALLTHROUGH:
			to = t.onFall
		}
		if to != noLabel && (s.Label == nil || s.Label.Name == t.name) {
			l.goTo(to)
			return
		}
	}
	l.leaveLoopBody(s)
}
