package memory

import (
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// A Cell is one leaf of the variable that a pointer, its root, addresses. It
// has a fact wherever the root is in scope: [Model.Origin] gives the first, and
// [Model.Effect] says how each instruction changes it.
type Cell struct {
	instance pointer.InstanceID
	address
	layout *pointer.Layout
	hops   uint8 // how many calls lie between it and the load that asked for it
}

// Instance returns the instance that the cell belongs to.
func (c Cell) Instance() pointer.InstanceID { return c.instance }

func (c Cell) rootSite() Site { return Site{c.instance, ir.Value(c.root)} }

func (c Cell) term(kind termKind, at int32) Term {
	return Term{kind, c.hops, c.instance, c.root, c.leaf, at, c.layout}
}

func (t Term) cell() Cell { return Cell{t.instance, address{t.id, t.leaf}, t.layout, t.hops} }

// hop returns the hops of a cell one call further from its load. A thorough
// model counts none, so that a caller and its callee name a cell's states alike.
func (m *Model) hop(c Cell) uint8 {
	if m.thorough {
		return 0
	}
	return c.hops + 1
}

// State returns the cell and the instruction, if t is the fact of a cell just
// before an instruction. A solver may then work it out without t's equation.
func (t Term) State() (c Cell, before ir.Value, ok bool) {
	return t.cell(), ir.Value(t.at), t.kind == termBefore
}

// pointeeOf returns the layout of what a root addresses, or nil.
func (m *Model) pointeeOf(i pointer.InstanceID, root int32) *pointer.Layout {
	if root < 0 {
		return m.pts.Objects()[^root].Layout
	}
	return m.layout(Site{i, ir.Value(root)}).Elem()
}

// cellAt returns leaf k of what a pointer addresses.
func (m *Model) cellAt(p Site, k int) (Cell, bool) {
	a := m.resolved(p.Instance).addresses[p.Value]
	a.leaf += int32(k)
	whole := m.pointeeOf(p.Instance, a.root)
	if whole == nil || int(a.leaf) >= len(whole.Leaves) {
		return Cell{}, false
	}
	return Cell{p.Instance, a, whole.Leaves[a.leaf].Layout, 0}, true
}

// place is where a cell may lie: at an offset from one of some bases, or outside.
type place struct {
	bases   []pointer.Loc
	offset  pointer.Loc
	outside bool
}

func (m *Model) placeOf(c Cell) place {
	offset := m.pointeeOf(c.instance, c.root).Leaves[c.leaf].Offset
	if c.root < 0 {
		return place{[]pointer.Loc{m.pts.Objects()[^c.root].Base}, offset, false}
	}
	targets := m.pts.Locs(m.pointsTo(c.rootSite()))
	return place{inside(targets), offset, hasOutside(targets)}
}

func (p place) has(property func(pointer.Loc) bool) bool {
	return slices.ContainsFunc(p.bases, func(base pointer.Loc) bool { return property(base + p.offset) })
}

func (m *Model) mayBeOpen(p place) bool { return p.outside || p.has(m.isOpen) }

func (m *Model) rootOp(i pointer.InstanceID, root int32) ir.Op {
	if root < 0 {
		return ir.OpGlobal
	}
	return m.Instr(Site{i, ir.Value(root)}).Op()
}

func (m *Model) isAllocated(c Cell) bool { return m.rootOp(c.instance, c.root) == ir.OpAlloc }

// isFollowed reports whether a cell has a fact of its own at each point.
func (m *Model) isFollowed(c Cell) bool {
	p := m.placeOf(c)
	if len(p.bases) > maxTargets || len(p.bases) == 0 && !p.outside {
		return false
	}
	if m.thorough && p.has(func(l pointer.Loc) bool { return !m.object(l).Opaque && m.held[l] != nil }) {
		return false
	}
	if !m.frames[c.instance].crowded {
		return true
	}
	return m.isAllocated(c) && !m.mayBeOpen(p) && !p.has(func(l pointer.Loc) bool { return m.locs[l]&writtenByOthers != 0 })
}

// ever returns all that a cell may hold at any time.
func (m *Model) ever(c Cell) Term {
	leaf := m.pointeeOf(c.instance, c.root).Leaves[c.leaf]
	if c.root < 0 {
		return m.stored(m.pts.Objects()[^c.root].Base+leaf.Offset, leaf.Layout)
	}
	return m.contents(m.pointsTo(c.rootSite()), leaf)
}

func (m *Model) before(c Cell, at ir.Value) Term {
	if !m.isFollowed(c) {
		return m.ever(c)
	}
	return c.term(termBefore, int32(at))
}

// through returns the fact that c has at its root's definition, if its root
// comes from the pointer p, which is in scope at the instruction at.
func (m *Model) through(c Cell, p Site, at ir.Value) Term {
	same, exists := m.cellAt(p, int(c.leaf))
	switch {
	case !exists:
		return m.ever(c)
	case m.rootOp(same.instance, same.root) == ir.OpConst: // nil, which nothing is read through
		return Term{}
	}
	if same.hops = c.hops; m.Instr(Site{p.Instance, at}).Op().IsCall() {
		same.hops = m.hop(c)
	}
	return m.before(same, at)
}

func (m *Model) loaded(at Site, load ir.Instr, k int) (Equation, bool) {
	c, exists := m.cellAt(m.operand(at, 0), k)
	if !exists {
		return Equation{}, false
	}
	terms := append(m.reordered(c, load), m.before(c, at.Value))
	if k := slices.IndexFunc(terms, m.absorbs); k >= 0 {
		terms = terms[k : k+1]
	}
	return join(terms...), true
}

// reordered returns what else a load may see, as Go can run it on either side of some calls.
func (m *Model) reordered(c Cell, load ir.Instr) []Term {
	var terms []Term
	if !m.isFollowed(c) {
		return nil
	}
	p := m.placeOf(c)
	for other := range load.UnorderedWith() {
		at := Site{c.instance, other.Value()}
		r := m.reachOf(at)
		if m.clobbers(r, c, p) || len(m.listedWrites(p, at)) > 0 {
			return []Term{m.ever(c)}
		}
		if m.mayBeOpen(p) && (r.does&writesOpen != 0 || m.isWrite(at)) {
			if terms = []Term{unknown(c.layout)}; !m.thorough {
				break
			}
		}
	}
	return terms
}

// Origin returns the term for a cell just after the instruction that computes
// its root. That is NoValue if the cell exists when the function starts.
func (m *Model) Origin(c Cell) (after ir.Value, t Term) {
	after = ir.Value(c.root)
	if op := m.rootOp(c.instance, c.root); c.root < 0 || op == ir.OpParam || op == ir.OpFreeVar {
		after = ir.NoValue
	}
	return after, c.term(termOrigin, 0)
}

func (m *Model) originEquation(c Cell) Equation {
	root := c.rootSite()
	switch m.rootOp(c.instance, c.root) {
	case ir.OpAlloc:
		return join(m.allocated(root, int(c.leaf), c.layout))
	case ir.OpPhi:
		e, phi := Equation{Form: Phi, At: root}, m.Instr(root)
		for k, pred := range phi.Func().Preds(phi.Block()) {
			e.add(m.through(c, m.operand(root, k), phi.Func().Last(pred)), Everywhere)
		}
		return e
	case ir.OpParam, ir.OpFreeVar:
		if callers := m.Callers(c.instance); !m.IsRoot(c.instance) && len(callers) <= maxCallSites && c.hops < maxHops {
			e := join()
			for _, call := range callers {
				t := m.captured(c)
				switch p, found := m.passed(call, m.Instr(root)); {
				case found && m.Instr(call).Mode() == ir.Now:
					t = m.through(c, p, call.Value)
				case found && m.Instr(call).Mode() == ir.Defer:
					if late, known := m.deferredOrigin(c, call, p); known {
						e.Inputs = append(e.Inputs, late.Inputs...)
						continue
					}
				}
				e.add(t, call)
			}
			return e
		}
		return join(m.captured(c))
	case ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		return m.returnedOrigin(c, root, 0)
	case ir.OpExtract:
		return m.returnedOrigin(c, m.operand(root, 0), m.Instr(root).Index())
	default:
		return join(m.everAt(c, root))
	}
}

// returnedOrigin returns what a cell holds when its root is the result index of
// a call: what the callee leaves behind the pointer that it returns.
func (m *Model) returnedOrigin(c Cell, call Site, index int) Equation {
	callees, outside := m.callees(call)
	if m.thorough || outside || len(callees) != 1 || c.hops >= maxHops || len(m.returns(callees[0])) == 0 {
		return join(m.everAt(c, c.rootSite()))
	}
	e := join()
	c.hops++
	for _, ret := range m.returns(callees[0]) {
		e.add(m.through(c, m.operand(ret, index), ret.Value), ret)
	}
	return e
}

// passed returns the value that a call gives to a parameter or a binding of its callee.
func (m *Model) passed(call Site, to ir.Instr) (Site, bool) {
	if to.Op() == ir.OpParam {
		arg, boxed := m.argument(call, to.Index())
		return arg, !boxed
	}
	if m.Instr(call).Op() != ir.OpCallValue {
		return call, false
	}
	root := m.resolved(call.Instance).addresses[m.operand(call, 0).Value].root
	closure := Site{call.Instance, ir.Value(root)}
	if m.rootOp(call.Instance, root) != ir.OpClosure || m.Instr(closure).Closure() != to.Func() {
		return call, false
	}
	return m.operand(closure, to.Index()), true
}

func (m *Model) exitEquation(c Cell) Equation {
	e := join()
	for _, ret := range m.returns(c.instance) {
		e.add(m.before(c, ret.Value), ret)
	}
	if len(e.Inputs) == 0 {
		return join(m.ever(c))
	}
	return e
}
