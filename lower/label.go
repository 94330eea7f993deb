package lower

import (
	"go/token"

	"github.com/sparseflow/sparseflow/internal/frontend/refine"
	"github.com/sparseflow/sparseflow/ir"
)

// A label gathers the edges to a point further on. Its block is made only when
// that point is reached, so blocks are numbered in source order, a label with
// one way in costs no block, and one with very many becomes a tree of joins.
type label int32

const noLabel label = -1

// maxFanIn bounds the predecessors of a label's block. One join of n cases that
// set v different variables needs v*n phi operands; a tree needs n*log(n).
const maxFanIn = 8

type labelEdges struct{ first, last, count int32 }

// edge leaves a block by a slot of its terminator, or by its open end.
type edge struct {
	from    ir.BlockID
	slot    int8
	assumed refine.Edge
	next    int32
}

const openEnd = -1

func (l *lowerer) newLabel() label {
	l.labels = append(l.labels, labelEdges{})
	return label(len(l.labels) - 1)
}

// leave adds an edge from the current block.
func (l *lowerer) leave(to label, e edge) {
	e.from = l.Block()
	id, list := int32(len(l.edges)), &l.labels[to]
	l.edges = append(l.edges, e)
	if list.count == 0 {
		list.first = id
	} else {
		l.edges[list.last].next = id
	}
	list.last = id
	list.count++
	l.dead = true
}

// goTo continues at a label, unless control has left already.
func (l *lowerer) goTo(to label) {
	if !l.dead {
		l.leave(to, edge{slot: openEnd})
	}
}

// place puts a label here. If nothing leads to it, control stays away.
func (l *lowerer) place(here label) {
	if l.labels[here].count == 0 {
		return
	}
	l.goTo(here)
	list := l.labels[here]
	l.dead = false
	if list.count == 1 {
		l.enter(l.edges[list.first])
		return
	}

	pos := l.Pos
	edges := make([]edge, 0, maxFanIn)
	for id, n := list.first, list.count; n > 0; id, n = l.edges[id].next, n-1 {
		e := l.edges[id]
		if len(e.assumed.All()) > 0 {
			l.enter(e)
			e = edge{from: l.Block(), slot: openEnd}
		}
		edges = append(edges, e)
	}
	l.Pos = pos
	for len(edges) > 1 {
		joined := edges[:0]
		for i := 0; i < len(edges); i += maxFanIn {
			joined = append(joined, l.join(edges[i:min(i+maxFanIn, len(edges))]))
		}
		edges = joined
	}
	l.SetEnd(edges[0].from)
}

func (l *lowerer) join(edges []edge) edge {
	if len(edges) == 1 {
		return edges[0]
	}
	block := l.NewBlock()
	for _, e := range edges {
		if e.slot == openEnd {
			l.SetEnd(e.from)
			l.Jump(block)
		} else {
			l.Link(e.from, int(e.slot), block)
		}
	}
	return edge{from: block, slot: openEnd}
}

// enter moves to the end of a block that only e leads to.
func (l *lowerer) enter(e edge) {
	if e.slot == openEnd {
		l.SetEnd(e.from)
		return
	}
	block := l.NewBlock()
	l.Link(e.from, int(e.slot), block)
	l.SetEnd(block)
	pos := l.Pos
	l.Pos = l.fn.Instr(l.fn.Last(e.from)).Pos()
	e.assumed.Emit(&l.Builder)
	l.Pos = pos
}

// loopHead starts a block that later code may jump back to.
func (l *lowerer) loopHead() ir.BlockID {
	head := l.NewBlock()
	l.jumpBack(head)
	l.SetEnd(head)
	l.dead = false
	return head
}

func (l *lowerer) jumpBack(head ir.BlockID) {
	if !l.dead {
		l.Jump(head)
		l.dead = true
	}
}

// spin ends the current block in a loop that does nothing for ever.
func (l *lowerer) spin() { l.jumpBack(l.loopHead()) }

func (l *lowerer) terminate(op ir.Op, args ...ir.Value) {
	l.Emit(op, ir.NoType, args...)
	l.dead = true
}

// revive gives code that nothing leads to a block of its own.
func (l *lowerer) revive() {
	if l.dead {
		l.SetEnd(l.NewBlock())
		l.dead = false
	}
}

// gotoTarget is a label of the source. Jumps back to it are gathered too, and
// reach its block by one edge.
type gotoTarget struct {
	incoming label
	block    ir.BlockID // NoBlock until its statement is reached
	pos      token.Pos
}

func (l *lowerer) gotoTarget(name string) *gotoTarget {
	id, known := l.gotoIDs[name]
	if !known {
		if l.gotoIDs == nil {
			l.gotoIDs = map[string]int{}
		}
		id = len(l.gotos)
		l.gotoIDs[name] = id
		l.gotos = append(l.gotos, gotoTarget{incoming: l.newLabel(), block: ir.NoBlock})
	}
	return &l.gotos[id]
}

func (l *lowerer) placeGotoTarget(name string, pos token.Pos) {
	l.Pos = pos
	t := l.gotoTarget(name)
	l.place(t.incoming)
	*t = gotoTarget{incoming: l.newLabel(), block: l.loopHead(), pos: pos}
}

func (l *lowerer) closeGotos() {
	for _, t := range l.gotos {
		l.Pos = t.pos
		l.place(t.incoming)
		l.jumpBack(t.block)
	}
}
