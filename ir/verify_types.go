package ir

import (
	"errors"
	"fmt"
	"go/types"
)

// verifyTypes checks that no conversion is left implicit.
func verifyTypes(in Instr) error {
	same := func(i int, want types.Type) error {
		if got := in.Arg(i).Type(); !types.Identical(got, want) {
			return fmt.Errorf("operand %d has type %s, not %s", i, got, want)
		}
		return nil
	}
	yields := func(want types.Type) error {
		if !types.Identical(in.Type(), want) {
			return fmt.Errorf("the result must have type %s", want)
		}
		return nil
	}
	require := func(holds bool, what string) error {
		if !holds {
			return errors.New("needs " + what)
		}
		return nil
	}

	if !isDefinedOn(in.Op(), in.Kind()) {
		return fmt.Errorf("%s is not defined on %s", in.Op(), in.Type())
	}
	switch op := in.Op(); op {
	case OpGet, OpSet, OpPhi, OpNeg, OpCom:
		for i := range in.Args() {
			if err := same(i, in.Type()); err != nil {
				return err
			}
		}
	case OpAssume:
		return errors.Join(same(0, in.Type()), require(in.Arg(1).Kind() == in.Kind() && in.Relation().IsComparison(), "a comparison within one kind"))
	case OpShl, OpShr:
		return same(0, in.Type())
	case OpCopy:
		return require(in.Kind() == in.Arg(0).Kind(), "an operand of its own kind")
	case OpBox:
		return require(in.Kind() == KindInterface && in.Arg(0).Kind() != KindInterface, "a concrete operand and an interface type")
	case OpTypeAssert, OpPanic:
		return require(in.Arg(0).Kind() == KindInterface, "an interface")
	case OpIf:
		return require(in.Arg(0).Kind() == KindBool, "a boolean")
	case OpConst:
		return errors.Join(require(KindVoid < in.Kind() && in.Kind() < KindStruct, "a scalar type"), require(fits(in.Const()), "a value of its type"))
	case OpAlloc:
		if len(in.Args()) == 1 {
			return same(0, Pointee(in.Type()))
		}
	case OpLoad:
		return yields(Pointee(in.Arg(0).Type()))
	case OpStore:
		return same(1, Pointee(in.Arg(0).Type()))
	case OpField:
		return yields(fieldType(in.Arg(0).Type(), in.Index()))
	case OpFieldAddr:
		return yields(types.NewPointer(fieldType(Pointee(in.Arg(0).Type()), in.Index())))
	case OpLookup, OpMapStore:
		m, ok := CoreType(in.Arg(0).Type()).(*types.Map)
		if !ok {
			return require(in.Arg(0).Kind() == KindGeneric, "a map")
		}
		if op == OpLookup {
			return errors.Join(same(1, m.Key()), yields(m.Elem()))
		}
		return errors.Join(same(1, m.Key()), same(2, m.Elem()))
	case OpReturn:
		for i := range in.Args() {
			if err := same(i, in.fn.Sig.Results().At(i).Type()); err != nil {
				return err
			}
		}
	case OpCall, OpInvoke, OpCallValue:
		return verifyCall(in, same)
	default:
		if op.IsComparison() {
			return same(1, in.Arg(0).Type())
		} else if op.IsBinary() {
			return errors.Join(same(0, in.Type()), same(1, in.Type()))
		}
	}
	return nil
}

// isDefinedOn is false for an operator that cannot give a result of the kind.
func isDefinedOn(op Op, kind Kind) bool {
	integer := kind.IsInteger() || kind == KindGeneric
	number := integer || kind.IsFloat() || kind == KindComplex
	switch op {
	case OpAdd, OpMin, OpMax:
		return number || kind == KindString
	case OpSub, OpMul, OpDiv, OpNeg:
		return number
	case OpRem, OpAnd, OpOr, OpXor, OpAndNot, OpShl, OpShr, OpCom:
		return integer
	case OpEq, OpNe, OpLt, OpLe, OpGt, OpGe, OpNot:
		return kind == KindBool || kind == KindGeneric
	}
	return true
}

// fits reports whether c holds a value in the way that its kind does.
func fits(c Constant) bool {
	switch kind := c.Kind; {
	case kind == KindString || kind == KindComplex:
		return c.Bits == 0
	case c.Text != "":
		return false
	case kind.IsInteger():
		return c.Bits == kind.Wrap(c.Bits)
	}
	return c.Kind != KindBool || c.Bits <= 1
}

func verifyCall(in Instr, same func(int, types.Type) error) error {
	var callee types.Type
	if in.Op() == OpCallValue {
		callee = in.Arg(0).Type()
	} else {
		callee = in.Object().Type()
	}
	sig, ok := CoreType(callee).(*types.Signature)
	if !ok {
		return errors.New("needs a function")
	}
	skip := 1
	if in.Op() == OpCall && sig.Recv() == nil {
		skip = 0
	}
	if len(in.Args()) != skip+sig.Params().Len() {
		return errors.New("wrong number of arguments")
	}
	if sig.TypeParams().Len() > 0 {
		return nil
	}
	if in.Op() == OpCall && skip == 1 {
		if err := same(0, sig.Recv().Type()); err != nil {
			return err
		}
	}
	for i := range sig.Params().Len() {
		if err := same(skip+i, sig.Params().At(i).Type()); err != nil {
			return err
		}
	}
	return nil
}

// Pointee returns the type that t points to, which is invalid if t is no pointer.
func Pointee(t types.Type) types.Type {
	if p, ok := CoreType(t).(*types.Pointer); ok {
		return p.Elem()
	}
	return types.Typ[types.Invalid]
}

func fieldType(t types.Type, i int) types.Type {
	if s, ok := CoreType(t).(*types.Struct); ok && i < s.NumFields() {
		return s.Field(i).Type()
	}
	return types.Typ[types.Invalid]
}
