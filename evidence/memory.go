package evidence

// This file follows a field or a variable in memory back through its function. The
// engine gives up on it at any call that might let another goroutine write it. That
// is right for a fact, but a program that logs between two lines has mended nothing.

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// maxSteps bounds the instructions that one search looks at.
const maxSteps = 400

// A Precedent is the last thing that some way has done with a cell of memory.
type Precedent struct {
	// At is a store, the allocation, a comparison that has found the cell to be nil,
	// or a call that was given its address.
	At ir.Instr
	// Value is what was stored. It is the zero Instr if the allocation left the cell zero.
	Value ir.Instr
}

// A cell stands for a field of all the structs of one type, or for one variable.
type cell struct {
	owner    ir.TypeID
	field    int
	variable ir.Instr
	global   types.Object
}

func cellOf(address ir.Instr) cell {
	switch address = address.Origin(); address.Op() {
	case ir.OpFieldAddr:
		return cell{owner: address.Arg(0).TypeID(), field: address.Index()}
	case ir.OpGlobal:
		return cell{global: address.Object()}
	}
	return cell{variable: address}
}

// cells says which searches can find anything.
type cells struct {
	touched map[cell]bool         // by a store or a test
	escapes map[ir.Instr]ir.Value // by allocation: the first instruction that passes its address on
}

func cellsOf(fn *ir.Func) *cells {
	c := &cells{map[cell]bool{}, map[ir.Instr]ir.Value{}}
	for in := range fn.Instrs() {
		if in.Op() == ir.OpStore {
			c.touched[cellOf(in.Arg(0))] = true
		} else if address, isTest := testedForNil(in); isTest {
			c.touched[cellOf(address)] = true
		}
		for _, passed := range passedOn(in) {
			if root := base(fn.Instr(passed)); root.Op() == ir.OpAlloc && c.escapes[root] == 0 {
				c.escapes[root] = in.Value()
			}
		}
	}
	return c
}

// testedForNil returns the address of what a comparison with nil has loaded.
func testedForNil(in ir.Instr) (address ir.Instr, isTest bool) {
	if !in.Op().IsComparison() || in.Arg(1).Op() != ir.OpConst || !in.Arg(1).Const().IsNil() || in.Arg(0).Origin().Op() != ir.OpLoad {
		return address, false
	}
	return in.Arg(0).Origin().Arg(0), true
}

// passedOn returns the operands of an instruction that other code may then write through.
func passedOn(in ir.Instr) []ir.Value {
	switch op := in.Op(); {
	case op.IsCopy(), op.IsComparison(), op == ir.OpLoad, op == ir.OpFieldAddr, op == ir.OpBox, in.Origin() != in:
		return nil
	case op == ir.OpStore:
		return in.Args()[1:]
	}
	return in.Args()
}

// base returns the pointer that an address is a field of, also in an interface.
func base(address ir.Instr) ir.Instr {
	for address = address.Origin(); address.Op() == ir.OpFieldAddr || address.Op() == ir.OpBox; {
		address = address.Arg(0).Origin()
	}
	return address
}

// isSameValue reports whether two expressions are spelled alike, such as s.conn.
func isSameValue(a, b ir.Instr) bool {
	switch a, b = a.Origin(), b.Origin(); {
	case a == b || a.Op() != b.Op():
		return a == b
	case a.Op() == ir.OpGlobal:
		return a.Object() == b.Object()
	case a.Op() == ir.OpConst:
		return a.Const() == b.Const()
	}
	return (a.Op() == ir.OpLoad || a.Op() == ir.OpFieldAddr && a.Index() == b.Index()) && isSameValue(a.Arg(0), b.Arg(0))
}

// A search goes back from one instruction.
type search struct {
	*Func
	address ir.Instr
	chain   []ir.Instr // the address, and what it is computed from
	failed  ir.Instr
	private bool // no other code has the address
	steps   int
	seen    []ir.BlockID
	found   []Precedent
}

// Precedents returns those of the cell at an address, on the ways to an instruction
// on which nothing else may write it. Unless failed is the zero Instr, it takes only
// the ways that have not seen that operation succeed.
func (f *Func) Precedents(address, before, failed ir.Instr) []Precedent {
	if f.cells == nil {
		f.cells = cellsOf(f.fn)
	}
	root := base(address)
	if root.Op() != ir.OpAlloc && !f.cells.touched[cellOf(address)] {
		return nil
	}
	escape, escapes := f.cells.escapes[root]
	s := &search{Func: f, address: address.Origin(), failed: failed, private: root.Op() == ir.OpAlloc && (!escapes || escape >= before.Value())}
	for link := s.address; ; link = link.Arg(0).Origin() {
		s.chain = append(s.chain, link)
		if link.Op() != ir.OpFieldAddr && link.Op() != ir.OpLoad {
			break
		}
	}
	s.from(before)
	return s.found
}

func (s *search) from(in ir.Instr) {
	for in.Prev() != ir.NoValue {
		in = s.fn.Instr(in.Prev())
		if s.steps++; s.steps > maxSteps || s.endsAt(in) {
			return
		}
	}
	for _, pred := range s.fn.Preds(in.Block()) {
		branch := s.last(pred)
		if !s.mayFailAlong(pred, in.Block(), s.failed) || s.IsRecovery(in.Block()) {
			continue
		}
		if branch.Op() == ir.OpIf {
			if branch.Arg(0).Origin().Op() == ir.OpPhi {
				continue // a flag, which no guard ties to memory
			}
			if address, isTest := testedForNil(branch.Arg(0).Origin()); isTest && isSameValue(address, s.address) {
				if ifEqual(branch) == in.Block() && branch.Arg(0).Op().IsComparison() && branch.Arg(0).Arg(0).Op() == ir.OpLoad {
					s.found = append(s.found, Precedent{At: branch.Arg(0)})
				}
				continue
			}
		}
		if !slices.Contains(s.seen, pred) {
			s.seen = append(s.seen, pred)
			s.from(branch)
		}
	}
}

// endsAt reports whether an instruction may decide what is in the cell, and notes it if it surely does.
func (s *search) endsAt(in ir.Instr) bool {
	root := s.chain[len(s.chain)-1]
	inChain := func(wanted func(link ir.Instr) bool) bool { return slices.ContainsFunc(s.chain, wanted) }
	switch op := in.Op(); {
	case in == root && op != ir.OpGlobal:
		s.noteAllocation(in)
		return true
	case op == ir.OpStore && isSameValue(in.Arg(0), s.address):
		s.found = append(s.found, Precedent{in, in.Arg(1)})
		return true
	case op == ir.OpStore && inChain(func(link ir.Instr) bool { return cellOf(link) == cellOf(in.Arg(0)) }):
		return true
	case op.IsCall() && in.Mode() == ir.Defer, op == ir.OpClosure && !s.private: // only its call writes
		return false
	}
	for _, v := range passedOn(in) {
		passed := s.fn.Instr(v)
		if passed.Op() == ir.OpBox {
			passed = passed.Arg(0)
		}
		if in.Op().IsCall() && passed.Origin() == s.address {
			s.found = append(s.found, Precedent{At: in})
		}
		if passed.Kind() == ir.KindPointer && inChain(func(link ir.Instr) bool { return isSameValue(link, passed) }) {
			return true
		}
	}
	mayAssert := s.failed.Func() != nil && slices.ContainsFunc(in.Args(), func(v ir.Value) bool { return IsStatus(s.fn.Instr(v).Type()) })
	return (!s.private || mayAssert) && letsOthersRun(in)
}

func (s *search) noteAllocation(alloc ir.Instr) {
	found := Precedent{At: alloc}
	switch {
	case alloc.Op() != ir.OpAlloc || base(s.address) != alloc:
		return
	case len(alloc.Args()) == 0 || alloc.Arg(0).Op() == ir.OpZero:
	case s.address == alloc:
		found.Value = alloc.Arg(0)
	case len(s.chain) == 2 && alloc.Arg(0).Op() == ir.OpComposite:
		for i := range alloc.Arg(0).Args() {
			if alloc.Arg(0).Key(i) == s.address.Index() {
				found.Value = alloc.Arg(0).Arg(i)
			}
		}
	default:
		return
	}
	s.found = append(s.found, found)
}

// letsOthersRun reports whether an instruction runs the program's own code, or waits for it.
func letsOthersRun(in ir.Instr) bool {
	call, isCall := flow.CallOf(in)
	if !isCall {
		return slices.Contains([]ir.Op{ir.OpRecv, ir.OpSend, ir.OpSelect, ir.OpRunDefers}, in.Op())
	}
	return in.Op() != ir.OpCall || !slices.Contains(bystanders, call.Callee.Pkg().Path()) ||
		slices.ContainsFunc(call.Args, func(arg ir.Instr) bool { return arg.Kind() == ir.KindFunc })
}

// bystanders are the packages that write only what they are given.
var bystanders = []string{"bytes", "errors", "fmt", "log", "log/slog", "os", "strconv", "strings"}
