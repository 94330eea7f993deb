package ir

import (
	"iter"
	"slices"

	"github.com/sparseflow/sparseflow/graph"
)

// A Part is a node of a function's tree: the [*Func], a [Loop], a [Block] or an [Instr].
type Part interface{ isPart() }

func (*Func) isPart() {}
func (Loop) isPart()  {}
func (Block) isPart() {}
func (Instr) isPart() {}

// A Block is a block as a part of its function.
type Block struct {
	Func *Func
	ID   BlockID
}

// Block returns the block b.
func (f *Func) Block(b BlockID) Block { return Block{f, b} }

// flowVersion counts the changes to a function's control flow.
type flowVersion struct {
	grown uint32 // blocks and edges added
	cut   uint32 // blocks and edges removed, and edges reordered
}

// A Tree shows a function as nested loops of blocks, and knows which block
// dominates which. It follows edits: it takes a preheader that it made in its
// stride, and after other changes to the control flow it computes what it is
// next asked for again. It serves one goroutine.
type Tree struct {
	fn *Func

	dom        graph.Dominators[BlockID]
	domAt      flowVersion
	domBlocks  BlockID   // how many there were then
	headerOf   []BlockID // for each later block: the header that it is the preheader of
	forest     graph.Loops[BlockID]
	forestAt   flowVersion
	loopBlocks BlockID
	around     []graph.Loop // for each later block: its innermost loop

	// The parts of each loop, and at 0 those of the function, are a list of
	// blocks. A header stands for itself in its own loop's list.
	lists []partList // by loop + 1
	next  []BlockID  // by block
}

type partList struct {
	first, last BlockID
	preheader   BlockID // if the tree made one
}

// NewTree returns the tree of f.
func NewTree(f *Func) *Tree {
	t := new(Tree)
	t.Reset(f)
	return t
}

// Reset makes t the tree of f, and reuses its memory.
func (t *Tree) Reset(f *Func) {
	never := flowVersion{f.flow.grown - 1, 0}
	t.fn, t.domAt, t.forestAt = f, never, never
}

func (t *Tree) computeDominators() {
	if t.domAt != t.fn.flow {
		t.dom.Compute(t.fn, Entry)
		t.domAt, t.domBlocks, t.headerOf = t.fn.flow, BlockID(t.fn.Len()), t.headerOf[:0]
	}
}

// Dominates reports whether every path to b passes through a. So every block
// dominates one that no path reaches.
func (t *Tree) Dominates(a, b BlockID) bool {
	// Cutting an edge only adds to what dominates, so a yes stands.
	if a == b || a == Entry || t.domAt.grown == t.fn.flow.grown && t.dominated(a, b) {
		return true
	}
	t.computeDominators()
	return t.dominated(a, b)
}

// dominated lets a new preheader stand just above its header.
func (t *Tree) dominated(a, b BlockID) bool {
	if b >= t.domBlocks {
		if b = t.headerOf[b-t.domBlocks]; a == b {
			return false
		}
	}
	if a >= t.domBlocks {
		a = t.headerOf[a-t.domBlocks]
	}
	return t.dom.Dominates(a, b) || !t.dom.Reached(b)
}

func (t *Tree) computeLoops() {
	f := t.fn
	if t.forestAt == f.flow {
		return
	}
	t.computeDominators()
	t.forest.Compute(f, Entry)
	t.forestAt, t.loopBlocks, t.around = f.flow, BlockID(f.Len()), t.around[:0]
	t.lists, t.next = t.lists[:0], slices.Grow(t.next[:0], f.Len())[:f.Len()]
	for range t.forest.Len() + 1 {
		t.lists = append(t.lists, partList{NoBlock, NoBlock, NoBlock})
	}
	for _, b := range t.dom.Preorder() {
		l := t.forest.Innermost(b)
		if l != graph.None && t.forest.Header(l) == b {
			t.addPart(t.forest.Parent(l), b)
		} else {
			t.addPart(l, b)
		}
	}
	for b := range f.Blocks() {
		if !t.dom.Reached(b) {
			t.addPart(graph.None, b)
		}
	}
}

func (t *Tree) addPart(l graph.Loop, b BlockID) {
	list := &t.lists[l+1]
	if list.first == NoBlock {
		list.first = b
	} else {
		t.next[list.last] = b
	}
	list.last, t.next[b] = b, NoBlock
}

// innermost returns the loop of b. The loops must be current.
func (t *Tree) innermost(b BlockID) graph.Loop {
	if b >= t.loopBlocks {
		return t.around[b-t.loopBlocks]
	}
	return t.forest.Innermost(b)
}

// appendParts adds the blocks directly in l, and for each loop directly in it
// the complement of that loop's header.
func (t *Tree) appendParts(parts []BlockID, l graph.Loop) []BlockID {
	if l != graph.None {
		parts = append(parts, t.forest.Header(l))
	}
	for b := t.lists[l+1].first; b != NoBlock; b = t.next[b] {
		inner := t.forest.Innermost(b)
		if inner == l {
			parts = append(parts, b)
			continue
		}
		if made := t.lists[inner+1].preheader; made != NoBlock {
			parts = append(parts, made)
		}
		parts = append(parts, ^b)
	}
	return parts
}

// Walk yields the function, its loops, its blocks and their operations, each
// with its depth and before what it holds. A loop starts with its header, and
// outside irreducible loops a definition comes before its uses but for phis.
// Edits during the walk may change anything but the control flow.
func (t *Tree) Walk() iter.Seq2[int, Part] {
	return func(yield func(int, Part) bool) {
		if !yield(0, t.fn) || !t.fn.HasBody() {
			return
		}
		t.computeLoops()
		for stack := [][]BlockID{t.appendParts(nil, graph.None)}; len(stack) > 0; {
			depth := len(stack)
			if len(stack[depth-1]) == 0 {
				stack = stack[:depth-1]
				continue
			}
			b := stack[depth-1][0]
			stack[depth-1] = stack[depth-1][1:]
			if b < 0 {
				if !yield(depth, Loop{t, ^b}) {
					return
				}
				stack = append(stack, t.appendParts(nil, t.innermost(^b)))
				continue
			}
			if !yield(depth, Block{t.fn, b}) {
				return
			}
			for in := range t.fn.Code(b) {
				if !yield(depth+1, in) {
					return
				}
			}
		}
	}
}

// Loops returns the loops, each after those inside it.
func (t *Tree) Loops() []Loop {
	if !t.fn.mayLoop() {
		return nil
	}
	t.computeLoops()
	loops := make([]Loop, t.forest.Len())
	done, open := 0, len(loops) // the end of the slice is a stack of the open loops
	for l := range graph.Loop(len(loops)) {
		header := t.forest.Header(l)
		for ; open < len(loops) && !loops[open].Contains(header); open++ {
			loops[done] = loops[open]
			done++
		}
		open--
		loops[open] = Loop{t, header}
	}
	return loops
}

// mayLoop spares most functions the search: a cycle needs an edge that goes back by id.
func (f *Func) mayLoop() bool {
	for b := range BlockID(f.Len()) {
		for _, succ := range f.Succs(b) {
			if succ <= b {
				return true
			}
		}
	}
	return false
}

// LoopOf returns the innermost loop that holds b, if any does.
func (t *Tree) LoopOf(b BlockID) (Loop, bool) {
	t.computeLoops()
	return t.loop(t.innermost(b))
}

func (t *Tree) loop(l graph.Loop) (Loop, bool) {
	if l == graph.None {
		return Loop{}, false
	}
	return Loop{t, t.forest.Header(l)}, true
}
