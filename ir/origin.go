package ir

// IsCopy reports whether op yields its first operand. For an [OpGet], that is so
// only in SSA form.
func (op Op) IsCopy() bool { return op == OpGet || op == OpSet || op == OpCopy || op == OpAssume }

// maxCopies keeps the cost of [Instr.Origin] constant. A large switch makes a longer chain.
const maxCopies = 100

// Origin follows a value in SSA form back through variables and copies, to the
// instruction that computes it. On a long chain it stops at some copy.
func (in Instr) Origin() Instr {
	for n := 0; n < maxCopies && (in.Op().IsCopy() && len(in.Args()) > 0 || in.isRejoin()); n++ {
		in = in.Arg(0)
	}
	return in
}

// isRejoin reports whether in is a phi that only joins what a branch has assumed of one value.
func (in Instr) isRejoin() bool {
	if in.Op() != OpPhi || len(in.Args()) != 2 {
		return false
	}
	a, b := in.Arg(0), in.Arg(1)
	return a.Op() == OpAssume && b.Op() == OpAssume && a.Arg(0) == b.Arg(0)
}

// Definition returns the assignment, the branch or the phi that a read of a
// variable sees in SSA form, and any other instruction as it is.
func (in Instr) Definition() Instr {
	if in.Op() == OpGet && len(in.Args()) > 0 {
		return in.Arg(0)
	}
	return in
}
