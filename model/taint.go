package model

import "regexp"

// This file has the sections that taint analysis reads: where untrusted data
// enters, where it does harm, and what happens to it on the way.

// MaxKinds is how many kinds a [Set] can hold.
const MaxKinds = 30

// Kinds is a set of kinds: bit i stands for Set.Kinds[i].
type Kinds uint32

// AllKinds includes the kinds that later files add.
const AllKinds Kinds = 1<<MaxKinds - 1

// Kind is a kind of harm.
type Kind struct {
	Name string
	Sink string // what the data reaches, such as "an SQL query"
	// Characters are those without which data is harmless. Empty means that any
	// data may do harm.
	Characters string
	HostOnly   bool // the sink takes a URL, of which only the scheme and host matter
	Numbers    bool // numbers and booleans do this harm too, not only text
	Severity   Level
	CWE        int // its number in the Common Weakness Enumeration
}

// Sink is where untrusted data does harm. It has one of Function, Field,
// Conversion, WriterWith and PlainWriter.
type Sink struct {
	Kind int // in Set.Kinds
	// Context says where the sink puts the data, in the words of docs/taint.md.
	Context string

	Function   Patterns
	Args       []Place
	Type       Patterns // of an interface argument, only values of these types count
	If, Unless []Match

	Field      Patterns // storing to it
	Part       string   // the field of the stored value that counts, if not all of it
	Within     Patterns // the store is in a function that fits one of these fields
	Conversion Patterns // converting to the type
	WriterWith []string // writing to a value that has all these methods
	// PlainWriter is for types that send plain text unless they are told otherwise.
	// Writing to one counts once a page has been declared.
	PlainWriter Patterns
}

// Sanitizer makes data harmless. It has one of Function, Field and Type.
type Sanitizer struct {
	Kinds    Kinds
	Function Patterns
	// Protects, if set, is a writer or a part of one. Once a call that meets If
	// has run, what is written to it is harmless.
	Protects   *Place
	If, Unless []Match
	// Text, if set, is a regular expression that the result matches.
	Text string

	Field Patterns // a source leaves it clean
	Type  Patterns // it never holds untrusted data
}

// Outcome is what a validator returns for harmless data.
type Outcome uint8

// The outcomes, which refer to the last result.
const (
	True Outcome = iota
	False
	Nil
	Found // an index that is not negative
	Valid // the first result, in its turn, passes a check
	Never // it does not return, so the branch that avoids it is the check
)

// Validator is a function whose result tells that an argument is harmless.
type Validator struct {
	Function Patterns
	Field    Patterns // in place of Function: if the field is valid, so is its struct
	Arg      Place
	Returns  Outcome
	Kinds    Kinds
	If       []Match
	Text     string   // in place of Kinds: a regular expression that the argument matches
	Among    *Place   // the argument is one of these values, which must be harmless themselves
	Regexp   *Place   // the argument matches this, or with False does not, and so lacks some characters
	Prefix   *Place   // the argument starts with this, which must settle the host of a URL
	After    Patterns // the argument must be the result of one of these functions
}

// Propagation replaces the default flows through a function. With nothing but
// Function, it says that there are none.
type Propagation struct {
	Function Patterns
	From, To []Place
	Clears   Kinds
	Restores Kinds    // it undoes the sanitisers of these kinds
	Format   *Place   // a format in the style of package fmt, for the variadic arguments
	Tag      string   // fields whose tag has "-" under this key are not written
	Via      []string // a value that has one of these methods is read by calling it
	Wraps    []Place  // what is written to the result, or looked up in it, goes to these
	Copies   *Place   // the result holds what this does, field by field
	Resets   *Place
	Like     string // a function of the standard library that does the same to the text
	Selects  bool   // To gets just the values of its own type that From holds or wraps
	// Removes is a regular expression. If the call meets If, the data loses what that matches.
	Removes *Place
	If      []Match
}

// Store is a function that puts a value in a container, or gets one from it.
type Store struct {
	Put, Get   Patterns
	In         Place
	Key, Value *Place
}

// Match holds if an argument is a constant that matches.
type Match struct {
	Arg     Place
	Matches *regexp.Regexp
}
