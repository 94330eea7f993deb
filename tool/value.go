package tool

import (
	"context"
	"go/token"
	"slices"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/explain"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/internal/ui/compare"
	"github.com/sparseflow/sparseflow/internal/ui/kit"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/report"
	"github.com/sparseflow/sparseflow/verify"
)

// Value returns the tool of a value analysis. It prints facts, and with rules it
// has findings too.
//
// Under go vet, the facts about the results of exported functions go on to the
// importers, if they are made of booleans, numbers and strings, in structs, arrays
// and slices. They must then mean the same in another process.
func Value[T any, A flow.Analysis[T]](name, summary string, analysis A, rules ...Rule[Operation[T]]) Tool {
	k, rules := newKit(name, summary, analysis, rules)
	v := values[T]{name, analysis, rules}
	k.Wording = kit.Wording{Verb: "is", Noun: "fact", Place: "variable read", Lines: `It prints a line for each read of a variable about which something is known, and
for each run of statements that can never start. Every line holds in every
race-free run of the build that was analysed.`}
	k.Explains, k.Solves = "Say why a fact holds, why a value is unknown, or why code never runs", true
	k.Facts, k.Explain, k.Report, k.Compare = v.facts, v.explain, v.report, compare.Values(v.analysis)
	k.HasFact = ir.Instr.IsRead
	if len(rules) > 0 {
		k.Find = v.find
	}
	if _, matches := v.analysis.(flow.Matcher[T]); matches {
		k.Claims = v.claims
	} else {
		k.Lacks["verify"] = name + " cannot be verified: its analysis has no method Contains"
	}
	return Tool{kit.Hold(k)}
}

type values[T any] struct {
	name     string
	analysis flow.Analysis[T]
	rules    []Rule[Operation[T]]
}

func (v values[T]) facts(ctx context.Context, prog *sparseflow.Program, opts sparseflow.Options) (*kit.Facts, error) {
	result, err := sparseflow.Analyze(ctx, prog, v.analysis, opts)
	texts := &kit.Facts{Unreachable: result.Unreachable, Packages: result.Packages, Funcs: result.Funcs, Reads: result.Reads}
	texts.Facts = make([]sparseflow.Fact[struct{}], len(result.Facts))
	for i, f := range result.Facts {
		texts.Facts[i] = sparseflow.Fact[struct{}]{Position: f.Position, Name: f.Name, Text: f.Text, Read: f.Read}
	}
	return texts, err
}

func (v values[T]) explain(ctx context.Context, prog *sparseflow.Program, opts sparseflow.Options, at token.Position) ([]*explain.Step, error) {
	explainer, failures := explain.New(ctx, prog, v.analysis, opts)
	if explainer == nil {
		return nil, failures
	}
	steps, err := explainer.At(ctx, at)
	return steps, errlist.Join(failures, err)
}

func (v values[T]) report(ctx context.Context, prog *sparseflow.Program, opts report.Options) (*report.Page, error) {
	return report.New(ctx, prog, v.analysis, opts)
}

func (v values[T]) claims(ctx context.Context, prog *sparseflow.Program, opts sparseflow.Options) (verify.Claims, error) {
	result, err := sparseflow.Analyze(ctx, prog, v.analysis, opts)
	return verify.Facts(v.name, v.analysis, result), err
}

func (v values[T]) find(ctx context.Context, prog *sparseflow.Program, opts sparseflow.Options, store kit.Store) (found []check.Finding, _ error) {
	a := v.analysis
	if store != nil {
		a = importingValues[T]{a, newSummaries(store, a, func(fact T, kind ir.Kind) string { return flow.Format(v.analysis, fact, kind) })}
	}
	explainer, failures := explain.New(ctx, prog, a, opts)
	if explainer == nil {
		return nil, failures
	}
	trace := func(in ir.Instr) []check.Place {
		step, _ := explainer.Why(ctx, in) // its function has been solved
		places := chain(step, "is")
		slices.Reverse(places)
		return places
	}
	err := eachRunning(ctx, prog, explainer, func(r flow.Result[T]) error {
		fact := func(in ir.Instr) T { return r.Fact(in.Value()) }
		for in := range r.Func.Instrs() {
			if mayRun(r, in) {
				found = append(found, judge(v.rules, in, fact, trace)...)
			}
		}
		if importing, exports := a.(importingValues[T]); exports {
			return importing.export(r)
		}
		return nil
	})
	return found, errlist.Join(failures, err)
}

// importingValues is an analysis that knows what the functions of other packages return.
type importingValues[T any] struct {
	flow.Analysis[T]
	summaries *summaries[T]
}

func (a importingValues[T]) Optional() flow.Optional[T] {
	optional := flow.OptionalOf(a.Analysis)
	optional.CallModeler = a
	return optional
}

func (a importingValues[T]) Format(fact T, kind ir.Kind) string {
	return flow.Format(a.Analysis, fact, kind)
}

func (a importingValues[T]) ModelCall(result flow.CallResult, args []T, found T) T {
	own := flow.OptionalOf(a.Analysis)
	if returned, known := a.summaries.of(result.Instr, result.Index); known {
		if own.Crosser != nil {
			returned = own.Crosser.Cross(flow.Crossing{Kind: flow.OutOfCall, At: result.Instr, Index: result.Index}, returned)
		}
		found = returned
	}
	if own.CallModeler != nil {
		return own.CallModeler.ModelCall(result, args, found)
	}
	return found
}

func (a importingValues[T]) export(r flow.Result[T]) error {
	returned := slices.Repeat([]T{a.Bottom()}, r.Func.Sig.Results().Len())
	for in := range r.Func.Instrs() {
		if in.Op() == ir.OpReturn && r.Executable[in.Block()] {
			for i, v := range in.Args() {
				returned[i] = a.Join(returned[i], r.Fact(v))
			}
		}
	}
	var known []place[T]
	for i, fact := range returned {
		if !a.Equal(fact, a.Bottom()) {
			known = append(known, place[T]{i, ir.KindOf(r.Func.Sig.Results().At(i).Type(), r.Func.Pkg.Sizes), fact})
		}
	}
	return a.summaries.export(r.Func, known)
}
