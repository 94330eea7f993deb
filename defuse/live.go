package defuse

import (
	"iter"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// Live holds the def-use edges of one function in SSA form while it is edited.
// It is an [ir.Listener], and follows an edit in time proportional to the
// operands that changed.
//
// It is no [Graph], whose lists run one way to be quick to build: taking an
// edge out of one would cost as much as its definition has uses.
type Live struct {
	values []liveValue
	edges  []liveEdge
}

type liveValue struct {
	firstUse UseID
	operands UseID // the first of count edges, in order
	count    int32
}

type liveEdge struct {
	def, user  ir.Value // def is NoValue if the edge is not in use
	prev, next UseID    // among the uses of def
}

// Reset makes l the edges of fn as it is now, and reuses its memory. To stay
// current, l must listen to fn.
func (l *Live) Reset(fn *ir.Func) {
	l.values, l.edges = l.values[:0], l.edges[:0]
	l.cover(fn)
	for in := range fn.Instrs() {
		l.linkAll(in)
	}
}

func (l *Live) cover(fn *ir.Func) {
	l.values = slices.Grow(l.values, fn.NumValues()-len(l.values))
	for len(l.values) < fn.NumValues() {
		l.values = append(l.values, liveValue{firstUse: None})
	}
}

// Notify follows an edit.
func (l *Live) Notify(e ir.Edit) {
	if e.Value == ir.NoValue || e.Action == ir.Replace {
		return
	}
	l.cover(e.Func)
	value := &l.values[e.Value]
	if e.Operand != ir.AnyOperand {
		u := value.operands + UseID(e.Operand)
		l.unlink(u)
		l.link(u, e.Instr().Args()[e.Operand], e.Value)
		return
	}
	for i := range UseID(value.count) {
		l.unlink(value.operands + i)
	}
	if e.Action != ir.Erase {
		l.linkAll(e.Instr())
	}
}

func (l *Live) linkAll(in ir.Instr) {
	value, args := &l.values[in.Value()], in.Args()
	if len(args) > int(value.count) {
		value.operands, l.edges = UseID(len(l.edges)), slices.Grow(l.edges, len(args))[:len(l.edges)+len(args)]
	}
	value.count = int32(len(args))
	for i, def := range args {
		l.link(value.operands+UseID(i), def, in.Value())
	}
}

func (l *Live) link(u UseID, def, user ir.Value) {
	edge := &l.edges[u]
	edge.def, edge.user, edge.prev = def, user, None
	if def == ir.NoValue { // a builder may fill in an operand later
		return
	}
	edge.next, l.values[def].firstUse = l.values[def].firstUse, u
	if edge.next != None {
		l.edges[edge.next].prev = u
	}
}

func (l *Live) unlink(u UseID) {
	edge := &l.edges[u]
	if edge.def == ir.NoValue {
		return
	}
	if edge.prev == None {
		l.values[edge.def].firstUse = edge.next
	} else {
		l.edges[edge.prev].next = edge.next
	}
	if edge.next != None {
		l.edges[edge.next].prev = edge.prev
	}
	edge.def = ir.NoValue
}

// IsUsed reports whether v is an operand of any operation.
func (l *Live) IsUsed(v ir.Value) bool { return int(v) < len(l.values) && l.values[v].firstUse != None }

// Uses yields the uses of v, newest first. The loop must not edit the function.
func (l *Live) Uses(v ir.Value) iter.Seq[ir.Use] {
	return func(yield func(ir.Use) bool) {
		if int(v) >= len(l.values) {
			return
		}
		for u := l.values[v].firstUse; u != None; u = l.edges[u].next {
			user := l.edges[u].user
			if !yield(ir.Use{User: user, Operand: int(u - l.values[user].operands)}) {
				return
			}
		}
	}
}
