package flow

import (
	"iter"

	"github.com/sparseflow/sparseflow/ir"
)

// An Effect is a call or a write that may happen, with the facts of what it is given.
type Effect[T any] struct {
	// Instr is a call, a send, or a write that the source spells out.
	Instr ir.Instr
	// Call describes Instr, if that is a call of anything but a built-in function.
	Call Call
	// Args holds a fact for each of Call.Args, or else for each operand of Instr.
	// The value that a write or a send puts somewhere is the last.
	Args []T
}

// Effects yields, by Value, each call that may happen, with or without results,
// deferred or not, and each send and [ir.Instr.IsWrite].
func (r Result[T]) Effects() iter.Seq[Effect[T]] {
	return func(yield func(Effect[T]) bool) {
		for in := range r.Func.Instrs() {
			isSend := in.Op() == ir.OpSend || in.Op() == ir.OpCase && len(in.Args()) == 2
			if !in.Op().IsCall() && !in.IsWrite() && !isSend || !r.Executable[in.Block()] {
				continue
			}
			if effect, happens := r.effectOf(in); happens && !yield(effect) {
				return
			}
		}
	}
}

func (r Result[T]) effectOf(in ir.Instr) (effect Effect[T], happens bool) {
	effect = Effect[T]{Instr: in}
	effect.Call, _ = CallOf(in)
	for _, arg := range Operands(in) {
		fact := r.Facts[arg.Value()]
		if r.Analysis.Equal(fact, r.Analysis.Bottom()) {
			return effect, false
		}
		effect.Args = append(effect.Args, fact)
	}
	return effect, true
}

// Operands returns the [Call.Args] of a call, and the plain operands of any other instruction.
func Operands(in ir.Instr) []ir.Instr {
	if call, isCall := CallOf(in); isCall {
		return call.Args
	}
	operands := make([]ir.Instr, len(in.Args()))
	for i := range operands {
		operands[i] = in.Arg(i)
	}
	return operands
}
