// Package access says what one instruction does to memory, with no knowledge of
// where pointers point. Every answer to "who may write this" starts from it.
package access

import (
	"go/types"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

// A Write says how an instruction changes what its first operand refers to.
type Write uint8

// The kinds of write.
const (
	None   Write = iota
	Store        // it overwrites a variable or the elements of a slice
	Append       // as Store, or else it fills a new array; its result refers to either
	Insert       // it puts a value in a map or a channel
	Remove       // it takes values out of a map or a channel, or closes that
)

// IsLoadable reports whether a load can read what was written.
func (w Write) IsLoadable() bool { return w == Store || w == Append }

// WriteOf returns how an instruction itself writes memory. The first value of a
// new object does not count. To clear a value of a type parameter is a Store,
// though it may be a map.
func WriteOf(in ir.Instr) Write {
	switch in.Op() {
	case ir.OpStore:
		return Store
	case ir.OpMapStore, ir.OpSend:
		return Insert
	case ir.OpRecv:
		return Remove
	case ir.OpCase:
		if len(in.Args()) == 2 {
			return Insert
		}
		return Remove
	case ir.OpBuiltin:
		switch builtin := in.Builtin(); {
		case builtin == ir.BuiltinAppend:
			return Append
		case builtin == ir.BuiltinCopy, builtin == ir.BuiltinClear && in.Arg(0).Kind() != ir.KindMap:
			return Store
		case builtin == ir.BuiltinClear, builtin == ir.BuiltinClose, builtin == ir.BuiltinDelete:
			return Remove
		}
	}
	return None
}

// Written returns the value whose targets are all that an instruction may write. It must write.
func Written(in ir.Instr) ir.Instr {
	if WriteOf(in) == Append {
		return in
	}
	return in.Arg(0)
}

// Communicates reports whether an instruction is a channel operation that may
// order it after the writes of another goroutine.
func Communicates(in ir.Instr) bool {
	return in.Op() == ir.OpSend || in.Op() == ir.OpRecv || in.Op() == ir.OpSelect
}

// Polls reports whether an instruction may take the length of a channel. That
// orders nothing, but programs wait on it as if it did.
func Polls(in ir.Instr) bool {
	return in.Op() == ir.OpLen && (in.Arg(0).Kind() == ir.KindChan || in.Arg(0).Kind() == ir.KindGeneric)
}

// IsAtomic reports whether a function synchronises whatever its body says: the
// runtime writes some atomic operations as plain Go.
func IsAtomic(fn *ir.Func) bool { return strings.HasSuffix(fn.Pkg.Types.Path(), "/atomic") }

// IndexesInPlace reports whether the address of an element lies within what a
// value refers to. Behind a pointer to a type parameter, there may be a slice to load.
func IndexesInPlace(operand ir.Instr) bool {
	if operand.Kind() == ir.KindSlice {
		return true
	}
	t := operand.Type()
	if operand.Kind() == ir.KindPointer {
		t = ir.Pointee(t)
	}
	_, isArray := t.Underlying().(*types.Array)
	return isArray
}
