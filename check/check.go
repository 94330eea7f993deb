// Package check turns facts into findings: untrusted data that reaches a sink,
// operations that panic whenever they run, and conditions that never vary.
//
// A fact is not a finding. The rules keep quiet about what is constant on
// purpose, about generated files, and where a comment tells them to:
//
//	//sparseflow:ignore RULE reason
//
// A [Baseline] leaves out the findings that a project already had.
package check

import (
	"cmp"
	"context"
	"errors"
	"go/types"
	"slices"
	"sync"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/nilness"
	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/state"
)

// Options configures [Run]. The zero value runs every rule with the built-in models.
type Options struct {
	// Rules is what [Select] returned. Nil means those that are [Chosen].
	Rules []Rule
	// Scope is how far the rules about panics follow values.
	Scope sparseflow.Scope
	// Baseline has the findings that are not to be reported.
	Baseline Baseline
	Taint    taint.Options
	// NilSummary, if set, says how a function whose body is not loaded treats nil,
	// or returns nil. The result then has such summaries of the targets.
	NilSummary func(*types.Func) *nilness.Summary
	// States configures the rules about resources, whose models are those of Taint.
	// Summaries belong to one rule, so select only that one to use them.
	States state.Options
	// Custom has rules of your own.
	Custom Custom
}

// engine leaves the standard models as the default, so that the program's
// stages are those that other analyses use.
func (opts Options) engine() sparseflow.Options {
	engine := sparseflow.Options{Scope: opts.Scope}
	if opts.Taint.Models != (taint.Models{}) {
		engine.Models = opts.Taint.Models.Set()
	}
	return engine
}

// A Result is what [Run] found in the targets.
type Result struct {
	Rules    []Rule    // those that ran
	Findings []Finding // sorted by position
	Ignored  int       // how many more were silenced by comments
	Known    int       // how many more were in [Options.Baseline]
	// Fixed has the entries of that baseline whose findings are gone, as far as this run can tell.
	Fixed Baseline
	// Baseline has an entry for each finding, known or not.
	Baseline Baseline
	// Notes say where taint analysis could not see a callee, that it found no source,
	// which of the user's models match nothing, and that the user's code was read but not checked.
	Notes []Note
	// Summaries is filled if [taint.Options.Summarize] is set.
	Summaries *label.Summaries
	// NilSummaries is filled, for the exported functions, if [Options.NilSummary] is set.
	NilSummaries map[*types.Func]*nilness.Summary
	// States is filled if [state.Options.Summarize] is set.
	States map[*types.Func]*state.Summary
}

// Run applies the rules to the targets of prog. It reads their files again, for
// comments and source lines.
//
// The result is never nil. An error means that not everything was analysed, and
// the result holds what was found in the rest. The error wraps a [GapError] for
// each limit at which taint analysis gave up.
func Run(ctx context.Context, prog *sparseflow.Program, opts Options) (*Result, error) {
	if prog == nil {
		return new(Result), errors.New("the program is nil")
	}
	if err := ir.RequireTarget(prog.Packages); err != nil {
		return new(Result), err
	}
	if (opts.Custom.Find == nil) != (len(opts.Custom.Rules) == 0) {
		return new(Result), errors.New("custom rules need both Rules and Find")
	}
	known := append(Rules(opts.Taint.Models), opts.Custom.Rules...)
	if opts.Rules == nil {
		var err error
		if opts.Rules, err = Chosen(known, opts.Taint.Models); err != nil {
			return new(Result), err
		}
	}
	result, src := &Result{Rules: opts.Rules}, newSources(prog, opts.Taint.Models.Set().Choice)

	result.Notes = ownDependencies(prog)

	var found [5][]Finding
	var errs [5]error
	var gaps []taint.Gap
	var running sync.WaitGroup
	exits := newExits(prog, cmp.Or(opts.engine().Models, model.Standard()))
	if result.runs(TaintGroup) {
		running.Go(func() { found[0], gaps, errs[0] = result.taint(ctx, prog, opts.Taint) })
	}
	if result.runs(DivZero, Bounds, Nil, Condition) {
		running.Go(func() {
			found[1], errs[1] = panics(ctx, prog, opts.engine(), exits, &nilRule{result, opts.engine().Models, opts.NilSummary})
		})
	}
	if result.runs(Condition) {
		running.Go(func() { found[2], errs[2] = conditions(ctx, prog, exits) })
	}
	running.Go(func() { found[3], errs[3] = result.resources(ctx, prog, opts) })
	if result.runs(Unused) {
		running.Go(func() { found[4], errs[4] = unusedValues(ctx, prog) })
	}
	var custom []Finding
	var customErr error
	if result.runs(opts.Custom.names()...) {
		custom, customErr = opts.Custom.find(ctx, prog)
	}
	running.Wait()
	all, flowRules := append(slices.Concat(found[:]...), custom...), opts.Custom.flowRules()
	for i, f := range all {
		if covers(flowRules, f.Rule) {
			all[i] = src.atHandwrittenStep(f)
		}
	}
	ignores, malformed := readIgnores(src, known)
	ignores.flowRules = flowRules
	notes, gaveUp := sortGaps(gaps, src, ignores)
	result.Notes = append(result.Notes, notes...)
	err := errlist.Join(errlist.Join(errs[:]...), gaveUp, opts.Custom.withoutAccepted(customErr, ignores))
	thorough := err == nil && opts.Scope != sparseflow.FuncScope
	newSieve(result, prog.Packages, src, ignores, thorough).sift(append(all, malformed...), opts.Baseline)
	return result, err
}

// Rule returns the rule of this name among those that ran, or the zero Rule.
func (r *Result) Rule(name string) Rule {
	if i := slices.IndexFunc(r.Rules, func(rule Rule) bool { return rule.Name == name }); i >= 0 {
		return r.Rules[i]
	}
	return Rule{}
}

// runs reports whether any of the rules or groups is selected.
func (r *Result) runs(names ...string) bool {
	return slices.ContainsFunc(r.Rules, func(rule Rule) bool { return covers(names, rule.Name) })
}

func (r *Result) taint(ctx context.Context, prog *sparseflow.Program, opts taint.Options) ([]Finding, []taint.Gap, error) {
	found, err := taint.Analyze(ctx, prog.Packages, opts)
	if found == nil {
		return nil, nil, err
	}
	r.Summaries = found.Summaries
	for _, line := range found.Unmatched {
		r.Notes = append(r.Notes, Note{Position: line, Message: "this entry matches nothing in the targets or their imports"})
	}
	if found.NoSource && !opts.Summarize { // one package of many need have none
		r.Notes = append(r.Notes, Note{Message: "taint analysis found no source of untrusted data; --sources adds arguments, files and more"})
	}
	findings := make([]Finding, len(found.Findings))
	for i, f := range found.Findings {
		findings[i] = Finding{Rule: f.Rule, Pos: f.Pos, Place: Place{Position: f.Position, Func: f.Func, Message: f.Message}}
		for _, step := range f.Trace {
			findings[i].Trace = append(findings[i].Trace, placeOfStep(step))
		}
		if f.WayIn != nil {
			findings[i].WayIn = placeOfStep(*f.WayIn)
		}
	}
	return findings, found.Gaps, err
}

func placeOfStep(step label.Step) Place {
	return Place{Position: step.Position, Func: step.Func, Message: step.Message, Guess: step.Guess}
}
