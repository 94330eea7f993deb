package evidence

// This file tells what the program controls from what its users do.

import (
	"iter"
	"slices"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// parts yields an expression and, up to a limit, those that it is computed from.
// Unless deep is set, it stops at each named variable.
func parts(in ir.Instr, deep bool) iter.Seq[ir.Instr] {
	return func(yield func(ir.Instr) bool) {
		for work, steps := []ir.Instr{in}, 0; len(work) > 0 && steps < 64; steps++ {
			in, work = work[0], work[1:]
			if deep {
				in = in.Origin()
			}
			if !yield(in) {
				return
			}
			for i := 0; i < len(in.Args()) && (deep || in.VarName() == ""); i++ {
				work = append(work, in.Arg(i))
			}
		}
	}
}

// mentioned adds the named variables that an expression reads.
func mentioned(in ir.Instr, variables []ir.VarID) []ir.VarID {
	for part := range parts(in, false) {
		if part.VarName() != "" {
			variables = append(variables, part.Var())
		}
	}
	return variables
}

// TakesInput reports whether an expression reads the command line, the environment,
// or a parameter that may be anything.
func (f *Func) TakesInput(in ir.Instr) bool {
	read := mentioned(in, nil)
	for param := range f.fn.Code(ir.Entry) {
		if param.Op() == ir.OpParam && slices.Contains(read, param.Var()) && f.isInput(param) {
			return true
		}
	}
	return isFromUser(in, false)
}

// ComesFromInput is TakesInput for what an expression is computed from, too.
func (f *Func) ComesFromInput(in ir.Instr) bool {
	for part := range parts(in, true) {
		if part.Op() == ir.OpParam && f.isInput(part) {
			return true
		}
	}
	return false
}

// isInput reports whether a parameter may be anything. A receiver is none: its methods keep its invariants.
func (f *Func) isInput(param ir.Instr) bool {
	if f.program == nil || param.Index() == 0 && f.fn.Sig.Recv() != nil {
		return false
	}
	const few = 8
	calls := f.program.called[f.fn.Object]
	return f.IsOpen() || f.fn.Role == ir.Declared && len(calls) <= few && slices.ContainsFunc(calls, func(call ir.Instr) bool {
		return call.Op() == ir.OpCall && param.Index() < len(call.Args()) && isFromUser(call.Arg(param.Index()), false)
	})
}

// isFromUser reports whether an expression reads the command line or the environment, perhaps through one variable.
func isFromUser(in ir.Instr, throughVariable bool) bool {
	for part := range parts(in, false) {
		call, _ := flow.CallOf(part)
		switch {
		case part.Op() == ir.OpLoad && part.Arg(0).Op() == ir.OpGlobal && ir.ObjectName(part.Arg(0).Object()) == "os.Args",
			call.Name() == "os.Getenv", call.Name() == "flag.Arg":
			return true
		case !throughVariable && part.Op() == ir.OpGet && part.Kind() == ir.KindString && isFromUser(part.Origin(), true):
			return true
		}
	}
	return false
}
