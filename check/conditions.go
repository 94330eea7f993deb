package check

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/sparse"
)

// conditions finds the conditions that never vary. It looks at one function at
// a time: that no caller passes nil today does not make a test for nil a bug.
func conditions(ctx context.Context, prog *sparseflow.Program) ([]Finding, error) {
	return inTargets(ctx, prog, func(pkg *ir.Package) ([]Finding, error) {
		files, dead := map[*token.File]*judge{}, deadCode{}
		err := solveEach(ctx, pkg, sparse.New(portable{exact}, flow.Options{}), func(r result) {
			dead.note(r)
			for in := range r.Func.Instrs() {
				if v, ok := decide(r, in); ok {
					file := pkg.Fset.File(in.Pos())
					if files[file] == nil {
						files[file] = &judge{pkg: pkg, file: file, verdicts: map[int]verdict{}}
					}
					files[file].verdicts[file.Offset(in.Pos())] = v
				}
			}
		})
		var found []Finding
		for _, j := range files {
			err = errors.Join(err, j.read())
			found = append(found, j.found...)
		}
		return dead.prune(found), err
	})
}

// A verdict is the one value of a comparison or of a boolean variable.
type verdict struct {
	in    ir.Instr
	value bool
}

func decide(r result, in ir.Instr) (verdict, bool) {
	if in.Op() == ir.OpIf && in.Arg(0).IsRead() {
		in = in.Arg(0)
	} else if !in.Op().IsComparison() {
		return verdict{}, false
	}
	c, known := r.Fact(in.Value()).Second.Constant()
	if !known || !in.Pos().IsValid() || isDeliberate(r, in) {
		return verdict{}, false
	}
	return verdict{in, c.Bool()}, true
}

func isDeliberate(r result, in ir.Instr) bool {
	return false
}

// A judge reads the syntax of a file that has verdicts, to tell which of them
// settle a whole condition and which were meant.
type judge struct {
	pkg      *ir.Package
	file     *token.File
	verdicts map[int]verdict // by offset
	found    []Finding
}

func (j *judge) read() error {
	syntax, err := parser.ParseFile(token.NewFileSet(), j.file.Name(), nil, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	ast.PreorderStack(syntax, nil, func(n ast.Node, stack []ast.Node) bool {
		if e, ok := n.(ast.Expr); ok && !isLogical(stack[len(stack)-1]) {
			if v, known := j.evaluate(e); known && !isMeant(e, v, stack) {
				j.report(e, v, stack)
			}
		}
		return true
	})
	return nil
}

// offset undoes the base of a file that was parsed alone.
func offset(pos token.Pos) int { return int(pos) - 1 }

func isLogical(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.ParenExpr:
		return true
	case *ast.UnaryExpr:
		return n.Op == token.NOT
	case *ast.BinaryExpr:
		return n.Op == token.LAND || n.Op == token.LOR
	}
	return false
}

// evaluate returns the value of e, if the verdicts settle it, and the one that does.
func (j *judge) evaluate(e ast.Expr) (v verdict, known bool) {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return j.evaluate(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			v, known = j.evaluate(e.X)
			return verdict{v.in, !v.value}, known
		}
	case *ast.BinaryExpr:
		if !isLogical(e) {
			v, known = j.verdicts[offset(e.OpPos)]
			return v, known
		}
		x, xKnown := j.evaluate(e.X)
		y, yKnown := j.evaluate(e.Y)
		settles := e.Op == token.LOR
		if xKnown && x.value == settles {
			return x, true
		}
		return y, yKnown && (xKnown || y.value == settles)
	}
	v, known = j.verdicts[offset(e.Pos())]
	return v, known
}

func (j *judge) report(e ast.Expr, v verdict, stack []ast.Node) {
	text := types.ExprString(e)
	message := fmt.Sprintf("%s is always %t", text, v.value)
	if isTaggedCase(stack) {
		message = "case " + text + " never matches"
	}
	pos := j.file.Pos(offset(e.Pos()))
	subject := v.in
	if subject.Op().IsComparison() {
		subject = subject.Arg(0)
	}
	j.found = append(j.found, Finding{Rule: Condition, Pos: pos, Trace: explain(subject),
		Place: Place{Position: j.pkg.Position(pos), Func: v.in.Func().Name(), Message: message}})
}

func isTaggedCase(stack []ast.Node) bool {
	if _, ok := stack[len(stack)-1].(*ast.CaseClause); !ok {
		return false
	}
	s, ok := stack[len(stack)-3].(*ast.SwitchStmt)
	return !ok || s.Tag != nil
}

func isMeant(e ast.Expr, v verdict, stack []ast.Node) bool {
	switch stack[len(stack)-1].(type) {
	case *ast.CaseClause:
		return v.value
	case *ast.IfStmt, *ast.ForStmt:
		return false
	}
	_, ok := ast.Unparen(e).(*ast.BinaryExpr)
	return !ok
}
