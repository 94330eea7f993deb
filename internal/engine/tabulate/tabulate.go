// Package tabulate evaluates the graphs of summaries in a lattice, and finds the
// paths by which labels reach sinks.
//
// It is the functional approach of Sharir and Pnueli, "Two Approaches to
// Interprocedural Data Flow Analysis" (1981). A graph is evaluated once for each
// vector of facts that some call passes, and the call reads the outputs for its
// own vector. With
//
//	func quote(s string) string { return "'" + s + "'" }
//
// a thousand calls with request data share one evaluation, and those with
// constants never see its label. Transfer rules get real facts, so they need not
// distribute over joins.
package tabulate

import (
	"context"
	"encoding/binary"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
	"github.com/sparseflow/sparseflow/internal/engine/summary"
	"github.com/sparseflow/sparseflow/ir"
)

// An Algebra is what an analysis does with facts.
type Algebra[T comparable] struct {
	Bottom, Unknown T
	Join, Meet      func(a, b T) T
	Widen           func(prev, next T) T
	Constant        func(ir.Constant) T
	Labelled        func(T) bool
	Transfer        func(rule sketch.Rule, args []T) T
}

// A graph may be evaluated for this many vectors, besides a few for each of its
// calls. Past that, they lose what they say of unlabelled data. Far past it, they
// are joined.
const (
	exactVectors   = 128
	vectorsPerCall = 4
	coarseFactor   = 4
)

// An evaluation has the facts of one graph for one vector of inputs.
type evaluation[T comparable] struct {
	*summary.Summary
	inputs, facts []T
	callees       []*evaluation[T] // by node
	users         []*evaluation[T]
	callers       []call[T] // once the table is complete
	queued        bool
	live          bool
}

type call[T comparable] struct {
	from *evaluation[T]
	node int32
}

// column has the evaluations of one graph.
type column[T comparable] struct {
	byVector map[string]*evaluation[T]
	limit    int
	joined   *evaluation[T]
	live     []*evaluation[T]
}

// A cell has the fact of a place in the world.
type cell[T comparable] struct {
	*summary.Cell
	fact     T
	readers  []*evaluation[T]
	supplies []supply[T]
}

// A Table has every evaluation that the roots of a program lead to.
type Table[T comparable] struct {
	Algebra[T]
	world     *summary.World
	columns   map[*summary.Summary]*column[T]
	numbers   map[T]uint32
	cells     map[*summary.Cell]*cell[T]
	places    map[*summary.Place]*cell[T]
	published map[summary.Source]T
	feeds     map[summary.Source][]*cell[T]
	queue     []*evaluation[T]
	live      []*evaluation[T]
}

// Solve evaluates a solved program.
func Solve[T comparable](ctx context.Context, p *summary.Program, algebra Algebra[T]) (*Table[T], error) {
	t := &Table[T]{
		Algebra: algebra, world: p.World, columns: map[*summary.Summary]*column[T]{}, numbers: map[T]uint32{},
		cells: map[*summary.Cell]*cell[T]{}, places: map[*summary.Place]*cell[T]{},
		published: map[summary.Source]T{}, feeds: map[summary.Source][]*cell[T]{},
	}
	for _, s := range p.Reached {
		for i := range s.Nodes {
			if s.Nodes[i].Kind == summary.CallNode {
				t.column(s.Nodes[i].Callee).limit += vectorsPerCall
			}
		}
	}
	var roots []*evaluation[T]
	for _, s := range p.Roots {
		if s.Active && ctx.Err() == nil {
			roots = append(roots, t.find(s, repeat(t.Unknown, len(s.Inputs))))
		}
	}
	for ; len(t.queue) > 0 && ctx.Err() == nil; t.queue = t.queue[1:] {
		t.queue[0].queued = false
		t.evaluate(t.queue[0], true)
	}
	t.markLive(roots)
	return t, ctx.Err()
}

func repeat[T any](fact T, n int) []T {
	facts := make([]T, n)
	for i := range facts {
		facts[i] = fact
	}
	return facts
}

func (t *Table[T]) column(s *summary.Summary) *column[T] {
	c := t.columns[s]
	if c == nil {
		c = &column[T]{byVector: map[string]*evaluation[T]{}, limit: exactVectors}
		t.columns[s] = c
	}
	return c
}

func (t *Table[T]) vector(inputs []T) string {
	key := make([]byte, 0, 64)
	for _, fact := range inputs {
		n, known := t.numbers[fact]
		if !known {
			n = uint32(len(t.numbers))
			t.numbers[fact] = n
		}
		key = binary.AppendUvarint(key, uint64(n))
	}
	return string(key)
}

// find returns the evaluation of a graph for some inputs, which it keeps.
func (t *Table[T]) find(s *summary.Summary, inputs []T) *evaluation[T] {
	c, key := t.column(s), t.vector(inputs)
	if c.byVector[key] == nil && len(c.byVector) >= c.limit {
		for i := range inputs {
			inputs[i] = t.Join(inputs[i], t.Unknown)
		}
		key = t.vector(inputs)
	}
	if e := c.byVector[key]; e != nil {
		return e
	}
	if c.joined != nil {
		for i, fact := range inputs {
			if wider := t.Widen(c.joined.inputs[i], fact); wider != c.joined.inputs[i] {
				c.joined.inputs[i] = wider
				t.enqueue(c.joined)
			}
		}
		return c.joined
	}
	e := &evaluation[T]{Summary: s, inputs: inputs, facts: repeat(t.Bottom, len(s.Nodes)), callees: make([]*evaluation[T], len(s.Nodes))}
	if len(c.byVector) >= coarseFactor*c.limit {
		c.joined = e
	} else {
		c.byVector[key] = e
	}
	t.evaluate(e, false)
	return e
}

func (t *Table[T]) enqueue(list ...*evaluation[T]) {
	for _, e := range list {
		if !e.queued {
			e.queued, t.queue = true, append(t.queue, e)
		}
	}
}

// evaluate raises the facts of a graph until they agree with its inputs, its callees and the world.
func (t *Table[T]) evaluate(e *evaluation[T], again bool) {
	const patience = 3 // passes before a cycle is widened
	grew := false
	for pass, rising := 0, true; rising; pass++ {
		rising = false
		for id := range e.Nodes {
			old, fact := e.facts[id], t.compute(e, int32(id), !again && pass == 0)
			if pass >= patience || again {
				fact = t.Widen(old, fact)
			} else if pass > 0 {
				fact = t.Join(old, fact)
			}
			if fact != old {
				e.facts[id], grew, rising = fact, true, e.Cyclic
			}
		}
	}
	if !grew {
		return
	}
	t.enqueue(e.users...)
	for _, id := range e.Published {
		t.publish(summary.Source{Summary: e.Summary, Node: id}, e.facts[id])
	}
}

func (t *Table[T]) operand(e *evaluation[T], members []int32) T {
	if len(members) == 0 {
		return t.Unknown
	}
	fact := e.facts[members[0]]
	for _, id := range members[1:] {
		fact = t.Join(fact, e.facts[id])
	}
	return fact
}

func (t *Table[T]) operands(e *evaluation[T], n *summary.Node) []T {
	args := make([]T, len(n.Operands))
	for i, members := range n.Operands {
		args[i] = t.operand(e, members)
	}
	return args
}

func (t *Table[T]) compute(e *evaluation[T], id int32, first bool) T {
	switch n := &e.Nodes[id]; n.Kind {
	case summary.UnknownNode:
		return t.Unknown
	case summary.ConstantNode:
		if n.Constant == nil {
			return t.Constant(ir.Constant{})
		}
		return t.Constant(*n.Constant)
	case summary.InputNode:
		return e.inputs[n.Index]
	case summary.SharedNode:
		c := t.cell(n.Shared)
		if first && c.Sources != nil {
			c.readers = append(c.readers, e)
		}
		return c.fact
	case summary.CallNode:
		if callee := t.find(n.Callee, t.operands(e, n)); callee != e.callees[id] {
			e.callees[id], callee.users = callee, append(callee.users, e)
		}
	case summary.ResultNode:
		if callee := e.callees[n.Operands[0][0]]; callee != nil {
			return callee.facts[callee.Outputs[n.Index].Node]
		}
	case summary.ApplyNode, summary.MeetNode:
		return t.apply(n, t.operands(e, n))
	}
	return t.Bottom // a sink is asked only once its operands are final
}

func (t *Table[T]) apply(n *summary.Node, args []T) T {
	switch {
	case n.Kind == summary.MeetNode:
		return t.Meet(args[0], args[1])
	case n.Rule != nil:
		return t.Transfer(*n.Rule, args)
	}
	fact := t.Bottom
	for _, arg := range args {
		fact = t.Join(fact, arg)
	}
	return fact
}

func (t *Table[T]) cell(place *summary.Place) *cell[T] {
	if c := t.places[place]; c != nil {
		return c
	}
	stored := t.world.Cell(place)
	c := t.cells[stored]
	if c == nil {
		c = &cell[T]{Cell: stored, fact: t.Bottom}
		if stored.Unknown {
			c.fact = t.Unknown
		}
		for _, constant := range stored.Constants {
			c.fact = t.Join(c.fact, t.Constant(constant))
		}
		for _, source := range stored.Sources {
			if fact, found := t.published[source]; found {
				c.fact = t.Join(c.fact, fact)
			}
			t.feeds[source] = append(t.feeds[source], c)
		}
		t.cells[stored] = c
	}
	t.places[place] = c
	return c
}

func (t *Table[T]) publish(source summary.Source, fact T) {
	if old, found := t.published[source]; found {
		if fact = t.Widen(old, fact); fact == old {
			return
		}
	}
	t.published[source] = fact
	for _, c := range t.feeds[source] {
		if all := t.Join(c.fact, fact); all != c.fact {
			c.fact = all
			t.enqueue(c.readers...)
		}
	}
}

// Wants returns the small dependencies that a label is passed to, and the functions
// whose guesses some flows rest on.
func (t *Table[T]) Wants(flows []Flow[T]) (wants []sketch.Want) {
	for _, e := range t.live {
		for id := range e.Nodes {
			if n := &e.Nodes[id]; n.Kind == summary.UnseenNode && t.Labelled(t.operand(e, n.Operands[0])) {
				wants = append(wants, *n.Note.Want)
			}
		}
	}
	for _, flow := range flows {
		wants = append(wants, flow.wants...)
	}
	return wants
}

// markLive leaves out the evaluations for facts that have risen since.
func (t *Table[T]) markLive(roots []*evaluation[T]) {
	add := func(e *evaluation[T]) {
		if !e.live {
			c := t.columns[e.Summary]
			e.live, t.live, c.live = true, append(t.live, e), append(c.live, e)
		}
	}
	for _, root := range roots {
		add(root)
	}
	for i := 0; i < len(t.live); i++ {
		for id, callee := range t.live[i].callees {
			if callee != nil && t.live[i].Nodes[id].IsEffect {
				callee.callers = append(callee.callers, call[T]{t.live[i], int32(id)})
				add(callee)
			}
		}
	}
}
