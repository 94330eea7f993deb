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
	"math"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
	"github.com/sparseflow/sparseflow/internal/engine/summary"
	"github.com/sparseflow/sparseflow/ir"
)

// A graph is evaluated for exactVectors, or if it is large for as many as have
// exactNodes in all, besides a few for each of its calls. Past that, the vectors
// with labels on the same inputs are joined. Far past it, all are.
const (
	exactVectors   = 128
	exactNodes     = 1024
	vectorsPerCall = 4
	coarseFactor   = 4
)

// An evaluation has the facts of one graph for one vector of inputs.
type evaluation struct {
	*summary.Summary
	inputs, facts []Fact
	callees       []*evaluation // by node
	users         []*evaluation
	callers       []call // once the table is complete
	rank          int    // one more than its index in Table.order, once it has one
	isStale       bool   // it was to be queued before that
	live          bool
}

type call struct {
	from *evaluation
	node int32
}

// column has the evaluations of one graph.
type column struct {
	byVector map[string]*evaluation
	limit    int
	byLabels map[uint64]*evaluation // those whose inputs are joined
	live     []*evaluation
}

// A cell has the fact of a place in the world.
type cell struct {
	*summary.Cell
	fact       Fact
	readers    []*evaluation
	supplies   []supply
	failures   int  // of long searches for another
	needsGuess bool // a long search has found none without one
}

// A Table has every evaluation that the roots of a program lead to.
type Table struct {
	Algebra[Fact]
	world     *summary.World
	columns   map[*summary.Summary]*column
	cells     map[*summary.Cell]*cell
	places    map[*summary.Place]*cell
	published map[summary.Source]Fact
	feeds     map[summary.Source][]*cell
	order     []*evaluation // as their first passes have ended, so callees come first
	queued    bitset.BitSet // by index of order
	live      []*evaluation
	scratch   []Fact
	risen     []int32 // a stack, for [Table.evaluate]
}

// Solve evaluates a solved program.
func Solve(ctx context.Context, p *summary.Program, algebra Algebra[Fact]) (*Table, error) {
	t := &Table{
		Algebra: algebra, world: p.World, columns: map[*summary.Summary]*column{},
		cells: map[*summary.Cell]*cell{}, places: map[*summary.Place]*cell{},
		published: map[summary.Source]Fact{}, feeds: map[summary.Source][]*cell{},
	}
	for _, s := range p.Reached {
		for i := range s.Nodes {
			if s.Nodes[i].Kind == summary.CallNode {
				t.column(s.Nodes[i].Callee).limit += vectorsPerCall
			}
		}
	}
	var roots []*evaluation
	for _, s := range p.Roots {
		if s.Active && ctx.Err() == nil {
			roots = append(roots, t.find(s, slices.Repeat([]Fact{t.Unknown}, len(s.Inputs))))
		}
	}
	// Outputs rise from callees to callers, and inputs the other way.
	for t.queued.Any() && ctx.Err() == nil {
		for i, found := t.queued.NextSet(0); found; i, found = t.queued.NextSet(i + 1) {
			t.queued.Clear(i)
			t.evaluate(t.order[i], true)
		}
		for i, found := t.queued.PreviousSet(t.queued.Len() - 1); found && i > 0; i, found = t.queued.PreviousSet(i - 1) {
			t.queued.Clear(i)
			t.evaluate(t.order[i], true)
		}
	}
	t.markLive(roots)
	return t, ctx.Err()
}

func (t *Table) column(s *summary.Summary) *column {
	c := t.columns[s]
	if c == nil {
		c = &column{byVector: map[string]*evaluation{}, limit: min(exactVectors, exactNodes/max(1, len(s.Nodes)))}
		t.columns[s] = c
	}
	return c
}

// find returns the evaluation of a graph for some inputs.
func (t *Table) find(s *summary.Summary, inputs []Fact) *evaluation {
	c, key := t.column(s), appendVector(make([]byte, 0, 128), inputs)
	e := c.byVector[string(key)]
	switch {
	case e != nil:
	case len(c.byVector) > c.limit:
		e = t.findJoined(c, s, inputs)
	default:
		e = t.newEvaluation(s, inputs)
		c.byVector[string(key)] = e
		t.start(e)
	}
	return e
}

func (t *Table) findJoined(c *column, s *summary.Summary, inputs []Fact) *evaluation {
	var labels uint64
	for i, fact := range inputs {
		if t.Labelled(fact) {
			labels |= 1 << i
		} else {
			inputs[i] = t.Join(fact, t.Unknown) // or it would rise with each constant
		}
	}
	if c.byLabels[labels] == nil && labels != 0 && len(c.byLabels) > coarseFactor*c.limit {
		labels = math.MaxUint64
	}
	e := c.byLabels[labels]
	if e == nil {
		if c.byLabels == nil {
			c.byLabels = map[uint64]*evaluation{}
		}
		e = t.newEvaluation(s, inputs)
		c.byLabels[labels] = e
		t.start(e)
		return e
	}
	for i, fact := range inputs {
		if wider := t.Widen(e.inputs[i], fact); wider != e.inputs[i] {
			e.inputs[i] = wider
			t.enqueue(e)
		}
	}
	return e
}

func (t *Table) newEvaluation(s *summary.Summary, inputs []Fact) *evaluation {
	return &evaluation{Summary: s, inputs: slices.Clone(inputs), facts: slices.Repeat([]Fact{t.Bottom}, len(s.Nodes)), callees: make([]*evaluation, len(s.Nodes))}
}

func (t *Table) start(e *evaluation) {
	t.evaluate(e, false)
	t.order = append(t.order, e)
	e.rank = len(t.order)
	if e.isStale {
		t.enqueue(e)
	}
}

func (t *Table) enqueue(list ...*evaluation) {
	for _, e := range list {
		if e.rank == 0 {
			e.isStale = true
		} else {
			t.queued.Set(uint(e.rank - 1))
		}
	}
}

// evaluate raises the facts of a graph until they agree with its inputs, its callees and the world.
func (t *Table) evaluate(e *evaluation, again bool) {
	const patience = 3 // passes before a cycle is widened
	start := len(t.risen)
	t.risen = append(t.risen, make([]int32, len(e.Nodes))...)
	risen := t.risen[start:] // by node, one more than the last pass in which it rose
	for pass, rising := int32(0), true; rising; pass++ {
		rising = false
		for id := range e.Nodes {
			first := !again && pass == 0
			if !first && !mayRise(&e.Nodes[id], risen, max(pass, 1)) {
				continue
			}
			old, fact := e.facts[id], t.compute(e, int32(id), first)
			if pass >= patience || again {
				fact = t.Widen(old, fact)
			} else if pass > 0 {
				fact = t.Join(old, fact)
			}
			if fact != old {
				e.facts[id], risen[id], rising = fact, pass+1, e.Cyclic
			}
		}
	}
	if slices.ContainsFunc(e.Outputs, func(o summary.Output) bool { return risen[o.Node] != 0 }) {
		t.enqueue(e.users...)
	}
	for _, id := range e.Published {
		if risen[id] != 0 {
			t.publish(summary.Source{Summary: e.Summary, Node: id}, e.facts[id])
		}
	}
	t.risen = t.risen[:start]
}

// mayRise reports whether a node reads from outside its graph, or from a node that has risen lately.
func mayRise(n *summary.Node, risen []int32, since int32) bool {
	if n.Kind == summary.InputNode || n.Kind == summary.SharedNode || n.Kind == summary.ResultNode {
		return true
	}
	for _, members := range n.Operands {
		for _, id := range members {
			if risen[id] >= since {
				return true
			}
		}
	}
	return false
}

func (t *Table) operand(e *evaluation, members []int32) Fact {
	if len(members) == 0 {
		return t.Unknown
	}
	fact := e.facts[members[0]]
	for _, id := range members[1:] {
		if other := e.facts[id]; other != fact {
			fact = t.Join(fact, other)
		}
	}
	return fact
}

// operands returns those of a node, in a slice that the next call overwrites.
func (t *Table) operands(e *evaluation, n *summary.Node) []Fact {
	t.scratch = t.scratch[:0]
	for _, members := range n.Operands {
		t.scratch = append(t.scratch, t.operand(e, members))
	}
	return t.scratch
}

func (t *Table) compute(e *evaluation, id int32, first bool) Fact {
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

func (t *Table) apply(n *summary.Node, args []Fact) Fact {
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

func (t *Table) cell(place *summary.Place) *cell {
	if c := t.places[place]; c != nil {
		return c
	}
	stored := t.world.Cell(place)
	c := t.cells[stored]
	if c == nil {
		c = &cell{Cell: stored, fact: t.Bottom}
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

func (t *Table) publish(source summary.Source, fact Fact) {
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
func (t *Table) Wants(flows []Flow) (wants []sketch.Want) {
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
func (t *Table) markLive(roots []*evaluation) {
	add := func(e *evaluation) {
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
				callee.callers = append(callee.callers, call{t.live[i], int32(id)})
				add(callee)
			}
		}
	}
}
