package memssa

import (
	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// A resolver spells each pointer of an instance in terms of the earliest one
// that it always equals, so that more accesses meet in one cell:
//
//	p := &x.f                     // (x, f): the address of a field
//	s := S{p}; q := s.p           // (x, f): forwarded through a struct
//	r := same(&x.f)               // (x, f): x is the only variable that r may point to
//	n.next.v = 1; use(n.next.v)   // the second n.next is a reload of the first
type resolver struct {
	form *Form
	*frame
	// accesses holds, by address, a stack of the loads and stores of a pointer, each dominating the next.
	accesses map[Address][]ir.Instr
}

func ownAddress(v ir.Value) Address { return Address{Root: Root{Value: v}} }

func (r resolver) site(v ir.Value) analysed.Site { return analysed.At(r.id, v) }

func (r resolver) resolveAll() {
	r.addresses = make([]Address, r.fn.NumValues())
	for in := range r.tree.Preorder() {
		v := in.Value()
		r.addresses[v] = ownAddress(v)
		if kind := in.Kind(); kind == ir.KindPointer || kind == ir.KindFunc || kind == ir.KindGeneric {
			r.addresses[v] = r.resolve(in)
		}
		if !movesPointer(in) {
			continue
		}
		if last, found := r.enterAccess(in); found && r.addresses[v].Root.Value == v && r.reloads(in, last) {
			r.addresses[v] = r.addresses[moved(last)]
		}
	}
}

func (r resolver) resolve(in ir.Instr) Address {
	switch op := in.Op(); {
	case op.IsCopy():
		return r.addresses[in.Args()[0]]
	case op == ir.OpAlloc:
		return ownAddress(in.Value())
	case op == ir.OpFieldAddr:
		if whole := r.form.prog.Layout(r.site(in.Args()[0])).Elem(); analysed.IsStruct(whole) {
			first, _ := whole.Field(in.Index())
			base := r.addresses[in.Args()[0]]
			return Address{base.Root, base.Leaf + int32(first)}
		}
	case op == ir.OpLoad, op == ir.OpField:
		if same, found := r.forwarded(in); found {
			return r.addresses[same]
		}
	case op == ir.OpParam:
		firstRead(&r.params, in)
	case op == ir.OpFreeVar:
		if first := firstRead(&r.freeVars, in); first != in.Value() {
			return r.addresses[first]
		}
	}
	if only, found := r.singleton(in); found {
		return only
	}
	return ownAddress(in.Value())
}

// firstRead returns the first instruction that was entered in a table under in's index.
func firstRead(table *[]ir.Value, in ir.Instr) ir.Value {
	for len(*table) <= in.Index() {
		*table = append(*table, ir.NoValue)
	}
	if (*table)[in.Index()] == ir.NoValue {
		(*table)[in.Index()] = in.Value()
	}
	return (*table)[in.Index()]
}

// Stored returns the value that a load of a scalar always yields, since the
// function has put it in a variable of its own. Otherwise it returns NoValue.
func (s *Form) Stored(load analysed.Site) ir.Value {
	if value, found := (resolver{form: s, frame: s.frame(load.Instance)}).forwarded(s.prog.Instr(load)); found {
		return value
	}
	return ir.NoValue
}

// forwarded returns the earlier value that a load or a field always yields, looking
// through struct values and through stores to the function's own variables.
func (r resolver) forwarded(in ir.Instr) (ir.Value, bool) {
	kind, k := in.Kind(), 0
	for range analysed.MaxSteps - 1 {
		var from analysed.Site
		var found bool
		if in.Op() == ir.OpLoad {
			from, k, found = r.lastStored(in, k)
		} else {
			from, k, found = r.form.prog.Selected(r.site(in.Value()), k)
		}
		if !found {
			break
		}
		in = r.fn.Instr(from.Value)
		if !in.Kind().IsAggregate() {
			return from.Value, in.Kind() == kind
		}
	}
	return ir.NoValue, false
}

// lastStored returns the one leaf of a value that leaf k of a load of a local variable can see.
func (r resolver) lastStored(load ir.Instr, k int) (from analysed.Site, leaf int, found bool) {
	prog := r.form.prog
	c, exists := r.form.CellAt(r.site(load.Args()[0]), k)
	if !exists || !r.form.isOwn(c) || !r.form.IsTracked(c) || r.form.HazardOf(c, load) != NoHazard {
		return from, 0, false
	}
	switch def := r.form.Reaching(c, load.Value()); {
	case def.Kind == Origin && len(prog.Instr(c.RootSite()).Args()) > 0:
		return prog.Operand(c.RootSite(), 0), int(c.Leaf), true
	case def.Kind == Update && r.fn.Instr(def.Instr).Op() == ir.OpStore:
		through := prog.Operand(r.site(def.Instr), 0)
		leaf, found = r.form.Within(c, through, prog.Layout(through).Elem())
		return prog.Operand(r.site(def.Instr), 1), leaf, found && prog.PointsTo(through) != 0
	}
	return from, 0, false
}

// singleton returns the address of the one concrete variable that a pointer may
// address: a package variable, or the running activation's own.
func (r resolver) singleton(in ir.Instr) (Address, bool) {
	prog, at := r.form.prog, r.site(in.Value())
	targets := prog.Targets(at)
	if len(targets) != 1 || analysed.HasOutside(targets) {
		return Address{}, false
	}
	l, object := targets[0], prog.Object(targets[0])
	var root Root
	switch {
	case object.Kind == pointer.Global:
		root = Root{ir.NoValue, prog.Pointers.ObjectOf(l)}
		if in.Op() == ir.OpGlobal {
			return Address{Root: root}, true
		}
	case r.isOnlyOne(object, in):
		root = Root{Value: object.Site.Value()}
	default:
		return Address{}, false
	}
	k, elem := analysed.LeafAt(object, l), prog.Layout(at).Elem()
	if elem == nil || k+len(elem.Leaves) > len(object.Layout.Leaves) || prog.Pointers.Summary(l) {
		return Address{}, false
	}
	return Address{root, int32(k)}, true
}

// isOnlyOne reports whether an instruction can meet no variable of an object but the one that its activation made.
func (r resolver) isOnlyOne(object *pointer.Object, in ir.Instr) bool {
	return object.Kind == pointer.Variable && object.Instance == r.id && object.Site.Op() == ir.OpAlloc &&
		r.tree.Dominates(object.Site.Value(), in.Value()) && !r.tree.InLoop(object.Site.Value()) &&
		r.form.sharing.MeetsNoOlder(r.id, object)
}

func movesPointer(in ir.Instr) bool {
	return in.Op() == ir.OpLoad && in.Kind() == ir.KindPointer || in.Op() == ir.OpStore && in.Arg(1).Kind() == ir.KindPointer
}

// moved returns the value that a load yields or a store writes.
func moved(access ir.Instr) ir.Value {
	if access.Op() == ir.OpStore {
		return access.Args()[1]
	}
	return access.Value()
}

// enterAccess records a load or a store, and returns the nearest one of the same address that dominates it.
func (r resolver) enterAccess(in ir.Instr) (last ir.Instr, found bool) {
	through := r.addresses[in.Args()[0]]
	stack := r.accesses[through]
	for len(stack) > 0 && !r.tree.Dominates(stack[len(stack)-1].Value(), in.Value()) {
		stack = stack[:len(stack)-1]
	}
	r.accesses[through] = append(stack, in)
	if len(stack) == 0 {
		return last, false
	}
	return stack[len(stack)-1], true
}

// reloads reports whether in is a load that always yields what last moved.
func (r resolver) reloads(in, last ir.Instr) bool {
	if in.Op() != ir.OpLoad {
		return false
	}
	c, exists := r.form.CellAt(r.site(in.Args()[0]), 0)
	if !exists || !r.form.IsTracked(c) || r.form.HazardOf(c, in) != NoHazard {
		return false
	}
	current := r.form.Reaching(c, in.Value())
	if last.Op() == ir.OpStore {
		// The compiler may move an initialiser's store.
		return current == Def{Kind: Update, Instr: last.Value()} && r.fn.Role != ir.Initializer
	}
	return current == r.form.Reaching(c, last.Value()) && r.form.HazardOf(c, last) == NoHazard
}
