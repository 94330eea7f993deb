package ir

import (
	"cmp"
	"go/token"
	"go/types"
	"iter"
	"slices"
)

// instr holds no pointer, so that the collector never scans code.
type instr struct {
	op    Op
	kind  Kind
	sub   uint8 // a Mode, a relation, or one of the marks below
	arity uint8 // the operands in arg, or pooled
	typ   TypeID
	aux   int32 // a variable, an index or an entry in a table, by op
	pos   int32
	arg   [2]Value // operands; or their place and number in the pool; or a constant's bits

	block      BlockID
	prev, next Value
}

const (
	pooled  = 3 // instr.arity
	marked  = 1 // instr.sub: comma-ok, a declaration, a named constant, a select with a default, or an implicit index
	spelled = 2 // instr.sub, beside marked: a write that the source spells out
)

// Instr is a view of one instruction. It is small, and is passed by value.
type Instr struct {
	fn *Func
	id Value
}

func (in Instr) data() *instr { return &in.fn.instrs[in.id] }

// Func returns the function that the instruction belongs to.
func (in Instr) Func() *Func { return in.fn }

// Value returns the instruction's id.
func (in Instr) Value() Value { return in.id }

// Op returns the operation.
func (in Instr) Op() Op { return in.data().op }

// Kind returns the kind of the result.
func (in Instr) Kind() Kind { return in.data().kind }

// TypeID returns the type of the result, or NoType.
func (in Instr) TypeID() TypeID { return in.data().typ }

// Type returns the type of the result, which is invalid if there is none.
func (in Instr) Type() types.Type { return in.fn.Pkg.Type(in.data().typ) }

// Pos returns the position of the source that the instruction came from.
func (in Instr) Pos() token.Pos { return token.Pos(in.data().pos) }

// Position returns Pos as a file, line and column. The zero Instr has none.
func (in Instr) Position() token.Position {
	if in.fn == nil {
		return token.Position{}
	}
	return in.fn.Pkg.Position(in.Pos())
}

// Block returns the block that holds the instruction, or NoBlock.
func (in Instr) Block() BlockID { return in.data().block }

// Next returns the following instruction of the block, or NoValue.
func (in Instr) Next() Value { return in.data().next }

// Prev returns the preceding instruction of the block, or NoValue.
func (in Instr) Prev() Value { return in.data().prev }

// Args returns the operands. Do not modify them, nor keep them across an edit.
func (in Instr) Args() []Value {
	d := in.data()
	if d.arity == pooled {
		return in.fn.pool[d.arg[0]:][:d.arg[1]]
	}
	return d.arg[:d.arity]
}

// Arg returns the instruction that computes operand i.
func (in Instr) Arg(i int) Instr { return Instr{in.fn, in.Args()[i]} }

// Succs returns where a terminator leads, or would if it were inserted. Do not
// modify them.
func (in Instr) Succs() []BlockID {
	switch d := in.data(); {
	case d.op.numSuccs() == 0:
		return nil
	case d.block != NoBlock:
		return in.fn.Succs(d.block)
	default:
		targets := d.targets()
		return targets[:d.op.numSuccs()]
	}
}

// A branch that is in no block keeps its successors where it has room to spare.
func (d *instr) targets() [2]BlockID      { return [2]BlockID{BlockID(d.aux), BlockID(d.arg[1])} }
func (d *instr) setTargets(to [2]BlockID) { d.aux, d.arg[1] = int32(to[0]), Value(to[1]) }

// Var returns the variable that the instruction names, or NoVar.
func (in Instr) Var() VarID {
	switch d := in.data(); d.op {
	case OpParam, OpGet, OpSet, OpAddrOf, OpAssume, OpPhi, OpAlloc, OpLoad, OpStore:
		return VarID(d.aux)
	}
	return NoVar
}

// VarName returns the name of Var, or "" if there is none or it is a temporary.
func (in Instr) VarName() string {
	if v := in.Var(); v != NoVar {
		return in.fn.vars[v].Name
	}
	return ""
}

// Defines returns the variable whose new value the instruction is, or NoVar.
func (in Instr) Defines() VarID {
	switch d := in.data(); d.op {
	case OpParam, OpSet, OpAssume, OpPhi:
		return VarID(d.aux)
	}
	return NoVar
}

// IsRead reports whether the instruction is a read of a named variable in the
// source, with Pos at the name. These are the places that facts are shown for.
func (in Instr) IsRead() bool {
	d := in.data()
	return (d.op == OpGet || d.op == OpLoad) && d.sub == marked
}

// Declares reports whether an OpSet creates its variable afresh.
func (in Instr) Declares() bool { return in.Op() == OpSet && in.data().sub&marked != 0 }

// IsWrite reports whether the instruction is an assignment in the source, with
// Pos at its target. It is an OpSet, an OpStore, an OpMapStore, or the OpAlloc of
// a variable that is declared with a value. Lowering makes other writes too: of
// zero values, of temporaries, of results, and of the parts of literals.
func (in Instr) IsWrite() bool {
	d := in.data()
	return (d.op == OpSet || d.op == OpStore || d.op == OpMapStore || d.op == OpAlloc) && d.sub&spelled != 0
}

// IsNamed reports whether the instruction is an OpConst that the source gives by
// more than literals: by a declared constant, or by the size of a type. Another
// build, or tomorrow's, may give it another value.
func (in Instr) IsNamed() bool { return in.Op() == OpConst && in.data().sub == marked }

// CommaOK reports whether an OpTypeAssert, OpLookup or OpRecv has a second
// result, which OpOK reads. An assertion then gives zero and does not panic.
func (in Instr) CommaOK() bool { return in.data().sub == marked }

// HasDefault reports whether an OpSelect has a default clause.
func (in Instr) HasDefault() bool { return in.data().sub == marked }

// Relation returns the comparison that an OpAssume knows to hold.
func (in Instr) Relation() Op { return Op(in.data().sub) }

// Mode returns when a call runs.
func (in Instr) Mode() Mode { return Mode(in.data().sub) }

// Builtin returns the function that an OpBuiltin calls.
func (in Instr) Builtin() Builtin { return Builtin(in.data().aux) }

// Index returns the number of a parameter, binding, field or tuple component.
func (in Instr) Index() int {
	d := in.data()
	if d.op == OpParam {
		return int(d.arg[0])
	}
	return int(d.aux)
}

// Const returns the value of an OpConst.
func (in Instr) Const() Constant {
	d := in.data()
	return Constant{d.kind, uint64(uint32(d.arg[0])) | uint64(d.arg[1])<<32, in.fn.Pkg.strings[d.aux]}
}

// Object returns what an OpGlobal, OpFunc, OpCall or OpInvoke names. A method
// of a generic type is instantiated: its Origin is the declared one.
func (in Instr) Object() types.Object { return in.fn.Pkg.symbols[in.data().aux].object }

// TypeArgs returns the type arguments of an OpFunc or OpCall of a generic function
// or method. Those of a receiver are not among them: they are in the type of Object.
func (in Instr) TypeArgs() *types.TypeList { return in.fn.Pkg.symbols[in.data().aux].typeArgs }

// Closure returns the function of an OpClosure.
func (in Instr) Closure() *Func { return in.fn.Pkg.Funcs[in.data().aux] }

// Key returns the field or index that operand i of an OpComposite goes to.
// A slice is as long as its highest key needs.
func (in Instr) Key(i int) int {
	if at := in.data().aux; at >= 0 {
		return int(in.fn.pool[int(at)+i])
	}
	return i
}

// Bounds returns the low, high and max operands of an OpSlice, or NoValue.
func (in Instr) Bounds() [3]Value {
	bounds, rest := [3]Value{NoValue, NoValue, NoValue}, in.Args()[1:]
	for i := range bounds {
		if in.data().aux>>i&1 != 0 {
			bounds[i], rest = rest[0], rest[1:]
		}
	}
	return bounds
}

// SliceEnds picks from what is known of each operand of an OpSlice: for the low bound,
// or else zero, and for the high one, or else the operand that is sliced.
func SliceEnds[T any](slice Instr, operands []T, zero T) (low, high T) {
	low, high, rest := zero, operands[0], operands[1:]
	if slice.Bounds()[0] != NoValue {
		low, rest = rest[0], rest[1:]
	}
	if slice.Bounds()[1] != NoValue {
		high = rest[0]
	}
	return low, high
}

// UnorderedWith yields the calls and channel receives that Go may run either
// before or after this read of memory (and perhaps some that it may not).
// A fact about the read must hold for both orders.
func (in Instr) UnorderedWith() iter.Seq[Instr] {
	return func(yield func(Instr) bool) {
		for v, hi := in.unorderedRange(); v <= hi; v++ {
			other := Instr{in.fn, v}
			if op := other.Op(); (op.IsCall() || op == OpRecv) && other.Block() != NoBlock && !yield(other) {
				return
			}
		}
	}
}

// unorderedRange returns an empty range for most instructions.
func (in Instr) unorderedRange() (lo, hi Value) {
	i, found := slices.BinarySearchFunc(in.fn.unordered, in.id, func(u unordered, v Value) int { return cmp.Compare(u.read, v) })
	if !found {
		return 0, NoValue
	}
	return in.fn.unordered[i].lo, in.fn.unordered[i].hi
}

// IsIndexing reports whether the instruction is an index or slice expression of
// the source, on anything but a map. Those of a range loop are lowering's own.
func (in Instr) IsIndexing() bool {
	d := in.data()
	return (d.op == OpIndex || d.op == OpIndexAddr || d.op == OpSlice) && d.sub != marked
}

// CheckedBefore returns the first value that cannot be computed until the bounds
// of an [Instr.IsIndexing] have been checked, or NoValue. Go does not order that
// check against the rest of its statement.
func (in Instr) CheckedBefore() Value {
	at, _ := slices.BinarySearch(in.fn.sequence, in.id+1)
	if at == len(in.fn.sequence) {
		return NoValue
	}
	return in.fn.sequence[at]
}
