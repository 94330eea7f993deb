package sketch

import (
	"go/types"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

// withoutBody translates what stands in for a callee that may turn out to have none.
// In a dependency that is read on demand nothing is guessed: a guess there could only
// bring false alarms that nobody can mend. Its caller guesses for it.
func (t *translator) withoutBody(call ir.Instr, results []types.Type) []Reg {
	if call.Op() != ir.OpCallValue && !t.isRead(call.Object().Pkg()) { // a standard interface has its conventions
		return t.unseen(call, results)
	}
	t.giveAway(call, results)
	if !t.onDemand {
		return t.unseen(call, results)
	}
	s := t.newSite(call, results)
	t.complete(s)
	return s.Results
}

// giveAway says what a call hands to a callee without a body. That shows which
// dependencies are worth reading, and which labels a library's summary has lost sight of.
func (t *translator) giveAway(call ir.Instr, results []types.Type) {
	op, first := Op{Code: Unseen}, 1
	if call.Op() != ir.OpCallValue {
		if t.isSmall(call.Object().Pkg()) {
			op.Note = t.Note("", "")
			op.Note.Want = t.wantPassed(call.Object().(*types.Func), results)
		}
		if signatureOf(call).Recv() == nil {
			first = 0
		}
	}
	if op.Note == nil && !t.body.Library {
		return
	}
	scatters := t.onDemand && slices.ContainsFunc(results, func(r types.Type) bool { return t.Carries(r) && !ir.IsError(r) })
	for i := range call.Args() {
		arg := call.Arg(i)
		if t.reg(arg) >= firstReg && t.Carries(arg.Type()) && arg.Kind() != ir.KindFunc {
			op.Args = append(op.Args, t.reg(arg))
		}
		scatters = scatters || i >= first && t.isOwnObject(arg)
	}
	if !scatters {
		op.Flags = Weak
	}
	if op.Args != nil {
		t.Do(op)
	}
}

// isOwnObject reports whether an argument points to a struct of the package, or to a local variable.
func (t *translator) isOwnObject(arg ir.Instr) bool {
	if arg.Op() == ir.OpBox {
		arg = arg.Arg(0)
	}
	named := namedOf(arg.Type())
	return arg.Kind() == ir.KindPointer && (named != nil && named.Obj().Pkg() == t.pkg.Types || origin(arg).Op() == ir.OpAlloc)
}

// writesByReflection reports whether an instruction puts its further operands where its first one leads.
func writesByReflection(in ir.Instr) bool {
	if in.Op() != ir.OpCall || pathOf(in.Object().Pkg()) != "reflect" {
		return false
	}
	name := in.Object().(*types.Func).Name()
	return strings.HasPrefix(name, "Set") || strings.HasPrefix(name, "Call") || name == "Copy" || name == "Send"
}
