package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// place is an expression whose operands have been evaluated, but which has not
// been read, written or addressed yet: a root, then steps to fields and
// elements. Waiting keeps a variable top-level when only a field of it is read,
// and lets "x[0], p.f = 1, 2" store before it panics.
type place struct {
	root       root
	variable   ir.VarID
	base, key  ir.Value
	last       int32 // in lowerer.steps
	typ        ir.TypeID
	start, end ir.Value // the instructions that evaluated its operands
	pos        token.Pos
}

type root uint8

const (
	rootBlank    root = iota
	rootValue         // base itself
	rootVariable      // variable
	rootFresh         // variable, which the store declares
	rootPointer       // what base points to; or with an element step first, the slice base
	rootMap           // base[key]
)

var blank = place{root: rootBlank}

// step selects a field, or the element at index.
type step struct {
	prev  int32
	field int
	index ir.Value
	typ   ir.TypeID
	pos   token.Pos
}

const noStep = -1

func (l *lowerer) here() ir.Value { return ir.Value(l.fn.NumValues()) }

func (l *lowerer) valuePlace(v ir.Value) place {
	return place{root: rootValue, base: v, last: noStep, typ: l.typeOf(v), pos: l.Pos}
}

func (l *lowerer) variablePlace(object *types.Var, pos token.Pos) place {
	v := l.variable(object)
	return place{root: rootVariable, variable: v, last: noStep, typ: l.varType(v), pos: pos}
}

func (l *lowerer) deref(pointer ir.Value, pos token.Pos) place {
	elem := l.anyTerm(l.typeOf(pointer)).(*types.Pointer).Elem()
	return place{root: rootPointer, base: pointer, last: noStep, typ: l.pkg.TypeID(elem), pos: pos}
}

func (l *lowerer) step(p place, s step) place {
	s.prev = p.last
	l.steps = append(l.steps, s)
	p.last, p.typ = int32(len(l.steps)-1), s.typ
	return p
}

// locate evaluates the operands of e.
func (l *lowerer) locate(e ast.Expr) place {
	start := l.here()
	p := l.locateParts(e)
	p.start, p.end = start, l.here()
	return p
}

func (l *lowerer) locateParts(e ast.Expr) place {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return l.locateParts(e.X)
	case *ast.Ident:
		if object, ok := l.info.Uses[e].(*types.Var); ok {
			return l.variablePlace(object, e.Pos())
		}
	case *ast.StarExpr:
		return l.deref(l.expr(e.X), e.Star)
	case *ast.SelectorExpr:
		switch sel := l.info.Selections[e]; {
		case sel == nil:
			if object, ok := l.info.Uses[e.Sel].(*types.Var); ok {
				return l.variablePlace(object, e.Sel.Pos())
			}
			return l.valuePlace(l.named(e, e.Sel, l.info.Uses[e.Sel]))
		case sel.Kind() == types.FieldVal:
			return l.fields(l.locate(e.X), sel.Index(), e.Sel.Pos())
		default:
			return l.valuePlace(l.methodValue(e, sel))
		}
	case *ast.IndexExpr:
		if l.isGeneric(e.X) {
			return l.locateParts(e.X)
		}
		return l.element(l.locate(e.X), e)
	}
	return l.valuePlace(l.expr(e))
}

// indirect follows the pointer that p holds.
func (l *lowerer) indirect(p place, pos token.Pos) place {
	target := l.deref(l.load(p), pos)
	target.start, target.end = p.start, l.here()
	return target
}

// fields follows a path of fields, and the pointers on the way.
func (l *lowerer) fields(p place, path []int, pos token.Pos) place {
	for _, i := range path {
		if _, ok := l.anyTerm(p.typ).(*types.Pointer); ok {
			p = l.indirect(p, pos)
		}
		field := l.anyTerm(p.typ).(*types.Struct).Field(i)
		p = l.step(p, step{field: i, index: ir.NoValue, typ: l.pkg.TypeID(field.Type()), pos: pos})
	}
	return p
}

func (l *lowerer) element(p place, e *ast.IndexExpr) place {
	term := l.anyTerm(p.typ)
	if m, ok := term.(*types.Map); ok {
		base := l.load(p)
		key := l.exprAs(e.Index, l.pkg.TypeID(m.Key()))
		return place{root: rootMap, base: base, key: key, last: noStep, typ: l.pkg.TypeID(m.Elem()), pos: e.Lbrack}
	}

	isString, isArray := l.pkg.Kind(p.typ) == ir.KindString, l.pkg.Kind(p.typ) == ir.KindArray
	if l.pkg.Kind(p.typ) == ir.KindGeneric {
		terms := ir.Terms(l.pkg.Type(p.typ))
		isString, isArray = slices.ContainsFunc(terms, is[*types.Basic]), slices.ContainsFunc(terms, is[*types.Array])
	}
	switch {
	case isString:
		p = l.valuePlace(l.load(p))
	case !isArray:
		p = place{root: rootPointer, base: l.load(p), last: noStep}
	}
	return l.step(p, step{index: l.expr(e.Index), typ: l.elemType(term), pos: e.Lbrack})
}

func is[T types.Type](t types.Type) bool {
	_, ok := t.(T)
	return ok
}

// elemType returns what indexing a string, slice, array or array pointer gives.
func (l *lowerer) elemType(t types.Type) ir.TypeID {
	switch t := t.(type) {
	case *types.Slice:
		return l.pkg.TypeID(t.Elem())
	case *types.Array:
		return l.pkg.TypeID(t.Elem())
	case *types.Pointer:
		return l.elemType(ir.CoreType(t.Elem()))
	}
	return ir.TypeID(types.Byte)
}

func (l *lowerer) load(p place) ir.Value {
	l.Pos = p.pos
	var v ir.Value
	switch {
	case p.root == rootValue:
		v = p.base
	case p.root == rootMap:
		v = l.Emit(ir.OpLookup, l.pkg.TypeID(l.anyTerm(l.typeOf(p.base)).(*types.Map).Elem()), p.base, p.key)
		l.noteRead(v, p.start, p.end)
	case p.root == rootVariable && (p.last == noStep || !l.inMemory(p.variable)):
		v = l.getVar(p.variable)
	default:
		v = l.Emit(ir.OpLoad, p.typ, l.address(p))
		l.noteRead(v, p.start, p.end)
		return v
	}
	return l.walk(v, p.last, false)
}

func (l *lowerer) address(p place) ir.Value {
	l.Pos = p.pos
	if p.root == rootVariable {
		p.base = l.varAddress(p.variable)
	}
	return l.walk(p.base, p.last, true)
}

// walk takes the steps up to last, from a value or from an address.
func (l *lowerer) walk(from ir.Value, last int32, addresses bool) ir.Value {
	if last == noStep {
		return from
	}
	s := l.steps[last]
	from = l.walk(from, s.prev, addresses)
	l.Pos = s.pos
	field, index := ir.OpField, ir.OpIndex
	if addresses {
		field, index, s.typ = ir.OpFieldAddr, ir.OpIndexAddr, l.pkg.PointerTo(s.typ)
	}
	if s.index == ir.NoValue {
		return l.EmitIndexed(field, s.typ, s.field, from)
	}
	l.indexed = true
	return l.Emit(index, s.typ, from, s.index)
}

func (l *lowerer) store(p place, x ir.Value) {
	if p.root == rootBlank {
		return
	}
	l.Pos = p.pos
	x = l.convert(x, p.typ)
	var write ir.Value
	switch {
	case p.root == rootFresh:
		write = l.Declare(p.variable, x)
	case p.root == rootMap:
		write = l.Emit(ir.OpMapStore, ir.NoType, p.base, p.key, x)
	case p.root == rootVariable && p.last == noStep:
		write = l.setVar(p.variable, x)
	default:
		write = l.Emit(ir.OpStore, ir.NoType, l.address(p), x)
	}
	l.MarkWrite(write)
}
