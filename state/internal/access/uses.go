package access

import (
	"github.com/sparseflow/sparseflow/ir"
)

// Uses says what a function does with its variables and closures, on any path.
type Uses struct {
	fn      *ir.Func
	origins []ir.Value
	// written holds the addresses through which more is done than to load.
	written map[ir.Value]bool
	// exposed holds, for an address, the first instruction that lets other code
	// keep it, and for a closure the first that does more than call it.
	exposed map[ir.Value]ir.Value
	// foreign holds the addresses that other code may write through at any time.
	foreign    map[ir.Value]bool
	stored     map[Place]bool // by [Uses.target]
	rebinds    map[int]bool   // the bindings that it may write through
	writesMaps bool
}

func findUses(fn *ir.Func, order []ir.BlockID, namesOf func(*ir.Func) *Names) *Uses {
	u := &Uses{
		fn: fn, origins: origins(fn, order),
		written: map[ir.Value]bool{}, exposed: map[ir.Value]ir.Value{}, foreign: map[ir.Value]bool{},
		stored: map[Place]bool{}, rebinds: map[int]bool{},
	}
	var closures []ir.Instr
	for _, b := range order {
		for in := range fn.Code(b) {
			if in.Op() == ir.OpClosure {
				closures = append(closures, in)
			} else if u.Origin(in) == in {
				u.note(in)
			}
		}
	}
	for _, closure := range closures {
		for i := range closure.Args() {
			if binding := u.Origin(closure.Arg(i)); binding.Op() == ir.OpClosure {
				u.expose(binding, closure)
			}
		}
	}
	for _, closure := range closures {
		for i := range closure.Args() {
			binding := u.base(closure.Arg(i))
			writes := !closure.Closure().HasBody() || namesOf(closure.Closure()).Rebinds(i)
			if writes {
				u.write(binding)
			}
			if u.Escapes(closure) {
				u.expose(binding, closure)
				u.foreign[binding.Value()] = u.foreign[binding.Value()] || writes
			}
		}
	}
	return u
}

func (u *Uses) note(in ir.Instr) {
	op := in.Op()
	u.writesMaps = u.writesMaps || op == ir.OpMapStore
	for i := range in.Args() {
		switch arg := u.base(in.Arg(i)); {
		case op == ir.OpLoad, op == ir.OpFieldAddr, op.IsComparison():
		case op == ir.OpStore && i == 0:
			u.write(arg)
			u.stored[u.target(in.Arg(0))] = true
		case op == ir.OpCallValue && i == 0:
		case arg.Op() == ir.OpAlloc || arg.Op() == ir.OpFreeVar || arg.Op() == ir.OpClosure:
			u.write(arg)
			u.expose(arg, in)
			u.foreign[arg.Value()] = true
		}
	}
}

func (u *Uses) write(address ir.Instr) {
	u.written[address.Value()] = true
	if address.Op() == ir.OpFreeVar {
		u.rebinds[address.Index()] = true
	}
}

func (u *Uses) expose(what, by ir.Instr) {
	if first, seen := u.exposed[what.Value()]; !seen || by.Value() < first {
		u.exposed[what.Value()] = by.Value()
	}
}

// Origin returns the instruction whose value in merely passes on, or in.
func (u *Uses) Origin(in ir.Instr) ir.Instr {
	if origin := u.origins[in.Value()]; origin != ir.NoValue {
		return u.fn.Instr(origin)
	}
	return in
}

// base returns the pointer that an address is a field of.
func (u *Uses) base(in ir.Instr) ir.Instr {
	for in = u.Origin(in); in.Op() == ir.OpFieldAddr; {
		in = u.Origin(in.Arg(0))
	}
	return in
}

// target is equal for two addresses that the function may take to be the same.
func (u *Uses) target(address ir.Instr) Place {
	switch address = u.Origin(address); address.Op() {
	case ir.OpFieldAddr:
		return Place{Path: FieldOf(address)}
	case ir.OpGlobal:
		return Place{Root: Global, Path: Step(address.Object().Name())}
	case ir.OpFreeVar:
		return Place{Root: Captured, Index: int32(address.Index())}
	case ir.OpParam:
		return Of(address)
	}
	return Place{Root: Constant}
}

// IsFixed reports whether a variable in memory keeps the value that it starts with.
func (u *Uses) IsFixed(alloc ir.Instr) bool {
	return len(alloc.Args()) == 1 && !u.written[alloc.Value()] && !alloc.Arg(0).Kind().IsAggregate() && u.Origin(alloc.Arg(0)).Op() != ir.OpConst
}

// isStable reports whether the function itself leaves alone what is at an address.
func (u *Uses) isStable(address ir.Instr) bool {
	for address = u.Origin(address); address.Op() == ir.OpFieldAddr; address = u.Origin(address.Arg(0)) {
		if u.stored[u.target(address)] {
			return false
		}
	}
	if address.Op() == ir.OpAlloc {
		return !u.written[address.Value()]
	}
	return !u.stored[u.target(address)]
}

// Rebinds reports whether a closure may assign to the variable that is its binding i.
func (u *Uses) Rebinds(i int) bool { return u.rebinds[i] }

// Escapes reports whether more is done with a closure than to call it.
func (u *Uses) Escapes(closure ir.Instr) bool {
	_, exposed := u.exposed[closure.Value()]
	return exposed
}

// IsPrivate reports whether no other code has the address of a variable by the
// time that an instruction is first reached.
func (u *Uses) IsPrivate(alloc, at ir.Instr) bool {
	first, exposed := u.exposed[alloc.Value()]
	return !exposed || at.Value() < first
}

// IsForeign reports whether any call may assign to a variable.
func (u *Uses) IsForeign(alloc ir.Instr) bool { return u.foreign[alloc.Value()] }

// maxPhiRounds bounds the search for phis that merge only copies of one value.
const maxPhiRounds = 8

// origins sees through variables, copies, interfaces that hold a reference, and
// the phis that assumptions leave. An operand that comes round a loop counts only
// once it has an origin.
func origins(fn *ir.Func, order []ir.BlockID) []ir.Value {
	origins := make([]ir.Value, fn.NumValues())
	for v := range origins {
		origins[v] = ir.NoValue
	}
	for round, changed := 0, true; changed; round++ {
		changed = false
		for _, b := range order {
			for in := range fn.Code(b) {
				origin := in.Value()
				if PassesOn(in) {
					origin = origins[in.Args()[0]]
				} else if in.Op() == ir.OpPhi && round < maxPhiRounds && origins[origin] != origin {
					origin = commonOrigin(in, origins)
				}
				if origins[in.Value()] != origin {
					origins[in.Value()], changed = origin, true
				}
			}
		}
	}
	return origins
}

func commonOrigin(phi ir.Instr, origins []ir.Value) ir.Value {
	common := ir.NoValue
	for _, operand := range phi.Args() {
		switch origin := origins[operand]; {
		case origin == ir.NoValue || origin == common:
		case common == ir.NoValue:
			common = origin
		default:
			return phi.Value()
		}
	}
	return common
}

// PassesOn reports whether in yields its first operand, or an interface that holds it.
func PassesOn(in ir.Instr) bool {
	return in.Op().IsCopy() || in.Op() == ir.OpBox && in.Arg(0).Op() != ir.OpConst // a nil pointer makes an interface that is not nil
}
