package sketch

import "github.com/sparseflow/sparseflow/ir"

// This file carries checks out of a loop over a function. In
//
//	for s := range strings.SplitSeq(path, "/") {
//		if s == ".." { return errClimbs }
//	}
//
// the body is a closure. To return, it stores the error and the number of its jump,
// and gives false; the parent then tests that number. So once the last such test has
// failed, each trip has given true, and what that proves holds.

// A trip is a run of such a body, for the sake of its checks.
type trip struct {
	goesOn Reg      // what the body gives
	exit   ir.Instr // the variable in which it leaves the number of a jump
	jumps  uint64
	// refuses has the variables that it assigns, and whether never to false or nil.
	refuses map[ir.Instr]bool
}

// TryBody runs the body of the range loop that the site starts, on one element. It
// does nothing if a break can end the loop, since then no jump shows that it was cut short.
func (s *Site) TryBody(element Reg) {
	closure := withoutCopies(s.Instr.Arg(len(s.Instr.Args()) - 1))
	if closure.Op() != ir.OpClosure || closure.Closure().Role != ir.RangeBody {
		return
	}
	tried, storedIn := trip{refuses: map[ir.Instr]bool{}}, ir.BlockID(-1)
	var variable ir.Instr
	for in := range closure.Closure().Instrs() {
		switch {
		case in.Op() == ir.OpStore && in.Arg(0).Op() == ir.OpFreeVar:
			variable, storedIn = withoutCopies(closure.Arg(in.Arg(0).Index())), in.Block()
			always, seen := tried.refuses[variable]
			tried.refuses[variable] = (always || !seen) && isRefusal(origin(in.Arg(1)))
		case in.Op() != ir.OpReturn || in.Arg(0).Const().Bool():
		case storedIn != in.Block():
			return
		default:
			tried.exit, tried.jumps = variable, tried.jumps+1
		}
	}
	tried.goesOn = s.NewRegs(1)
	s.Enclose(Op{Code: Go, Flags: Quiet}, func() {
		s.Do(Op{Code: Call, Dst: tried.goesOn, Args: []Reg{s.Reg(closure), element}, Callee: &Callee{Results: []Class{Plain}}, Note: s.Note("is passed to ", "")})
	})
	s.trips = append(s.trips, tried)
}

// isRefusal takes an error that a loop returns for one that is not nil, unless it is spelled so.
func isRefusal(v ir.Instr) bool {
	if v.Op() == ir.OpConst {
		return v.Kind() == ir.KindBool && v.Const().Bool()
	}
	return ir.IsError(v.Type())
}

// jumpOf returns the number of the jump that an instruction tests for, or zero.
func (tried trip) jumpOf(test ir.Instr) uint64 {
	if test.Op() != ir.OpEq || test.Arg(0).Op() != ir.OpLoad || test.Arg(0).Arg(0) != tried.exit {
		return 0
	}
	return test.Arg(1).Const().Bits
}

// afterIterator says how a test for a jump, or a result that a jump returns, turns out.
func (t *translator) afterIterator(in ir.Instr) {
	for _, tried := range t.trips {
		if tried.jumps > 0 && tried.jumpOf(in) == tried.jumps {
			t.Do(Op{Code: Imply, Dst: t.reg(in), N: 1, Args: []Reg{tried.goesOn}})
		}
		preds := t.fn.Preds(in.Block())
		if in.Op() != ir.OpLoad || !tried.refuses[in.Arg(0)] || len(preds) != 1 {
			continue
		}
		if branch := t.fn.Instr(t.fn.Last(preds[0])); branch.Op() == ir.OpIf && branch.Succs()[0] == in.Block() && tried.jumpOf(branch.Arg(0)) != 0 {
			t.Do(Op{Code: Never, Dst: t.reg(in), N: IsZero})
		}
	}
}

func withoutCopies(in ir.Instr) ir.Instr {
	for in.Op() == ir.OpCopy {
		in = in.Arg(0)
	}
	return in
}
