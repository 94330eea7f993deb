package tool

import (
	"cmp"
	"context"
	"go/token"
	"slices"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/backward"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/explain"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/internal/frontend/position"
	"github.com/sparseflow/sparseflow/internal/ui/compare"
	"github.com/sparseflow/sparseflow/internal/ui/kit"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
	"github.com/sparseflow/sparseflow/sparse"
)

// Backward returns the tool of a backward analysis. It prints needs, and with
// rules it has findings too. A [flow.Formatter] says how to print a need.
//
// Under go vet, what exported functions need of their parameters goes on to the
// importers, on the terms that [Value] states.
func Backward[T any, A backward.Analysis[T]](name, summary string, analysis A, rules ...Rule[Operation[T]]) Tool {
	k, rules := newKit(name, summary, analysis, rules)
	n := needs[T]{analysis, rules}
	k.Wording = kit.Wording{Verb: "needs", Noun: "need", Place: "variable access", Lines: `It prints a line for each parameter, read and assignment of a variable of which
less than everything is needed, and for each run of statements that can never start.`}
	k.Explains = "Say which uses make a value needed"
	k.Facts, k.HasFact, k.Explain, k.Compare = n.facts, isAccess, n.explain, compare.Backward(n.analysis)
	if len(rules) > 0 {
		k.Find, k.Report = n.find, reportOnConstants
	} else {
		k.Lacks["report"] = name + " has no rules, and a page shows only the findings of a backward analysis: for its needs, use --format=source"
	}
	k.Lacks["verify"] = name + " is a backward analysis, whose needs no probe can see: flowtest.CheckBackward checks it against runs"
	return Tool{kit.Hold(k)}
}

type needs[T any] struct {
	analysis backward.Analysis[T]
	rules    []Rule[Operation[T]]
}

// constants says which code the engine takes to be executable.
func constants() flow.Solver[constprop.Fact] { return sparse.New(constprop.Analysis{}, flow.Options{}) }

func (n needs[T]) facts(ctx context.Context, prog *sparseflow.Program, _ sparseflow.Options) (*kit.Facts, error) {
	code, err := sparseflow.Collect(ctx, prog, constprop.Analysis{}, constants)
	facts := &kit.Facts{Unreachable: code.Unreachable, Packages: code.Packages, Funcs: code.Funcs}
	result, unsolved := backward.Analyze(ctx, prog.Packages, n.analysis, backward.Options{})

	joined := map[token.Position]sparseflow.Fact[T]{} // over the builds of a file
	unvisited := eachRunning(ctx, prog, constants(), func(r flow.Result[constprop.Fact]) error {
		for in := range r.Func.Instrs() {
			if !mayRun(r, in) || !isAccess(in) {
				continue
			}
			value := assigned(in)
			f := sparseflow.Fact[T]{Position: in.Position(), Name: in.VarName(), Value: result.Need(value), Read: value}
			if other, seen := joined[f.Position]; seen { // x += 1 is a read and a write
				f.Value = n.analysis.Join(f.Value, other.Value)
			}
			joined[f.Position] = f
		}
		return nil
	})
	facts.Reads = len(joined)
	for _, f := range joined {
		if text := backward.Format(n.analysis, f.Value, f.Read.Kind()); text != "" {
			facts.Facts = append(facts.Facts, sparseflow.Fact[struct{}]{Position: f.Position, Name: f.Name, Text: text, Read: f.Read})
		}
	}
	slices.SortFunc(facts.Facts, func(a, b sparseflow.Fact[struct{}]) int { return position.Compare(a.Position, b.Position) })
	return facts, errlist.Join(err, unsolved, unvisited)
}

func isAccess(in ir.Instr) bool {
	return in.VarName() != "" && (in.IsRead() || in.IsWrite() || in.Op() == ir.OpParam)
}

// assigned returns the value that an access of a variable reads or writes.
func assigned(access ir.Instr) ir.Instr {
	if op := access.Op(); (op == ir.OpStore || op == ir.OpAlloc) && len(access.Args()) > 0 {
		return access.Arg(len(access.Args()) - 1)
	}
	return access
}

func (n needs[T]) explain(ctx context.Context, prog *sparseflow.Program, _ sparseflow.Options, at token.Position) ([]*explain.Step, error) {
	result, failures := backward.Analyze(ctx, prog.Packages, n.analysis, backward.Options{})
	steps, err := explain.NewNeeds(prog, n.analysis, result).At(at)
	return steps, errlist.Join(failures, err)
}

func (n needs[T]) find(ctx context.Context, prog *sparseflow.Program, _ sparseflow.Options, store kit.Store) (found []check.Finding, _ error) {
	a := n.analysis
	var shared *summaries[T]
	if store != nil {
		shared = newSummaries(store, a, func(need T, kind ir.Kind) string { return backward.Format(n.analysis, need, kind) })
		a = importNeeds(a, shared)
	}
	result, failures := backward.Analyze(ctx, prog.Packages, a, backward.Options{})
	explainer := explain.NewNeeds(prog, n.analysis, result)
	trace := func(in ir.Instr) []check.Place { return chain(explainer.Why(in), "needs") }
	err := eachRunning(ctx, prog, constants(), func(r flow.Result[constprop.Fact]) error {
		var params []place[T]
		for in := range r.Func.Instrs() {
			if mayRun(r, in) {
				found = append(found, judge(n.rules, in, result.Need, trace)...)
			}
			if in.Op() == ir.OpParam {
				params = append(params, place[T]{in.Index(), in.Kind(), result.Need(in)})
			}
		}
		if shared == nil {
			return nil
		}
		return shared.export(r.Func, params)
	})
	return found, cmp.Or(ctx.Err(), errlist.Join(failures, err))
}

// importingNeeds is an analysis that knows what the functions of other packages need.
type importingNeeds[T any] struct {
	backward.Analysis[T]
	summaries *summaries[T]
}

type importingAndWidening[T any] struct {
	importingNeeds[T]
	lattice.Widener[T]
}

func importNeeds[T any](a backward.Analysis[T], s *summaries[T]) backward.Analysis[T] {
	if widener, widens := a.(lattice.Widener[T]); widens {
		return importingAndWidening[T]{importingNeeds[T]{a, s}, widener}
	}
	return importingNeeds[T]{a, s}
}

func (a importingNeeds[T]) Seed(in ir.Instr) T {
	if seeder, seeds := a.Analysis.(backward.Seeder[T]); seeds {
		return seeder.Seed(in)
	}
	return a.Bottom()
}

func (a importingNeeds[T]) ModelCall(call ir.Instr, operand int) T {
	if need, known := a.summaries.of(call, operand); known {
		return need
	}
	if modeler, models := a.Analysis.(backward.CallModeler[T]); models {
		return modeler.ModelCall(call, operand)
	}
	return a.Top()
}
