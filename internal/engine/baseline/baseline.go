// Package baseline is the dense solver for whole programs, which checks the sparse one.
package baseline

import (
	"context"
	"slices"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/equations"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/internal/engine/reuse"
	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// Solve analyses a whole program, and returns a result for each of the
// system's instances. It carries the state of every variable and every cell
// through every instruction, and solves a function afresh whenever something
// that it read has risen. So it takes from the system what each instruction does,
// but never which write reaches which read. It widens, and does not narrow.
func Solve[T any](ctx context.Context, a flow.Analysis[T], system *equations.System, opts flow.Options) (results []flow.Result[T], work flow.Work, err error) {
	p := &program[T]{eval: rules.New(a, opts), options: opts, system: system, model: system.Memory, terms: map[memory.Term]*quantity[T]{}, readings: map[reading[T]]bool{}}
	defer func() {
		if value := recover(); value != nil {
			results, err = nil, rules.Panicked(p.current, value)
		}
	}()
	p.eval.Start()
	p.start()
	for p.settle(); len(p.dirty) > 0 && p.err == nil; p.settle() {
		next := p.dirty[0]
		p.dirty, next.queued = p.dirty[1:], false
		if p.err = ctx.Err(); p.err == nil {
			p.sweep(next)
		}
	}
	if p.err != nil {
		return nil, flow.Work{}, p.err
	}
	for i := range p.instances {
		inst := &p.instances[i]
		facts := make([]T, len(inst.values))
		for v := range facts {
			facts[v] = inst.values[v].fact
		}
		results = append(results, flow.Result[T]{Func: inst.fn, Analysis: a, Facts: facts, Executable: inst.executable})
	}
	return results, p.eval.Work, nil
}

type program[T any] struct {
	eval      rules.Evaluator[T]
	options   flow.Options
	system    *equations.System
	model     *memory.Model
	instances []instance[T]
	terms     map[memory.Term]*quantity[T]
	readings  map[reading[T]]bool
	dirty     []*instance[T]
	stale     []*quantity[T]
	current   *ir.Func
	err       error
}

type instance[T any] struct {
	id         pointer.InstanceID
	fn         *ir.Func
	values     []quantity[T]
	redefined  []*quantity[T] // by value: what takes the place of Transfer, if anything
	revisions  map[ir.Value]equations.Revision
	onEdges    map[equations.PhiOperand]equations.Revision
	halted     []bool // by value: it follows a call that never returns
	executable []bool
	taken      [][2]bool                     // by block and successor
	waiting    map[ir.BlockID][]*quantity[T] // on a block, or on an edge out of it
	watching   map[ir.BlockID][]*instance[T] // the same, for a gate of a revision
	callees    map[ir.BlockID][]*instance[T]
	cells      []memory.Cell
	slots      map[memory.Cell]int // in cells
	probes     map[ir.Value][]probe[T]
	entered    bool
	queued     bool
}

type reading[T any] struct {
	reader *instance[T]
	of     *quantity[T]
}

// probe records what a cell holds before some instruction.
type probe[T any] struct {
	cell int
	into *quantity[T]
}

// quantity is the fact of a value or of a term.
type quantity[T any] struct {
	fact    T
	history rules.History
	queued  bool
	users   []*quantity[T]
	readers []*instance[T]
	defined *definition[T]
}

type definition[T any] struct {
	memory.Equation
	inputs []*quantity[T] // nil until it is first evaluated
}

func (p *program[T]) start() {
	p.instances = make([]instance[T], len(p.model.Instances()))
	for i, of := range p.model.Instances() {
		p.instances[i] = instance[T]{
			id: pointer.InstanceID(i), fn: of.Func,
			values:     reuse.Filled(nil, of.Func.NumValues(), quantity[T]{fact: p.eval.Bottom}),
			redefined:  make([]*quantity[T], of.Func.NumValues()),
			executable: make([]bool, of.Func.Len()), taken: make([][2]bool, of.Func.Len()),
			waiting: map[ir.BlockID][]*quantity[T]{}, callees: map[ir.BlockID][]*instance[T]{},
			slots: map[memory.Cell]int{}, probes: map[ir.Value][]probe[T]{},
		}
		p.addRevisions(&p.instances[i])
		p.eval.Work.Values += of.Func.NumValues()
	}
	for i := range p.instances {
		callee := &p.instances[i]
		for _, call := range p.model.Callers(callee.id) {
			if caller, b := &p.instances[call.Instance], p.model.Instr(call).Block(); !caller.halted[call.Value] {
				caller.callees[b] = append(caller.callees[b], callee)
			}
		}
		for in := range callee.fn.Instrs() {
			at := memory.Site{Instance: callee.id, Value: in.Value()}
			if inputs, redefined := p.model.Definition(at); redefined {
				callee.redefined[at.Value] = p.define(memory.Equation{At: at, Inputs: inputs})
			}
		}
		if p.model.IsRoot(callee.id) {
			p.enter(callee)
		}
	}
}

func (p *program[T]) enter(inst *instance[T]) {
	if !inst.entered {
		inst.entered = true
		p.schedule(inst)
	}
}

func (p *program[T]) schedule(inst *instance[T]) {
	if !inst.queued {
		inst.queued = true
		p.dirty = append(p.dirty, inst)
	}
}

func (p *program[T]) invalidate(qs []*quantity[T]) {
	for _, q := range qs {
		if !q.queued {
			q.queued = true
			p.stale = append(p.stale, q)
		}
	}
}

func (p *program[T]) define(e memory.Equation) *quantity[T] {
	q := &quantity[T]{fact: p.eval.Bottom, defined: &definition[T]{Equation: e}}
	p.invalidate([]*quantity[T]{q})
	return q
}

// quantity returns that of a term, and starts to keep it if it is new.
func (p *program[T]) quantity(t memory.Term) *quantity[T] {
	if at, isValue := t.Value(); isValue {
		return &p.instances[at.Instance].values[at.Value]
	}
	q := p.terms[t]
	if q != nil {
		return q
	}
	p.eval.Work.Values++
	cell, before, isState := t.State()
	if !isState {
		p.terms[t] = p.define(p.model.Equation(t))
		return p.terms[t]
	}
	q = &quantity[T]{fact: p.eval.Bottom}
	p.terms[t] = q
	inst := &p.instances[cell.Instance()]
	slot, known := inst.slots[cell]
	if !known {
		slot = len(inst.cells)
		inst.slots[cell], inst.cells = slot, append(inst.cells, cell)
	}
	inst.probes[before] = append(inst.probes[before], probe[T]{slot, q})
	if inst.entered {
		p.schedule(inst)
	}
	return q
}

func (p *program[T]) read(reader *instance[T], t memory.Term) T {
	return p.watch(reader, p.quantity(t))
}

// watch returns a fact, and sweeps reader again if it rises later.
func (p *program[T]) watch(reader *instance[T], q *quantity[T]) T {
	p.settle()
	if r := (reading[T]{reader, q}); !p.readings[r] {
		p.readings[r], q.readers = true, append(q.readers, reader)
	}
	return q.fact
}

func (p *program[T]) raise(q *quantity[T], fact T, in ir.Instr) {
	if p.eval.IsBottom(fact) || !p.eval.Raise(&q.fact, fact, &q.history, false) {
		return
	}
	if p.err == nil && p.eval.Diverged(&q.history) {
		p.err = p.eval.DivergedAt(in)
	}
	p.invalidate(q.users)
	for _, reader := range q.readers {
		p.schedule(reader)
	}
}

// settle brings every term up to date with the values and cells.
func (p *program[T]) settle() {
	for len(p.stale) > 0 && p.err == nil {
		q := p.stale[0]
		p.stale, q.queued = p.stale[1:], false
		if q.defined.inputs == nil {
			p.subscribe(q)
		}
		p.raise(q, p.evaluate(q.defined), ir.Instr{})
	}
}

func (p *program[T]) subscribe(q *quantity[T]) {
	d := q.defined
	await := func(i pointer.InstanceID, b ir.BlockID) {
		p.instances[i].waiting[b] = append(p.instances[i].waiting[b], q)
	}
	d.inputs = make([]*quantity[T], len(d.Inputs))
	for k, input := range d.Inputs {
		d.inputs[k] = p.quantity(input.Term)
		d.inputs[k].users = append(d.inputs[k].users, q)
		if input.Gate != memory.Everywhere {
			await(input.Gate.Instance, p.model.Instr(input.Gate).Block())
		}
	}
	if d.At == memory.Everywhere {
		return
	}
	at := p.model.Instr(d.At)
	await(d.At.Instance, at.Block())
	if d.Form == memory.Phi {
		for _, pred := range at.Func().Preds(at.Block()) {
			await(d.At.Instance, pred)
		}
	}
}

func (p *program[T]) runs(at memory.Site) bool {
	if at == memory.Everywhere {
		return true
	}
	inst := &p.instances[at.Instance]
	return inst.executable[inst.fn.Instr(at.Value).Block()] && !inst.halted[at.Value]
}

// opened tells those who wait that a block may run, or that an edge out of it may be taken.
func (p *program[T]) opened(inst *instance[T], b ir.BlockID) {
	p.invalidate(inst.waiting[b])
	for _, watcher := range inst.watching[b] {
		p.schedule(watcher)
	}
}

func (p *program[T]) evaluate(d *definition[T]) T {
	fact := p.eval.Bottom
	if !p.runs(d.At) {
		return fact
	}
	if d.Form == memory.Cross {
		return p.applyHook(*d.Crossing, []T{d.inputs[0].fact})
	}
	if d.Form == memory.Transfer {
		args := make([]T, len(d.inputs))
		for k, input := range d.inputs {
			args[k] = input.fact
		}
		return p.apply(flow.RuleTransfer, d.Instr, args)
	}
	for k, input := range d.inputs {
		counts := p.runs(d.Inputs[k].Gate)
		if d.Form == memory.Phi {
			inst, b := &p.instances[d.At.Instance], p.model.Instr(d.At).Block()
			pred := inst.fn.Preds(b)[k]
			counts = inst.taken[pred][slices.Index(inst.fn.Succs(pred), b)]
		}
		if counts {
			fact = p.eval.Join(fact, input.fact)
		}
	}
	return fact
}

func (p *program[T]) apply(rule flow.Rule, in ir.Instr, args []T) T {
	if slices.ContainsFunc(args, p.eval.IsBottom) {
		return p.eval.Bottom
	}
	fact, _ := p.eval.Apply(rule, in, args)
	return fact
}
