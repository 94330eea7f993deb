package check

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/irtext"
)

// conditions finds the conditions that never vary. It looks at one function at
// a time: that no caller passes nil today does not make a test for nil a bug.
func conditions(ctx context.Context, prog *sparseflow.Program, ex func() *exits) ([]Finding, error) {
	return inTargets(ctx, prog, func(pkg *ir.Package) ([]Finding, error) {
		files, code := map[*token.File]*judge{}, &statements{exits: ex(), byPos: map[*ir.Func][]ir.Instr{}}
		err := solveEach(ctx, pkg, newPortable(), func(r result) {
			for in := range r.Func.Instrs() {
				if v, ok := decide(r, in); ok {
					file := pkg.Fset.File(in.Pos())
					if files[file] == nil {
						files[file] = &judge{pkg: pkg, code: code, file: file, verdicts: map[int]verdict{}}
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
		return found, err
	})
}

// A verdict is the one value of a comparison or of a boolean variable.
type verdict struct {
	in    ir.Instr
	value bool
}

// subject returns what is tested.
func (v verdict) subject() ir.Instr {
	switch {
	case !v.in.Op().IsComparison():
		return v.in
	case v.in.Arg(0).Op() == ir.OpConst:
		return v.in.Arg(1)
	}
	return v.in.Arg(0)
}

// subjectName returns the variable that is tested, or whose length is.
func (v verdict) subjectName() string {
	if x := v.subject(); x.Op() == ir.OpLen {
		return x.Arg(0).VarName()
	}
	return v.subject().VarName()
}

func decide(r result, in ir.Instr) (verdict, bool) {
	if in.Op() == ir.OpIf && in.Arg(0).IsRead() {
		in = in.Arg(0)
	} else if !in.Op().IsComparison() {
		return verdict{}, false
	}
	c, known := r.Fact(in.Value()).Second.Constant()
	if !known || !in.Pos().IsValid() || comparesWithLimit(in) {
		return verdict{}, false
	}
	return verdict{in, c.Bool()}, true
}

// A judge reads the syntax of a file that has verdicts, to tell which of them
// settle a whole condition and which were meant.
type judge struct {
	pkg      *ir.Package
	file     *token.File
	code     *statements
	verdicts map[int]verdict // by offset
	found    []Finding
}

func (j *judge) read() error {
	if filepath.Ext(j.file.Name()) == irtext.Extension {
		return nil // only Go shows what a condition was meant for
	}
	syntax, err := parser.ParseFile(token.NewFileSet(), j.pkg.Source.Overlay.Actual(j.file.Name()), nil, parser.SkipObjectResolution|parser.ParseComments)
	if err != nil {
		return err
	}
	if int(syntax.FileEnd-syntax.FileStart) != j.file.Size() {
		return fmt.Errorf("%s: the file changed while it was being checked", j.file.Name())
	}
	disabled := disabledAssignments(syntax)
	ast.PreorderStack(syntax, nil, func(n ast.Node, stack []ast.Node) bool {
		if e, ok := n.(ast.Expr); ok && len(stack) > 1 && !isLogical(stack[len(stack)-1]) {
			if v, known := j.evaluate(e); known && !(site{v, e, stack, j}).isMeant() && !disabled[variable{stack[1], v.subjectName()}] {
				j.report(site{v, e, stack, j})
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

func (j *judge) report(s site) {
	const longest = 80
	text := types.ExprString(s.cond)
	if len(text) > longest {
		text = "this expression"
	}
	message := fmt.Sprintf("%s is always %t", text, s.value)
	if s.isTaggedCase() {
		message = "case " + text + " never matches"
	}
	pos := j.file.Pos(offset(s.cond.Pos()))
	f := Finding{Rule: Condition, Pos: pos, Place: Place{Position: j.pkg.Position(pos), Func: s.in.Func().Name(), Message: message}}
	f.End = j.pkg.Position(j.file.Pos(offset(s.cond.End())))
	if s.isAgainstType() && !s.subject().Kind().IsSigned() {
		f.Message += ": the number is unsigned"
	} else {
		f.Trace = explain(s.subject())
	}
	j.found = append(j.found, f)
}
