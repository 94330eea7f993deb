package tool

import (
	"cmp"
	"context"
	"go/token"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/explain"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/internal/ui/kit"
	"github.com/sparseflow/sparseflow/label"
)

// Label returns the tool of a label analysis. Without rules it has one, "flow",
// by which every flow is a finding.
func Label[T comparable, A label.Analysis[T]](name, summary string, analysis A, rules ...Rule[label.Flow[T]]) Tool {
	if len(rules) == 0 {
		rules = []Rule[label.Flow[T]]{{Name: "flow", Summary: "A label reaches a sink", Find: func(flow label.Flow[T]) string {
			return "a label " + cmp.Or(flow.Trace[len(flow.Trace)-1].Message, "reaches a sink")
		}}}
	}
	k, rules := newKit(name, summary, analysis, rules)
	l := labels[T]{analysis, rules}
	k.Explains = "Show the flows that pass a line, each from its sink back to its seed"
	k.Flows, k.Find, k.Explain, k.Report = true, l.find, l.explain, reportOnConstants
	k.Lacks["compare"] = name + " is a label analysis, which has only one solver"
	k.Lacks["verify"] = name + " is a label analysis: it says what may happen, which no run can refute"
	return Tool{kit.Hold(k)}
}

type labels[T comparable] struct {
	analysis label.Analysis[T]
	rules    []Rule[label.Flow[T]]
}

func (l labels[T]) find(ctx context.Context, prog *sparseflow.Program, opts sparseflow.Options, store kit.Store) (found []check.Finding, err error) {
	var result *label.Result[T]
	if store == nil {
		result, err = label.Analyze(ctx, prog.Packages, l.analysis, label.Options{Models: opts.Models})
	} else {
		err = kit.WithLabels(store, func(imported []*label.Summaries) (_ *label.Summaries, err error) {
			result, err = label.Analyze(ctx, prog.Packages, l.analysis, label.Options{Models: opts.Models, Imported: imported})
			if result == nil {
				return nil, err
			}
			return result.Summaries(), err
		})
	}
	if result == nil {
		return nil, err
	}
	for _, flow := range result.Flows {
		found = append(found, apply(l.rules, flow, func() check.Finding { return findingOfFlow(flow) })...)
	}
	errs := []error{err}
	for _, flow := range result.Dropped {
		errs = append(errs, &check.GapError{Position: flow.Trace[flow.At].Position, Message: "a label from here is written to more places than are followed", Limit: true})
	}
	return found, errlist.Join(errs...)
}

func findingOfFlow[T comparable](flow label.Flow[T]) check.Finding {
	f := check.Finding{Pos: flow.Trace[flow.At].Pos}
	for _, step := range flow.Trace {
		f.Trace = append(f.Trace, check.Place{Position: step.Position, Func: step.Func, Message: step.Message, Guess: step.Guess})
	}
	f.Position, f.Func = f.Trace[flow.At].Position, f.Trace[flow.At].Func
	if flow.Way != flow.At {
		f.WayIn = f.Trace[flow.Way]
	}
	return f
}

func (l labels[T]) explain(ctx context.Context, prog *sparseflow.Program, opts sparseflow.Options, at token.Position) ([]*explain.Step, error) {
	result, failures := label.Analyze(ctx, prog.Packages, l.analysis, label.Options{Models: opts.Models})
	if result == nil {
		return nil, failures
	}
	var traces [][]check.Place
	for _, flow := range result.Flows {
		traces = append(traces, findingOfFlow(flow).Trace)
	}
	steps, err := kit.Passing(prog, traces, at, "no flow into a sink has a step on that line")
	return steps, errlist.Join(failures, err)
}
