package main

import (
	"context"
	"go/ast"
	"go/types"
	"regexp"
	"slices"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// findRemovals lists the safeguards in the handwritten files of a module.
func findRemovals(dir string, kinds []safeguard) (all []removal) {
	prog := must(sparseflow.Load(context.Background(), sparseflow.Config{Dir: dir, Env: thisToolchain}, "./..."))
	targets := map[*types.Package][]string{}
	for _, pkg := range prog.Packages { // each comes after its imports
		needed := []string{pkg.Types.Path()}
		for _, imported := range pkg.Types.Imports() {
			needed = append(needed, targets[imported]...)
		}
		targets[pkg.Types] = slices.Compact(slices.Sorted(slices.Values(needed)))
	}
	for fn := range prog.Funcs() {
		for in := range fn.Instrs() {
			for _, kind := range kinds {
				if fn.Role != ir.Wrapper && kind.is(in) && slices.Contains(fn.Pkg.Source.Files, ir.SourceFile{Name: in.Position().Filename}) {
					all = append(all, removal{kind, in.Position(), dir, targets[fn.Pkg.Types]})
				}
			}
		}
	}
	return all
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

// removeCall leaves a mention of the receiver in place of a statement, and no error in place of a result.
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
				return call, "error(nil)"
			}
		default:
			continue
		}
		receiver := call.Fun
		if method, isMethod := receiver.(*ast.SelectorExpr); isMethod {
			receiver = method.X
		}
		return path[i], "_ = " + textOf(receiver)
	}
	return nil, ""
}
