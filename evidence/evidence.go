// Package evidence helps a client to turn facts into findings.
//
// A fact says that a bad value may get to a use. A finding needs more: a way from
// the one to the other that some run will take. In
//
//	at := -1
//	if n > 0 {
//		at = pick(n)
//	}
//	if n > 5 {
//		use(s[at])
//	}
//
// the first branch is a choice: it decides whether there is a -1. The second is an
// exit: it decides whether that is used. Both read n, so they probably go together,
// and [Func.IsDoubtful] says so. Correct programs keep bad values from their uses in a few
// such ways, and these are the same whether the value is a nil, a zero or a -1.
//
// Nothing here is sound, and no fact may rest on it. It only tells which of the
// things that may happen are worth a reader's time.
package evidence

import (
	"go/token"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// A Trace is the way that a value or an object takes. The empty trace says that there is none.
type Trace []Step

// A Step is a place in the source, and what happens there.
type Step struct {
	Position      token.Position
	Func, Message string
}

// Then returns t with one more step, and leaves t as it is.
func (t Trace) Then(at ir.Instr, message string) Trace {
	return append(slices.Clip(t), Step{at.Position(), at.Func().Name(), message})
}
