package ir

// Op says what an instruction does. The comments give the operands in order,
// and the method of [Instr] that holds anything else.
type Op uint8

// The operations.
const (
	OpInvalid Op = iota

	// Variables. SSA construction turns those on an address-taken variable
	// into OpAlloc, OpLoad, OpStore and OpCopy.

	OpParam  // the parameter Index, counting a receiver; defines Var
	OpGet    // reads Var; in SSA form, (the definition that reaches it)
	OpSet    // (x): defines Var as x
	OpAddrOf // the address of Var; never in SSA form
	OpAssume // (x, y): defines Var as its own value x, where "x Relation y" holds
	OpPhi    // (one operand for each predecessor): defines Var; only in SSA form

	// Values without operands.

	OpConst   // Const: a boolean, number, string or nil
	OpZero    // the zero value of a struct, an array or a type parameter
	OpGlobal  // the address of the package variable Object
	OpFunc    // the declared function Object, with TypeArgs
	OpFreeVar // the binding Index of the running closure

	// Go's operators. Both operands have one type, but for shifts.

	OpAdd
	OpSub
	OpMul
	OpDiv
	OpRem
	OpAnd
	OpOr
	OpXor
	OpAndNot
	OpShl
	OpShr
	OpMin
	OpMax
	OpEq
	OpNe
	OpLt
	OpLe
	OpGt
	OpGe
	OpNeg // -x
	OpCom // ^x
	OpNot // !x
	OpLen // reads memory if x is a map or a channel
	OpCap

	// Conversions.

	OpCopy       // (x): the same value, perhaps under another type name or interface type
	OpConvert    // (x): numbers, strings, unsafe.Pointer, slice to array, and type parameters
	OpBox        // (x): an interface holding x; if x's type is a type parameter it may be an interface itself
	OpTypeAssert // (x): x.(Type); CommaOK

	// Aggregates.

	OpComposite // (elements...): a struct, an array, or a slice of a new array; element i goes to Key(i), the rest are zero
	OpField     // (struct): the field Index
	OpIndex     // (x, i): of an array or a string; of a type parameter too, where it may read memory
	OpSlice     // (x, bounds...): of a string, a slice or a pointer to an array; see Bounds
	OpExtract   // (tuple): the component Index of a call, OpNext or OpSelect
	OpOK        // (x): the second result of x, which is CommaOK or an OpSelect
	OpClosure   // (bindings...): the function Closure; a captured variable is bound by its address

	// Memory. Var names the variable that is accessed directly, if any.

	OpAlloc     // ([x]): the address of a new variable that holds x, or zero
	OpLoad      // (address)
	OpStore     // (address, x)
	OpFieldAddr // (pointer to a struct): the address of the field Index
	OpIndexAddr // (x, i): an element's address; x is a slice or points to an array (or to a type parameter that may be either)
	OpMakeSlice // (len[, cap])
	OpMakeMap   // ([size])
	OpMakeChan  // ([size])
	OpLookup    // (map, key): CommaOK
	OpMapStore  // (map, key, x)
	OpRange     // (map or string): an iterator
	OpNext      // (iterator): whether there is an entry; OpExtract 0 and 1 give its key and value

	// Channels.

	OpSend   // (channel, x)
	OpRecv   // (channel): CommaOK
	OpCase   // (channel[, x]): describes a receive, or a send of x, to an OpSelect
	OpSelect // (cases...): the index of the case taken, or -1 if HasDefault; OpExtract i gives what case i received

	// Calls, each with a Mode. Variadic arguments arrive as one slice.

	OpCall      // (receiver if any, arguments...): the declared function or concrete method Object, with TypeArgs
	OpCallValue // (function, arguments...)
	OpInvoke    // (interface or type parameter, arguments...): the abstract method Object
	OpBuiltin   // (arguments...): the Builtin
	OpRunDefers // runs the function's deferred calls, last first

	// Terminators.

	OpJump   // to the only successor
	OpIf     // (condition): to successor 0 if it is true, else to successor 1
	OpCatch  // to successor 0; if a later panic in this function is recovered, it resumes at successor 1
	OpReturn // (results...)
	OpPanic  // (interface)

	// NumOps is one more than the last operation.
	NumOps
)

var opNames = [NumOps]string{
	OpInvalid: "invalid",
	OpParam:   "param", OpGet: "get", OpSet: "set", OpAddrOf: "addrof", OpAssume: "assume", OpPhi: "phi",
	OpConst: "const", OpZero: "zero", OpGlobal: "global", OpFunc: "func", OpFreeVar: "freevar",
	OpAdd: "add", OpSub: "sub", OpMul: "mul", OpDiv: "div", OpRem: "rem",
	OpAnd: "and", OpOr: "or", OpXor: "xor", OpAndNot: "andnot", OpShl: "shl", OpShr: "shr",
	OpMin: "min", OpMax: "max",
	OpEq: "eq", OpNe: "ne", OpLt: "lt", OpLe: "le", OpGt: "gt", OpGe: "ge",
	OpNeg: "neg", OpCom: "com", OpNot: "not", OpLen: "len", OpCap: "cap",
	OpCopy: "copy", OpConvert: "convert", OpBox: "box", OpTypeAssert: "typeassert",
	OpComposite: "composite", OpField: "field", OpIndex: "index", OpSlice: "slice",
	OpExtract: "extract", OpOK: "ok", OpClosure: "closure",
	OpAlloc: "alloc", OpLoad: "load", OpStore: "store", OpFieldAddr: "fieldaddr", OpIndexAddr: "indexaddr",
	OpMakeSlice: "makeslice", OpMakeMap: "makemap", OpMakeChan: "makechan",
	OpLookup: "lookup", OpMapStore: "mapstore", OpRange: "range", OpNext: "next",
	OpSend: "send", OpRecv: "recv", OpCase: "case", OpSelect: "select",
	OpCall: "call", OpCallValue: "callvalue", OpInvoke: "invoke", OpBuiltin: "builtin", OpRunDefers: "rundefers",
	OpJump: "jump", OpIf: "if", OpCatch: "catch", OpReturn: "return", OpPanic: "panic",
}

func (op Op) String() string { return opNames[op] }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return op >= OpJump }

// numSuccs returns how many successors a block that ends in op has.
func (op Op) numSuccs() uint8 {
	switch op {
	case OpJump:
		return 1
	case OpIf, OpCatch:
		return 2
	}
	return 0
}

// IsComparison reports whether op is one of OpEq to OpGe.
func (op Op) IsComparison() bool { return OpEq <= op && op <= OpGe }

// IsBinary reports whether op is an operator with two operands.
func (op Op) IsBinary() bool { return OpAdd <= op && op <= OpGe }

// IsCall reports whether op calls a function, built in or not.
func (op Op) IsCall() bool { return OpCall <= op && op <= OpBuiltin }

// Negate returns the comparison that holds when op does not, NaN aside.
func (op Op) Negate() Op { return [...]Op{OpNe, OpEq, OpGe, OpGt, OpLe, OpLt}[op-OpEq] }

// Swap returns the comparison that means the same with its operands exchanged.
func (op Op) Swap() Op { return [...]Op{OpEq, OpNe, OpGt, OpGe, OpLt, OpLe}[op-OpEq] }

// Symbol returns Go's spelling of a comparison.
func (op Op) Symbol() string { return [...]string{"==", "!=", "<", "<=", ">", ">="}[op-OpEq] }

// Mode says when a call runs.
type Mode uint8

// The modes. A call that does not run Now has no value.
const (
	Now   Mode = iota
	Go         // in a new goroutine
	Defer      // at OpRunDefers or a panic; in a [RangeBody], those of the function that holds the loop
)

// Builtin names a built-in function that has no Op of its own.
type Builtin uint8

// The built-in functions.
const (
	BuiltinAppend Builtin = iota // (slice, slice or string)
	BuiltinClear
	BuiltinClose
	BuiltinComplex
	BuiltinCopy
	BuiltinDelete
	BuiltinImag
	BuiltinPanic // only under go and defer; otherwise OpPanic
	BuiltinPrint
	BuiltinPrintln
	BuiltinReal
	BuiltinRecover
	BuiltinAdd     // this one and the rest are those of package unsafe
	BuiltinAlignof // without operands, as are Offsetof and Sizeof: a layout that depends on a type parameter
	BuiltinOffsetof
	BuiltinSizeof
	BuiltinSlice
	BuiltinSliceData
	BuiltinString
	BuiltinStringData

	// NumBuiltins is one more than the last built-in function.
	NumBuiltins
)

var builtinNames = [NumBuiltins]string{
	"append", "clear", "close", "complex", "copy", "delete", "imag", "panic", "print", "println", "real", "recover",
	"Add", "Alignof", "Offsetof", "Sizeof", "Slice", "SliceData", "String", "StringData",
}

func (b Builtin) String() string { return builtinNames[b] }
