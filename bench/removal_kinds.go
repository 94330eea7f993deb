package main

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// findRemovals lists the safeguards in the handwritten files of a module.
func findRemovals(dir string, m module, kinds []safeguard) (all []removal) {
	prog := must(sparseflow.Load(context.Background(), sparseflow.Config{Dir: dir, Env: thisToolchain}, "./..."))
	var file sourceFile
	for fn := range prog.Funcs() {
		for in := range fn.Instrs() {
			for _, kind := range kinds {
				if fn.Role == ir.Wrapper || !kind.is(in) || !slices.Contains(fn.Pkg.Source.Files, ir.SourceFile{Name: in.Position().Filename}) {
					continue
				}
				if file.File == nil || file.Name() != in.Position().Filename {
					file = parseFile(in.Position().Filename)
				}
				if r, possible := file.removal(kind, in.Position()); possible {
					r.module = m
					all = append(all, r)
				}
			}
		}
	}
	return all
}

type sourceFile struct {
	*token.File
	text   string
	syntax *ast.File
}

func parseFile(name string) sourceFile {
	text, fset := string(must(os.ReadFile(name))), token.NewFileSet()
	syntax := must(parser.ParseFile(fset, name, text, parser.SkipObjectResolution))
	return sourceFile{fset.File(syntax.Pos()), text, syntax}
}

func (f sourceFile) textOf(n ast.Node) string { return f.text[f.Offset(n.Pos()):f.Offset(n.End())] }

// removal returns an edit under which every line keeps its number.
func (f sourceFile) removal(kind safeguard, at token.Position) (_ removal, possible bool) {
	path, _ := astutil.PathEnclosingInterval(f.syntax, f.Pos(at.Offset), f.Pos(at.Offset+1))
	node, replacement := kind.remove(path, f.textOf)
	if node == nil {
		return removal{}, false
	}
	declaration := path[len(path)-2]
	return removal{
		safeguard: kind, at: place{at.Filename, at.Line},
		function:    span{f.Line(declaration.Pos()), f.Line(declaration.End())},
		code:        span{f.Offset(node.Pos()), f.Offset(node.End()) - 1},
		replacement: replacement + strings.Repeat("\n", max(strings.Count(f.textOf(node), "\n")-strings.Count(replacement, "\n"), 0)),
	}, true
}

// These go by names and types alone, and not by what the rules can follow.
var (
	unlocks  = regexp.MustCompile(`^\(\*?sync\.\w+\)\.R?Unlock$`)
	releases = regexp.MustCompile(`^\(\*?(os\.File|net\.\w+|database/sql\.(Rows|Stmt|Tx|Conn))\)\.(Close|Commit|Rollback)$`)
	cancels  = regexp.MustCompile(`^context\.Cancel(Cause)?Func$`)
)

func isUnlock(in ir.Instr) bool {
	call, isCall := flow.CallOf(in)
	return isCall && unlocks.MatchString(call.Name())
}

func isRelease(in ir.Instr) bool {
	switch call, isCall := flow.CallOf(in); {
	case !isCall:
		return false
	case call.Callee == nil:
		return cancels.MatchString(in.Arg(0).Type().String())
	case call.Name() == "(io.Closer).Close":
		body := in.Arg(0)
		return body.Op() == ir.OpLoad && body.Arg(0).Op() == ir.OpFieldAddr && body.Arg(0).Arg(0).Type().String() == "*net/http.Response"
	default:
		return releases.MatchString(call.Name())
	}
}

// removeCall leaves a mention of the receiver in place of a call, and no error in place of its result.
func removeCall(path []ast.Node, textOf func(ast.Node) string) (ast.Node, string) {
	for i, node := range path {
		var call *ast.CallExpr
		switch node := node.(type) {
		case *ast.DeferStmt:
			call = node.Call
		case *ast.GoStmt:
			call = node.Call
		case *ast.CallExpr:
			switch call = node; path[i+1].(type) {
			case *ast.ExprStmt, *ast.DeferStmt, *ast.GoStmt:
				i++
			default:
				return call, "func(any) error { return nil }(" + textOf(receiverOf(call)) + ")"
			}
		default:
			continue
		}
		return path[i], "_ = " + textOf(receiverOf(call))
	}
	return nil, ""
}

func receiverOf(call *ast.CallExpr) ast.Expr {
	if method, isMethod := call.Fun.(*ast.SelectorExpr); isMethod {
		return method.X
	}
	return call.Fun
}
