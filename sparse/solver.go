// Package sparse solves an analysis along def-use edges.
//
// It is the algorithm of Wegman and Zadeck ("Constant propagation with
// conditional branches", 1991), for any lattice: facts start at bottom and
// blocks start unreachable, and each rises only as far as the other forces it.
// A value has one fact, and a change reaches only its uses, so the cost is the
// number of def-use edges times the height of the lattice.
package sparse

import (
	"context"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/reuse"
	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/ir"
)

// Solver is the sparse [flow.Solver]. It stops allocating once it has met its
// largest graph.
type Solver[T any] struct {
	// Observer, if not nil, hears of each step.
	Observer func(flow.Event[T])

	eval rules.Evaluator[T]
	link func(*defuse.Graph, *ir.Func) error // builds own
	own  defuse.Graph                        // of the function given to Solve
	g    *defuse.Graph

	facts      []T // by node
	nodes      []nodeState
	executable []bool // by block
	taken      []bool // by edge
	queue      queue
	args       []T
	current    defuse.NodeID // for the report of a panic
	steps      int
	err        error

	descent
}

type nodeState struct {
	history  rules.History
	position int32 // in its block, from 1; 0 until the node is first evaluated
	live     bool  // its fact is above bottom
	queued   bool
	awaited  bool // a user was evaluated before it
	cyclic   bool // it was queued by an operand of no lower rank
}

// New returns a solver for a.
func New[T any](a flow.Analysis[T], opts flow.Options) *Solver[T] {
	return &Solver[T]{eval: rules.New(a, opts), link: linkSSA}
}

func linkSSA(g *defuse.Graph, fn *ir.Func) error {
	if err := rules.RequireSSA(fn); err != nil {
		return err
	}
	g.SetFunc(fn)
	return nil
}

// NewReaching returns the baseline that does without SSA form: its Solve takes
// the edges from [defuse.Reaching]. These cannot tell along which branch a
// definition arrives, so it may be less precise, unless [flow.Options.AllEdges] is set.
func NewReaching[T any](a flow.Analysis[T], opts flow.Options) *Solver[T] {
	reaching := &defuse.Reaching{Options: opts}
	return &Solver[T]{eval: rules.New(a, opts), link: reaching.Link}
}

// Solve runs a on one function in SSA form, with the default options.
func Solve[T any](ctx context.Context, a flow.Analysis[T], fn *ir.Func) (flow.Result[T], error) {
	return New(a, flow.Options{}).Solve(ctx, fn)
}

// Solve analyses one function. The result is valid until the solver's next run.
func (s *Solver[T]) Solve(ctx context.Context, fn *ir.Func) (flow.Result[T], error) {
	if err := s.eval.Ready(fn); err != nil {
		return flow.Result[T]{}, err
	}
	if err := s.link(&s.own, fn); err != nil {
		return flow.Result[T]{}, err
	}
	if s.eval.Wants.HasLocalHooks() {
		s.own.AddHooks(s.own.Instances[0], s.eval.Wants.LocalHook)
	}
	solution, err := s.SolveGraph(ctx, &s.own)
	if err != nil {
		return flow.Result[T]{}, err
	}
	result := solution.Result(s.own.Instances[0])
	result.Work = solution.Work
	return result, nil
}

// Solution holds the facts for a whole graph.
type Solution[T any] struct {
	Analysis   flow.Analysis[T]
	Facts      []T    // by defuse.NodeID
	Executable []bool // by defuse.BlockID
	Taken      []bool // by defuse.EdgeID: whether the edge is executable
	Work       flow.Work
}

// Result returns a view of one function's part of the solution. Its Work is zero.
func (s Solution[T]) Result(inst defuse.Instance) flow.Result[T] {
	return flow.Result[T]{
		Func:       inst.Func,
		Analysis:   s.Analysis,
		Facts:      s.Facts[inst.FirstNode:][:inst.Func.NumValues()],
		Executable: s.Executable[inst.FirstBlock:][:inst.Func.Len()],
	}
}

// SolveGraph analyses any graph, which it only reads. The solution is valid
// until the solver's next run.
func (s *Solver[T]) SolveGraph(ctx context.Context, g *defuse.Graph) (_ Solution[T], err error) {
	if err := ctx.Err(); err != nil {
		return Solution[T]{}, err
	}
	defer func() {
		if value := recover(); value != nil {
			err = rules.Panicked(s.currentFunc(), value)
		}
	}()
	s.reset(g)
	for _, root := range g.Roots {
		s.reach(root)
	}
	s.ascend(ctx)
	if len(s.widened) > 0 && s.eval.Narrows() {
		s.descend(ctx)
	}
	if s.err != nil {
		return Solution[T]{}, s.err
	}
	return Solution[T]{s.eval.Analysis, s.facts, s.executable, s.taken, s.eval.Work}, nil
}

func (s *Solver[T]) reset(g *defuse.Graph) {
	s.g, s.current, s.err, s.queue, s.widened = g, defuse.None, nil, s.queue[:0], s.widened[:0]
	s.eval.Start()
	s.eval.Work.Edges, s.eval.Work.Values = g.NumUses(), len(g.Nodes)
	s.facts = reuse.Filled(s.facts, len(g.Nodes), s.eval.Bottom)
	s.nodes = reuse.Zeroed(s.nodes, len(g.Nodes))
	s.executable = reuse.Zeroed(s.executable, len(g.Blocks))
	s.taken = reuse.Zeroed(s.taken, len(g.Edges))
}

func (s *Solver[T]) currentFunc() *ir.Func {
	if s.current != defuse.None {
		return s.g.Instr(s.current).Func()
	}
	if len(s.g.Instances) == 1 {
		return s.g.Instances[0].Func
	}
	return nil
}

// busy reports whether there is a task to take.
func (s *Solver[T]) busy(ctx context.Context) bool {
	if s.steps++; s.steps%rules.PollEvery == 0 && s.err == nil {
		s.err = ctx.Err()
	}
	return len(s.queue) > 0 && s.err == nil
}

// observe is only a test, so that it is inlined.
func (s *Solver[T]) observe(kind flow.EventKind, b defuse.BlockID, n defuse.NodeID) {
	if s.Observer != nil {
		s.tell(kind, b, n)
	}
}

func (s *Solver[T]) tell(kind flow.EventKind, b defuse.BlockID, n defuse.NodeID) {
	event := flow.Event[T]{Kind: kind, Block: int32(b), Node: int32(n), Work: s.eval.Work}
	if n != defuse.None {
		if s.g.Nodes[n].Rule == flow.RuleNone {
			return
		}
		event.Block, event.Fact = int32(s.g.Nodes[n].Block), s.facts[n]
	}
	s.Observer(event)
}
