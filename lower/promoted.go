package lower

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// Since Go 1.27 the key of a struct literal may be a promoted field, if no
// pointer lies on the way to it. With ID and Name in an embedded Base,
//
//	User{ID: f(), Age: g(), Name: h()}
//
// calls f, g and h in that order, and then builds User{Base: Base{ID, Name}, Age}.

// fieldValue is an element of a literal, and the path of fields that it goes to.
type fieldValue struct {
	path  []int
	value ir.Value
}

func (l *lowerer) hasPromotedKey(e *ast.CompositeLit, s *types.Struct) bool {
	next := 0
	for _, elem := range e.Elts {
		pair, keyed := elem.(*ast.KeyValueExpr)
		if !keyed {
			return false
		}
		index, direct := l.fieldIndex(s, pair.Key, next)
		if !direct {
			return true
		}
		next = index + 1
	}
	return false
}

func (l *lowerer) promotedLiteral(e *ast.CompositeLit, t ir.TypeID, s *types.Struct) ir.Value {
	elems := make([]fieldValue, len(e.Elts))
	for i, elem := range e.Elts {
		pair := elem.(*ast.KeyValueExpr)
		field, path, _ := types.LookupFieldOrMethod(s, false, l.pkg.Types, pair.Key.(*ast.Ident).Name)
		elems[i] = fieldValue{path, l.elementValue(pair.Value, l.pkg.TypeID(field.Type()))}
	}
	slices.SortFunc(elems, func(a, b fieldValue) int { return slices.Compare(a.path, b.path) })
	l.Pos = e.Lbrace
	return l.nest(t, elems, 0)
}

// nest builds the value of type t that lies depth fields down the paths of the
// elements, which are sorted.
func (l *lowerer) nest(t ir.TypeID, elems []fieldValue, depth int) ir.Value {
	if len(elems[0].path) == depth {
		return elems[0].value // a literal cannot set both a field and a part of it
	}
	s, mark := l.anyTerm(t).(*types.Struct), len(l.stack)
	var keys []int32
	for len(elems) > 0 {
		field, n := elems[0].path[depth], 1
		for n < len(elems) && elems[n].path[depth] == field {
			n++
		}
		l.push(l.nest(l.pkg.TypeID(s.Field(field).Type()), elems[:n], depth+1))
		keys, elems = append(keys, int32(field)), elems[n:]
	}
	return l.Composite(t, keys, l.pop(mark))
}
