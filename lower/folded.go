package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
)

// folded adds the value that the type checker found for e.
func (vs *values) folded(e ast.Expr, value constant.Value, t types.Type) ir.Value {
	v := vs.constant(value, t)
	if !isLiteral(e) {
		vs.MarkNamed(v)
	}
	return v
}

// isLiteral reports whether a constant expression names no constant and depends
// on the size of no type.
func isLiteral(e ast.Expr) bool {
	for {
		switch x := e.(type) {
		case *ast.BasicLit:
			return true
		case *ast.Ident:
			return x.Name == "true" || x.Name == "false"
		case *ast.ParenExpr:
			e = x.X
		case *ast.UnaryExpr:
			if x.Op == token.XOR { // as in ^uint(0)
				return false
			}
			e = x.X
		case *ast.BinaryExpr:
			if !isLiteral(x.Y) {
				return false
			}
			e = x.X
		case *ast.CallExpr:
			if _, plain := x.Fun.(*ast.Ident); !plain || len(x.Args) != 1 {
				return false
			}
			e = x.Args[0]
		default:
			return false
		}
	}
}
