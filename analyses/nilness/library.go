package nilness

// This file holds what is usual for code that is not seen. It is no contract: no fact rests on it.

import (
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/evidence"
	"github.com/sparseflow/sparseflow/ir"
)

var (
	// findsNothing holds the functions whose first result is nil for some inputs, with no error.
	findsNothing = []string{
		"encoding/pem.Decode", "errors.Unwrap", "flag.Lookup", "runtime/pprof.Lookup",
		"(*html/template.Template).Lookup", "(*text/template.Template).Lookup",
	}
	// doesIO matches those that can fail whatever their arguments are.
	doesIO = regexp.MustCompile(`^\(?\*?(os|net|net/http|database/sql)\.(\w+\)\.)?(Accept|Begin|Cookie|Create|Dial|Do|FormFile|Get|Head|Listen|Lstat|Open|Post|Prepare|Query|Stat)`)
	// takesNil holds the types whose methods are documented to take a nil pointer, but for a file's Name.
	takesNil      = []string{"*os.File", "*net/url.Userinfo", "*time.Location"}
	walkedEntries = []string{"io/fs.FileInfo", "io/fs.DirEntry"}
)

func fullName(call ir.Instr) string {
	if call.Op() != ir.OpCall && call.Op() != ir.OpInvoke {
		return ""
	}
	return ir.ObjectName(call.Object().(*types.Func).Origin())
}

// isNilOnFailure applies Go's convention to a call.
func isNilOnFailure(call ir.Instr, index int) bool {
	results := call.Type().(*types.Tuple)
	return results.Len() == 2 && index == 0 && (ir.IsError(results.At(1).Type()) || fullName(call) == "errors.AsType")
}

// keepsConvention reports whether a function is known to give nothing of use with
// an error. The packages under go/ give what they can.
func keepsConvention(fn *types.Func) bool {
	return fn != nil && fn.Pkg() != nil && evidence.IsStandard(fn) && !strings.HasPrefix(fn.Pkg().Path(), "go/")
}

// needsReceiver reports whether a call is of a method of the standard library that cannot take nil.
func needsReceiver(call ir.Instr) bool {
	if call.Op() != ir.OpCall || len(call.Args()) == 0 || call.Arg(0).Kind() != ir.KindPointer {
		return false
	}
	method := call.Object().(*types.Func)
	return method.Signature().Recv() != nil && keepsConvention(method) && method.Name() != "String" &&
		(!slices.Contains(takesNil, method.Signature().Recv().Type().String()) || fullName(call) == "(*os.File).Name")
}

// needsArgument reports whether a function of the standard library is given a pointer,
// or an interface with methods. A few take nil there, but then it is written out.
func needsArgument(call ir.Instr, i int) bool {
	if call.Op() != ir.OpCall {
		return false
	}
	arg, callee := call.Arg(i), call.Object().(*types.Func)
	if strings.HasPrefix(callee.Name(), "New") { // it only keeps the value
		return false
	}
	methods, isInterface := arg.Type().Underlying().(*types.Interface)
	return (arg.Kind() == ir.KindPointer || isInterface && methods.NumMethods() > 0 && !ir.IsError(arg.Type())) && arg.Op() != ir.OpConst &&
		(i > 0 || callee.Signature().Recv() == nil) && callee.Signature().TypeParams() == nil && callee.Signature().RecvTypeParams() == nil && keepsConvention(callee)
}

// isKindOfError reports whether t is a pointer that stands for an error.
func isKindOfError(t types.Type) bool {
	pointer, isPointer := t.(*types.Pointer)
	if !isPointer {
		return false
	}
	method, _, _ := types.LookupFieldOrMethod(pointer, false, nil, "Error")
	_, isMethod := method.(*types.Func)
	return isMethod
}
