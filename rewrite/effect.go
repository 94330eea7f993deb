package rewrite

import (
	"context"
	"go/types"

	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/analyses/sign"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/sparse"
)

// A nature is what an operation does, panics aside.
type nature uint8

const (
	acts     nature = iota // it has an effect; so has any operation that natureOf does not know
	computes               // its operands alone decide its value
	names                  // it passes a variable's value on
	loads                  // OpLoad
	varies                 // it has no effect, but makes a new object or reads memory
)

func natureOf(in ir.Instr) nature {
	switch op := in.Op(); op {
	case ir.OpGet, ir.OpSet, ir.OpAssume, ir.OpPhi:
		return names
	case ir.OpConst, ir.OpZero, ir.OpGlobal, ir.OpFunc, ir.OpFreeVar, ir.OpNeg, ir.OpCom, ir.OpNot, ir.OpCap, ir.OpCopy,
		ir.OpBox, ir.OpTypeAssert, ir.OpField, ir.OpSlice, ir.OpExtract, ir.OpOK, ir.OpFieldAddr:
		return computes
	case ir.OpLoad:
		return loads
	case ir.OpAlloc, ir.OpClosure, ir.OpMakeSlice, ir.OpMakeMap, ir.OpMakeChan, ir.OpLookup, ir.OpRange, ir.OpCase:
		return varies
	case ir.OpComposite:
		return computesIf(in.Kind().IsAggregate())
	case ir.OpLen:
		kind := in.Arg(0).Kind()
		return computesIf(kind != ir.KindMap && kind != ir.KindChan && kind != ir.KindGeneric)
	case ir.OpIndex, ir.OpIndexAddr:
		container := in.Arg(0)
		return computesIf(container.Kind() != ir.KindGeneric && (container.Kind() != ir.KindPointer || arrayLen(container) >= 0))
	case ir.OpConvert:
		// A slice is copied, and an address as a number is stale once the stack moves.
		from, to := in.Arg(0).Kind(), in.Kind()
		return computesIf(from <= ir.KindString && to <= ir.KindString)
	case ir.OpBuiltin:
		switch in.Builtin() {
		case ir.BuiltinComplex, ir.BuiltinReal, ir.BuiltinImag, ir.BuiltinAlignof, ir.BuiltinOffsetof, ir.BuiltinSizeof:
			return computes
		}
	default:
		if op.IsBinary() {
			return computes
		}
	}
	return acts
}

func computesIf(condition bool) nature {
	if condition {
		return computes
	}
	return varies
}

// hasEffect reports whether an operation must run even if nothing uses its value.
func (b *Builder) hasEffect(ctx context.Context, in ir.Instr) bool {
	return natureOf(in) == acts || b.mayPanic(ctx, in, in.Args())
}

// mayPanic reports whether an operation that does not act may panic on these
// operands. It goes by what is true of each operand's own value, so the answer
// holds wherever they are available: what a guard shows belongs to the OpAssume
// under it, and that never moves.
func (b *Builder) mayPanic(ctx context.Context, in ir.Instr, args []ir.Value) bool {
	arg := func(i int) ir.Instr { return b.fn.Instr(args[i]) }
	switch in.Op() {
	case ir.OpDiv, ir.OpRem:
		kind := in.Kind()
		return kind == ir.KindGeneric || kind.IsInteger() && b.bounds(ctx, arg(1)).First&sign.Zero != 0
	case ir.OpShl, ir.OpShr:
		kind := arg(1).Kind()
		return kind == ir.KindGeneric || kind.IsSigned() && b.bounds(ctx, arg(1)).First&sign.Negative != 0
	case ir.OpEq, ir.OpNe:
		return mayHoldInterface(arg(0).Kind()) && source(arg(0)).Op() != ir.OpConst && source(arg(1)).Op() != ir.OpConst
	case ir.OpLookup: // if the key cannot be hashed
		return mayHoldInterface(arg(1).Kind())
	case ir.OpConvert: // if a slice is shorter than the array
		from, to := arg(0).Kind(), in.Kind()
		return (from == ir.KindSlice || from == ir.KindGeneric) && (to == ir.KindArray || to == ir.KindPointer || to == ir.KindGeneric)
	case ir.OpTypeAssert:
		return !in.CommaOK()
	case ir.OpClosure: // a method value, if the type argument is an interface and the receiver nil
		return len(args) == 1 && arg(0).Kind() == ir.KindGeneric
	case ir.OpLoad, ir.OpFieldAddr:
		return !isNotNil(arg(0))
	case ir.OpIndex, ir.OpIndexAddr:
		n := arrayLen(arg(0))
		if n <= 0 || arg(0).Kind() == ir.KindPointer && !isNotNil(arg(0)) {
			return true
		}
		valid := interval.Between(0, n-1)
		return valid.Join(b.bounds(ctx, arg(1)).Second) != valid
	case ir.OpSlice:
		kind := arg(0).Kind()
		return len(args) > 1 || kind == ir.KindGeneric || kind == ir.KindPointer && !isNotNil(arg(0))
	case ir.OpMakeSlice, ir.OpMakeChan, ir.OpMakeMap:
		return len(args) > 0
	}
	return false
}

func mayHoldInterface(kind ir.Kind) bool {
	return kind == ir.KindInterface || kind == ir.KindGeneric || kind.IsAggregate()
}

// arrayLen returns the length of the array that x is or points to, or -1.
func arrayLen(x ir.Instr) int64 {
	t := x.Type()
	if x.Kind() == ir.KindPointer {
		t = ir.Pointee(t)
	}
	if array, ok := t.Underlying().(*types.Array); ok {
		return array.Len()
	}
	return -1
}

// maxCopies bounds the look behind an operand, which could else cost the
// length of the function for each operation.
const maxCopies = 8

// source returns what x is a copy of.
func source(x ir.Instr) ir.Instr {
	for range maxCopies {
		if op := x.Op(); op != ir.OpGet && op != ir.OpSet && op != ir.OpCopy {
			break
		}
		x = x.Arg(0)
	}
	return x
}

func isNotNil(pointer ir.Instr) bool {
	switch x := source(pointer); x.Op() {
	case ir.OpAlloc, ir.OpGlobal, ir.OpFieldAddr, ir.OpIndexAddr:
		return true
	case ir.OpFreeVar: // the address of a variable, but a wrapper binds a receiver
		return x.Func().Role != ir.Wrapper
	case ir.OpAssume:
		other := source(x.Arg(1))
		return x.Relation() == ir.OpNe && other.Op() == ir.OpConst && other.Const().IsNil()
	}
	return false
}

// bounds returns the values that an integer may have. The analysis listens to
// the edits: an operation that leaves a guard loses what the guard showed.
func (b *Builder) bounds(ctx context.Context, x ir.Instr) sign.Bounded {
	var ranges sign.Ranged
	if c := source(x); c.Op() == ir.OpConst {
		return ranges.Transfer(c, nil)
	}
	if b.ranges == nil {
		b.ranges = sparse.NewIncremental(ranges, b.fn, flow.Options{})
	}
	result, err := b.ranges.Result(ctx)
	if err != nil || ranges.Equal(result.Fact(x.Value()), ranges.Bottom()) {
		return ranges.Top()
	}
	return result.Fact(x.Value())
}
