package tool

import (
	"context"
	"slices"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/explain"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/running"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/ir"
)

// An Operation is an instruction that may run. In a [Backward] tool its facts are
// needs. The trace of a finding explains the last fact that its rule asked for, in
// at most 100 steps.
type Operation[T any] struct {
	ir.Instr
	asker *asker[T]
}

// An asker gives a rule its facts, and remembers the last.
type asker[T any] struct {
	fact func(ir.Instr) T
	last ir.Instr
}

// Fact returns the fact about the instruction's value.
func (op Operation[T]) Fact() T { return op.about(op.Instr) }

// Operand returns the fact about the value of operand i, or of argument i of a
// call, counted as in [flow.Call.Args].
func (op Operation[T]) Operand(i int) T { return op.about(flow.Operands(op.Instr)[i]) }

func (op Operation[T]) about(in ir.Instr) T {
	op.asker.last = in
	return op.asker.fact(in)
}

// Calls reports whether the instruction calls one of some functions, which are
// spelled "os.Getenv", "(*os.File).Close" or "(io.Reader).Read".
func (op Operation[T]) Calls(names ...string) bool {
	call, isCall := flow.CallOf(op.Instr)
	return isCall && slices.Contains(names, call.Name())
}

// eachRunning passes visit the result for each function of the targets that the
// user wrote, but for the closures that are never made.
func eachRunning[T any](ctx context.Context, prog *sparseflow.Program, solver flow.Solver[T], visit func(flow.Result[T]) error) error {
	return errlist.Join(running.Solve(ctx, prog.Funcs(), solver, visit), ctx.Err())
}

// mayRun reports whether an instruction is one of the source that may be reached, with all its operands.
func mayRun[T any](r flow.Result[T], in ir.Instr) bool {
	neverComputed := func(v ir.Value) bool { return r.Analysis.Equal(r.Fact(v), r.Analysis.Bottom()) }
	return r.Executable[in.Block()] && in.Op() != ir.OpPhi && in.Op() != ir.OpAssume && !slices.ContainsFunc(in.Args(), neverComputed)
}

// judge applies rules to one instruction. Trace explains the fact of another.
func judge[T any](rules []Rule[Operation[T]], in ir.Instr, fact func(ir.Instr) T, trace func(ir.Instr) []check.Place) (found []check.Finding) {
	for i := range rules {
		asked := &asker[T]{fact: fact}
		found = append(found, apply(rules[i:i+1], Operation[T]{in, asked}, func() check.Finding {
			if asked.last.Func() == nil {
				return findingAt(in, nil)
			}
			return findingAt(in, trace(asked.last))
		})...)
	}
	return found
}

// maxChain keeps the cost linear where each of many findings rests on the one before.
const maxChain = 100

// chain follows the first reason of each step, to a cause or once round a loop.
func chain(step *explain.Step, verb string) (places []check.Place) {
	seen := map[*explain.Step]bool{}
	for step != nil && len(seen) < maxChain {
		seen[step] = true
		if step.Position.IsValid() {
			place := check.Place{Position: step.Position, Message: step.Text(verb)}
			if fn := step.At.Func(); fn != nil {
				place.Func = fn.Name()
			}
			places = append(places, place)
		}
		reasons := step.Because
		step = nil
		if i := slices.IndexFunc(reasons, func(reason *explain.Step) bool { return !seen[reason] }); i >= 0 {
			step = reasons[i]
		}
	}
	return places
}
