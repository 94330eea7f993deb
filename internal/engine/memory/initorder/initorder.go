// Package initorder finds the package variables whose zero value is never read.
//
// Go runs a variable's initialiser before any other that names the variable,
// even through functions. That rule misses a method that is called through an
// interface:
//
//	var early = I(T{}).Get() // 0: nothing here names late
//	var late = seven()
//
//	func (T) Get() int { return late }
//
// So once a package's initialiser has put a value in an interface or handed out
// code, and has then run something that may call a method, every variable that
// a method names is at risk. So is, from the start, one that a function
// under go:linkname names, since an earlier package may call that.
package initorder

import (
	"go/types"

	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/modref"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// Initialised returns, by their bases, the package variables that cannot be
// read before their initialisers have run.
func Initialised(prog *analysed.Program, index *modref.Index) map[pointer.Loc]bool {
	found := map[pointer.Loc]bool{}
	for i := range prog.NumInstances() {
		if prog.Func(i).Role == ir.Initializer {
			scan(prog, index, i, found)
		}
	}
	return found
}

// scan adds to found the variables that one package's initialiser sets in time.
func scan(prog *analysed.Program, index *modref.Index, i pointer.InstanceID, found map[pointer.Loc]bool) {
	pkg := prog.Func(i).Pkg
	atRisk := namedBy(pkg, (*ir.Func).IsLinked)
	exposed, methodsRan := false, false
	for at, in := range prog.Code(i) {
		switch op := in.Op(); {
		case op == ir.OpBox, op == ir.OpFunc, op == ir.OpClosure:
			exposed = true
		case modref.RunsCode(in):
			exposed = exposed || op.IsCall() && !callsPlainImport(in)
			// A synchronisation counts because another goroutine may make the call.
			if exposed && !methodsRan && index.ReachOf(at).May(modref.Dispatches|modref.Synchronises) {
				methodsRan, atRisk = true, namedBy(pkg, func(f *ir.Func) bool { return f.IsLinked() || f.Sig.Recv() != nil })
			}
		case op == ir.OpStore && in.Arg(0).Op() == ir.OpGlobal && !atRisk[in.Arg(0).Object()]:
			if len(atRisk) > 0 && in.Arg(1).Op() != ir.OpConst {
				continue // the compiler may have laid out a variable at risk in advance, with a path to this one
			}
			for _, l := range analysed.Inside(prog.Targets(prog.Operand(at, 0))) {
				found[l] = true
			}
		}
	}
}

// callsPlainImport reports whether a call is of another package's function,
// with no type arguments or receiver through which it could call back.
func callsPlainImport(call ir.Instr) bool {
	if call.Op() != ir.OpCall || call.TypeArgs() != nil {
		return false
	}
	fn, isFunc := call.Object().(*types.Func)
	return isFunc && fn.Pkg() != call.Func().Pkg.Types && fn.Signature().Recv() == nil
}

// namedBy returns the variables that some of a package's functions name, themselves
// or through the functions that they name.
func namedBy(pkg *ir.Package, chosen func(*ir.Func) bool) map[types.Object]bool {
	variables, unvisited := map[types.Object]bool{}, map[*types.Func]*ir.Func{}
	var work []*ir.Func
	for _, fn := range pkg.Funcs {
		if fn.Role == ir.Declared && chosen(fn) {
			work = append(work, fn)
		} else if fn.Role == ir.Declared {
			unvisited[fn.Object] = fn
		}
	}
	for len(work) > 0 {
		fn := work[len(work)-1]
		work = work[:len(work)-1]
		for in := range fn.Instrs() {
			switch in.Op() {
			case ir.OpGlobal:
				variables[in.Object()] = true
			case ir.OpClosure:
				work = append(work, in.Closure())
			case ir.OpCall, ir.OpFunc:
				if named, isFunc := in.Object().(*types.Func); isFunc && unvisited[named.Origin()] != nil {
					work = append(work, unvisited[named.Origin()])
					delete(unvisited, named.Origin())
				}
			}
		}
	}
	return variables
}
