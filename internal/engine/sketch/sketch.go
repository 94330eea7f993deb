// Package sketch turns functions into the small language that label analyses run.
//
// A sketch keeps how a function moves values, and what an analysis said of its
// instructions. It mentions no go/types object: fields, functions and types are
// hashes of their names. So it can be stored, and run by a process that has never
// seen the package. This function
//
//	func greet(u *user) { log.Print("hi " + u.name) }
//
// becomes, for an analysis that has a sink in log.Print,
//
//	r2 = input 2
//	r3 = address r2, .name
//	r4 = load r3        (scalar)
//	r5 = fact "hi "
//	r6 = fact r4
//	r7 = apply join r5, r6
//	sink r7
package sketch

import (
	"go/token"

	"github.com/sparseflow/sparseflow/ir"
)

// A Key names a function, a type, a method or a shared variable in every process.
type Key uint64

// A Reg holds the value that one operation computes.
type Reg int32

// The registers that every body starts with.
const (
	None    Reg = iota // holds nothing
	Unknown            // any value, without a label
	Zero               // the zero value of any type
	firstReg
)

// The inputs of a body.
const (
	Self       = iota // the closure that is called
	Panicking         // what recover returns
	FirstParam        // the receiver, or else the first parameter
)

// A Class says how much of a value matters.
type Class uint8

// The classes.
const (
	Whole  Class = iota // it has parts, or refers to something
	Scalar              // it may have a label, or be a constant
	Plain               // it may be a constant
)

// Code says what an operation does. The comments give its Args.
type Code uint8

// The codes.
const (
	Input   Code = iota // the input N
	Global              // the address of the shared variable Key
	Func                // (bindings...): the function Key
	Box                 // (x): x with the dynamic type Key
	Assert              // (x): x if it passes Test, and in Dst+1 whether it does
	Alloc               // (x): the address of a new object that holds x
	Opaque              // (data): a value from unseen code, all of which has the data but for the fields in Sel
	Smear               // (data): the same for a value that nothing writes through
	Join                // (values...): any of them
	With                // (x, y): x with y as its part Sel
	Part                // (x[, key]): the part Sel of x, or its element
	Address             // (pointer[, key]): the address of the part Sel, or of an element
	Load                // (address)
	Store               // (address, x)
	Flood               // (pointer, x): adds x to all that the pointer leads to, but for the fields in Sel
	Vary                // (pointer): the constants there are no longer known
	Compute             // (x[, y]): the ir.Op N on constants

	Fact       // (x): the data of x itself
	Contents   // (x): the data of x and of all that it leads to
	Apply      // (data...): Rule; the last N operands only steer it
	Sink       // as Apply, and reported if the result is labelled
	Unseen     // (values...): code that is not followed gets them; the Note may say what to ask for
	Unfollowed // (data): the data; but if the callee has a body, the labels that this hands to such code

	Check // (subject, data): if Dst turns out as N says, or if there is none, the subject has only this data
	Vouch // (witness, subject): a check on the witness narrows the subject by Rule
	Imply // (x): Dst proves what x does, with the outcomes exchanged if N is 1
	Never // Dst never turns out as N says
	Every // (whole[, element]): the loop with the header N has checked or stored each element, or else checked its fields

	Call     // (function, arguments...): see Callee; its results start at Dst
	Merge    // (x): Dst may also be x
	Callback // (function, data): unseen code calls it; Dst has the data of its results
	Go       // the next N operations run at any time from now on
	Defer    // the next N operations run at RunDefers
	RunDefers
	Halt // control does not go on

	Phi    // (a value for each predecessor)
	Branch // (condition): to successor 0 if it is true
	Catch  // a recovered panic resumes at successor 1
	Return // (results...)
	Panic  // (x)
)

// Flags vary an operation.
type Flags uint8

// The flags.
const (
	Weak       Flags = 1 << iota // a Store may leave the old value, a Defer may not have run, an Every checks and does not store, or nothing comes back from an Unseen
	Repeatable                   // an Apply gives the same value whenever its operands are the same
	Element                      // a Load or Part reads one element of many; N numbers the element
	Quiet                        // a Call or Callback is not worth a summary of its own for each target, or a Go sees nothing of its function
	Folds                        // an Apply adds two strings, so constants give a constant
	Tested                       // an Input is a boolean or an error
	Source                       // an Input is a parameter that is labelled when unseen code passes it
)

// An Op is one operation.
type Op struct {
	Code   Code
	Class  Class // of Dst
	Flags  Flags
	Dst    Reg
	N      int32
	Args   []Reg
	Key    Key
	Sel    Sel
	Rule   *Rule
	Note   *Note
	Callee *Callee
	Test   *Test
}

// A Callee says what a Call runs: the function Key, the Method of its first
// argument, or else its function value. Where no body is found, the N operations
// after the Call run in its place.
type Callee struct {
	Method Key
	// Interface stands for every implementation of the method, if it is not zero.
	Interface *Interface
	Results   []Class
	Name      string
	// Fills says that the operations which run in its place write to memory.
	Fills bool
}

// A Test is what a type assertion asks for: a type, or else some methods.
type Test struct {
	Type    Key
	Inexact bool // other types have the same key
	Methods []Key
}

// A Rule is a function on facts, which only the analysis understands.
type Rule struct {
	Name string
	Bits uint64
	Text string
}

// A Block is a run of operations. Blocks are in reverse postorder.
type Block struct {
	First, End   int32
	Succs, Preds []int32
	InLoop       bool
}

// A Constant is a register that is set before the first operation.
type Constant struct {
	Reg   Reg
	Value ir.Constant
}

// A Body is the sketch of one function.
type Body struct {
	Key       Key
	Name      string   // as a trace spells it
	Params    []string // their names
	Regs      int32
	Constants []Constant
	Ops       []Op
	Blocks    []Block
	// Entry, if not zero, is the body by which unseen code calls this one.
	Entry Key
	// Uses has the functions that it may need the summaries of.
	Uses []Key
	Role Role
	// Dispatches says that it only calls one of Uses, which implement a method.
	Dispatches bool
	Library    bool // it is outside the targets
	OnDemand   bool // see [Library]
	Partial    bool // it does not show all that may come of its inputs
}

// Role says how a function can come to run.
type Role uint8

// The roles.
const (
	Called    Role = iota // by its name, or as a closure
	Exposed               // as an exported method, or a function value, too
	Public                // by unseen code for certain, whoever else calls it
	Initial               // when the program starts
	Synthetic             // only through another body
)

// A Type is a dynamic type.
type Type struct {
	Key     Key
	Command Key // its package, if no other can import that
	IsFunc  bool
	Methods []Method
}

// A Method is one in a method set.
type Method struct {
	Name      Key
	Signature Key  // zero if it is generic
	Func      Key  // zero if nothing is known of it
	Forwards  bool // it is that of an embedded interface
}

// An Interface picks one method of each type that has all of some methods.
type Interface struct {
	Key      Key // of the body that calls them all
	Command  Key
	Foreign  bool // another package declares it, whose bodies are read on demand
	Methods  []Method
	Method   Key
	Declared Key // the method, as a [Wiring] names it
	Params   int
	Results  []Class
}

// A Note is a step of a trace.
type Note struct {
	Verb, Noun string // its text, in two parts so that it need not be joined in advance
	Guess      bool
	Want       *Want // what would take the place of the guess
	Minor      bool  // not worth a step if the trace is on its line already
	// Position and Func are set in place of pos and fn once the note is stored.
	Position token.Position
	Func     string

	pos token.Pos
	fn  *ir.Func
}

// Source returns the function that the note stands in, and where. It is nil for a stored note.
func (n *Note) Source() (*ir.Func, token.Pos) { return n.fn, n.pos }

// IsWritten reports whether the note has a place in some source file.
func (n *Note) IsWritten() bool { return n != nil && (n.pos.IsValid() || n.Position.IsValid()) }

// Where returns the position of the note.
func (n *Note) Where() token.Position {
	if n.fn == nil {
		return n.Position
	}
	return n.fn.Pkg.Position(n.pos)
}

// Stored returns a copy of the note that needs no program.
func (n *Note) Stored() *Note {
	if n == nil || n.fn == nil {
		return n
	}
	stored := n.bare()
	stored.Func = n.funcName()
	return &stored
}

// bare is [Note.Stored] without the name of the function.
func (n *Note) bare() Note {
	return Note{Verb: n.Verb, Noun: n.Noun, Guess: n.Guess, Want: n.Want, Minor: n.Minor, Position: n.Where()}
}

func (n *Note) funcName() string {
	if n.fn.Role == ir.Wrapper {
		return ir.ObjectName(n.fn.Object)
	}
	return n.fn.Name()
}

// A Unit is the sketch of some packages.
type Unit struct {
	Bodies []*Body
	Types  []*Type
	// Frozen has the package variables that only their declarations assign.
	Frozen []Key
	// Exported has the functions and the types that an importer can come to.
	Exported []Key
	Wirings  []Wiring // in no order
	Wants    []Want   // whether or not a label is passed to them
}
