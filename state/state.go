// Package state answers "what has been done to this object?".
//
// A [Protocol] names states, and the calls that move an object between them. The
// engine follows each object from the call that starts it: through variables,
// fields, interfaces, closures, defer and callees, and along only those ways that
// its tests allow. It tells in which states the object is left, and by which steps.
//
// An object that goes where the engine cannot follow, as into unseen code or a
// shared structure, has changed owners. Its state is then [Unknown].
// docs/states.md has the rules and the limits.
package state

import (
	"cmp"
	"go/types"

	"github.com/sparseflow/sparseflow/evidence"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/state/internal/access"
)

// A State is what has been done to an object so far.
type State string

// The states that every protocol has.
const (
	// Unknown is the state of an object that someone else may be using.
	Unknown State = ""
	// Broken is where a call that must not happen leads. The way ends there.
	Broken State = "misused"
)

// A Protocol says what calls do to objects.
//
// It may also implement [Guesser], [Lender], [Sharer] and [Typer]. The engine
// finds these by itself.
type Protocol interface {
	// Moves returns what a call does. For an object that it names, the first move
	// that fits applies, and the callee is not entered.
	Moves(flow.Call) []Move
}

// A Move takes an object from one state to another.
type Move struct {
	Object   Operand
	From, To State
	// Starts, in place of From, has the engine follow the object from here. If the
	// call's last result is an error, that happens only when it is nil.
	Starts bool
	If     Condition
	// Note is the step that a trace shows. By default it is "it is To here".
	Note string
}

func (m Move) note() string { return cmp.Or(m.Note, "it is "+string(m.To)+" here") }

// A Condition limits a move to the calls with some result.
type Condition uint8

// The conditions.
const (
	Always Condition = iota
	ReturnsTrue
	ReturnsFalse
)

// An Operand is the part of a call that refers to an object: a pointer, an
// interface or a function.
type Operand struct {
	role   role
	index  int
	fields access.Path
}

type role uint8

const (
	argument role = iota
	result
	called
)

// Arg is element i of [flow.Call.Args], where a receiver comes first.
func Arg(i int) Operand { return Operand{role: argument, index: i} }

// Result is result i, or what some fields of it hold, each behind a pointer.
func Result(i int, fields ...string) Operand {
	o := Operand{role: result, index: i}
	for _, field := range fields {
		o.fields += access.Deref + access.Step(field)
	}
	return o
}

// Called is the function value that is called.
func Called() Operand { return Operand{role: called} }

// A Guesser gives more moves for a call whose callee cannot be seen.
type Guesser interface {
	Guess(flow.Call) []Move
}

// A Lender says which unseen calls only borrow an object. Without one, each takes
// ownership, unless its contract says that it keeps nothing.
type Lender interface {
	Lends(Loan) Terms
}

// A Loan is an object that is passed to unseen code.
type Loan struct {
	Call  flow.Call
	Arg   int // in Call.Args
	State State
	// Direct says that the argument refers to the object itself, and Wrapped that
	// it got the object on the terms [Wraps]. With neither, a field leads there.
	Direct, Wrapped bool
	// MovedLater says that the caller goes on to move the object itself, whenever it succeeds.
	MovedLater bool
}

// Terms say what a call does with a [Loan].
type Terms uint8

// The terms.
const (
	Takes   Terms = iota // it becomes the owner
	Borrows              // it leaves the state alone, and keeps nothing
	Wraps                // as Borrows, but its results may keep the object in use
)

// A Sharer has objects that nobody owns, such as locks. What holds one may be
// stored or given to unseen code, and the object keeps its state.
type Sharer interface {
	Shared() bool
}

// A Typer says in which states an object that a value of some type refers to may
// be. [Report.Summaries] covers those. Without one, a function that is known only
// by its summary takes ownership of its arguments.
type Typer interface {
	States(types.Type) []State
}

// Options configures [Analyze].
type Options struct {
	// Models has the contracts of unseen code. Nil means the standard ones.
	Models *model.Set
	// Summarize asks for [Report.Summaries], and Imported returns those of an
	// earlier run, or nil. With them, packages can be analysed one at a time.
	Summarize bool
	Imported  func(*types.Func) *Summary
}

// A Report is what became of each object that a function of the targets starts.
type Report struct {
	Objects   []Object
	Summaries map[*types.Func]*Summary
}

// An Object stands for all that one call starts, during one call of its function.
type Object struct {
	Start ir.Instr
	State State // right after Start
	// Indirect says that the move is in a callee, which left the object to its caller.
	Indirect bool
	Ends     []End
}

// An End is one way in which a function is done with an object.
type End struct {
	State State
	// At is a return, the call that leaves the object [Broken], or a branch after
	// which nothing refers to it.
	At ir.Instr
	// Returned says that a result leads to the object.
	Returned bool
	// Failed says that the last result is surely false, a nil pointer, or an error that is not nil.
	Failed bool
	// Doubtful says that the way rests on an unlikely outcome of a test, so that it
	// is no evidence of a fault.
	Doubtful bool
	Trace    []Step
}

// A Step is something that happens to an object.
type Step = evidence.Step

// A Finding is a fault that a client has read off a [Report].
type Finding struct {
	At      ir.Instr
	Message string
	Trace   []Step
}
