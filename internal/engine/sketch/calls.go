package sketch

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

func signatureOf(call ir.Instr) *types.Signature {
	if call.Op() == ir.OpCallValue {
		sig, _ := ir.CoreType(call.Arg(0).Type()).(*types.Signature)
		return sig
	}
	return call.Object().(*types.Func).Signature()
}

// call translates a call, with what stands in for its callee if that has no body.
func (t *translator) call(in ir.Instr, results []types.Type) []Reg {
	t.thawOperands(in)
	op := Op{Code: Call, Args: t.args(in), Callee: &Callee{Results: t.classesOf(results)}, Note: t.Note("is passed to ", "")}
	if in.Op() != ir.OpCallValue {
		fn := in.Object().(*types.Func)
		op.Args, op.Callee.Name = slices.Insert(op.Args, 0, None), t.Name(fn)
		if in.Op() == ir.OpInvoke {
			op.Callee.Method, op.Callee.Interface = MethodKey(fn.Name()), t.interfaceOf(in.Arg(0).Type(), fn, op.Callee.Results)
		} else {
			op.Key = t.bodyOf(fn)
			if op.Key == 0 {
				return t.unseen(in, results)
			}
			t.body.Uses = append(t.body.Uses, op.Key)
			t.boxTypeArguments(in, fn, op.Args[1:])
		}
	}
	op.Dst = t.NewRegs(len(results))
	start := t.Len()
	t.Enclose(op, func() {
		if t.declared[op.Key] {
			return
		}
		for i, r := range t.withoutBody(in, results) {
			t.Do(Op{Code: Merge, Dst: op.Dst + Reg(i), Args: []Reg{r}})
		}
	})
	op.Callee.Fills = slices.ContainsFunc(t.body.Ops[start:], func(op Op) bool { return op.Code == Store || op.Code == Flood })
	return consecutive(op.Dst, len(results))
}

// boxTypeArguments tells a generic function the types whose methods it calls.
func (t *translator) boxTypeArguments(call ir.Instr, fn *types.Func, args []Reg) {
	sig := fn.Origin().Signature()
	if sig.TypeParams() == nil && sig.RecvTypeParams() == nil {
		return
	}
	for i, param := range Parameters(sig) {
		if generic, ok := types.Unalias(param.Type()).(*types.TypeParam); ok && generic.Underlying().(*types.Interface).NumMethods() > 0 {
			args[i] = t.box(args[i], call.Arg(i).Type(), generic)
		}
	}
}

func (t *translator) newSite(in ir.Instr, results []types.Type) *Site {
	return &Site{Emitter: t.Emitter, Instr: in, regs: t.regs, Types: results, Results: make([]Reg, len(results))}
}

func (t *translator) unseen(in ir.Instr, results []types.Type) []Reg {
	s := t.newSite(in, results)
	t.Unseen(s)
	t.complete(s)
	for _, after := range s.After {
		after()
	}
	return s.Results
}

// handOver lets unseen code call the functions that it is given, and change the
// constants behind the pointers.
func (t *translator) handOver(s *Site) {
	var hand func(arg ir.Instr)
	hand = func(arg ir.Instr) {
		abstract, _ := arg.Type().Underlying().(*types.Interface)
		switch {
		case slices.Contains(s.Handed, arg.Value()), t.reg(arg) < firstReg:
		case arg.Op() == ir.OpComposite && arg.Kind() == ir.KindSlice:
			for i := range arg.Args() {
				hand(arg.Arg(i))
			}
		case arg.Kind() == ir.KindFunc:
			t.Callback(t.reg(arg), None)
		case arg.Op() == ir.OpBox && abstract.NumMethods() == 0:
			hand(arg.Arg(0))
		case abstract != nil && abstract.NumMethods() == 1 && abstract.Method(0).Signature().Params().Len() > 0:
			callee := &Callee{Method: MethodKey(abstract.Method(0).Name())}
			t.Enclose(Op{Code: Go}, func() {
				t.Value(Op{Code: Callback, Flags: Quiet, Args: []Reg{t.reg(arg), None}, Callee: callee, Note: t.Note("is passed to ", "")})
			})
		case arg.Kind() == ir.KindPointer && t.mayBeWritten(Elem(arg.Type())):
			t.Do(Op{Code: Vary, Args: []Reg{t.reg(arg)}})
		}
	}
	first := 0
	if s.Instr.Op() != ir.OpBuiltin && (s.Instr.Op() == ir.OpCallValue || signatureOf(s.Instr).Recv() != nil) {
		first = 1
	}
	for i := first; i < len(s.Instr.Args()); i++ {
		hand(s.Instr.Arg(i))
	}
}

// mayBeWritten leaves out the library's own structs, whose constants are never known.
func (t *translator) mayBeWritten(pointee types.Type) bool {
	named, isNamed := types.Unalias(pointee).(*types.Named)
	return !isNamed || StructOf(named) == nil || t.isRead(named.Obj().Pkg())
}

// Callback has unseen code call a function with some data. It returns the data of the results.
func (e *Emitter) Callback(function, data Reg) (results Reg) {
	e.Enclose(Op{Code: Go}, func() {
		results = e.Value(Op{Code: Callback, Args: []Reg{function, data}, Callee: new(Callee), Note: e.Note("is passed to ", "")})
	})
	return results
}

func (t *translator) applyContract(s *Site) {
	if s.Instr.Op() != ir.OpCall {
		return
	}
	contract := t.models.Contract(s.Instr.Object().(*types.Func))
	if contract == nil {
		return
	}
	if contract.Ending != model.Returns {
		t.Do(Op{Code: Halt})
	}
	for _, claim := range contract.Ensures {
		then := claim.Then
		if claim.If != nil || then.X.Kind != model.Result || then.X.Len || then.Relation != ir.OpNe || then.Y.Kind != model.Constant || !then.Y.Value.IsNil() {
			continue
		}
		if s.Results[then.X.Index] < firstReg {
			s.Results[then.X.Index] = t.Emit(Join, Unknown)
		}
		t.Do(Op{Code: Never, Dst: s.Results[then.X.Index], N: IsZero})
	}
}

// runOnLongLived runs a goroutine once more, on the long-lived objects of the
// types that it is given. There it sees what handlers write after its maker has returned.
func (t *translator) runOnLongLived(in ir.Instr) {
	op, shares := Op{Code: Call, Callee: new(Callee)}, false
	orUnknown := func(r Reg) Reg {
		shares = shares || r != None
		return max(r, Unknown)
	}
	operands := in.Args()
	switch {
	case in.Op() == ir.OpCall:
		op.Key, op.Args = t.bodyOf(in.Object().(*types.Func)), []Reg{None}
	case in.Op() == ir.OpCallValue && origin(in.Arg(0)).Op() == ir.OpClosure:
		closure := origin(in.Arg(0))
		bindings := make([]Reg, len(closure.Args()))
		for i := range bindings {
			bindings[i] = orUnknown(t.longLivedBinding(closure, i))
		}
		op.Key, operands = t.keys[closure.Closure()], operands[1:]
		op.Args = []Reg{t.Value(Op{Code: Func, Key: op.Key, Args: bindings})}
	}
	if op.Key == 0 {
		return
	}
	for _, v := range operands {
		op.Args = append(op.Args, orUnknown(t.longLived(t.fn.Instr(v).Type())))
	}
	if shares {
		t.Enclose(Op{Code: Go, Flags: Quiet}, func() { t.Do(op) })
	}
}

// longLivedBinding is [Emitter.longLived] for what a closure captures.
func (t *translator) longLivedBinding(closure ir.Instr, i int) Reg {
	captured := closure.Arg(i).Type()
	if closure.Closure().Role == ir.Wrapper {
		return t.longLived(captured)
	}
	if object := t.longLived(Elem(captured)); object != None {
		return t.Emit(Alloc, object)
	}
	return None
}
