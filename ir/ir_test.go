package ir

import (
	"go/token"
	"go/types"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestInstructionsStaySmall(t *testing.T) {
	assert.EqualValues(t, 36, unsafe.Sizeof(instr{}))
}

func TestEveryOpHasAName(t *testing.T) {
	for op := range NumOps {
		assert.NotEmpty(t, op.String(), "op %d", op)
	}
}

func TestKindsFollowTheTarget(t *testing.T) {
	assert.Equal(t, KindInt32, KindOf(types.Typ[types.Int], types.SizesFor("gc", "386")))
	assert.Equal(t, KindUint64, KindOf(types.Typ[types.Uintptr], types.SizesFor("gc", "arm64")))
	assert.Equal(t, "-128", Int(KindInt8, 128).String())
	assert.Equal(t, "65535", Int(KindUint16, -1).String())
}

func TestVerifyNamesTheFault(t *testing.T) {
	for want, build := range map[string]func(*Builder){
		"no terminator":          func(b *Builder) { b.Zero(IntType) },
		"a successor is missing": func(b *Builder) { b.Jump(NoBlock) },
		"has a predecessor":      func(b *Builder) { b.Jump(Entry) },
		"a terminator inside":    func(b *Builder) { b.Emit(OpReturn, NoType); b.Emit(OpReturn, NoType) },
		"1 operands":             func(b *Builder) { b.Emit(OpReturn, NoType, b.Zero(IntType)) },
		"needs an interface":     func(b *Builder) { b.Emit(OpPanic, NoType, b.Zero(IntType)) },
		"has type string, not int": func(b *Builder) {
			b.Emit(OpAdd, IntType, b.Zero(IntType), b.Zero(StringType))
			b.Emit(OpReturn, NoType)
		},
		"is not attached": func(b *Builder) {
			x := b.Zero(IntType)
			b.Emit(OpNeg, IntType, x)
			b.Emit(OpReturn, NoType)
			b.Remove(x)
		},
	} {
		pkg := NewPackage(types.NewPackage("p", "p"), token.NewFileSet(), types.SizesFor("gc", "amd64"))
		b := NewBuilder(pkg.NewFunc(Initializer, nil, types.NewSignatureType(nil, nil, nil, nil, nil, false), nil))
		build(&b)
		require.ErrorContains(t, Verify(b.Func()), want)
	}
}
