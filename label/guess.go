package label

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
	"github.com/sparseflow/sparseflow/ir"
)

// Guess describes a call of which only the signature is known. What it is given
// reaches its results, and the functions that it is given. One that returns no
// data is there for its effect, so it also writes to each &v among its arguments
// and to its receiver, unless that is a third party's object from elsewhere, as a
// logger is. All passes through the rule, or for an error through ofErrors.
// Outside the standard library, the step is marked as a guess.
func (s *Site) Guess(rule, ofErrors Rule) {
	callee, isStandard := s.Callee(), s.CallsStandard()
	s.guessed = !isStandard
	defer func() { s.guessed = false }()

	args, _ := s.Args()
	receiver, hasReceiver := s.Receiver()
	var held Data
	if hasReceiver {
		held = s.unfollowed(receiver)
	}
	contents := make([]Data, len(args))
	for i, arg := range args {
		if arg.kind() != ir.KindFunc {
			contents[i] = s.unfollowed(arg)
		}
	}
	given := s.Join(contents...)
	for _, arg := range args {
		if arg.kind() == ir.KindFunc {
			returned := arg.Call(s.passed(rule, "is handed on by ", s.Join(given, held)))
			if isStandard || callee == nil { // a third party mostly keeps it for later
				given = s.Join(given, returned)
			}
		}
	}
	all := s.Join(given, held)
	for _, result := range s.Results() {
		if ir.IsError(result.typ) {
			result.Fill(s.passed(ofErrors, "passes through ", all))
		} else if s.raw.Carries(result.typ) {
			result.Fill(s.passed(rule, "passes through ", all))
		}
	}
	if callee == nil || s.returnsData() {
		return
	}
	if hasReceiver && s.raw.Carries(receiver.typ) && (isStandard || isMadeHere(receiver.Origin()) || receiver.kind() == ir.KindMap) {
		receiver.Absorb(s.passed(rule, "passes through ", given))
	}
	for i, arg := range args {
		if op := arg.Origin().Op(); op == ir.OpAlloc || op == ir.OpFieldAddr && isStandard {
			arg.Fill(s.passed(rule, "passes through ", s.Join(slices.Concat(contents[:i], contents[i+1:], []Data{held})...)))
		}
	}
}

// unfollowed returns the contents of an operand. If the callee has a body that is
// followed only in part, it returns what that body has lost sight of.
func (s *Site) unfollowed(v Value) Data {
	contents := v.Contents()
	if contents == (Data{}) || !s.guessed {
		return contents
	}
	return Data{reg: s.raw.Emit(sketch.Unfollowed, contents.reg)}
}

// Absorb adds data to the object that v refers to, but to none of its fields.
func (v Value) Absorb(data Data) {
	switch kind := v.kind(); {
	case data == Data{}:
	case kind == ir.KindMap:
		v.Keys().Mark(data)
		v.Elem().Fill(data)
	case kind == ir.KindSlice:
		v.Elem().Fill(data)
	case kind.IsNilable():
		v.State("absorbed").Mark(data)
	}
}

func (s *Site) passed(rule Rule, verb string, data Data) Data {
	if data == (Data{}) {
		return data
	}
	op := s.rule(sketch.Apply, rule, verb, []Data{data, {reg: sketch.Unknown}})
	op.Note.Noun, op.Note.Want = s.Name(), s.raw.Want()
	return Data{reg: s.raw.Value(op)}
}

func isMadeHere(in ir.Instr) bool { return in.Op() == ir.OpAlloc }

// returnsData reports whether a call returns more than errors, numbers and its own receiver.
func (s *Site) returnsData() bool {
	sig := s.Signature()
	for result := range sig.Results().Variables() {
		t := result.Type()
		basic, isBasic := t.Underlying().(*types.Basic)
		isSelf := sig.Recv() != nil && types.Identical(t, sig.Recv().Type()) && sketch.StructOf(t) != nil
		if !ir.IsError(t) && !isSelf && (!isBasic || basic.Info()&(types.IsString|types.IsBoolean) != 0) {
			return true
		}
	}
	return false
}
