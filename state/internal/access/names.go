package access

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
)

// Names holds the name of each value of a function.
type Names struct {
	Func       *ir.Func
	Dominators graph.Dominators[ir.BlockID]
	// Order has the blocks that the entry reaches, in reverse postorder.
	Order []ir.BlockID
	*Uses

	places      []Place // by value
	sentinels   map[Place]bool
	computed    map[expression]ir.Instr
	asked       map[ir.Value]ir.Instr
	overwritten []Place // of its inputs
}

// An expression is an operation whose result depends on its operands alone.
type expression struct {
	op   ir.Op
	x, y Place
}

// Name names the values of a function. It calls namesOf for its closures.
func Name(fn *ir.Func, namesOf func(*ir.Func) *Names) *Names {
	n := &Names{Func: fn, places: make([]Place, fn.NumValues()), sentinels: map[Place]bool{}, asked: map[ir.Value]ir.Instr{}, computed: map[expression]ir.Instr{}}
	n.Dominators.Compute(fn, ir.Entry)
	n.Order = slices.Clone(n.Dominators.DFS().Postorder())
	slices.Reverse(n.Order)
	n.Uses = findUses(fn, n.Order, namesOf)
	for _, b := range n.Order {
		for in := range fn.Code(b) {
			n.places[in.Value()] = n.name(in)
			if in.Op() == ir.OpStore {
				if cell := n.Of(in.Arg(0)).Then(Deref); cell.IsInput() && !slices.Contains(n.overwritten, cell) {
					n.overwritten = append(n.overwritten, cell)
				}
			}
		}
	}
	n.computed = nil
	return n
}

// Of returns the name of a value.
func (n *Names) Of(in ir.Instr) Place { return n.places[in.Value()] }

// IsRoot reports whether a value is named after itself.
func (n *Names) IsRoot(in ir.Instr) bool { return n.Of(in) == Of(in) }

// Instr returns the instruction that a [Local] place starts from.
func (n *Names) Instr(p Place) ir.Instr { return n.Func.Instr(ir.Value(p.Index)) }

// Op returns the operation that yields p itself, or [ir.OpInvalid].
func (n *Names) Op(p Place) ir.Op {
	if p.Root != Local || p.Path != "" {
		return ir.OpInvalid
	}
	return n.Instr(p).Op()
}

// IsSentinel reports whether p is a package variable that holds an error.
func (n *Names) IsSentinel(p Place) bool { return n.sentinels[p] }

// Overwrites reports whether the function may change what one of its inputs leads to.
func (n *Names) Overwrites(p Place) bool {
	return slices.ContainsFunc(n.overwritten, func(cell Place) bool { return cell.Covers(p) })
}

// Variable returns the local variable that p is part of, if it is in one.
func (n *Names) Variable(p Place) (alloc ir.Instr, found bool) {
	if p.Root != Local || p.Path.Derefs() != 1 || n.Instr(p).Op() != ir.OpAlloc {
		return ir.Instr{}, false
	}
	return n.Instr(p), true
}

// Source returns what p was called before its root was loaded or asserted.
func (n *Names) Source(p Place) (source Place, found bool) {
	if p.Root != Local {
		return p, false
	}
	switch in := n.Instr(p); in.Op() {
	case ir.OpLoad:
		return n.Of(in.Arg(0)).Then(Deref + p.Path), true
	case ir.OpTypeAssert:
		return n.Of(in.Arg(0)).Then(p.Path), true
	}
	return p, false
}

func (n *Names) name(in ir.Instr) Place {
	if origin := n.Origin(in); origin != in {
		return n.Of(origin)
	}
	switch op := in.Op(); op {
	case ir.OpParam:
		return Place{Root: Param, Index: int32(in.Index())}
	case ir.OpFreeVar:
		return Place{Root: Captured, Index: int32(in.Index())}
	case ir.OpGlobal:
		return Place{Root: Global, Path: Step(ir.ObjectName(in.Object())) + Address}
	case ir.OpConst:
		return constant(in.Const())
	case ir.OpExtract:
		return n.Of(in.Arg(0)).Then(Component(in.Index()))
	case ir.OpField:
		return n.Of(in.Arg(0)).Then(FieldOf(in))
	case ir.OpFieldAddr:
		return n.Of(in.Arg(0)).Then(Deref + FieldOf(in) + Address)
	case ir.OpAlloc:
		if n.IsFixed(in) {
			return n.Of(in.Arg(0)).Then(Address)
		}
	case ir.OpLoad:
		if cell := n.Of(in.Arg(0)).Then(Deref); n.isStable(in.Arg(0)) {
			if in.Arg(0).Op() == ir.OpGlobal && ir.IsError(in.Type()) {
				n.sentinels[cell] = true
			}
			return cell
		}
	case ir.OpLen:
		if kind := in.Arg(0).Kind(); (kind == ir.KindSlice || kind == ir.KindString) && n.Of(in.Arg(0)).Root != Constant {
			return n.Of(in.Arg(0)).Then(Length)
		}
	case ir.OpConvert:
		if in.Kind().IsInteger() && in.Arg(0).Kind().IsInteger() {
			return n.number(in, Place{Root: Constant, Index: int32(in.Kind())})
		}
	case ir.OpCall, ir.OpInvoke:
		if in.Kind() == ir.KindBool && len(in.Args()) <= 1 {
			n.noteQuestion(in)
		}
	case ir.OpIndexAddr:
		return n.number(in, n.Of(in.Arg(1)))
	default:
		if op.IsBinary() && !op.IsComparison() || op == ir.OpLookup && !n.writesMaps {
			return n.number(in, n.Of(in.Arg(1)))
		}
	}
	return Of(in)
}

// number names an operation after an equal one that dominates it.
func (n *Names) number(in ir.Instr, second Place) Place {
	e := expression{in.Op(), n.Of(in.Arg(0)), second}
	if earlier, seen := n.computed[e]; seen && n.Dominators.Dominates(earlier.Block(), in.Block()) {
		return Of(earlier)
	}
	n.computed[e] = in
	return Of(in)
}

// noteQuestion links a call such as s.isShared() to an equal one that dominates it.
func (n *Names) noteQuestion(call ir.Instr) {
	e := expression{op: call.Op(), y: Place{Root: Constant, Path: Path(call.Object().Id())}}
	if len(call.Args()) == 1 {
		e.x = n.Of(call.Arg(0))
	}
	if earlier, seen := n.computed[e]; seen && earlier.Object() == call.Object() && n.Dominators.Dominates(earlier.Block(), call.Block()) {
		n.asked[call.Value()] = earlier
	} else {
		n.computed[e] = call
	}
}

// AskedBefore returns the earlier call that probably gave the same boolean.
func (n *Names) AskedBefore(call ir.Instr) (earlier ir.Instr, found bool) {
	earlier, found = n.asked[call.Value()]
	return earlier, found
}

func constant(c ir.Constant) Place {
	switch {
	case c.IsNil():
		return Nil
	case c == ir.Bool(true):
		return True
	case c == ir.Bool(false):
		return False
	}
	return Place{Root: Constant, Path: Path("=" + c.String() + ".")}
}

// FieldOf returns the step that an OpField or an OpFieldAddr takes.
func FieldOf(in ir.Instr) Path {
	t := in.Arg(0).Type()
	if pointer, ok := ir.CoreType(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return Field(t, in.Index())
}

// Field returns the step to field i of a struct.
func Field(t types.Type, i int) Path {
	if fields, ok := ir.CoreType(t).(*types.Struct); ok {
		return Step(fields.Field(i).Name())
	}
	return Component(i)
}
