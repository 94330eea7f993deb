package memory

import (
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// Go runs a variable's initialiser before any other that names it, even through
// functions. So only a method that is called without being named can see it as
// zero, and only after the package has put a value in an interface or handed out code.
// So can a function under go:linkname, which an earlier package may call.

// findInitialised marks the package variables that cannot be read before their initialisers have run.
func (m *Model) findInitialised() {
	for i := range pointer.InstanceID(len(m.instances)) {
		if fn := m.instances[i].Func; fn.Role == ir.Initializer {
			m.markInitialised(i, fn)
		}
	}
}

func (m *Model) markInitialised(i pointer.InstanceID, fn *ir.Func) {
	atRisk := namedBy(fn.Pkg, (*ir.Func).IsLinked)
	exposed, methodsRan := false, false
	for at, in := range m.code(i) {
		switch op := in.Op(); {
		case op == ir.OpBox, op == ir.OpFunc, op == ir.OpClosure:
			exposed = true
		case runsNow(in):
			exposed = exposed || op.IsCall() && !callsPlainImport(in)
			// Another goroutine may make the call.
			if exposed && !methodsRan && m.reachOf(at).does&(dispatches|synchronises) != 0 {
				methodsRan, atRisk = true, namedBy(fn.Pkg, func(f *ir.Func) bool { return f.IsLinked() || f.Sig.Recv() != nil })
			}
		case op == ir.OpStore && in.Arg(0).Op() == ir.OpGlobal && !atRisk[in.Arg(0).Object()]:
			if len(atRisk) > 0 && in.Arg(1).Op() != ir.OpConst {
				continue // the compiler may have set one of those already, to lead here
			}
			for _, l := range inside(m.pts.Locs(m.pointsTo(m.operand(at, 0)))) {
				m.locs[l] |= initialised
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
