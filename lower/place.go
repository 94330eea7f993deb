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
	last       int32 // in places.steps
	typ        ir.TypeID
	start, end ir.Value // the instructions that evaluated its operands
	pos        token.Pos
}

// places reads, writes and addresses each [place] of one function.
type places struct {
	variables
	steps []step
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

func (f *flow) here() ir.Value { return ir.Value(f.fn.NumValues()) }

func (ps *places) valuePlace(v ir.Value) place {
	return place{root: rootValue, base: v, last: noStep, typ: ps.typeOf(v), pos: ps.Pos}
}

func (ps *places) variablePlace(object *types.Var, pos token.Pos) place {
	v := ps.variable(object)
	return place{root: rootVariable, variable: v, last: noStep, typ: ps.varType(v), pos: pos}
}

func (ps *places) deref(pointer ir.Value, pos token.Pos) place {
	elem := ps.anyTerm(ps.typeOf(pointer)).(*types.Pointer).Elem()
	return place{root: rootPointer, base: pointer, last: noStep, typ: ps.pkg.TypeID(elem), pos: pos}
}

func (ps *places) step(p place, s step) place {
	s.prev = p.last
	ps.steps = append(ps.steps, s)
	p.last, p.typ = int32(len(ps.steps)-1), s.typ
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
func (ps *places) indirect(p place, pos token.Pos) place {
	target := ps.deref(ps.load(p), pos)
	target.start, target.end = p.start, ps.here()
	return target
}

// fields follows a path of fields, and the pointers on the way.
func (ps *places) fields(p place, path []int, pos token.Pos) place {
	for _, i := range path {
		if _, ok := ps.anyTerm(p.typ).(*types.Pointer); ok {
			p = ps.indirect(p, pos)
		}
		field := ps.anyTerm(p.typ).(*types.Struct).Field(i)
		p = ps.step(p, step{field: i, index: ir.NoValue, typ: ps.pkg.TypeID(field.Type()), pos: pos})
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
func (ps *places) elemType(t types.Type) ir.TypeID {
	switch t := t.(type) {
	case *types.Slice:
		return ps.pkg.TypeID(t.Elem())
	case *types.Array:
		return ps.pkg.TypeID(t.Elem())
	case *types.Pointer:
		return ps.elemType(ir.CoreType(t.Elem()))
	}
	return ir.TypeID(types.Byte)
}

func (ps *places) load(p place) ir.Value {
	ps.Pos = p.pos
	var v ir.Value
	switch {
	case p.root == rootValue:
		v = p.base
	case p.root == rootMap:
		v = ps.Emit(ir.OpLookup, ps.pkg.TypeID(ps.anyTerm(ps.typeOf(p.base)).(*types.Map).Elem()), p.base, p.key)
		ps.noteRead(v, p.start, p.end)
	case p.root == rootVariable && (p.last == noStep || !ps.inMemory(p.variable)):
		v = ps.getVar(p.variable)
	default:
		v = ps.Emit(ir.OpLoad, p.typ, ps.address(p))
		ps.noteRead(v, p.start, p.end)
		return v
	}
	return ps.walk(v, p.last, false)
}

func (ps *places) address(p place) ir.Value {
	ps.Pos = p.pos
	if p.root == rootVariable {
		p.base = ps.varAddress(p.variable)
	}
	return ps.walk(p.base, p.last, true)
}

// walk takes the steps up to last, from a value or from an address.
func (ps *places) walk(from ir.Value, last int32, addresses bool) ir.Value {
	if last == noStep {
		return from
	}
	s := ps.steps[last]
	from = ps.walk(from, s.prev, addresses)
	ps.Pos = s.pos
	field, index := ir.OpField, ir.OpIndex
	if addresses {
		field, index, s.typ = ir.OpFieldAddr, ir.OpIndexAddr, ps.pkg.PointerTo(s.typ)
	}
	if s.index == ir.NoValue {
		return ps.EmitIndexed(field, s.typ, s.field, from)
	}
	ps.indexed = true
	return ps.Emit(index, s.typ, from, s.index)
}

func (ps *places) store(p place, x ir.Value) {
	if p.root == rootBlank {
		return
	}
	ps.Pos = p.pos
	x = ps.convert(x, p.typ)
	var write ir.Value
	switch {
	case p.root == rootFresh:
		write = ps.Declare(p.variable, x)
	case p.root == rootMap:
		write = ps.Emit(ir.OpMapStore, ir.NoType, p.base, p.key, x)
	case p.root == rootVariable && p.last == noStep:
		write = ps.setVar(p.variable, x)
	default:
		write = ps.Emit(ir.OpStore, ir.NoType, ps.address(p), x)
	}
	ps.MarkWrite(write)
}
