package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
)

// home says where a variable is kept, beyond what ir.Var says.
type home struct {
	global  *types.Var // if it is a package variable
	binding int        // if it is captured
	mirror  ir.Value   // see declareResults
}

func (l *lowerer) addVar(v ir.Var) ir.VarID {
	l.homes = append(l.homes, home{mirror: ir.NoValue})
	return l.NewVar(v)
}

func (l *lowerer) newTemp(t ir.TypeID) ir.VarID { return l.addVar(ir.Var{Type: t}) }

func (l *lowerer) newVar(object *types.Var) ir.VarID {
	v := l.addVar(ir.Var{Name: object.Name(), Type: l.pkg.TypeID(object.Type())})
	l.varIDs[object] = v
	return v
}

func (l *lowerer) declareZero(object *types.Var) ir.VarID {
	v := l.newVar(object)
	if object.Pos().IsValid() {
		l.Pos = object.Pos()
	}
	l.Declare(v, l.Zero(l.varType(v)))
	return v
}

// variable returns this function's name for object. One that the function has
// not declared belongs to a package or is captured.
func (l *lowerer) variable(object *types.Var) ir.VarID {
	if v, known := l.varIDs[object]; known {
		return v
	}
	global := object.Pkg() != nil && object.Parent() == object.Pkg().Scope()
	v := l.addVar(ir.Var{Name: object.Name(), Type: l.pkg.TypeID(object.Type()), AddrTaken: true, Outer: true, Captured: !global})
	l.varIDs[object] = v
	switch {
	case global:
		l.homes[v].global = object
	case l.parent == nil:
		panic("no declaration of " + object.Name())
	default:
		l.homes[v].binding = len(l.captured)
		l.captured = append(l.captured, object)
	}
	return v
}

func (l *lowerer) varType(v ir.VarID) ir.TypeID { return l.fn.Vars()[v].Type }
func (l *lowerer) isOuter(v ir.VarID) bool      { return l.fn.Vars()[v].Outer }

// inMemory reports whether the address of v has been taken so far.
func (l *lowerer) inMemory(v ir.VarID) bool { return l.fn.Vars()[v].AddrTaken }

func (l *lowerer) varAddress(v ir.VarID) ir.Value {
	switch home := l.homes[v]; {
	case !l.isOuter(v):
		return l.AddrOf(v)
	case home.global != nil:
		return l.Global(home.global)
	default:
		return l.EmitIndexed(ir.OpFreeVar, l.pkg.PointerTo(l.varType(v)), home.binding)
	}
}

// getVar lowers a read that the source spells out.
func (l *lowerer) getVar(v ir.VarID) ir.Value {
	var value ir.Value
	if l.isOuter(v) {
		value = l.LoadVar(v, l.varAddress(v), true)
	} else {
		value = l.Get(v, true)
	}
	l.noteRead(value, value, value)
	return value
}

func (l *lowerer) setVar(v ir.VarID, x ir.Value) (write ir.Value) {
	if l.isOuter(v) {
		return l.StoreVar(v, l.varAddress(v), x)
	}
	write = l.Set(v, x)
	if mirror := l.homes[v].mirror; mirror != ir.NoValue && !l.inMemory(v) {
		l.Emit(ir.OpStore, ir.NoType, mirror, x)
	}
	return write
}

// target returns the place that e names on the left of the token = or :=.
func (l *lowerer) target(e ast.Expr, tok token.Token) place {
	id, isIdent := ast.Unparen(e).(*ast.Ident)
	if isIdent && id.Name == "_" {
		return blank
	}
	if isIdent && tok == token.DEFINE {
		if object, fresh := l.info.Defs[id].(*types.Var); fresh {
			v := l.newVar(object)
			return place{root: rootFresh, variable: v, typ: l.varType(v), last: noStep, pos: id.Pos()}
		}
	}
	return l.locate(e)
}

// perIteration reports whether each trip of the loop at pos has variables of its own.
func (l *lowerer) perIteration(pos token.Pos) bool {
	return len(l.sharedLoopVars) == 0 || !l.sharedLoopVars[l.pkg.Fset.File(pos)]
}
