// Package sample makes the instructions that an analysis is shown for what no
// instruction of the program says: a relation that a guard proves, or a constant
// or a length in a model. A sample has the right operation and kind. It has no
// position, and its operands are opaque.
//
// Samples never change once they are made, so any goroutine may use them.
package sample

import (
	"go/token"
	"go/types"
	"sync"

	"github.com/sparseflow/sparseflow/ir"
)

var (
	fset = token.NewFileSet()
	word = types.Typ[types.Int64]

	// typeOfKind holds some type of each kind that a relation or a constant may have.
	typeOfKind = [...]types.Type{
		ir.KindBool: types.Typ[types.Bool], ir.KindString: types.Typ[types.String],
		ir.KindInt8: types.Typ[types.Int8], ir.KindInt16: types.Typ[types.Int16],
		ir.KindInt32: types.Typ[types.Int32], ir.KindInt64: types.Typ[types.Int64],
		ir.KindUint8: types.Typ[types.Uint8], ir.KindUint16: types.Typ[types.Uint16],
		ir.KindUint32: types.Typ[types.Uint32], ir.KindUint64: types.Typ[types.Uint64],
		ir.KindFloat32: types.Typ[types.Float32], ir.KindFloat64: types.Typ[types.Float64],
		ir.KindComplex: types.Typ[types.Complex128],
		ir.KindPointer: types.NewPointer(word), ir.KindSlice: types.NewSlice(word),
		ir.KindMap: types.NewMap(word, word), ir.KindChan: types.NewChan(types.SendRecv, word),
		ir.KindFunc:      types.NewSignatureType(nil, nil, nil, nil, nil, false),
		ir.KindInterface: types.NewInterfaceType(nil, nil).Complete(),
	}
)

// Is reports whether an instruction is a sample.
func Is(in ir.Instr) bool { return in.Func().Pkg.Fset == fset }

// builder adds samples to a function of its own.
type builder struct{ ir.Builder }

func newBuilder() *builder {
	pkg := ir.NewPackage(types.NewPackage("", ""), fset, types.SizesFor("gc", "amd64"))
	pkg.Init = pkg.NewFunc(ir.Initializer, nil, typeOfKind[ir.KindFunc].(*types.Signature), nil)
	return &builder{ir.NewBuilder(pkg.Init)}
}

func (b *builder) typeOf(kind ir.Kind) ir.TypeID { return b.Func().Pkg.TypeID(typeOfKind[kind]) }

func (b *builder) opaque(kind ir.Kind) ir.Value {
	return b.EmitIndexed(ir.OpFreeVar, b.typeOf(kind), 0)
}

// finish gives back the spare room that the function started with.
func (b *builder) finish(v ir.Value) ir.Instr {
	b.Func().Shrink()
	return b.Func().Instr(v)
}

const numRelations = ir.OpGe - ir.OpEq + 1

var assumptions = sync.OnceValue(func() *[len(typeOfKind)][numRelations]ir.Instr {
	table := new([len(typeOfKind)][numRelations]ir.Instr)
	b := newBuilder()
	for kind := ir.KindBool; int(kind) < len(typeOfKind); kind++ {
		variable, x, y := b.NewVar(ir.Var{Type: b.typeOf(kind)}), b.opaque(kind), b.opaque(kind)
		for relation := ir.OpEq; relation <= ir.OpGe; relation++ {
			table[kind][relation-ir.OpEq] = b.Func().Instr(b.Assume(variable, x, relation, y))
		}
	}
	b.Func().Shrink()
	return table
})

// Assume returns an OpAssume of a relation between two values of a kind.
func Assume(kind ir.Kind, relation ir.Op) ir.Instr { return assumptions()[kind][relation-ir.OpEq] }

var constants = newTable(func(c ir.Constant) ir.Instr {
	b := newBuilder()
	return b.finish(b.Const(b.typeOf(c.Kind), c))
})

// Const returns an OpConst.
func Const(c ir.Constant) ir.Instr { return constants.get(c) }

var lengths = newTable(func(kinds [2]ir.Kind) ir.Instr {
	b := newBuilder()
	return b.finish(b.Emit(ir.OpLen, b.typeOf(kinds[0]), b.opaque(kinds[1])))
})

// Len returns an OpLen of a value of one kind, which gives an int of another.
func Len(result, of ir.Kind) ir.Instr { return lengths.get([2]ir.Kind{result, of}) }

// table remembers the sample for each key.
type table[K comparable] struct {
	build func(K) ir.Instr
	made  sync.Map
}

func newTable[K comparable](build func(K) ir.Instr) *table[K] { return &table[K]{build: build} }

func (t *table[K]) get(key K) ir.Instr {
	in, made := t.made.Load(key)
	if !made {
		in, _ = t.made.LoadOrStore(key, t.build(key))
	}
	return in.(ir.Instr)
}
