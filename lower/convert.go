package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"

	"github.com/sparseflow/sparseflow/ir"
)

// values makes constants and conversions.
type values struct {
	*unit
	flow
}

// convert returns x as a value of type to.
func (vs *values) convert(x ir.Value, to ir.TypeID) ir.Value {
	from := vs.typeOf(x)
	if from == to || types.Identical(vs.pkg.Type(from), vs.pkg.Type(to)) {
		return x
	}
	op := ir.OpConvert
	switch kind := vs.pkg.Kind(to); {
	case kind != vs.pkg.Kind(from):
		if kind == ir.KindInterface {
			op = ir.OpBox
		}
	case kind.IsFloat(), kind == ir.KindComplex, kind == ir.KindGeneric:
	case kind == ir.KindPointer && is[*types.Basic](vs.core(from)) != is[*types.Basic](vs.core(to)):
	default:
		op = ir.OpCopy
	}
	return vs.Emit(op, to, x)
}

// constant emits value as type t.
func (vs *values) constant(value constant.Value, t types.Type) ir.Value {
	id := vs.pkg.TypeID(t)
	kind := vs.pkg.Kind(id)
	if kind == ir.KindGeneric {
		return vs.convert(vs.constant(value, naturalType(value)), id)
	}
	if basic, ok := t.(*types.Basic); ok && basic.Info()&types.IsUntyped != 0 && kind.IsInteger() {
		// It stays untyped on its way to a type parameter, where it need not fit int.
		if n, exact := constant.Int64Val(constant.ToInt(value)); !exact || ir.Int(kind, n).Int() != n {
			return vs.constant(value, naturalType(value))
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
	return vs.Const(id, c)
}

// intLiteral reads e if it is a literal of the integer type t, which is quicker
// than finding its value in the type checker's map.
func (vs *values) intLiteral(e ast.Expr, t ir.TypeID) (ir.Constant, bool) {
	literal, ok := e.(*ast.BasicLit)
	if kind := vs.pkg.Kind(t); ok && literal.Kind == token.INT && kind.IsInteger() {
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
func (vs *values) number(n int64, t ir.TypeID) ir.Value {
	if kind := vs.pkg.Kind(t); kind.IsInteger() {
		return vs.Const(t, ir.Int(kind, n))
	}
	return vs.constant(constant.MakeInt64(n), vs.pkg.Type(t))
}

func (f *flow) typeOf(v ir.Value) ir.TypeID { return f.fn.Instr(v).TypeID() }
func (f *flow) kindOf(v ir.Value) ir.Kind   { return f.fn.Instr(v).Kind() }

// core returns the structure of a type, or nil if it is a type parameter
// that may have several.
func (u *unit) core(t ir.TypeID) types.Type { return ir.CoreType(u.pkg.Type(t)) }

// anyTerm returns one of the structures that t may have. It serves where the
// type checker has made sure that they all agree, as on a map's key.
func (u *unit) anyTerm(t ir.TypeID) types.Type {
	if u.pkg.Kind(t) == ir.KindGeneric {
		return ir.Terms(u.pkg.Type(t))[0]
	}
	return u.pkg.Type(t).Underlying()
}
