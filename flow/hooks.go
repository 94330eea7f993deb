package flow

import (
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
)

// The methods in this file revise a fact that the solver has found. Like
// Transfer, each must be monotone, is given no fact that is bottom, and must
// not keep a slice of facts.

// A Hook is a place at which the solver calls one of these methods: a
// [CallResult], a [Source], a [Guard], a [Crossing], a [Symbol] or a [Success].
type Hook interface{ isHook() }

func (CallResult) isHook() {}
func (Source) isHook()     {}
func (Guard) isHook()      {}
func (Crossing) isHook()   {}
func (Symbol) isHook()     {}
func (Success) isHook()    {}

// CallModeler lets an analysis say what calls return.
type CallModeler[T any] interface {
	// ModelCall returns the fact for a result of a call, given one for each of its
	// Args. Found is the fact without a model: that from the callee's body, if it
	// is loaded and followed. Return it for the calls that you know nothing of.
	//
	// A model changes this one fact. What the call may write stays as it was.
	ModelCall(result CallResult, args []T, found T) T
}

// A Source is a parameter where its function starts, or a read of a field or of
// a package variable.
type Source struct {
	Instr ir.Instr
	Var   *types.Var // as it was declared
}

// Seeder lets an analysis bring in what it knows of a named place.
type Seeder[T any] interface {
	// Seed returns the fact at a source. Return found to leave it as it is.
	Seed(source Source, found T) T
}

// SourceOf returns the source that in is, if it is one.
func SourceOf(in ir.Instr) (Source, bool) {
	var v *types.Var
	switch op := in.Op(); {
	case op == ir.OpParam:
		v = parameter(in.Func().Sig, in.Index())
	case op == ir.OpField:
		v = field(in.Arg(0).Type(), in.Index())
	case op == ir.OpLoad && in.Arg(0).Op() == ir.OpGlobal:
		v, _ = in.Arg(0).Object().(*types.Var)
	case op == ir.OpLoad && in.Arg(0).Op() == ir.OpFieldAddr:
		if pointer, ok := ir.CoreType(in.Arg(0).Arg(0).Type()).(*types.Pointer); ok {
			v = field(pointer.Elem(), in.Arg(0).Index())
		}
	}
	if v == nil {
		return Source{}, false
	}
	return Source{in, v.Origin()}, true
}

// parameter counts a receiver as the first.
func parameter(signature *types.Signature, index int) *types.Var {
	if signature.Recv() != nil {
		if index == 0 {
			return signature.Recv()
		}
		index--
	}
	if index >= signature.Params().Len() {
		return nil
	}
	return signature.Params().At(index)
}

func field(of types.Type, index int) *types.Var {
	if fields, ok := ir.CoreType(of).(*types.Struct); ok {
		return fields.Field(index)
	}
	return nil
}

// A Guard says that "Test Relation Bound" has held on every way to some use of
// a value. In
//
//	if strings.HasPrefix(s, "/") { use(s) }
//
// the guard on s is the call, ==, and the constant true.
type Guard struct {
	// Test may stand in a helper that the branch called. Result says which of its
	// results was compared: the ok of a lookup or an assertion is 1. It is
	// [InRange] for an index or slice expression that did not panic.
	Test   ir.Instr
	Result int
	// Operand is the place of the guarded value among the operands of Test, or
	// among the [Call.Args] of a call. It is [Itself] only in guards for a [Refiner].
	Operand  int
	Relation ir.Op
	Bound    ir.Instr
}

// Itself is the [Guard.Operand] of a guard that compares the value itself.
const Itself = -1

// InRange is the [Guard.Result] that says whether a bounds check passed. It is always true.
const InRange = -1

// Is reports whether the guard says that Test gave the given boolean.
func (g Guard) Is(truth bool) bool {
	return g.Relation == ir.OpEq && g.Bound.Op() == ir.OpConst && g.Bound.Const() == ir.Bool(truth)
}

// IsNil reports whether the guard says that Test gave nil, as an error may be.
func (g Guard) IsNil() bool {
	return g.Relation == ir.OpEq && g.Bound.Op() == ir.OpConst && g.Bound.Const().IsNil()
}

// Assumer lets an analysis learn about a value from a branch on something that
// was computed from it: a library's predicate, its length, a remainder. It takes
// effect at program scope.
type Assumer[T any] interface {
	// Understands reports whether a guard on the result of test can tell the
	// analysis anything about the operands.
	Understands(test ir.Instr) bool
	// Assume narrows x, the guarded value. It is given the facts of all the
	// operands of the test, and that of the bound. What a slice, a map or a pointer
	// refers to may have changed since the test.
	Assume(guard Guard, x T, operands []T, bound T) T
}

// A Success says that an operation has been seen to succeed, on every way to some
// use of its result: its last result is a nil error, or an ok that is true.
type Success struct {
	// Of is a call, or an assertion, a lookup or a receive with an ok.
	Of ir.Instr
}

// Pairer ties a result to its error or its ok, where neither a body nor a
// contract says what goes with them. It takes effect at program scope.
type Pairer[T any] interface {
	// Succeeded narrows x, which is one of the other results.
	Succeeded(success Success, x T) T
}

// A Crossing is a value on its way out of the function call that computed it.
type Crossing struct {
	Kind CrossingKind
	// At is the call, or the instruction that puts the value in memory.
	At ir.Instr
	// Index is the number of the parameter, counting a receiver, or of the result.
	Index int
	// Point is where the block of a phi starts.
	Point Point
}

// Keeps reports whether a symbol stands for the same value on the other side.
func (c Crossing) Keeps(s Symbol) bool {
	return c.Kind == IntoPhi && s.Point < c.Point && c.Point < s.End
}

// CrossingKind says where a value goes.
type CrossingKind uint8

// The kinds.
const (
	IntoCall   CrossingKind = iota // from an argument to a parameter
	OutOfCall                      // from a return to the result of a call
	IntoMemory                     // into a variable, an element, a field, a channel or an interface
	IntoPhi                        // to where paths meet, perhaps in the next trip of a loop; only for a [Namer]
)

// Crosser is for facts that name a value, such as "less than len(s)". They mean
// nothing in another call of the function, so they must not get there unchanged.
type Crosser[T any] interface {
	// Cross returns the fact that holds on the other side.
	Cross(crossing Crossing, fact T) T
}

// A Point is a place in a function. What a point dominates follows it in one range.
type Point int32

// A Symbol stands for a value in the facts about others, within one call of its
// function. Values that the engine knows to be equal have one symbol: copies,
// equal expressions, and reads of memory with no write between them.
type Symbol struct {
	// Instr is the first instruction that computes the value. It dominates from Point up to End.
	Instr      ir.Instr
	Point, End Point
}

// Namer is for relations between values, such as i < len(s). Each fact starts by
// saying that its value equals a symbol, and Transfer and Refine pass that on.
// It takes effect at program scope.
type Namer[T any] interface {
	// Names reports whether the value of an instruction should have a symbol. It is
	// not asked about copies and constants.
	Names(in ir.Instr) bool
	// Name returns found, with the knowledge that the value equals the symbol.
	Name(symbol Symbol, found T) T
	// Cross must drop each symbol that the crossing does not keep.
	Crosser[T]
}

// ContextSensitive lets an analysis tell apart the calls of a function, so that
// id(1) and id(2) each have their own result. It takes effect at program scope.
type ContextSensitive interface {
	// CallDepth returns how long a chain of calls is told apart from all others.
	CallDepth() int
}

// Listener lets an analysis hear of what a program does with its values. When
// the facts are final, sparseflow.Analyze calls it from one goroutine, in a fixed order.
type Listener[T any] interface {
	// Hear is told of each of the [Result.Effects] in the targets.
	Hear(effect Effect[T])
}
