package tabulate

import (
	"cmp"
	"iter"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
	"github.com/sparseflow/sparseflow/internal/engine/summary"
)

// A Flow is one way for a label to reach a sink.
type Flow struct {
	Sink  *summary.Node
	Seed  *sketch.Rule
	Fact  Fact
	Steps []Step
	// Way is the index of the step at which the data leaves the function that has
	// obtained it, on its way down to the sink. It is the last if it never does.
	Way int
	// Callers yields the calls that lead to the sink, the nearest first.
	Callers iter.Seq[*sketch.Note]

	wants []sketch.Want
	name  way
}

func (f Flow) isGuessed() bool {
	return slices.ContainsFunc(f.Steps, func(s Step) bool { return s.Guess })
}

// A Step is some text at the place of a note.
type Step struct {
	At    *sketch.Note
	Text  string
	Guess bool
}

// A link is a node on a path, which is searched for from the sink backwards.
type link struct {
	*evaluation
	node    int32
	fact    Fact   // one that is known to get through to the sink from here
	passes  []Fact // others that were found to
	next    *link  // towards the sink
	operand int    // of the next node
	via     *summary.Node
	others  []Fact   // the operands of its node, without their labels
	within  *descent // the callee that the search has gone into, if any
	// beside is set if the path skips a callee: it is the input of that, on the path of an earlier call.
	beside *link
	way    way
	// spent, for a result, has the inputs of its call that lead to nothing new.
	spent *bitset.BitSet
}

func (l *link) isGuess() bool {
	n := &l.Nodes[l.node]
	return n.Note != nil && n.Note.Guess
}

// A descent is the search of a callee from one output. It is made once. Further
// calls that lead to the same evaluation go on from the inputs that it finds.
type descent struct {
	id              int32 // from 1
	results, inputs []*link
	seen            bitset.BitSet // by node of the callee
}

// A way tells apart the flows to one sink.
type way struct {
	at, call *sketch.Note // where the sink is shown, and the outermost call that leads there
	callee   sketch.Key
	inWorld  bool // the search is on the far side of a shared variable
	settled  bool // no caller further out counts
}

// Flows returns the flows to each sink, one for each way.
func (t *Table) Flows() (flows []Flow) {
	type sink struct {
		note *sketch.Note
		rule *sketch.Rule
		fn   sketch.Key
	}
	var order []sink
	starts := map[sink][]*link{}
	for _, e := range t.live {
		for id := range e.Nodes {
			n := &e.Nodes[id]
			if n.Kind != summary.SinkNode {
				continue
			}
			if fact := t.apply(n, t.operands(e, n)); t.Labelled(fact) {
				key := sink{n.Note, n.Rule, e.Func}
				if starts[key] == nil {
					order = append(order, key)
				}
				start := &link{evaluation: e, node: int32(id), fact: fact}
				if n.Note.IsWritten() {
					start.way.at = n.Note
				}
				starts[key] = append(starts[key], start)
			}
		}
	}
	for _, key := range order {
		flows = append(flows, t.flowsTo(starts[key])...)
	}
	return flows
}

// flowsTo gives each way to one sink its shortest path, or one without a guess if there is any.
func (t *Table) flowsTo(starts []*link) []Flow {
	flows := t.search(starts, harmful)
	if flows == nil { // the sink needs several labels at once
		return t.search(starts, anyPath)
	}
	if slices.ContainsFunc(flows, Flow.isGuessed) {
		for _, sure := range t.search(starts, unguessed) {
			if i := slices.IndexFunc(flows, func(f Flow) bool { return f.name == sure.name }); i >= 0 && flows[i].isGuessed() {
				flows[i] = sure
			}
		}
	}
	return flows
}

// A demand says which paths a search accepts. Each asks more than the last.
type demand uint8

const (
	anyPath   demand = iota
	harmful          // it does the harm by itself
	unguessed        // and takes no guess
)

// A search goes breadth first, so each way gets a shortest path.
type search struct {
	*Table
	demand      demand
	queue       []*link
	seen        map[visit]bool
	descents    map[visit]*descent
	spent       map[callVisit]*bitset.BitSet
	found       map[way]bool
	wayIDs      map[way]int32
	lastWay     way
	lastID      int32
	args, trail []Fact
	returns     int // how often it has come back from a callee since it last found a way
}

// patience bounds the returns of a search. Each way searches the callees anew, which
// in a large recursion is cubic. Past the bound, a search that has found a way ends,
// and one that has not stops telling ways apart, so the sink is reported either way.
const patience = 100_000

// A visit is a node of an evaluation on some way, all by number so that it is quick to hash.
type visit struct{ rank, node, way int32 }

type callVisit struct {
	visit
	within int32 // zero outside any descent
}

func (s *search) visit(e *evaluation, node int32, w way) visit {
	if s.lastID == 0 || w != s.lastWay {
		if s.wayIDs[w] == 0 {
			s.wayIDs[w] = int32(len(s.wayIDs)) + 1
		}
		s.lastWay, s.lastID = w, s.wayIDs[w]
	}
	return visit{int32(e.rank), node, s.lastID}
}

func (t *Table) newSearch(d demand, starts ...*link) *search {
	return &search{
		Table: t, demand: d, queue: slices.Clone(starts), seen: map[visit]bool{}, descents: map[visit]*descent{},
		spent: map[callVisit]*bitset.BitSet{}, found: map[way]bool{}, wayIDs: map[way]int32{},
	}
}

func (t *Table) search(starts []*link, d demand) (flows []Flow) {
	s := t.newSearch(d, starts...)
	for ; len(s.queue) > 0; s.queue = s.queue[1:] {
		l := s.queue[0]
		if s.returns > patience {
			if flows != nil || d == unguessed {
				break
			}
			l.way = way{at: l.way.at}
		}
		name := l.way
		name.settled = false
		var seed *link
		isShared := l.Nodes[l.node].Kind == summary.SharedNode
		if isShared { // whoever reads it, the data came in by the write
			name = way{at: l.way.at}
		}
		switch {
		case s.found[name]:
		case isShared:
			seed = s.throughWorld(l)
		case s.isSeed(l):
			seed = l
		}
		if seed != nil {
			s.found[name], flows = true, append(flows, flowOf(seed, name))
			if s.returns <= patience {
				s.returns = 0
			}
		}
		if !isShared && (!s.found[name] || !l.way.settled) {
			s.expand(l)
		}
	}
	return flows
}

// A supply is a path from a seed to a place in the world, and the fact that it brings there.
type supply struct {
	seed, end *link
	fact      Fact
	isGuessed bool
}

// throughWorld returns the seed of a path that goes on from a read of the world.
// Any path will do, so one that was found for another sink is tried first.
func (s *search) throughWorld(read *link) *link {
	c := s.cell(read.Nodes[read.node].Shared)
	for _, known := range c.supplies {
		if !(known.isGuessed && s.demand == unguessed) && s.arrives(read, known.fact) {
			return known.leadingTo(read)
		}
	}
	const attempts, manyDescents = 2, 100 // a search that fails has cost the most
	if c.failures >= attempts && s.demand != anyPath || c.needsGuess && s.demand == unguessed {
		return nil
	}
	inner := s.newSearch(s.demand, read)
	for cells := map[*cell]bool{}; len(inner.queue) > 0; inner.queue = inner.queue[1:] {
		l := inner.queue[0]
		if inner.isSeed(l) {
			found := supply{seed: l, end: read, fact: inner.alone(l, -1, s.Unknown)}
			for at := l; at != read; at = at.next {
				found.fact, found.isGuessed = inner.alone(at.next, at.operand, found.fact), found.isGuessed || at.isGuess()
				if at.beside != nil {
					found.fact = at.next.fact
				}
			}
			c.supplies = append(c.supplies, found)
			return l
		}
		if n := &l.Nodes[l.node]; n.Kind != summary.SharedNode {
			inner.expand(l)
		} else if !cells[s.cell(n.Shared)] {
			cells[s.cell(n.Shared)] = true
			inner.expand(l)
		}
	}
	switch {
	case len(inner.descents) <= manyDescents:
	case s.demand == unguessed:
		c.needsGuess = true
	default:
		c.failures++
	}
	return nil
}

func (p supply) leadingTo(read *link) *link {
	first := new(*p.seed)
	last := first
	for ; last.next != p.end; last = last.next {
		last.next = new(*last.next)
	}
	last.next = read
	return first
}

// alone returns what a node gives if one operand has some fact, and no other brings a label.
func (s *search) alone(l *link, operand int, fact Fact) Fact {
	n := &l.Nodes[l.node]
	if n.Kind != summary.ApplyNode && n.Kind != summary.SinkNode && n.Kind != summary.MeetNode {
		return fact
	}
	if l.others == nil {
		l.others = slices.Clone(s.operands(l.evaluation, n))
		for i := range dataOperands(n) {
			if s.Labelled(l.others[i]) {
				l.others[i] = s.Unknown
			}
		}
	}
	s.args = append(s.args[:0], l.others...)
	if operand >= 0 {
		s.args[operand] = fact
	}
	return s.apply(n, s.args)
}

func dataOperands(n *summary.Node) int {
	if n.Kind == summary.MeetNode {
		return 1
	}
	return len(n.Operands) - int(n.Steering)
}

// arrives reports whether a fact at a link gets through to the sink.
func (s *search) arrives(from *link, brought Fact) bool {
	s.trail = s.trail[:0]
	for l, fact := from, brought; s.Labelled(fact); l = cmp.Or(l.beside, l.next) {
		if fact == l.fact || slices.Contains(l.passes, fact) || l.next == nil || s.demand == anyPath {
			for _, passed := range s.trail {
				from.passes, from = append(from.passes, passed), cmp.Or(from.beside, from.next)
			}
			return true
		}
		s.trail = append(s.trail, fact)
		fact = s.alone(cmp.Or(l.beside, l.next), l.operand, fact)
	}
	return false
}

func (s *search) isSeed(l *link) bool {
	n := &l.Nodes[l.node]
	return n.Rule != nil && s.arrives(l, s.alone(l, -1, s.Unknown))
}

// add goes on to a link, and reports whether its node is done with.
func (s *search) add(l *link) (isSpent bool) {
	if l.within != nil && l.within.seen.Test(uint(l.node)) || !s.Labelled(l.facts[l.node]) || s.demand == unguessed && l.isGuess() {
		return true
	}
	if s.returns > patience {
		l.way = way{at: l.way.at}
	}
	v, next := s.visit(l.evaluation, l.node, l.way), cmp.Or(l.beside, l.next)
	l.fact = l.facts[l.node]
	if l.within == nil && s.seen[v] {
		return true
	}
	if !s.arrives(next, s.alone(next, l.operand, l.fact)) {
		return false // it may by another path
	}
	if l.within != nil {
		l.within.seen.Set(uint(l.node))
	} else {
		s.seen[v] = true
	}
	s.queue = append(s.queue, new(*l))
	return true
}

func (s *search) expand(l *link) {
	from := link{evaluation: l.evaluation, next: l, within: l.within, way: l.way}
	each := func(members []int32) {
		for _, from.node = range members {
			s.add(&from)
		}
	}
	switch n := &l.Nodes[l.node]; n.Kind {
	case summary.ApplyNode, summary.SinkNode, summary.MeetNode:
		for from.operand = range dataOperands(n) {
			each(n.Operands[from.operand])
		}
	case summary.ResultNode:
		from.evaluation = l.callees[n.Operands[0][0]]
		call := callVisit{visit: s.visit(l.evaluation, n.Operands[0][0], l.way)}
		if l.within != nil {
			call.within = l.within.id
		}
		if l.spent = s.spent[call]; l.spent == nil {
			l.spent = new(bitset.BitSet)
			s.spent[call] = l.spent
		}
		start := s.visit(from.evaluation, from.Outputs[n.Index].Node, l.way)
		if d := s.descents[start]; d != nil {
			d.results = append(d.results, l)
			for _, input := range d.inputs {
				s.resume(input, l, input)
			}
			return
		}
		from.within = &descent{id: int32(len(s.descents)) + 1, results: []*link{l}}
		s.descents[start] = from.within
		each([]int32{start.node})
	case summary.SharedNode:
		from.within, from.way = nil, way{inWorld: true}
		for _, source := range s.cell(n.Shared).Sources {
			for _, from.evaluation = range s.column(source.Summary).live {
				each([]int32{source.Node})
			}
		}
	case summary.InputNode:
		if d := l.within; d != nil {
			d.inputs = append(d.inputs, l)
			s.resume(l, d.results[0], nil)
			for _, result := range d.results[1:] {
				s.resume(l, result, l)
			}
			return
		}
		for _, c := range l.callers {
			from.evaluation, from.via = c.from, &c.from.Nodes[c.node]
			from.way = l.way.through(from.via, n.Source)
			each(from.via.Operands[n.Index])
		}
	}
}

// resume goes on with what the call of a result passes for an input.
func (s *search) resume(input, result, beside *link) {
	index := input.Nodes[input.node].Index
	if result.spent.Test(uint(index)) {
		return
	}
	call := &result.Nodes[result.Nodes[result.node].Operands[0][0]]
	from := link{evaluation: result.evaluation, next: input, via: call, within: result.within, way: result.way}
	if beside != nil {
		from.next, from.via, from.beside = result, nil, beside
	}
	isSpent := true
	for _, from.node = range call.Operands[index] {
		s.returns++
		isSpent = s.add(&from) && isSpent
	}
	result.spent.SetTo(uint(index), isSpent)
}

// through returns the way for data that a call passes. A parameter that is a
// source by itself is obtained by its function, whoever passes it.
func (w way) through(call *summary.Node, isSource bool) way {
	switch {
	case w.inWorld:
	case w.at == nil && call.Note.IsWritten():
		w.at = call.Note
	case w.at == nil:
	case w.settled || isSource:
		w.settled = true
	case call.Note.IsWritten():
		w.call, w.callee = call.Note, call.Callee.Func
	}
	return w
}
