package lower

import (
	"go/token"

	"github.com/sparseflow/sparseflow/internal/frontend/refine"
	"github.com/sparseflow/sparseflow/ir"
)

// flow makes the blocks of one function, and the edges between them.
type flow struct {
	ir.Builder
	fn *ir.Func

	dead    bool // there is no current block: control has left
	labels  []labelEdges
	edges   []edge
	gotos   []gotoTarget
	gotoIDs map[string]int
}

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

func (f *flow) newLabel() label {
	f.labels = append(f.labels, labelEdges{})
	return label(len(f.labels) - 1)
}

// leave adds an edge from the current block.
func (f *flow) leave(to label, e edge) {
	e.from = f.Block()
	id, list := int32(len(f.edges)), &f.labels[to]
	f.edges = append(f.edges, e)
	if list.count == 0 {
		list.first = id
	} else {
		f.edges[list.last].next = id
	}
	list.last = id
	list.count++
	f.dead = true
}

// goTo continues at a label, unless control has left already.
func (f *flow) goTo(to label) {
	if !f.dead {
		f.leave(to, edge{slot: openEnd})
	}
}

// place puts a label here. If nothing leads to it, control stays away.
func (f *flow) place(here label) {
	if f.labels[here].count == 0 {
		return
	}
	f.goTo(here)
	list := f.labels[here]
	f.dead = false
	if list.count == 1 {
		f.enter(f.edges[list.first])
		return
	}

	pos := f.Pos
	edges := make([]edge, 0, maxFanIn)
	for id, n := list.first, list.count; n > 0; id, n = f.edges[id].next, n-1 {
		e := f.edges[id]
		if len(e.assumed.All()) > 0 {
			f.enter(e)
			e = edge{from: f.Block(), slot: openEnd}
		}
		edges = append(edges, e)
	}
	f.Pos = pos
	for len(edges) > 1 {
		joined := edges[:0]
		for i := 0; i < len(edges); i += maxFanIn {
			joined = append(joined, f.join(edges[i:min(i+maxFanIn, len(edges))]))
		}
		edges = joined
	}
	f.SetEnd(edges[0].from)
}

func (f *flow) join(edges []edge) edge {
	if len(edges) == 1 {
		return edges[0]
	}
	block := f.NewBlock()
	for _, e := range edges {
		if e.slot == openEnd {
			f.SetEnd(e.from)
			f.Jump(block)
		} else {
			f.Link(e.from, int(e.slot), block)
		}
	}
	return edge{from: block, slot: openEnd}
}

// enter moves to the end of a block that only e leads to.
func (f *flow) enter(e edge) {
	if e.slot == openEnd {
		f.SetEnd(e.from)
		return
	}
	block := f.NewBlock()
	f.Link(e.from, int(e.slot), block)
	f.SetEnd(block)
	pos := f.Pos
	f.Pos = f.fn.Instr(f.fn.Last(e.from)).Pos()
	e.assumed.Emit(&f.Builder)
	f.Pos = pos
}

// loopHead starts a block that later code may jump back to.
func (f *flow) loopHead() ir.BlockID {
	head := f.NewBlock()
	f.jumpBack(head)
	f.SetEnd(head)
	f.dead = false
	return head
}

func (f *flow) jumpBack(head ir.BlockID) {
	if !f.dead {
		f.Jump(head)
		f.dead = true
	}
}

// spin ends the current block in a loop that does nothing for ever.
func (f *flow) spin() { f.jumpBack(f.loopHead()) }

func (f *flow) terminate(op ir.Op, args ...ir.Value) {
	f.Emit(op, ir.NoType, args...)
	f.dead = true
}

// revive gives code that nothing leads to a block of its own.
func (f *flow) revive() {
	if f.dead {
		f.SetEnd(f.NewBlock())
		f.dead = false
	}
}

// gotoTarget is a label of the source. Jumps back to it are gathered too, and
// reach its block by one edge.
type gotoTarget struct {
	incoming label
	block    ir.BlockID // NoBlock until its statement is reached
	pos      token.Pos
}

func (f *flow) gotoTarget(name string) *gotoTarget {
	id, known := f.gotoIDs[name]
	if !known {
		if f.gotoIDs == nil {
			f.gotoIDs = map[string]int{}
		}
		id = len(f.gotos)
		f.gotoIDs[name] = id
		f.gotos = append(f.gotos, gotoTarget{incoming: f.newLabel(), block: ir.NoBlock})
	}
	return &f.gotos[id]
}

func (f *flow) placeGotoTarget(name string, pos token.Pos) {
	f.Pos = pos
	t := f.gotoTarget(name)
	f.place(t.incoming)
	*t = gotoTarget{incoming: f.newLabel(), block: f.loopHead(), pos: pos}
}

func (f *flow) closeGotos() {
	for _, t := range f.gotos {
		f.Pos = t.pos
		f.place(t.incoming)
		f.jumpBack(t.block)
	}
}
