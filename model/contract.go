package model

import "github.com/sparseflow/sparseflow/ir"

// Contract is what holds of every call of a function.
type Contract struct {
	Ending  Ending
	Ensures []Claim  // they hold whenever the call returns
	Effects *Effects // if nil, nothing is promised: it is outside code
}

// Ending says how a call ends. Whichever it is, the call may panic first, as any
// call may: log.Fatal runs a Writer, and os.Exit(0) panics in a test.
type Ending uint8

// The endings. With all but the first, the call never returns.
const (
	Returns Ending = iota
	Exits          // ends the process, and runs no deferred calls
	Goexits        // runs deferred calls, and ends the goroutine
	Panics
)

// Claim says that Then holds, provided that If is nil or holds.
type Claim struct {
	If   *Condition
	Then Condition
}

// Condition compares two terms. X is never a constant, and a bare boolean b is
// b == true. Floats are never compared, so a condition can be negated.
type Condition struct {
	X        Term
	Relation ir.Op
	Y        Term
}

// TermKind says what a [Term] stands for.
type TermKind uint8

// The kinds of term.
const (
	Param    TermKind = iota // the argument as it was passed
	Result                   // a result
	Constant                 // Value
)

// Term is an argument, a result, the length of one, or a constant.
type Term struct {
	Kind  TermKind
	Index int  // a receiver is parameter 0, and variadic arguments are one slice
	Len   bool // the length of that string or slice
	// Value has the kind of the other side on a 64-bit target. [Term.As] gives it
	// for any target.
	Value ir.Constant
}

// As returns a constant term as a value of kind k, if it is one.
func (t Term) As(k ir.Kind) (c ir.Constant, ok bool) {
	switch from := t.Value.Kind; {
	case t.Kind != Constant:
		return c, false
	case from.IsInteger() && k.IsInteger():
		c = ir.Int(k, t.Value.Int())
		return c, c.Bits == t.Value.Bits && (c.Int() >= 0 || from.IsSigned() == k.IsSigned())
	case from.IsNilable() && k.IsNilable():
		return ir.Constant{Kind: k}, true
	}
	return t.Value, t.Value.Kind == k
}

// Effects is all that a call does to the memory that its arguments lead to, the
// library's unexported fields included. It gets at that memory in no other way.
// The library's own unexported variables may change besides. It does not recover
// its caller's panic.
//
// A result, and whatever the call stores or passes to code that it calls, may
// refer to memory of the library's. Whatever called code returns or panics with
// is kept, and the call may use it at once: fmt prints the value of a panic.
type Effects struct {
	Params []Use // one for each parameter; a receiver is the first
	// Synchronizes says that a program can order goroutines by the call, so that
	// their writes show after it: it locks, waits, is atomic, or does I/O.
	Synchronizes bool
	// RunsOtherCode says that the call may run code that the library was given
	// earlier, such as the Writer of a log. That code can do what outside code can.
	RunsOtherCode bool
}

// Use is what a call does with a parameter, and with all that it leads to. A call
// may always read all of that, and with the zero Use it does no more.
type Use struct {
	Access Access
	// Methods are those that Calls and Formats may call, during the call only.
	Methods []string
}

// Access is a set of things that a call may do with a parameter.
type Access uint8

// The accesses.
const (
	// Writes writes what the parameter addresses directly: a pointer's variable, a
	// slice's array, a map's entries, or those of the value in an interface. Of the
	// caller's pointers, it stores only those that were there already.
	Writes Access = 1 << iota
	// WritesDeep is Writes for all the memory that the parameter leads to. With
	// Formats, it does not follow the pointers in unexported fields.
	WritesDeep
	// Calls calls the parameter: the function that it is, or its Methods.
	Calls
	// Formats calls the Methods of any value that the parameter leads to, and of
	// its address or that of a copy, as fmt and the encoders do. With WritesDeep,
	// that includes the values that the call makes. Like all reflection, it gets
	// to them only through fields that are exported or embedded.
	Formats
	// Returned lets a result refer to what it leads to.
	Returned
	// Wraps keeps the parameter if it is an error, or those of its elements that are.
	Wraps
	// Reflects lets an error of the function's package hold a reflect.Value or a
	// reflect.Type of what the parameter leads to, in an exported field. It is
	// kept if the program selects such a field.
	Reflects
	// Keeps promises nothing: what it leads to escapes to outside code.
	Keeps
)
