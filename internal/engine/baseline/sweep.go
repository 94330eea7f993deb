package baseline

import (
	"slices"
	"unsafe"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/internal/engine/reuse"
	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/ir"
)

// sweeper solves one instance of a program, given the facts of all the rest.
// A state holds the function's variables, and then its cells.
type sweeper[T any] struct {
	*program[T]
	inst      *instance[T]
	cells     []memory.Cell
	roots     []ir.Value // by cell: where it comes into scope
	origins   []memory.Term
	entries   [][]T // by block; nil until it is reached
	histories [][]rules.History
	pending   []bool
}

func (p *program[T]) sweep(inst *instance[T]) {
	fn := inst.fn
	p.current = fn
	s := sweeper[T]{
		program: p, inst: inst, cells: inst.cells,
		entries: make([][]T, fn.Len()), histories: make([][]rules.History, fn.Len()), pending: make([]bool, fn.Len()),
	}
	width := len(fn.Vars()) + len(s.cells)
	if p.err = rules.CheckSize(p.options, fn, "a state for each block", int64(fn.Len())*int64(width)*int64(unsafe.Sizeof(p.eval.Bottom))); p.err != nil {
		return
	}
	state := reuse.Filled(nil, width, p.eval.Bottom)
	for k, cell := range s.cells {
		root, origin := p.model.Origin(cell)
		s.roots, s.origins = append(s.roots, root), append(s.origins, origin)
		if root == ir.NoValue {
			state[len(fn.Vars())+k] = p.read(inst, origin)
		}
	}
	s.arrive(ir.Entry, state, false)
	for b := 0; b >= 0 && p.err == nil; b = slices.Index(s.pending, true) {
		s.pending[b] = false
		s.visit(ir.BlockID(b), append(state[:0], s.entries[b]...))
	}
}

// arrive joins a state into that at the start of b.
func (s *sweeper[T]) arrive(b ir.BlockID, state []T, backwards bool) {
	s.eval.Work.Edges++
	if s.entries[b] == nil {
		s.entries[b], s.histories[b], s.pending[b] = append([]T{}, state...), make([]rules.History, len(state)), true
		return
	}
	for k, fact := range state {
		if !s.eval.Raise(&s.entries[b][k], fact, &s.histories[b][k], backwards) {
			continue
		}
		s.pending[b] = true
		if s.err == nil && s.eval.Diverged(&s.histories[b][k]) {
			s.err = s.eval.DivergedAt(s.inst.fn.Instr(s.inst.fn.First(b)))
		}
	}
}

func (s *sweeper[T]) visit(b ir.BlockID, state []T) {
	inst, fn := s.inst, s.inst.fn
	if !inst.executable[b] {
		inst.executable[b] = true
		s.opened(inst, b)
		for _, callee := range inst.callees[b] {
			s.enter(callee)
		}
	}
	cells := state[len(fn.Vars()):]
	for in := range fn.Code(b) {
		if inst.halted[in.Value()] {
			return
		}
		for _, probe := range inst.probes[in.Value()] {
			if probe.cell < len(cells) { // a newer one waits for the next sweep
				s.raise(probe.into, cells[probe.cell], in)
			}
		}
		if rule := flow.RuleOf(in); rule != flow.RuleNone && rule != flow.RuleBranch {
			value := &inst.values[in.Value()]
			s.raise(value, s.revise(inst.revisions[in.Value()], s.compute(in, rule, state)), in)
			if v := in.Defines(); v != ir.NoVar {
				state[v] = value.fact
			}
		}
		for k := range cells {
			cells[k] = s.change(k, in.Value(), cells[k])
		}
	}
	ways := [2]bool{true, true}
	if last := fn.Instr(fn.Last(b)); last.Op() == ir.OpIf {
		cond := s.operand(last, 0)
		ways[0], ways[1] = s.eval.Decide(cond, !s.eval.IsBottom(cond))
	}
	for slot, succ := range fn.Succs(b) {
		if !ways[slot] {
			continue
		}
		if !inst.taken[b][slot] {
			inst.taken[b][slot] = true
			s.opened(inst, b)
		}
		s.arrive(succ, s.along(b, succ, state), succ <= b)
	}
}

func (s *sweeper[T]) compute(in ir.Instr, rule flow.Rule, state []T) T {
	if q := s.inst.redefined[in.Value()]; q != nil {
		return s.watch(s.inst, q)
	}
	if in.Op() == ir.OpGet || in.Op() == ir.OpPhi { // a phi only shows the state to revisions
		return state[in.Var()]
	}
	args := make([]T, len(in.Args()))
	for k := range args {
		args[k] = s.operand(in, k)
	}
	if rule == flow.RuleJoin {
		return args[0]
	}
	return s.apply(rule, in, args)
}

// operand returns the fact of operand k. One from another block may be in no
// variable, and then no state shows that it has risen.
func (s *sweeper[T]) operand(in ir.Instr, k int) T {
	value := &s.inst.values[in.Args()[k]]
	if in.Arg(k).Block() != in.Block() {
		return s.watch(s.inst, value)
	}
	return value.fact
}

// change returns what cell k holds after an instruction.
func (s *sweeper[T]) change(k int, v ir.Value, fact T) T {
	if v == s.roots[k] {
		return s.read(s.inst, s.origins[k])
	}
	keeps, inputs := s.model.Effect(s.cells[k], v)
	if !keeps {
		fact = s.eval.Bottom
	}
	for _, input := range inputs {
		fact = s.eval.Join(fact, s.read(s.inst, input))
	}
	return fact
}
