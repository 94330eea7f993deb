package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
)

// variables declares, reads and writes the variables of one function.
type variables struct {
	values
	order
	varIDs   map[*types.Var]ir.VarID
	homes    []home       // by ir.VarID
	captured []*types.Var // by binding
}

// home says where a variable is kept, beyond what ir.Var says.
type home struct {
	global  *types.Var // if it is a package variable
	binding int        // if it is captured
	mirror  ir.Value   // see declareResults
}

func (vs *variables) addVar(v ir.Var) ir.VarID {
	vs.homes = append(vs.homes, home{mirror: ir.NoValue})
	return vs.NewVar(v)
}

func (vs *variables) newTemp(t ir.TypeID) ir.VarID { return vs.addVar(ir.Var{Type: t}) }

func (vs *variables) newVar(object *types.Var) ir.VarID {
	v := vs.addVar(ir.Var{Name: object.Name(), Type: vs.pkg.TypeID(object.Type())})
	vs.varIDs[object] = v
	return v
}

func (vs *variables) declareZero(object *types.Var) ir.VarID {
	v := vs.newVar(object)
	if object.Pos().IsValid() {
		vs.Pos = object.Pos()
	}
	vs.Declare(v, vs.Zero(vs.varType(v)))
	return v
}

// variable returns this function's name for object. One that the function has
// not declared belongs to a package or is captured.
func (vs *variables) variable(object *types.Var) ir.VarID {
	if v, known := vs.varIDs[object]; known {
		return v
	}
	global := object.Pkg() != nil && object.Parent() == object.Pkg().Scope()
	v := vs.addVar(ir.Var{Name: object.Name(), Type: vs.pkg.TypeID(object.Type()), AddrTaken: true, Outer: true, Captured: !global})
	vs.varIDs[object] = v
	switch {
	case global:
		vs.homes[v].global = object
	case vs.fn.Parent == nil:
		panic("no declaration of " + object.Name())
	default:
		vs.homes[v].binding = len(vs.captured)
		vs.captured = append(vs.captured, object)
	}
	return v
}

func (vs *variables) varType(v ir.VarID) ir.TypeID { return vs.fn.Vars()[v].Type }
func (vs *variables) isOuter(v ir.VarID) bool      { return vs.fn.Vars()[v].Outer }

// inMemory reports whether the address of v has been taken so far.
func (vs *variables) inMemory(v ir.VarID) bool { return vs.fn.Vars()[v].AddrTaken }

func (vs *variables) varAddress(v ir.VarID) ir.Value {
	switch home := vs.homes[v]; {
	case !vs.isOuter(v):
		return vs.AddrOf(v)
	case home.global != nil:
		return vs.Global(home.global)
	default:
		return vs.EmitIndexed(ir.OpFreeVar, vs.pkg.PointerTo(vs.varType(v)), home.binding)
	}
}

// getVar lowers a read that the source spells out.
func (vs *variables) getVar(v ir.VarID) ir.Value {
	var value ir.Value
	if vs.isOuter(v) {
		value = vs.LoadVar(v, vs.varAddress(v), true)
	} else {
		value = vs.Get(v, true)
	}
	vs.noteRead(value, value, value)
	return value
}

func (vs *variables) setVar(v ir.VarID, x ir.Value) (write ir.Value) {
	if vs.isOuter(v) {
		return vs.StoreVar(v, vs.varAddress(v), x)
	}
	write = vs.Set(v, x)
	if mirror := vs.homes[v].mirror; mirror != ir.NoValue && !vs.inMemory(v) {
		vs.Emit(ir.OpStore, ir.NoType, mirror, x)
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
func (u *unit) perIteration(pos token.Pos) bool {
	return len(u.sharedLoopVars) == 0 || !u.sharedLoopVars[u.pkg.Fset.File(pos)]
}
