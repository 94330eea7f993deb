// Package ir is the program representation that every stage shares: functions
// of blocks of instructions, addressed by small integers.
//
// An instruction computes at most one value and is named by it. Variables are
// touched only by [OpGet], [OpSet], [OpAddrOf], [OpAssume] and [OpParam], so the
// same function serves before and after SSA construction, and an instruction
// keeps its [Value] across that step. A dense solver follows variables; a
// sparse one follows the operand that SSA gives to each OpGet.
//
// Read code through [Instr] and [Func], and write it with a [Builder]. A
// [Tree] shows a function as nested loops, and a [Listener] hears of each edit.
package ir

// Value names an instruction of a function, and the value that it computes.
type Value int32

// BlockID names a block of a function.
type BlockID int32

// VarID names a variable of a function.
type VarID int32

// TypeID names a type in the table of a package. Identical types may have
// different ids.
type TypeID int32

// The ids that name nothing.
const (
	NoValue Value   = -1
	NoBlock BlockID = -1
	NoVar   VarID   = -1
	NoType  TypeID  = 0
)

// Entry is the block in which every function starts. It has no predecessors.
const Entry BlockID = 0
