package lower

import (
	"go/ast"
	"go/constant"
	"go/types"
	"math"

	"github.com/sparseflow/sparseflow/ir"
)

func (l *lowerer) composite(e *ast.CompositeLit, t ir.TypeID) ir.Value {
	mark := len(l.stack)
	var keys []int32
	switch core := l.anyTerm(t).(type) {
	case *types.Pointer: // the & is elided, as in []*T{{}}
		x := l.composite(e, l.pkg.TypeID(core.Elem()))
		return l.Emit(ir.OpAlloc, t, x)
	case *types.Map:
		return l.mapLiteral(e, t, core)
	case *types.Struct:
		if l.hasPromotedKey(e, core) {
			return l.promotedLiteral(e, t, core)
		}
		indexOf := func(key ast.Expr, next int) int {
			index, _ := l.fieldIndex(core, key, next)
			return index
		}
		keys = l.pushElements(e, indexOf, func(i int) ir.TypeID { return l.pkg.TypeID(core.Field(i).Type()) })
	default:
		elem := l.elemType(core)
		keys = l.pushElements(e, l.elementIndex, func(int) ir.TypeID { return elem })
	}
	l.Pos = e.Lbrace
	return l.Composite(t, keys, l.pop(mark))
}

// pushElements pushes the elements of a literal, and returns where they go, or
// nil if each goes to its own position.
func (l *lowerer) pushElements(e *ast.CompositeLit, indexOf func(key ast.Expr, next int) int, typeAt func(int) ir.TypeID) (keys []int32) {
	index := 0
	for n, elem := range e.Elts {
		if pair, keyed := elem.(*ast.KeyValueExpr); keyed {
			index, elem = indexOf(pair.Key, index), pair.Value
		}
		if keys == nil && index != n {
			keys = make([]int32, n, len(e.Elts))
			for i := range keys {
				keys[i] = int32(i)
			}
		}
		if keys != nil {
			keys = append(keys, int32(index))
		}
		l.push(l.elementValue(elem, typeAt(index)))
		index++
	}
	return keys
}

// elementValue evaluates an element of a literal. Tables repeat a few numbers
// many times over, so within a block they share the instruction.
func (l *lowerer) elementValue(e ast.Expr, t ir.TypeID) ir.Value {
	c, ok := l.intLiteral(e, t)
	if !ok {
		return l.exprAs(e, t)
	}
	recent := &l.numbers[c.Bits%uint64(len(l.numbers))]
	if *recent < l.here() {
		if in := l.fn.Instr(*recent); in.Op() == ir.OpConst && in.Block() == l.Block() && in.TypeID() == t && in.Const() == c {
			return *recent
		}
	}
	l.Pos = e.Pos()
	*recent = l.Const(t, c)
	return *recent
}

func (l *lowerer) elementIndex(key ast.Expr, _ int) int {
	index, _ := constant.Int64Val(constant.ToInt(l.info.Types[key].Value))
	if index > math.MaxInt32/2 {
		panic("an index in a literal is above the limit of 2^30")
	}
	return int(index)
}

// fieldIndex finds the field of s itself that a key names. Literals mostly list
// fields in order, so the search starts at the next one.
func (l *lowerer) fieldIndex(s *types.Struct, key ast.Expr, next int) (index int, found bool) {
	name := key.(*ast.Ident).Name
	for i := range s.NumFields() {
		i = (i + next) % s.NumFields()
		if f := s.Field(i); f.Name() == name && (f.Exported() || f.Pkg().Path() == l.pkg.Types.Path()) {
			return i, true
		}
	}
	return 0, false
}

func (l *lowerer) mapLiteral(e *ast.CompositeLit, t ir.TypeID, core *types.Map) ir.Value {
	l.Pos = e.Lbrace
	m := l.Emit(ir.OpMakeMap, t)
	keyType, elemType := l.pkg.TypeID(core.Key()), l.pkg.TypeID(core.Elem())
	for _, elem := range e.Elts {
		pair := elem.(*ast.KeyValueExpr)
		key := l.exprAs(pair.Key, keyType)
		value := l.exprAs(pair.Value, elemType)
		l.Pos = pair.Colon
		l.Emit(ir.OpMapStore, ir.NoType, m, key, value)
	}
	return m
}
