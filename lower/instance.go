package lower

import (
	"go/ast"
	"go/types"
	"slices"
)

// instance is a declared function or method, as one mention of it has it.
type instance struct {
	object   *types.Func
	typeArgs *types.TypeList  // its own, without those of a receiver
	sig      *types.Signature // with typeArgs in place
}

// instance returns fn as id names it.
func (u *unit) instance(id *ast.Ident, fn *types.Func) instance {
	sig := fn.Signature()
	if sig.TypeParams().Len() == 0 {
		return instance{fn, nil, sig}
	}
	inst := u.info.Instances[id]
	recorded := inst.Type.(*types.Signature)
	if sig.Recv() == nil && recorded.Recv() == nil {
		return instance{fn, inst.TypeArgs, recorded}
	}
	// The type checker shares one instance among all that have the same type, such
	// as the method expression T.M and a func F[P any](T, P). Whichever comes first
	// decides whether T is recorded as a receiver or as a parameter.
	own, _ := types.Instantiate(nil, sig, slices.Collect(inst.TypeArgs.Types()), false) // only validation can fail
	return instance{fn, inst.TypeArgs, own.(*types.Signature)}
}

// isGeneric reports whether e names a generic function or method.
func (u *unit) isGeneric(e ast.Expr) bool {
	id := identOf(e)
	return id != nil && is[*types.Signature](u.info.Instances[id].Type)
}

// withoutTypeArgs returns f for f[A, B], x.m for x.m[A], and anything else as it is.
func (u *unit) withoutTypeArgs(e ast.Expr) ast.Expr {
	var generic ast.Expr
	switch e := e.(type) {
	case *ast.IndexExpr:
		generic = e.X
	case *ast.IndexListExpr:
		generic = e.X
	}
	if u.isGeneric(generic) {
		return ast.Unparen(generic)
	}
	return e
}
