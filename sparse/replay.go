package sparse

import (
	"context"
	"math"
	"slices"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/ir"
)

// Final facts cannot tell what an edit undoes, since those on a cycle hold each
// other up. To erase all that depends on the edit is right, but that is often
// the rest of the function. So an Incremental keeps how each fact came about.
//
// The control flow is cut into stages, which no edge leads back from: each
// outermost loop is one. A stage sees only the final facts of earlier ones.
// Within it, solving goes in rounds, and whatever runs against the order of the
// blocks arrives a round late. So a round has no cycle, and the history of each
// value, block and edge is a plain function of those of its inputs. After an
// edit the histories are replayed in order of time, and where one comes out as
// it was, nothing beyond it is looked at.
//
// An edge is the exception: one that could now be taken sooner keeps its round.
// A delay does not change where the facts end, and without it, an inner loop
// that ends sooner would move the history of all that follows.

// A round counts from 0 in each stage.
type round int32

const never round = math.MaxInt32

// A step is a rise of a fact.
type step[T any] struct {
	fact    T
	round   round
	history rules.History
}

type valueHistory[T any] struct {
	steps    []step[T]
	position int32 // in its block; only a hint, since any order within a round ends the same
	queued   bool
}

type blockHistory struct {
	stage, order int32
	reached      round
	taken        [2]round // by successor
	succs        [2]ir.BlockID
}

// follow keeps the rounds of the edges that are still there, in any order.
func (h *blockHistory) follow(succs []ir.BlockID) {
	old := *h
	h.taken = [2]round{never, never}
	for slot, succ := range succs {
		for i := range old.succs {
			if old.succs[i] == succ {
				h.taken[slot] = min(h.taken[slot], old.taken[i])
			}
		}
	}
	copy(h.succs[:], succs)
}

// A moment is the round in which a task looks at its inputs. It finds the next
// round in which any of them changes, since the task must then look again.
type moment struct {
	now, next round
	cyclic    bool // an input has just risen against the order
}

// past reports whether round r has come.
func (m *moment) past(r round) bool {
	if r > m.now {
		m.next = min(m.next, r)
	}
	return r <= m.now
}

func (s *Incremental[T]) replay(ctx context.Context) {
	for steps := 1; s.err == nil; steps++ {
		n, found := s.nextTask()
		if !found {
			return
		}
		m := moment{now: s.round(), next: never}
		if n < 0 {
			s.replayBlock(ir.BlockID(^n), &m)
			s.scheduleBlock(ir.BlockID(^n), m.next)
			continue
		}
		in := s.fn.Instr(ir.Value(n))
		if in.Op().IsTerminator() {
			s.replayBranch(in, &m)
		} else if in.Kind() != ir.KindVoid {
			s.replayValue(in, &m)
		}
		s.scheduleValue(in, m.next)
		if steps%rules.PollEvery == 0 && s.err == nil {
			s.err = ctx.Err()
		}
	}
}

// arrival returns when something that happens in one block at round r shows in
// another. An edge, or the operand of a phi, may lead from a block to itself.
func (s *Incremental[T]) arrival(r round, from, to ir.BlockID, isEdge bool) round {
	source, target := &s.blocks[from], &s.blocks[to]
	switch {
	case r == never || from == to && !isEdge:
		return r
	case source.stage != target.stage:
		return 0
	case source.order >= target.order:
		return r + 1
	}
	return r
}

// entered returns when control first comes to a block from a predecessor.
func (s *Incremental[T]) entered(from, to ir.BlockID) round {
	return s.arrival(s.blocks[from].taken[slices.Index(s.fn.Succs(from), to)], from, to, true)
}

// settle makes a record of when something first holds agree with whether it
// holds now, and reports whether that changed it.
func (m *moment) settle(since *round, holds bool) bool {
	switch {
	case holds == m.past(*since):
		return false
	case holds:
		*since = m.now
	default:
		*since = never
	}
	return true
}

func (s *Incremental[T]) replayBlock(b ir.BlockID, m *moment) {
	reached := b == ir.Entry
	for _, pred := range s.fn.Preds(b) {
		reached = m.past(s.entered(pred, b)) || reached
	}
	if m.settle(&s.blocks[b].reached, reached) {
		s.executable[b] = reached
		for in := range s.fn.Code(b) {
			s.scheduleValue(in, m.now)
		}
	}
}

func (s *Incremental[T]) replayBranch(in ir.Instr, m *moment) {
	b := in.Block()
	reached := m.past(s.blocks[b].reached)
	ways := [2]bool{reached, reached}
	if reached && in.Op() == ir.OpIf {
		ways[0], ways[1] = s.eval.Decide(s.operand(in, in.Args()[0], m))
	}
	for slot, succ := range s.fn.Succs(b) {
		taken := &s.blocks[b].taken[slot]
		s.blocks[b].succs[slot] = succ
		if ways[slot] && *taken != never && !m.past(*taken) {
			continue
		}
		if m.settle(taken, ways[slot]) {
			s.scheduleEntry(succ, s.arrival(m.now, b, succ, true))
		}
	}
}

// operand returns the fact about v that user sees now, and whether it is above bottom.
func (s *Incremental[T]) operand(user ir.Instr, v ir.Value, m *moment) (T, bool) {
	steps, from := s.values[v].steps, s.fn.Instr(v).Block()
	for i := len(steps) - 1; i >= 0; i-- {
		if at := s.arrival(steps[i].round, from, user.Block(), user.Op() == ir.OpPhi); m.past(at) {
			m.cyclic = m.cyclic || at == m.now && at > steps[i].round
			return steps[i].fact, true
		}
	}
	return s.eval.Bottom, false
}

// evaluate applies the rule of in to its operands as they are now.
func (s *Incremental[T]) evaluate(in ir.Instr, m *moment) (fact T, live bool) {
	b, rule := in.Block(), flow.RuleOf(in)
	if !m.past(s.blocks[b].reached) {
		return fact, false
	}
	s.args = s.args[:0]
	for i, v := range in.Args() {
		if in.Op() == ir.OpPhi && !m.past(s.entered(s.fn.Preds(b)[i], b)) {
			continue
		}
		switch arg, found := s.operand(in, v, m); {
		case !found && rule != flow.RuleJoin:
			return fact, false
		case !found:
		case rule != flow.RuleJoin:
			s.args = append(s.args, arg)
		case live:
			fact = s.eval.Join(fact, arg)
		default:
			fact, live = arg, true
		}
	}
	if rule == flow.RuleJoin {
		return fact, live
	}
	return s.eval.Apply(rule, in, s.args)
}

func (s *Incremental[T]) replayValue(in ir.Instr, m *moment) {
	value := &s.values[in.Value()]
	earlier := len(value.steps)
	for earlier > 0 && value.steps[earlier-1].round >= m.now {
		earlier--
		m.past(value.steps[earlier].round)
	}
	rose := earlier < len(value.steps) && value.steps[earlier].round == m.now

	fact, rises := s.evaluate(in, m)
	next := step[T]{fact: fact}
	if rises && earlier > 0 {
		next = value.steps[earlier-1]
		if rises = s.eval.Raise(&next.fact, fact, &next.history, m.cyclic); s.eval.Diverged(&next.history) {
			s.err = s.eval.DivergedAt(in)
		}
	}
	next.round = m.now
	switch {
	case !rises && !rose:
		return
	case rises && rose && s.eval.Analysis.Equal(next.fact, value.steps[earlier].fact):
		value.steps[earlier].history = next.history
		return
	}

	// From here on the old history is void.
	if value.steps == nil && len(s.spare) > 0 {
		value.steps, s.spare = s.spare[:0:1], s.spare[1:]
	}
	if value.steps = value.steps[:earlier]; rises {
		value.steps = append(value.steps, next)
	}
	if s.facts[in.Value()] = s.eval.Bottom; len(value.steps) > 0 {
		s.facts[in.Value()] = value.steps[len(value.steps)-1].fact
	}
	for use := range s.uses.Uses(in.Value()) {
		user := s.fn.Instr(use.User)
		seen := s.arrival(m.now, in.Block(), user.Block(), user.Op() == ir.OpPhi)
		s.scheduleValue(user, max(seen, s.blocks[user.Block()].reached))
	}
}
