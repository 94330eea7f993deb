package explain

import (
	"fmt"
	"go/token"

	"github.com/sparseflow/sparseflow/ir"
)

// This file names the values that lowering made up, by what they stand for in the source.

// spellBinding returns what a closure was given: the address of a variable
// that it captures, or the receiver of a method value.
func spellBinding(freeVar ir.Instr) string {
	binding := 0
	for _, v := range freeVar.Func().Vars() {
		switch {
		case !v.Captured:
		case binding < freeVar.Index():
			binding++
		case v.Name == "":
			return "&the loop's outcome" // how the body of a range over a function leaves it
		default:
			return "&" + v.Name
		}
	}
	return "the receiver"
}

func spellUnnamedParam(param ir.Instr) string {
	fn, number := param.Func(), param.Index()+1
	if fn.Sig.Recv() != nil {
		number--
	}
	switch {
	case fn.Role == ir.RangeBody:
		return "what the iterator yields"
	case number == 0:
		return "the receiver"
	}
	return fmt.Sprint("parameter ", number)
}

// spellCounter returns the hidden index of a range loop, given its phi. The
// loop's head compares it with the length of what is ranged over.
func spellCounter(phi ir.Instr, depth int) string {
	last := phi.Func().Instr(phi.Func().Last(phi.Block()))
	if depth < maxDepth || last.Op() != ir.OpIf || last.Arg(0).Op() != ir.OpLt {
		return "the index"
	}
	limit := last.Arg(0).Arg(1)
	if limit.Op() == ir.OpLen {
		limit = limit.Arg(0)
	}
	return "the index of range " + spell(limit, depth-1)
}

// spellLogical returns x && y or x || y, given the phi of its result:
//
//	b0: t = set false; if x, b1, b2
//	b1: t = set y
//	b2: t = phi
//
// An x that has branches of its own is left out.
func spellLogical(phi ir.Instr, depth int) string {
	operator, left, right := token.ILLEGAL, "…", "…"
	for i := range phi.Args() {
		switch set := phi.Arg(i); {
		case set.Declares():
			operator = token.LAND
			if spelling(set) == "true" {
				operator = token.LOR
			}
			if cond, exitsIfTrue, found := soleExit(set.Block(), phi); found && exitsIfTrue == (operator == token.LOR) {
				left = spellOperand(cond, operator.Precedence(), depth-1)
			} else if found {
				left = "!" + spellOperand(cond, token.UnaryPrec, depth-1)
			}
		case set.Op() == ir.OpSet:
			right = spellOperand(set.Arg(0), token.LAND.Precedence()+1, depth-1)
		}
	}
	if operator == token.ILLEGAL {
		return "the condition"
	}
	return left + " " + operator.String() + " " + right
}

// soleExit returns the condition that ends a block, if nothing else decides
// which of its two operands a phi takes.
func soleExit(block ir.BlockID, phi ir.Instr) (cond ir.Instr, exitsIfTrue, found bool) {
	fn := phi.Func()
	last := fn.Instr(fn.Last(block))
	if last.Op() != ir.OpIf || len(phi.Args()) != 2 {
		return ir.Instr{}, false, false
	}
	for i, next := range fn.Succs(block) {
		// A block that only refines a variable may stand on the edge.
		if onlyRefines(fn, next) {
			next = fn.Succs(next)[0]
		}
		if next == phi.Block() {
			return last.Arg(0), i == 0, true
		}
	}
	return ir.Instr{}, false, false
}

func onlyRefines(fn *ir.Func, block ir.BlockID) bool {
	for in := range fn.Code(block) {
		if in.Op() != ir.OpAssume && in.Op() != ir.OpJump {
			return false
		}
	}
	return true
}
