// Package nilness finds the uses of a pointer, map, function or interface that a
// nil can reach, on evidence. That a value is not proved to be set is none.
//
// It works in two steps. [Analysis] is constant propagation, which knows what is
// surely nil and what surely is not, with one addition: each value that may be
// nil carries its origins within its own function. In
//
//	var n *node            // the literal
//	if big {
//		n, err = find(key) // the result of find, and its failure
//		if err != nil {
//			return         // from here on, only the result
//		}
//	}
//	use(n.size)            // the literal, and the result
//
// the engine's guards do the narrowing: a test for nil removes every origin, a
// nil error removes the failure, and a flag keeps the origins of one branch.
//
// A [Finder] then asks of each origin at a use whether it is evidence. A literal
// is. A result is if the [Summary] of the callee says that it returns nil. So no
// caller sees the nil of another, and a summary can stand for a package. Package
// evidence judges the way from the origin to the use.
package nilness

import (
	"cmp"
	"slices"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// A Fact says what holds of a value in every run, and where a nil in it may come from.
type Fact struct {
	Value   constprop.Fact
	origins origins
}

// IsNil reports whether the value is nil in every run.
func (f Fact) IsNil() bool {
	c, known := f.Value.Constant()
	return known && c.IsNil()
}

func (f Fact) mayBeNil() bool {
	return constants.Contains(f.Value, ir.Constant{Kind: ir.KindInterface})
}

func (f Fact) String() string { return f.Value.String() }

// An origin is an instruction whose value may be nil.
type origin struct {
	cause  cause
	result int32 // of a call
	at     ir.Instr
}

// A cause says how the nil would arise. The most telling come first.
type cause uint8

const (
	literal  cause = iota // nil, or the zero value of a variable
	failure               // of a call, a lookup, an assertion or a receive
	returned              // by a call that succeeds
	tested                // the literal in "p == nil"
	loaded                // from memory; equal loads have one origin
	passed                // a parameter
	anyNil                // no origin: it marks a nil that is compared with, which equals every other
)

func (o origin) compare(p origin) int {
	order := cmp.Or(cmp.Compare(o.cause, p.cause), cmp.Compare(o.at.Value(), p.at.Value()), cmp.Compare(o.result, p.result))
	if order == 0 && o != p { // a solver never joins those of two functions, but a lattice must be able to
		return cmp.Compare(o.at.Func().Name(), p.at.Func().Name())
	}
	return order
}

// origins is a sorted set. One of more than maxOrigins stands for all, and is no evidence.
type origins []origin

const maxOrigins = 12

var tooMany = make(origins, maxOrigins+1)

func (s origins) isTop() bool { return len(s) > maxOrigins }

func (s origins) has(o origin) bool { return s.isTop() || slices.Contains(s, o) }

func (s origins) union(t origins) origins {
	if len(s) < len(t) {
		s, t = t, s
	}
	for _, o := range t {
		if !s.has(o) {
			at, _ := slices.BinarySearchFunc(s, o, origin.compare)
			s = slices.Insert(slices.Clip(s), at, o)
		}
	}
	if s.isTop() {
		return tooMany
	}
	return s
}

func (s origins) without(unwanted func(origin) bool) origins {
	if s.isTop() || !slices.ContainsFunc(s, unwanted) {
		return s
	}
	return slices.DeleteFunc(slices.Clone(s), unwanted)
}

// Analysis computes the facts that a [Finder] reads. Its zero value is ready to use.
type Analysis struct{}

var constants constprop.Analysis

// Bottom returns the fact of a value that is never computed.
func (Analysis) Bottom() Fact { return Fact{} }

// Top returns the fact that allows every value, from anywhere.
func (Analysis) Top() Fact { return Fact{constants.Top(), tooMany} }

// Join allows the values and the origins of both.
func (Analysis) Join(a, b Fact) Fact {
	return Fact{constants.Join(a.Value, b.Value), a.origins.union(b.origins)}
}

// Equal reports whether two facts say the same.
func (Analysis) Equal(a, b Fact) bool {
	return constants.Equal(a.Value, b.Value) && slices.Equal(a.origins, b.origins)
}

// factOf drops the origins of a value that cannot be nil.
func factOf(kind ir.Kind, value constprop.Fact, from origins) Fact {
	if !isFollowed(kind) || !constants.Contains(value, ir.Constant{Kind: kind}) {
		return Fact{Value: value}
	}
	return Fact{value, from}
}

// isFollowed leaves out slices and channels, of which no use panics just because they are nil.
func isFollowed(kind ir.Kind) bool {
	return kind.IsNilable() && kind != ir.KindSlice && kind != ir.KindChan
}

// Transfer folds constants, and makes each nil in the source an origin.
func (Analysis) Transfer(in ir.Instr, args []Fact) Fact {
	values := make([]constprop.Fact, 0, 4)
	for _, arg := range args {
		values = append(values, arg.Value)
	}
	value := constants.Transfer(in, values)
	switch {
	case in.Op() == ir.OpFieldAddr, in.Op() == ir.OpIndexAddr:
		return Fact{Value: constprop.Of(ir.Constant{Kind: ir.KindPointer, Bits: 1})} // not nil
	case in.Op() != ir.OpConst || !isFollowed(in.Kind()):
		return Fact{Value: value}
	case !in.Pos().IsValid(): // in a contract, or a zero that the engine supplies
		return Fact{value, origins{{cause: anyNil}}}
	case comparisonWith(in) != ir.Instr{}:
		return Fact{value, origins{{cause: tested, at: in}, {cause: anyNil}}}
	}
	return Fact{value, origins{{cause: literal, at: in}}}
}

// comparisonWith returns the comparison that a constant was written for, if any.
func comparisonWith(constant ir.Instr) ir.Instr {
	for in, steps := constant, 0; steps < 2 && in.Next() != ir.NoValue; steps++ {
		in = in.Func().Instr(in.Next())
		if in.Op().IsComparison() && slices.Contains(in.Args(), constant.Value()) {
			return in
		}
	}
	return ir.Instr{}
}

// Refine adds a test for nil to the origins of what passed it. Any other two
// values that are equal keep the origins that they share.
func (Analysis) Refine(in ir.Instr, x, y Fact) Fact {
	from := x.origins
	switch {
	case in.Relation() != ir.OpEq:
	case y.origins.has(origin{cause: anyNil}):
		from = from.union(y.origins.without(func(o origin) bool { return o.cause == anyNil }))
	default:
		from = y.origins.without(func(o origin) bool { return o.cause != tested && !x.origins.has(o) })
	}
	return factOf(in.Kind(), constants.Refine(in, x.Value, y.Value), from)
}

// Succeeded rules out a failure.
func (Analysis) Succeeded(success flow.Success, x Fact) Fact {
	return Fact{x.Value, x.origins.without(func(o origin) bool { return o.cause == failure && o.at == success.Of })}
}

// Names picks the instructions that get their value from elsewhere.
func (Analysis) Names(in ir.Instr) bool {
	switch op := in.Op(); {
	case !isFollowed(in.Kind()):
		return false
	case op == ir.OpLookup, op == ir.OpTypeAssert, op == ir.OpRecv:
		return in.CommaOK()
	case op == ir.OpExtract:
		return in.Arg(0).Op().IsCall()
	default:
		return op == ir.OpParam || op == ir.OpLoad || op.IsCall()
	}
}

// Name makes such an instruction the origin of its value.
func (Analysis) Name(symbol flow.Symbol, found Fact) Fact {
	in := symbol.Instr
	var from origins
	switch in.Op() {
	case ir.OpLookup, ir.OpTypeAssert, ir.OpRecv:
		from = origins{{cause: failure, at: in}}
		if found.IsNil() { // not "always nil" for a map that nothing fills, since ok may guard the use
			found.Value = constants.Top()
		}
	case ir.OpParam:
		from = origins{{cause: passed, at: in}}
	case ir.OpLoad:
		from = origins{{cause: loaded, at: in}}
	case ir.OpExtract:
		from = resultOf(in.Arg(0), in.Index())
	default:
		from = resultOf(in, 0)
	}
	return factOf(in.Kind(), found.Value, from)
}

func resultOf(call ir.Instr, index int) origins {
	both := origins{{failure, int32(index), call}, {returned, int32(index), call}}
	if call.Kind() != ir.KindTuple {
		return both[1:]
	}
	return both
}

// Cross keeps each origin within its own function, and out of memory.
func (Analysis) Cross(crossing flow.Crossing, f Fact) Fact {
	switch {
	case crossing.Kind == flow.IntoPhi:
		return f
	case crossing.Kind == flow.OutOfCall && crossing.At.Kind() == ir.KindTuple:
		kind := flow.CallResult{Call: flow.Call{Instr: crossing.At}, Index: crossing.Index}.Kind()
		return factOf(kind, f.Value, resultOf(crossing.At, crossing.Index))
	}
	return Fact{Value: f.Value}
}

// Decide prunes a branch on a constant.
func (Analysis) Decide(cond Fact) (mayBeTrue, mayBeFalse bool) { return constants.Decide(cond.Value) }

// Contains reports whether f allows the value.
func (Analysis) Contains(f Fact, value ir.Constant) bool { return constants.Contains(f.Value, value) }

// Format returns a constant as a Go literal.
func (Analysis) Format(f Fact, kind ir.Kind) string { return constants.Format(f.Value, kind) }
