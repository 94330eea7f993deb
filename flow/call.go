package flow

import (
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
)

// A Call is a call as the source spells it. Lowering packs variadic arguments
// into a slice, and puts values into interfaces; a Call undoes both.
type Call struct {
	// Instr is the call itself. Its Mode tells whether it is under go or defer.
	Instr ir.Instr
	// Callee is the function or method that the call names, as it was declared.
	// It may be the method of an interface. It is nil for a function value.
	Callee *types.Func
	// Args holds the receiver, if there is one, and then each argument.
	Args []ir.Instr
	// Spread says that the last of Args is a slice of all the variadic ones: f(xs...).
	Spread bool
}

// CallOf returns the call that in makes, unless it makes none or calls a
// built-in function.
func CallOf(in ir.Instr) (Call, bool) {
	if !in.Op().IsCall() || in.Op() == ir.OpBuiltin {
		return Call{}, false
	}
	call, first := Call{Instr: in}, 0
	var signature *types.Signature
	if in.Op() == ir.OpCallValue {
		signature, _ = ir.CoreType(in.Arg(0).Type()).(*types.Signature)
		first = 1
	} else {
		call.Callee = in.Object().(*types.Func).Origin()
		signature = call.Callee.Signature()
	}
	for i := first; i < len(in.Args()); i++ {
		call.Args = append(call.Args, unboxed(in.Arg(i)))
	}
	if signature != nil && signature.Variadic() {
		call.spellOutVariadic()
	}
	return call, true
}

func (c *Call) spellOutVariadic() {
	fixed := len(c.Args) - 1
	switch rest := c.Args[fixed]; {
	case rest.Op() == ir.OpConst && rest.Const().IsNil():
		c.Args = c.Args[:fixed]
	case rest.Op() == ir.OpComposite && listsEveryElement(rest):
		c.Args = c.Args[:fixed]
		for i := range rest.Args() {
			c.Args = append(c.Args, unboxed(rest.Arg(i)))
		}
	default:
		c.Spread = true
	}
}

func listsEveryElement(composite ir.Instr) bool {
	for i := range composite.Args() {
		if composite.Key(i) != i {
			return false
		}
	}
	return true
}

func unboxed(in ir.Instr) ir.Instr {
	if in.Op() == ir.OpBox {
		return in.Arg(0)
	}
	return in
}

// Name returns the name of the callee, such as "os.Getenv", "(*os.File).Close"
// or "(io.Reader).Read". It is empty for a function value.
func (c Call) Name() string {
	if c.Callee == nil {
		return ""
	}
	return ir.ObjectName(c.Callee)
}

// A CallResult is one of the results of a call.
type CallResult struct {
	Call
	Index int
}

// Kind returns the kind of the result.
func (r CallResult) Kind() ir.Kind {
	if tuple, several := r.Instr.Type().(*types.Tuple); several {
		return ir.KindOf(tuple.At(r.Index).Type(), r.Instr.Func().Pkg.Sizes)
	}
	return r.Instr.Kind()
}

// ResultOf returns the result of a call that in stands for: in is a call with
// one result, or takes one from a call with several.
func ResultOf(in ir.Instr) (CallResult, bool) {
	index := 0
	switch {
	case in.Op() == ir.OpExtract:
		in, index = in.Arg(0), in.Index()
	case in.Kind() == ir.KindVoid || in.Kind() == ir.KindTuple:
		return CallResult{}, false
	}
	call, isCall := CallOf(in)
	return CallResult{call, index}, isCall
}
