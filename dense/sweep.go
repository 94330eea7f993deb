package dense

import (
	"context"
	"slices"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/ir"
)

// ascend sweeps the dirty blocks in reverse postorder until there are none.
func (s *Solver[T]) ascend(ctx context.Context) {
	s.merge(ir.Entry, false)
	for s.pending > 0 {
		for _, b := range slices.Backward(s.dfs.Postorder()) {
			block := &s.blocks[b]
			if !block.dirty {
				continue
			}
			if s.stopped(ctx) {
				return
			}
			block.dirty = false
			s.pending--
			for slot, open := range s.run(b, block.visited) {
				if open {
					succ := s.fn.Succs(b)[slot]
					s.merge(succ, s.blocks[succ].rank <= block.rank)
				}
			}
			block.visited = true
		}
	}
}

func (s *Solver[T]) soil(b ir.BlockID) {
	if !s.blocks[b].dirty {
		s.blocks[b].dirty = true
		s.pending++
		s.observe(flow.Queued, b, ir.NoValue)
	}
}

// merge joins the current state into that at the start of b.
func (s *Solver[T]) merge(b ir.BlockID, cyclic bool) {
	entry, block := s.row(s.entries, b), &s.blocks[b]
	if !s.executable[b] {
		s.executable[b] = true
		copy(entry, s.state)
		s.soil(b)
		return
	}
	before := block.history
	for i, fact := range s.state {
		if s.eval.Analysis.Equal(entry[i], fact) {
			continue
		}
		history := before
		history.Widened = block.history.Widened
		if s.eval.Raise(&entry[i], fact, &history, cyclic) {
			block.history = history
			s.soil(b)
		}
	}
	s.widened = s.widened || block.history.Widened
}

// run carries the state through b, and reports which successors it can reach.
// With again, the facts of its values may only rise.
func (s *Solver[T]) run(b ir.BlockID, again bool) (open [2]bool) {
	s.observe(flow.Started, b, ir.NoValue)
	copy(s.state, s.row(s.entries, b))
	for slot := range s.fn.Succs(b) {
		open[slot] = true
	}
	for in := range s.fn.Code(b) {
		rule, v := flow.RuleOf(in), in.Value()
		if rule == flow.RuleNone || in.Op() == ir.OpPhi {
			continue
		}
		if !s.blocks[b].visited && in.Op() != ir.OpGet {
			s.watchOperands(in)
		}
		if rule == flow.RuleBranch {
			cond := in.Args()[0]
			open[0], open[1] = s.eval.Decide(s.facts[cond], s.values[cond].live)
			s.observe(flow.Evaluated, b, v)
			continue
		}
		switch fact, live := s.evaluate(rule, in); {
		case !again:
			s.facts[v], s.values[v].live = fact, live
		case live:
			s.raise(in, fact)
		}
		s.observe(flow.Evaluated, b, v)
		if variable := in.Defines(); variable != ir.NoVar && s.slots[variable] != none {
			s.state[s.slots[variable]] = s.facts[v]
		}
	}
	return open
}

func (s *Solver[T]) evaluate(rule flow.Rule, in ir.Instr) (fact T, live bool) {
	if in.Op() == ir.OpGet {
		slot := s.slots[in.Var()]
		if slot == none { // SSA form has made these loads
			return s.eval.Top, true
		}
		return s.state[slot], !s.eval.IsBottom(s.state[slot])
	}
	if rule == flow.RuleJoin {
		return s.facts[in.Args()[0]], s.values[in.Args()[0]].live
	}
	s.args = s.args[:0]
	for _, arg := range in.Args() {
		if !s.values[arg].live {
			return s.eval.Bottom, false
		}
		s.args = append(s.args, s.facts[arg])
	}
	fact, live = s.eval.Apply(rule, in, s.args)
	if live && s.eval.Wants.HasLocalHooks() {
		return s.revise(in, fact)
	}
	return fact, live
}

// revise lets the analysis model a call or seed a source.
func (s *Solver[T]) revise(in ir.Instr, found T) (fact T, live bool) {
	hook, operands := s.eval.Wants.LocalHook(in)
	if hook == nil {
		return found, true
	}
	s.args = append(s.args[:0], found)
	for _, operand := range operands {
		if !s.values[operand.Value()].live {
			return s.eval.Bottom, false
		}
		s.args = append(s.args, s.facts[operand.Value()])
	}
	return s.eval.ApplyHook(hook, s.args)
}

func (s *Solver[T]) watchOperands(in ir.Instr) {
	for _, arg := range in.Args() {
		s.watch(in.Block(), arg)
	}
	if s.eval.Wants.HasLocalHooks() {
		_, operands := s.eval.Wants.LocalHook(in)
		for _, operand := range operands {
			s.watch(in.Block(), operand.Value())
		}
	}
}

func (s *Solver[T]) watch(user ir.BlockID, v ir.Value) {
	if s.fn.Instr(v).Block() != user {
		s.watchers = append(s.watchers, watcher{user, s.values[v].watcher})
		s.values[v].watcher = int32(len(s.watchers))
	}
}

// raise joins a fact above bottom into that of a value.
func (s *Solver[T]) raise(in ir.Instr, fact T) {
	old, value := &s.facts[in.Value()], &s.values[in.Value()]
	if s.eval.Analysis.Equal(*old, fact) || !s.eval.Raise(old, fact, &value.history, false) {
		return
	}
	value.live = true
	for w := value.watcher; w != 0; w = s.watchers[w-1].next {
		s.soil(s.watchers[w-1].block)
	}
	if s.err == nil && s.eval.Diverged(&value.history) {
		s.err = s.eval.DivergedAt(in)
	}
}

// descend wins back what widening gave away. Each block is lowered to the join
// of what its predecessors sent since its last turn; a first sweep only sends.
func (s *Solver[T]) descend(ctx context.Context) {
	s.arrived = s.table(s.arrived)
	for round := range rules.NarrowRounds + 1 {
		changed := round == 0
		for _, b := range slices.Backward(s.dfs.Postorder()) {
			if s.stopped(ctx) {
				return
			}
			if round > 0 && b != ir.Entry && s.executable[b] {
				changed = s.lower(b) || changed
			}
			s.blocks[b].arrived = false
			if !s.executable[b] {
				continue
			}
			for slot, open := range s.run(b, false) {
				if open {
					s.send(s.fn.Succs(b)[slot])
				}
			}
		}
		if !changed {
			return
		}
	}
}

func (s *Solver[T]) send(to ir.BlockID) {
	arrived := s.row(s.arrived, to)
	if !s.blocks[to].arrived {
		s.blocks[to].arrived = true
		copy(arrived, s.state)
		return
	}
	for i, fact := range s.state {
		arrived[i] = s.eval.Join(arrived[i], fact)
	}
}

// lower brings the state at the start of b down, and reports whether it changed.
func (s *Solver[T]) lower(b ir.BlockID) (changed bool) {
	if !s.blocks[b].arrived {
		s.executable[b] = false
		for in := range s.fn.Code(b) {
			s.facts[in.Value()], s.values[in.Value()].live = s.eval.Bottom, false
			s.observe(flow.Evaluated, b, in.Value())
		}
		return true
	}
	entry := s.row(s.entries, b)
	for i, fact := range s.row(s.arrived, b) {
		changed = s.eval.Lower(&entry[i], fact, s.blocks[b].history.Widened) || changed
	}
	return changed
}
