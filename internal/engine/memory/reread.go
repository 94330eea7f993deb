package memory

import "github.com/sparseflow/sparseflow/ir"

// This file finds the loads that yield a pointer which the function has already
// loaded or stored, so that each n.next in "n.next.v = 1; use(n.next.v)" is the same.

// accesses holds, by address, the loads and stores of a pointer that dominate one another.
type accesses map[address][]ir.Instr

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

// enter returns the nearest access of the same address that dominates in.
// Accesses must be entered in preorder of the dominator tree.
func (a accesses) enter(f *frame, in ir.Instr) (last ir.Instr, found bool) {
	through := f.addresses[in.Args()[0]]
	stack := a[through]
	for len(stack) > 0 && !f.dominates(stack[len(stack)-1].Value(), in.Value()) {
		stack = stack[:len(stack)-1]
	}
	a[through] = append(stack, in)
	if len(stack) == 0 {
		return last, false
	}
	return stack[len(stack)-1], true
}

// rereads reports whether in is a load that always yields what last moved.
func (m *Model) rereads(f *frame, in, last ir.Instr) bool {
	if in.Op() != ir.OpLoad {
		return false
	}
	c, exists := m.cellAt(Site{f.id, in.Args()[0]}, 0)
	if !exists || !m.isFollowed(c) || len(m.reordered(c, in)) > 0 {
		return false
	}
	current := m.reaching(c, in.Value())
	if last.Op() == ir.OpStore {
		// The compiler may move an initialiser's store.
		return current == c.term(termAfter, int32(last.Value())) && f.fn.Role != ir.Initializer
	}
	return current == m.reaching(c, last.Value()) && len(m.reordered(c, last)) == 0
}
