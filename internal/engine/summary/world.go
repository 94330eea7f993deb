package summary

import (
	"cmp"
	"slices"
	"sync"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
	"github.com/sparseflow/sparseflow/ir"
)

// A World is the memory that functions share without passing it: package
// variables and what they lead to. It has every write, in no order.
type World struct {
	mu      sync.Mutex
	frame   *frame
	frozen  map[sketch.Key]bool
	writers []*Summary
	answers answers
	cells   map[sketch.Key]*Cell
}

// A Place is a path in the world. With Deep it includes all that the path leads to.
type Place struct {
	Root sketch.Key
	Sels []sketch.Sel
	Deep bool
}

// A Cell has all that may be stored at a [Place].
type Cell struct {
	Unknown   bool
	Constants []ir.Constant
	Sources   []Source
}

// A Source is a node that the world sees.
type Source struct {
	Summary *Summary
	Node    int32
}

func newWorld(frozen map[sketch.Key]bool) *World {
	f := &frame{labels: newLabels(new(room))}
	f.isWorld = true
	f.pooled = f.pool
	return &World{frame: f, frozen: frozen, answers: answers{}}
}

// add applies the writes of some summaries, until one sees those of the others.
func (w *World) add(reached []*Summary) {
	f := w.frame
	f.isFinal = false
	const passes, workPerWrite = 4, 100
	for range passes {
		before, wideLoads := f.objects, map[sketch.Key]*value{}
		for i, s := range reached {
			if s.Shared == nil {
				continue
			}
			a := &application{frame: f, wideLoads: wideLoads, key: sketch.Key(len(w.writers) + i).Mix(0)}
			a.label = func(index int32) nodeID {
				return f.define(a.key.Mix(uint64(index)+1), node{kind: worldNode, callee: s, index: s.Published[index]})
			}
			f.place = a.key
			start := f.work
			a.reset(s.Shared)
			for _, write := range s.Shared.Writes {
				f.store(a.addressOf(write.Path), a.value(write.Value), true)
			}
			if f.work-start > workPerWrite*max(len(s.Shared.Writes), maxWrites) { // each read goes through a crowd
				f.crowd = max(cmp.Or(f.crowd, maxCrowd)/2, maxAliases)
			}
			f.moveMerged()
		}
		if f.objects == before {
			break
		}
	}
	f.isFinal = true // a question must not change the answers to others
	w.writers, w.answers, w.cells = append(w.writers, reached...), answers{}, map[sketch.Key]*Cell{}
}

// loadOnce reads a path of a shape. In the world, a path from a variable that stands for
// many places is read once in a pass, and not once for each of the writers that share it.
func (a *application) loadOnce(id int32, pointer *value) *value {
	root := id
	for a.wideLoads != nil && a.shape.Paths[root].Root == Step {
		root = a.shape.Paths[root].Parent
	}
	if a.wideLoads == nil || len(pointer.list()) <= maxReached || a.shape.Paths[root].Root != GlobalRoot {
		return a.load(pointer)
	}
	key := a.shape.hashOf(id)
	if a.wideLoads[key] == nil {
		a.wideLoads[key] = a.load(pointer)
	}
	return a.wideLoads[key]
}

func (w *World) read(root sketch.Key, sels []sketch.Sel) *value {
	f := w.frame
	id, _ := f.root(GlobalRoot, root)
	pointer := single(atom(refAtom, id))
	for _, sel := range sels {
		switch {
		case sel.Kind() < sketch.SelDeref:
			pointer = f.address(pointer, sel)
		case sel == sketch.Deref:
			pointer = f.address(f.load(pointer), 0)
		default:
			pointer = f.beyond(f.load(pointer))
		}
	}
	return f.load(pointer)
}

// answer knows a constant only if nothing but its declaration can set it.
func (w *World) answer(q worldAnswer) answer {
	isField := !slices.ContainsFunc(q.sels, func(s sketch.Sel) bool { return s.Kind() != sketch.SelField })
	if w == nil || q.about == constantAtom && (!w.frozen[q.root] || !isField && !q.isOfElement()) {
		return answer{open: true}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	a, known := w.answers[q.topic]
	if !known {
		a = w.lookUp(q)
		w.answers[q.topic] = a
	}
	return a
}

// isOfElement holds for a question about one element of a variable that is a list or a map.
func (q worldAnswer) isOfElement() bool {
	return len(q.sels) == 2 && q.sels[0] == sketch.Deref && q.sels[1].Kind() == sketch.SelKey
}

func (w *World) lookUp(q worldAnswer) (a answer) {
	stored := slices.DeleteFunc(slices.Clone(w.read(q.root, q.sels).list()), func(x Atom) bool { return x.kind() == wholeAtom && w.frame.at(x.path()).kind == GlobalRoot })
	if q.about == constantAtom {
		switch {
		case len(stored) == 0, len(stored) == 1 && stored[0].kind() == zeroAtom:
			return answer{isFixed: !q.isOfElement()} // unseen code may have filled it in
		case len(stored) == 1 && stored[0].kind() == constantAtom:
			return answer{isFixed: true, constant: w.frame.constants[stored[0].key()]}
		}
		return answer{open: true}
	}
	for _, x := range stored {
		if x.kind() == q.about {
			a.keys = append(a.keys, x.key())
		}
		a.open = a.open || x.kind() == unknownAtom || x.kind() >= wholeAtom && x.kind() != labelAtom
	}
	a.open, a.zero = a.open || a.keys == nil, true
	return a
}

// Cell returns what may be stored at a place. It serves one goroutine.
func (w *World) Cell(p *Place) *Cell {
	key := p.Root
	for _, sel := range p.Sels {
		key = key.Mix(uint64(sel))
	}
	if p.Deep {
		key = key.Mix(0)
	}
	if known := w.cells[key]; known != nil {
		return known
	}
	f, c := w.frame, new(Cell)
	set := w.read(p.Root, p.Sels)
	if p.Deep {
		set = f.contents(set)
	} else {
		set = f.fact(set)
	}
	seen := map[nodeID]bool{}
	for work := slices.Clone(set.list()); len(work) > 0; work = work[1:] {
		switch a := work[0]; {
		case a.kind() == constantAtom:
			c.Constants = append(c.Constants, f.constants[a.key()])
		case a.kind() == zeroAtom:
			c.Constants = append(c.Constants, ir.Constant{})
		case a.kind() == unknownAtom:
			c.Unknown = true
		case a.kind() != labelAtom || seen[a.node()]:
		case f.nodes[a.node()].kind == worldNode:
			seen[a.node()], c.Sources = true, append(c.Sources, Source{f.nodes[a.node()].callee, f.nodes[a.node()].index})
		default:
			seen[a.node()], work = true, append(work, f.nodes[a.node()].operands[0].list()...)
		}
	}
	c.Unknown = c.Unknown || c.Constants == nil && c.Sources == nil
	w.cells[key] = c
	return c
}
