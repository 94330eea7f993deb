package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"

	"github.com/sparseflow/sparseflow/ir"
)

// convert returns x as a value of type to.
func (l *lowerer) convert(x ir.Value, to ir.TypeID) ir.Value {
	from := l.typeOf(x)
	if from == to || types.Identical(l.pkg.Type(from), l.pkg.Type(to)) {
		return x
	}
	op := ir.OpConvert
	switch kind := l.pkg.Kind(to); {
	case kind != l.pkg.Kind(from):
		if kind == ir.KindInterface {
			op = ir.OpBox
		}
	case kind.IsFloat(), kind == ir.KindComplex, kind == ir.KindGeneric:
	case kind == ir.KindPointer && is[*types.Basic](l.core(from)) != is[*types.Basic](l.core(to)):
	default:
		op = ir.OpCopy
	}
	return l.Emit(op, to, x)
}

// constant emits value as type t.
func (l *lowerer) constant(value constant.Value, t types.Type) ir.Value {
	id := l.pkg.TypeID(t)
	kind := l.pkg.Kind(id)
	if kind == ir.KindGeneric {
		return l.convert(l.constant(value, naturalType(value)), id)
	}
	if basic, ok := t.(*types.Basic); ok && basic.Info()&types.IsUntyped != 0 && kind.IsInteger() {
		// It stays untyped on its way to a type parameter, where it need not fit int.
		if n, exact := constant.Int64Val(constant.ToInt(value)); !exact || ir.Int(kind, n).Int() != n {
			return l.constant(value, naturalType(value))
		}
	}

	c := ir.Constant{Kind: kind}
	switch {
	case kind == ir.KindBool:
		c = ir.Bool(constant.BoolVal(value))
	case kind == ir.KindString:
		c.Text = constant.StringVal(value)
	case kind.IsSigned():
		n, _ := constant.Int64Val(constant.ToInt(value))
		c.Bits = uint64(n)
	case kind.IsInteger():
		c.Bits, _ = constant.Uint64Val(constant.ToInt(value))
	case kind == ir.KindFloat32:
		f, _ := constant.Float32Val(constant.ToFloat(value)) // rounding twice could differ
		c = ir.Float(kind, float64(f))
	case kind == ir.KindFloat64:
		c = ir.Float(kind, float(value))
	default:
		c.Text = strconv.FormatComplex(complex(float(constant.Real(value)), float(constant.Imag(value))), 'g', -1, 128)
	}
	if kind.IsFloat() && c.Float() == 0 { // a tiny negative constant rounds to 0, not to -0
		c.Bits = 0
	}
	return l.Const(id, c)
}

// intLiteral reads e if it is a literal of the integer type t, which is quicker
// than finding its value in the type checker's map.
func (l *lowerer) intLiteral(e ast.Expr, t ir.TypeID) (ir.Constant, bool) {
	literal, ok := e.(*ast.BasicLit)
	if kind := l.pkg.Kind(t); ok && literal.Kind == token.INT && kind.IsInteger() {
		bits, err := strconv.ParseUint(literal.Value, 0, 64)
		return ir.Constant{Kind: kind, Bits: bits}, err == nil
	}
	return ir.Constant{}, false
}

func float(value constant.Value) float64 {
	f, _ := constant.Float64Val(constant.ToFloat(value))
	return f
}

// naturalType returns a type that holds value.
func naturalType(value constant.Value) types.Type {
	kind := types.Complex128
	switch whole := constant.ToInt(value); {
	case value.Kind() == constant.Bool:
		kind = types.Bool
	case value.Kind() == constant.String:
		kind = types.String
	case whole.Kind() == constant.Int && constant.BitLen(whole) <= 64 && constant.Sign(whole) > 0:
		kind = types.Uint64
	case whole.Kind() == constant.Int && isInt64(whole):
		kind = types.Int64
	case constant.ToFloat(value).Kind() == constant.Float:
		kind = types.Float64
	}
	return types.Typ[kind]
}

func isInt64(whole constant.Value) bool {
	_, exact := constant.Int64Val(whole)
	return exact
}

// number emits n as the numeric type t.
func (l *lowerer) number(n int64, t ir.TypeID) ir.Value {
	if kind := l.pkg.Kind(t); kind.IsInteger() {
		return l.Const(t, ir.Int(kind, n))
	}
	return l.constant(constant.MakeInt64(n), l.pkg.Type(t))
}
