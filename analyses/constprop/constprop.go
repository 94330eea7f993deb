// Package constprop finds the values that are the same in every run, and the
// branches that they decide.
//
// It folds integers of every width, booleans, strings and floats as Go does,
// and follows whether a value is nil. An operation that is sure to panic has no
// value. Where Go leaves the result to the machine, it claims nothing.
package constprop

import (
	"cmp"
	"math"

	"github.com/sparseflow/sparseflow/internal/engine/arith"
	"github.com/sparseflow/sparseflow/ir"
)

// Analysis is constant propagation. Its zero value is ready to use.
type Analysis struct{}

// Transfer folds one instruction.
func (Analysis) Transfer(in ir.Instr, args []Fact) Fact {
	kind := in.Kind()
	switch op := in.Op(); op {
	case ir.OpConst:
		return Of(in.Const())
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpDiv, ir.OpRem, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpAndNot, ir.OpShl, ir.OpShr, ir.OpMin, ir.OpMax:
		return binary(op, kind, args[0], args[1])
	case ir.OpEq, ir.OpNe, ir.OpLt, ir.OpLe, ir.OpGt, ir.OpGe:
		return compare(op, args[0], args[1])
	case ir.OpNeg, ir.OpCom, ir.OpNot:
		return unary(op, args[0])
	case ir.OpConvert:
		return convert(kind, args[0])
	case ir.OpLen, ir.OpCap:
		return length(kind, args[0])
	case ir.OpIndex:
		return indexString(args[0], args[1])
	case ir.OpSlice:
		return sliceString(in, args)
	case ir.OpBox:
		if in.Arg(0).Kind() != ir.KindGeneric { // which could be a nil interface
			return notNil(kind)
		}
	case ir.OpAlloc, ir.OpAddrOf, ir.OpGlobal, ir.OpFunc, ir.OpClosure, ir.OpMakeSlice, ir.OpMakeMap, ir.OpMakeChan, ir.OpComposite:
		if kind.IsNilable() {
			return notNil(kind)
		}
	}
	return top
}

// Decide prunes a branch on a constant.
func (Analysis) Decide(cond Fact) (mayBeTrue, mayBeFalse bool) {
	if cond.known() {
		return cond.bits != 0, cond.bits == 0
	}
	return cond.level == unknown, cond.level == unknown
}

// Refine learns from equality, and from inequality to nil or to a boolean.
func (Analysis) Refine(in ir.Instr, x, y Fact) Fact {
	relation, kind := in.Relation(), in.Kind()
	switch {
	case !y.known() || kind.IsFloat() || kind == ir.KindComplex: // 0 == -0
	case x.known():
		if compare(relation, x, y) == Of(ir.Bool(false)) {
			return Fact{}
		}
	case relation == ir.OpEq:
		return y
	case relation == ir.OpNe && kind == ir.KindBool:
		return unary(ir.OpNot, y)
	case relation == ir.OpNe && y.value().IsNil():
		return notNil(kind)
	}
	return x
}

func binary(op ir.Op, kind ir.Kind, x, y Fact) Fact {
	switch {
	case kind.IsInteger():
		return binaryInt(op, kind, x, y)
	case x.level != exact || y.level != exact:
	case kind.IsFloat():
		return binaryFloat(op, kind, x.value().Float(), y.value().Float())
	case kind == ir.KindString:
		return binaryString(op, x.text, y.text)
	}
	return top
}

func binaryInt(op ir.Op, kind ir.Kind, x, y Fact) Fact {
	zero, ones := Of(ir.Int(kind, 0)), Of(ir.Int(kind, -1))
	switch {
	case !x.known() && !y.known():
		return top
	case y.known() && arith.Panics(op, y.value()):
		return Fact{}
	case x.known() && y.known():
		c, _ := arith.Binary(op, x.value(), y.value())
		return Of(c)
	}
	// One operand may settle the result whatever the other is.
	var isZero bool
	switch op {
	case ir.OpMul, ir.OpAnd:
		isZero = x == zero || y == zero
	case ir.OpAndNot:
		isZero = x == zero || y == ones
	case ir.OpDiv:
		isZero = x == zero
	case ir.OpRem:
		isZero = x == zero || y.bits == 1
	case ir.OpShl, ir.OpShr:
		isZero = x == zero || y.bits >= uint64(kind.Bits()) && (op == ir.OpShl || !kind.IsSigned())
	case ir.OpOr:
		if x == ones || y == ones {
			return ones
		}
	}
	if isZero {
		return zero
	}
	return top
}

func unary(op ir.Op, x Fact) Fact {
	switch {
	case x.kind.IsInteger():
		return Of(arith.Unary(op, x.value()))
	case x.kind == ir.KindBool:
		return Of(ir.Bool(x.bits == 0))
	case x.kind.IsFloat():
		negated := Of(ir.Float(x.kind, -x.value().Float()))
		negated.level = x.level
		return negated
	}
	return top
}

func compare(relation ir.Op, x, y Fact) Fact {
	var order int
	switch kind := x.kind; {
	case !x.known() || y.kind != kind || kind == ir.KindComplex || x.isNotNil() && y.isNotNil():
		return top
	case kind == ir.KindString:
		order = cmp.Compare(x.text, y.text)
	case kind.IsFloat():
		a, b := x.value().Float(), y.value().Float()
		if math.IsNaN(a) || math.IsNaN(b) {
			return Of(ir.Bool(relation == ir.OpNe))
		}
		order = cmp.Compare(a, b)
	default:
		order = arith.Compare(x.value(), y.value())
	}
	return Of(ir.Bool(arith.Holds(relation, order)))
}

func convert(to ir.Kind, x Fact) Fact {
	switch from := x.kind; {
	case from.IsInteger() && to.IsInteger():
		return Of(arith.Convert(to, x.value()))
	case from.IsInteger() && to.IsFloat():
		return intToFloat(to, x.value())
	case from.IsInteger() && to == ir.KindString:
		return runeToString(x.value())
	case from.IsFloat() && to.IsInteger():
		return floatToInt(to, x.value().Float())
	case from.IsFloat() && to.IsFloat():
		return floatToFloat(to, x.value().Float())
	case from == ir.KindPointer && to == ir.KindPointer:
		return x
	}
	return top
}

func length(kind ir.Kind, x Fact) Fact {
	switch x.kind {
	case ir.KindString:
		return Of(ir.Int(kind, int64(len(x.text))))
	case ir.KindSlice, ir.KindMap, ir.KindChan: // a nil pointer to an array has the array's length
		if x.value().IsNil() {
			return Of(ir.Int(kind, 0))
		}
	}
	return top
}
