// Package guard works out what the branches and calls of a function prove about
// its values, and where each proof holds. It knows no lattice: it says which
// relations to assume at which uses, and a solver asks the analysis what follows.
//
// Take this function, in which parse returns 0 with an error and 8 without.
//
//	func f(b *box, s string) {
//		if b.n != 5 {
//			log.Fatal("bad")
//		}
//		h, err := parse(s)
//		if err == nil && len(s) > 3 {
//			use(b.n, h, len(s))
//		}
//	}
//
// [FindHalts] cuts the edges after calls that never return, so the first branch
// has only one way on. Then values are numbered. The two len(s) get one class,
// since their operands have one. So do the two b.n, if the environment says that
// no write comes between them.
//
// A walk of the dominator tree then keeps a stack of facts, each about a class.
// The edge past log.Fatal pushes "== 5" for the class of b.n, and the last edge
// "> 3" for that of len(s). The edge on which err is nil looks up the [Summary]
// of parse, and pushes for h a [Select] of the returns whose error may be nil.
// Each use takes the facts of its class that are on the stack: that is its
// [Formula]. Nothing is made for a fact that no use takes.
//
// A branch that compares a variable is an ir.OpAssume already, and is not
// repeated for the reads of that variable.
package guard

import (
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// The limits that keep the cost linear. Past each, a fact is dropped.
const (
	maxFactsPerUse = 8  // the newest facts that one use takes
	maxFactsSeen   = 16 // facts looked at for one use, or kept for one edge
	maxChoices     = 32 // returns of a function, or operands of a phi, that are told apart
	maxSiblings    = 16 // phis that a test of another one selects from
	maxSteps       = 64 // comparisons that are derived from one branch
	maxReloads     = 4  // stores and loads through which a known value is followed
	maxSize        = 32 // parts of a formula that leaves its function or its edge
)

// Env answers the questions about one function that need more than its body.
type Env interface {
	// Callee says what is known of the code that a call runs. Either may be nil.
	Callee(call ir.Instr) (*Summary, *model.Contract)
	// Version returns the same version for two loads only if they read the same
	// variable, and nothing can write it between them.
	Version(load ir.Instr) (version Version, known bool)
	// Stored returns the earlier value that a load always yields, or NoValue.
	Stored(load ir.Instr) ir.Value
	// NeverNil reports whether a load never yields nil.
	NeverNil(load ir.Instr) bool
}

// A Version stands for a variable in memory between two writes.
type Version struct{ Variable, Write int32 }

// Result is what was proved about one function.
type Result struct {
	// Uses holds the instructions whose fact can be narrowed. An OpGet takes only
	// what is new since the read that its variable's value came from.
	Uses []Use
	// Edges holds the same for the operands of phis.
	Edges []Edge
	// Summary is nil if the body says nothing about calls of the function.
	Summary *Summary
}

// A Use is an instruction, and what holds of its value there.
type Use struct {
	Value   ir.Value
	Formula Formula
	// Leader is the first instruction that computes the same value, or NoValue if
	// [Pass.Names] did not ask.
	Leader ir.Value
}

// An Edge is the operand of a phi, and what holds of it on its way there.
type Edge struct {
	Phi     ir.Value
	Operand int
	Formula Formula
}

// Pass analyses one function after another, and reuses its memory. It serves
// one goroutine, but what it returns never changes. The zero value is ready.
type Pass struct {
	// Understands, if not nil, picks the tests that also guard their operands: see [Test].
	Understands func(test ir.Instr) bool
	// Names, if not nil, picks the instructions that are a [Use] with a leader.
	Names func(in ir.Instr) bool
	// Successes asks for a [Success] on the results that go with a nil error or an ok.
	Successes bool

	walker walker
}

// Run analyses a function in SSA form. Give it callees before their callers, so
// that env has their summaries.
func (p *Pass) Run(fn *ir.Func, halts Halts, env Env) Result {
	if !fn.HasBody() {
		return Result{}
	}
	return p.walker.run(fn, halts, env, p)
}
