package sparse

import (
	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/ir"
)

// An agenda holds the tasks of an [Incremental] by stage, then round, then
// place in the code. A task's node is a Value, or the complement of a BlockID.
type agenda struct {
	epoch rank  // the stage and round at hand
	now   queue // its tasks, by place
	later queue // the others, by epoch
}

func epochOf(stage int32, r round) rank { return rank(stage)<<32 | rank(r) }

func (a *agenda) reset() { a.epoch, a.now, a.later = epochOf(-1, 0), a.now[:0], a.later[:0] }

func (a *agenda) round() round { return round(a.epoch) }

func (s *Incremental[T]) scheduleValue(in ir.Instr, r round) {
	s.schedule(defuse.NodeID(in.Value()), in.Block(), r)
}

func (s *Incremental[T]) scheduleBlock(b ir.BlockID, r round) { s.schedule(^defuse.NodeID(b), b, r) }

// scheduleEntry schedules all that depends on the edges into b.
func (s *Incremental[T]) scheduleEntry(b ir.BlockID, r round) {
	s.scheduleBlock(b, r)
	for phi := range s.fn.Phis(b) {
		s.scheduleValue(phi, r)
	}
}

func (s *Incremental[T]) schedule(n defuse.NodeID, b ir.BlockID, r round) {
	switch epoch := epochOf(s.blocks[b].stage, r); {
	case r == never:
	case epoch == s.epoch:
		s.scheduleNow(n)
	default:
		s.later.push(task{epoch, n})
	}
}

func (s *Incremental[T]) scheduleNow(n defuse.NodeID) {
	if n < 0 {
		s.now.push(task{rankOf(defuse.BlockID(s.blocks[^n].order), 0), n})
	} else if value := &s.values[n]; !value.queued {
		value.queued = true
		order := s.blocks[s.fn.Instr(ir.Value(n)).Block()].order
		s.now.push(task{rankOf(defuse.BlockID(order), value.position+1), n})
	}
}

// nextTask moves on to the next epoch if this one is done.
func (s *Incremental[T]) nextTask() (defuse.NodeID, bool) {
	if len(s.now) == 0 {
		if len(s.later) == 0 {
			return 0, false
		}
		for s.epoch = s.later[0].rank; len(s.later) > 0 && s.later[0].rank == s.epoch; {
			s.scheduleNow(s.later.pop().node)
		}
	}
	t := s.now.pop()
	for len(s.now) > 0 && s.now[0] == t {
		s.now.pop()
	}
	if t.node >= 0 {
		s.values[t.node].queued = false
	}
	return t.node, true
}
