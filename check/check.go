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
	"fmt"
	"go/types"
	"slices"
	"sync"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/internal/errlist"
)

// Options configures [Run]. The zero value runs every rule with the built-in models.
type Options struct {
	// Rules is what [Select] returned. Nil means all.
	Rules []Rule
	// Scope is how far the rules about panics follow values.
	Scope sparseflow.Scope
	Taint taint.Options
}

// A Result is what [Run] found in the targets.
type Result struct {
	Rules    []Rule    // those that ran
	Findings []Finding // sorted by position
	Ignored  int       // how many more were silenced by comments
	// Notes say where taint analysis gave up, and which of the user's models
	// match nothing.
	Notes []Note
	// These are filled if [taint.Options.Summarize] is set.
	Summaries map[*types.Func]*taint.Summary
	Package   *taint.PackageSummary
}

// Run applies the rules to the targets of prog. It reads their files again, for
// comments and source lines.
//
// The result is never nil. With an error, it holds what the other rules found.
func Run(ctx context.Context, prog *sparseflow.Program, opts Options) (*Result, error) {
	if prog == nil {
		return new(Result), errors.New("the program is nil")
	}
	known := Rules(opts.Taint.Models)
	if opts.Rules == nil {
		opts.Rules = known
	}
	result, src := &Result{Rules: opts.Rules}, newSources(prog)

	var found [3][]Finding
	var errs [3]error
	var running sync.WaitGroup
	if result.runs(TaintGroup) {
		running.Go(func() { found[0], errs[0] = result.taint(ctx, prog, opts.Taint, src) })
	}
	if result.runs(DivZero, Bounds, Nil) {
		running.Go(func() { found[1], errs[1] = panics(ctx, prog, opts.Scope) })
	}
	if result.runs(Condition) {
		running.Go(func() { found[2], errs[2] = conditions(ctx, prog) })
	}
	ignores, malformed := readIgnores(src, known)
	running.Wait()

	for _, f := range distinct(slices.Concat(found[0], found[1], found[2], malformed)) {
		switch {
		case !result.runs(f.Rule) || !src.isChecked(f.Position.Filename):
		case ignores.cover(f):
			result.Ignored++
		default:
			result.Findings = append(result.Findings, src.quote(f))
		}
	}
	fingerprint(result.Findings)
	return result, errlist.Join(errs[:]...)
}

// runs reports whether any of the rules or groups is selected.
func (r *Result) runs(names ...string) bool {
	return slices.ContainsFunc(r.Rules, func(rule Rule) bool { return covers(names, rule.Name) })
}

func (r *Result) taint(ctx context.Context, prog *sparseflow.Program, opts taint.Options, src *sources) ([]Finding, error) {
	found, err := taint.Analyze(ctx, prog.Packages, opts)
	if found == nil {
		return nil, err
	}
	r.Summaries, r.Package = found.Summaries, found.Package
	for _, line := range found.Unmatched {
		r.Notes = append(r.Notes, Note{line, "this entry matches nothing in the targets or their imports"})
	}
	gaps := slices.DeleteFunc(found.Gaps, func(gap taint.Gap) bool { return !src.isChecked(gap.Position.Filename) })
	r.Notes = append(r.Notes, notesOf(gaps)...)
	findings := make([]Finding, len(found.Findings))
	for i, f := range found.Findings {
		findings[i] = Finding{Rule: f.Rule, Pos: f.Pos, Place: Place{Position: f.Position, Func: f.Func, Message: f.Message}}
		for _, step := range f.Trace {
			findings[i].Trace = append(findings[i].Trace, Place{Position: step.Position, Func: step.Func, Message: step.Message})
		}
	}
	return findings, err
}

// notesOf gives each message once, at its first place.
func notesOf(gaps []taint.Gap) (notes []Note) {
	places := map[string]int{}
	for _, gap := range gaps {
		if places[gap.Message]++; places[gap.Message] == 1 {
			notes = append(notes, Note{gap.Position, gap.Message})
		}
	}
	for i, note := range notes {
		if n := places[note.Message]; n > 1 {
			notes[i].Message += fmt.Sprintf(" (the first of %d places)", n)
		}
	}
	return notes
}
