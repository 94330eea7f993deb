// Package summary works out, once for each function, how it moves values.
//
// A function is run on symbols. What it is given is named by access paths, and
// its heap holds only the objects that it touches. Take
//
//	func (q *query) where(c string) *query {
//		q.text += c
//		return q
//	}
//
// Its summary has two parts. The [Shape] says that the result is the first
// parameter, and that q.text is overwritten with output 0. The graph says that
// output 0 is the rule for concatenation applied to the inputs q.text and c.
// A caller applies the shape to its own heap, and adds one node to its own graph
// that refers to the callee's. So no lattice is needed yet, and no graph is
// copied: package tabulate evaluates them later, each call with its own facts.
//
// Some things cannot be done with a symbol: calling it, indexing a map with it,
// branching on it. The summary then assumes the worst, and records a [Question].
// A caller that knows the answer gets a summary of its own for that answer.
//
// Package variables are not passed from call to call. What a function stores in
// them is gathered in the [World], and what it reads comes from there.
package summary

import (
	"math/bits"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
	"github.com/sparseflow/sparseflow/ir"
)

// The limits that keep the cost of a call constant.
const (
	maxInputs          = 64  // paths whose labels a summary depends on; the deepest are dropped
	maxRoughValues     = 12  // the same, where a call may go to several implementations or is recursive
	maxValues          = 48  // in the shape of a summary; those that hold only constants go first
	maxWrites          = 24  // places that a summary writes; the deepest are dropped
	maxConstants       = 256 // that one value may be; past it, it is unknown
	maxTypes           = 512 // that one value may have; past it, it may be of any
	maxLeaves          = 256 // values that are only labelled text, besides
	maxExactWrites     = 16  // past this, writes of constants only make the constants unknown
	maxDerefs          = 6   // in a path; past that, one path stands for all that lies beyond
	maxLongLivedDerefs = 2   // from the object that stands for all of a type
	maxPathLength      = 20
	maxAliases         = 8  // unseen objects that one value may be; the deepest are dropped
	maxHeight          = 8  // of a value that holds values
	maxWeight          = 96 // parts of one that is deep
	maxKeys            = 64 // constant keys that a container tells apart
	maxQuestions       = 12
	maxChecks          = 24  // that a summary passes on for one outcome
	maxTargets         = 16  // of a call that get summaries of their own
	maxCrowd           = 256 // objects of its own that one value may be; past it, they are merged
	maxFills           = 32  // labels that fill one value, or one field in it; past it, they are pooled
	maxReached         = 16  // objects that a path beyond the limit is taken to stand for
)

// A Summary is what a function does, for any caller that gives the same answers.
// It never changes once its component is done.
type Summary struct {
	Func   sketch.Key
	Name   string
	Params []string
	Digest sketch.Key // of all that a caller's summary depends on

	Shape
	Returns   bool // some call does
	Library   bool
	Recovers  bool
	Shares    bool // it, or a callee, writes what a package variable leads to
	Inexact   bool // some writes of constants were left out
	Results   []ValueID
	Thrown    ValueID
	Always    Proof      // what holds once it has returned
	Outcomes  [][2]Proof // by result
	Questions []Question
	// Unfollowed has the labels that a library's function hands to code that is not
	// followed. With Scatters, that code may put them in any object, and so in the results.
	Unfollowed ValueID
	Scatters   bool

	Graph
	// Shared has the writes to the world. Its labels are indices of Published.
	Shared *Shape
	// Callees has every summary that it applied.
	Callees []Callee

	missing []sketch.Key // the bodies that it did without
	asked   []worldAnswer
}

// A Callee is a summary that another one applied.
type Callee struct {
	*Summary
	Indirect bool // the call was through a value whose target was known
}

// A Shape is some values, and where they are written.
type Shape struct {
	Paths     []Path // each after its parent
	Values    []Value
	Constants []ir.Constant
	Writes    []Write
}

// A Path is a root, or a step from another path.
type Path struct {
	Sel    sketch.Sel
	Key    sketch.Key // the number of a parameter, or the key of a variable
	Parent int32      // of a step
	Fill   int32      // one more than the label of an opaque root, or zero
	Root   RootKind
	Many   bool // the root stands for several objects
}

// RootKind says where a path starts.
type RootKind uint8

// The kinds.
const (
	Step       RootKind = iota // it is no root
	ParamRoot                  // the value of an input
	GlobalRoot                 // a shared variable
	FreshRoot                  // an object that the function makes
	OpaqueRoot                 // a value that unseen code gives it
)

// A ValueID is one more than an index of Shape.Values. Zero stands for no value.
type ValueID int32

// A Value is a set of atoms, and the parts that differ from those of the atoms.
type Value struct {
	Atoms []Atom
	Parts []Part
}

// A Part is one part of a value.
type Part struct {
	Sel   sketch.Sel
	Value ValueID
}

// A Write puts a value at a path.
type Write struct {
	Path  int32
	Value ValueID
	Weak  bool
}

// A Check says that a value has no more than the labels of another.
type Check struct{ Subject, Narrowed ValueID }

// A Proof is what follows if a result turns out one way.
type Proof struct {
	Impossible bool
	Checks     []Check
	Params     []ParamOutcome
}

// A ParamOutcome says how a boolean or an error that was passed has turned out.
type ParamOutcome struct{ Input, Outcome int32 }

// A Question asks for the constants, the functions or the types at a path.
type Question struct {
	Path  int32
	About AtomKind
	Depth uint8 // how many calls away it is needed
}

// A Graph computes labels from those of the inputs.
type Graph struct {
	Inputs    []Input
	Nodes     []Node
	Outputs   []Output
	Published []int32 // the nodes that the world sees
	Truncated bool    // it has more inputs than are listed
	Cyclic    bool    // some operand comes after its node
	// Active says that it reaches a sink or labels the world, and Needs from which inputs.
	Active bool
	Needs  InputSet
}

// An Input is the label at a path, or with Deep of all that the path leads to.
type Input struct {
	Path int32
	Deep bool
}

// An Output is a node that callers see.
type Output struct {
	Node   int32
	Seeded bool // it may have a label when no input has
	Needs  InputSet
}

// An InputSet has a bit for each input.
type InputSet [maxInputs / 64]uint64

// Has reports whether input i is in the set.
func (s InputSet) Has(i int) bool { return s[i/64]>>(i%64)&1 != 0 }

func (s *InputSet) add(i int) { s[i/64] |= 1 << (i % 64) }

func (s *InputSet) addAll(other InputSet) (grew bool) {
	for i := range s {
		grew = grew || other[i]&^s[i] != 0
		s[i] |= other[i]
	}
	return grew
}

func (s InputSet) each(yield func(int) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(64*i + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

// A Node computes one fact. Each of its operands is the join of some nodes.
type Node struct {
	Kind     NodeKind
	Source   bool  // an input belongs to a parameter that is labelled when unseen code passes it
	Steering uint8 // how many of the last operands only steer a rule
	IsEffect bool  // it is a sink, or a call that leads to one or labels the world
	Index    int32
	Constant *ir.Constant // nil for the zero value
	Shared   *Place
	Operands [][]int32
	Rule     *sketch.Rule
	Note     *sketch.Note
	Callee   *Summary
}

// NodeKind says what a [Node] computes.
type NodeKind uint8

// The kinds.
const (
	UnknownNode  NodeKind = iota
	ConstantNode          // Constant
	InputNode             // Inputs[Index]
	SharedNode            // the label at Shared
	ApplyNode             // Rule; without one, the join of the operands
	SinkNode              // the same; without a rule, what a limit has dropped
	UnseenNode            // nothing; a label in its operand calls for Note.Want
	MeetNode              // what both operands allow
	CallNode              // nothing; its operands are the inputs of Callee
	ResultNode            // the output Index of the call that is its operand
	worldNode             // in the world, the node Index of Callee
)
