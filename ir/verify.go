package ir

import (
	"errors"
	"fmt"
	"slices"
)

// Verify checks the shape of f: its blocks and edges, and the number and types
// of each instruction's operands. Package ssa checks dominance.
func Verify(f *Func) error {
	if f.HasBody() && len(f.Preds(Entry)) > 0 {
		return fmt.Errorf("%s: the entry block has a predecessor", f.Name())
	}
	incoming := make([]int, f.Len())
	for b := range f.Blocks() {
		if err := verifyBlock(f, b); err != nil {
			return fmt.Errorf("%s: %s: %w", f.Name(), b, err)
		}
		for _, succ := range f.Succs(b) {
			incoming[succ]++
		}
	}
	lastTarget := slices.Repeat([]BlockID{NoBlock}, f.Len())
	for b := range BlockID(f.Len()) {
		agree := len(f.Preds(b)) == incoming[b]
		for _, pred := range f.Preds(b) {
			agree = agree && lastTarget[pred] != b && slices.Contains(f.Succs(pred), b)
			lastTarget[pred] = b
		}
		if !agree {
			return fmt.Errorf("%s: %s: its predecessors are not the blocks that lead to it", f.Name(), b)
		}
	}
	return nil
}

func verifyBlock(f *Func, b BlockID) error {
	if f.Last(b) == NoValue || !f.Instr(f.Last(b)).Op().IsTerminator() {
		return errors.New("no terminator")
	}
	succs, want := f.Succs(b), int(f.Instr(f.Last(b)).Op().numSuccs())
	if len(succs) != want || want == 2 && succs[0] == succs[1] {
		return fmt.Errorf("needs %d distinct successors, has %v", want, succs)
	}
	if slices.ContainsFunc(succs, func(s BlockID) bool { return s == NoBlock || f.Removed(s) }) {
		return errors.New("a successor is missing")
	}
	prev := NoValue
	for in := range f.Code(b) {
		if err := verifyPlace(in, b, prev); err != nil {
			return fmt.Errorf("%s %s: %w", in.Op(), in.Name(), &Fault{in.Pos(), err})
		}
		if err := verifyTypes(in); err != nil {
			return fmt.Errorf("%s: %s: %w", in.Position(), in, &Fault{in.Pos(), err})
		}
		prev = in.id
	}
	return nil
}

func verifyPlace(in Instr, b BlockID, prev Value) error {
	f, op := in.fn, in.Op()
	switch {
	case in.Block() != b || in.Prev() != prev:
		return errors.New("wrongly linked")
	case op.IsTerminator() != (in.Next() == NoValue):
		return errors.New("a terminator inside the block")
	case op == OpPhi && prev != NoValue && f.Instr(prev).Op() != OpPhi:
		return errors.New("a phi after other code")
	}
	return verifyOperands(in, b)
}

// VerifyIn checks the number and types of the operands that an instruction
// would have in the block b.
func VerifyIn(in Instr, b BlockID) error {
	if err := verifyOperands(in, b); err != nil {
		return err
	}
	return verifyTypes(in)
}

func verifyOperands(in Instr, b BlockID) error {
	f, op := in.fn, in.Op()
	if op == OpPhi && !f.inSSA || op == OpAddrOf && f.inSSA {
		return errors.New("not allowed in this form")
	}
	if needsEntry(op) && in.data().aux < 0 {
		return errors.New("needs a method of Builder other than Emit")
	}
	if least, most := arity(in, b); len(in.Args()) < least || len(in.Args()) > most {
		return fmt.Errorf("%d operands", len(in.Args()))
	}
	for i, arg := range in.Args() {
		if arg < 0 || int(arg) >= f.NumValues() || f.Instr(arg).Block() == NoBlock {
			return fmt.Errorf("operand %d is not attached", i)
		}
		if f.Instr(arg).Kind() == KindVoid {
			return fmt.Errorf("operand %d has no value", i)
		}
	}
	return nil
}

// needsEntry reports whether op holds an index, or an entry in a table.
func needsEntry(op Op) bool {
	switch op {
	case OpParam, OpAssume, OpConst, OpGlobal, OpFunc, OpFreeVar, OpField, OpSlice, OpExtract, OpClosure,
		OpFieldAddr, OpCall, OpInvoke, OpBuiltin:
		return true
	}
	return false
}

func arity(in Instr, b BlockID) (least, most int) {
	const many = 1 << 30
	switch op := in.Op(); op {
	case OpParam, OpAddrOf, OpConst, OpZero, OpGlobal, OpFunc, OpFreeVar, OpRunDefers, OpJump, OpCatch:
		return 0, 0
	case OpGet:
		if in.fn.inSSA {
			return 1, 1
		}
		return 0, 0
	case OpPhi:
		n := len(in.fn.Preds(b))
		return n, n
	case OpReturn:
		n := in.fn.Sig.Results().Len()
		return n, n
	case OpSet, OpNeg, OpCom, OpNot, OpLen, OpCap, OpCopy, OpConvert, OpBox, OpTypeAssert, OpField, OpExtract,
		OpOK, OpLoad, OpFieldAddr, OpRange, OpNext, OpRecv, OpIf, OpPanic:
		return 1, 1
	case OpAssume, OpIndex, OpStore, OpIndexAddr, OpLookup, OpSend:
		return 2, 2
	case OpMapStore:
		return 3, 3
	case OpAlloc, OpMakeMap, OpMakeChan:
		return 0, 1
	case OpMakeSlice, OpCase:
		return 1, 2
	case OpSlice:
		return 1, 4
	case OpCallValue, OpInvoke:
		return 1, many
	case OpComposite, OpClosure, OpSelect, OpCall, OpBuiltin:
		return 0, many
	default:
		if op.IsBinary() {
			return 2, 2
		}
		return 1, 0 // an operation without a rule never verifies
	}
}
