package borrow

import (
	"go/types"

	"github.com/sparseflow/sparseflow/backward/internal/code"
	"github.com/sparseflow/sparseflow/ir"
)

// A place is what an address points to. Its root is nil if that is not followed.
type place struct {
	root *Root
	path Path
}

// placeOf goes back through as many steps as the type of the variable is deep.
func (v *Variables) placeOf(f *code.Func, address ir.Value) place {
	in := f.Source(address)
	if in.Kind() != ir.KindPointer {
		return place{}
	}
	switch op := in.Op(); {
	case op == ir.OpAlloc || op == ir.OpParam:
		return place{root: v.root(rootKey{f, in.Value(), 0})}
	case op == ir.OpFreeVar && f.Role != ir.Wrapper:
		return place{root: v.root(rootKey{f, ir.NoValue, in.Index()})}
	case op == ir.OpFieldAddr:
		whole := v.placeOf(f, in.Args()[0])
		if whole.root != nil {
			whole.path = whole.path.field(in.Index())
		}
		return whole
	case selectsElement(in):
		whole := v.placeOf(f, in.Args()[0])
		return place{whole.root, whole.path + element}
	}
	return place{}
}

func selectsElement(in ir.Instr) bool {
	if in.Op() != ir.OpIndexAddr {
		return false
	}
	pointer, ok := in.Arg(0).Type().Underlying().(*types.Pointer)
	if ok {
		_, ok = pointer.Elem().Underlying().(*types.Array)
	}
	return ok
}

// passesOn reports whether an instruction only copies, compares or offsets its operands.
func passesOn(in ir.Instr) bool {
	return in.Op().IsCopy() || in.Op().IsComparison() || in.Op() == ir.OpFieldAddr || selectsElement(in)
}

// scan notes what a function does with each address and each closure.
func (v *Variables) scan(f *code.Func) {
	for in := range f.Executable() {
		if in.Op() == ir.OpAlloc {
			root := v.placeOf(f, in.Value()).root
			root.Stores = append(root.Stores, Access{At: in.Value()})
		}
		if passesOn(in) || v.hasBindings(in) { // a closure does nothing until it is used
			continue
		}
		for i, arg := range in.Args() {
			if made := f.Source(arg); v.hasBindings(made) {
				v.lendBindings(f, made, in, v.termOfCalls(f, in, i, 0))
			}
			v.use(f, in, i)
		}
	}
}

// hasBindings reports whether in makes a closure whose captured variables have roots.
func (v *Variables) hasBindings(in ir.Instr) bool {
	return in.Op() == ir.OpClosure && in.Closure().Role != ir.Wrapper && v.prog.Of(in.Closure()) != nil
}

func (v *Variables) use(f *code.Func, in ir.Instr, i int) {
	p := v.placeOf(f, in.Args()[i])
	if callee, param, known := v.prog.Param(f, in, i); known && callee.Instr(param).Kind() == ir.KindPointer {
		lend(p, v.root(rootKey{callee, param, 0}), in, termOf(in))
		return
	}
	switch access := (Access{in.Value(), p.path}); {
	case p.root == nil:
	case in.Op() == ir.OpLoad:
		p.root.Loads = append(p.root.Loads, access)
	case in.Op() == ir.OpStore && i == 0:
		p.root.Stores = append(p.root.Stores, access)
	default:
		p.root.Escapes = append(p.root.Escapes, in.Value())
	}
}

func (v *Variables) lendBindings(f *code.Func, closure, at ir.Instr, term Term) {
	for i, address := range closure.Args() {
		lend(v.placeOf(f, address), v.root(rootKey{v.prog.Of(closure.Closure()), ir.NoValue, i}), at, term)
	}
}

func lend(from place, to *Root, at ir.Instr, term Term) {
	if from.root == nil {
		to.Open = true
		return
	}
	loan := &Loan{Access{at.Value(), from.path}, from.root, to, term}
	from.root.Loans, to.Lenders = append(from.root.Loans, loan), append(to.Lenders, loan)
}

// termOf says when the callee of a call runs.
func termOf(call ir.Instr) Term {
	switch {
	case call.Mode() == ir.Now:
		return Once
	case call.Mode() == ir.Defer && call.Func().Role != ir.RangeBody:
		return Deferred
	}
	return Anytime
}

// maxDepth is through how many calls a function value is followed.
const maxDepth = 8

// termOfCalls says when a function may run because it is operand i of an instruction.
func (v *Variables) termOfCalls(f *code.Func, in ir.Instr, i, depth int) Term {
	if in.Op() == ir.OpCallValue && i == 0 {
		return termOf(in)
	}
	callee, param, known := v.prog.Param(f, in, i)
	if !known || in.Mode() != ir.Now || depth == maxDepth {
		return Anytime
	}
	key := rootKey{callee, param, 0}
	if _, known := v.callers[key]; !known {
		v.callers[key] = Anytime // for a recursion
		v.callers[key] = v.termOfParam(callee, param, depth+1)
	}
	return v.callers[key]
}

func (v *Variables) termOfParam(f *code.Func, param ir.Value, depth int) Term {
	term := Repeatedly
	if f.Defers {
		term = Recovered
	}
	for in := range f.Executable() {
		for i, arg := range in.Args() {
			if f.Source(arg).Value() != param || passesOn(in) {
				continue
			}
			if t := v.termOfCalls(f, in, i, depth); t != Deferred { // that has ended when f has
				term = max(term, t)
			}
		}
	}
	return term
}
