// Package check turns facts into findings: untrusted data that reaches a sink,
// operations that panic whenever they run, and conditions that never vary.
//
// A fact is not a finding. The rules keep quiet about what is constant on
// purpose, about generated files, and where a comment tells them to:
//
//	//sparseflow:ignore RULE reason
package check

import (
	"context"
	"errors"
	"go/types"
	"slices"
	"sync"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/taint"
)

// Config configures [Run]. The zero value runs every rule with the built-in models.
type Config struct {
	// Rules is what [Select] returned. Nil means all.
	Rules []Rule
	// Scope is how far the rules about panics follow values.
	Scope sparseflow.Scope
	Taint taint.Config
}

// A Report is what [Run] found in the targets.
type Report struct {
	Rules    []Rule    // those that ran
	Findings []Finding // sorted by position
	Ignored  int       // how many more were silenced by comments
	// Notes say where taint analysis gave up, and which of the user's models
	// match nothing.
	Notes []Note
	// Summaries is filled if [taint.Config.Summarize] is set.
	Summaries map[*types.Func]*taint.Summary
}

// Run applies the rules to the targets of prog. It reads their files again, for
// comments and source lines.
//
// The report is never nil. With an error, it holds what the other rules found.
func Run(ctx context.Context, prog *sparseflow.Program, cfg Config) (*Report, error) {
	known := Rules(cfg.Taint.Models)
	if cfg.Rules == nil {
		cfg.Rules = known
	}
	report, src := &Report{Rules: cfg.Rules}, newSources(prog)

	var found [3][]Finding
	var errs [3]error
	var running sync.WaitGroup
	if report.runs(TaintGroup) {
		running.Go(func() { found[0], errs[0] = report.taint(ctx, prog, cfg.Taint, src) })
	}
	if report.runs(DivZero, Bounds, Nil) {
		running.Go(func() { found[1], errs[1] = panics(ctx, prog, cfg.Scope) })
	}
	if report.runs(Condition) {
		running.Go(func() { found[2], errs[2] = conditions(ctx, prog) })
	}
	ignores, malformed := readIgnores(src, known)
	running.Wait()

	for _, f := range distinct(slices.Concat(found[0], found[1], found[2], malformed)) {
		switch {
		case !report.runs(f.Rule) || !src.isChecked(f.Position.Filename):
		case ignores.cover(f):
			report.Ignored++
		default:
			report.Findings = append(report.Findings, src.quote(f))
		}
	}
	fingerprint(report.Findings)
	return report, errors.Join(errs[:]...)
}

// runs reports whether any of the rules or groups is selected.
func (r *Report) runs(names ...string) bool {
	return slices.ContainsFunc(r.Rules, func(rule Rule) bool { return covers(names, rule.Name) })
}

func (r *Report) taint(ctx context.Context, prog *sparseflow.Program, cfg taint.Config, src *sources) ([]Finding, error) {
	result, err := taint.Analyze(ctx, prog.Packages, cfg)
	if err != nil {
		return nil, err
	}
	r.Summaries = result.Summaries
	for _, line := range result.Unmatched {
		r.Notes = append(r.Notes, Note{line, "this entry matches nothing in the targets or their imports"})
	}
	for _, gap := range result.Gaps {
		if src.isChecked(gap.Position.Filename) {
			r.Notes = append(r.Notes, Note{gap.Position, gap.Message})
		}
	}
	findings := make([]Finding, len(result.Findings))
	for i, f := range result.Findings {
		findings[i] = Finding{Rule: f.Rule, Pos: f.Pos, Place: Place{Position: f.Position, Func: f.Func, Message: f.Message}}
		for _, step := range f.Trace {
			findings[i].Trace = append(findings[i].Trace, Place{Position: step.Position, Func: step.Func, Message: step.Message})
		}
	}
	return findings, nil
}
