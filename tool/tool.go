// Package tool gives an analysis of any kind a name, and rules that read findings
// off its result. One call then makes a command of it, with command.Main; an
// analyzer for go vet, with analyzers.For; or a test, with flowtest.Run.
//
//	Kind       Analysis             A rule is asked about each
//	Value      flow.Analysis        Operation that may run, with its facts
//	Label      label.Analysis       label.Flow into a sink
//	State      state.Protocol       Ending of an object
//	Backward   backward.Analysis    Operation that may run, with its needs
//
// The name is that of the command and of the analyzer, and the group of the rules.
// The summary is one line for the help.
package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/internal/ui/kit"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/report"
)

// A Tool is an analysis with a name and rules. If anything is wrong with those,
// each use of the tool says so.
type Tool struct{ holder }

type holder = kit.Holder

// A Rule is a kind of finding about subjects of type S.
type Rule[S any] struct {
	// Name follows that of the tool: the rule "logged" of "secrets" is
	// "secrets/logged" in output, in flags and in ignore comments.
	Name     string
	Summary  string      // a sentence, without its full stop
	Help     string      // a page of Markdown for --explain and SARIF; by default the summary
	Severity check.Level // by default check.Medium
	CWE      int         // its number in the Common Weakness Enumeration, if it has one

	// Find returns the message of a finding, or "" if the subject is none. It is
	// called from one goroutine, once the analysis is done.
	Find func(S) string
}

// Worded returns t with other words for its facts: the verb in "x is odd", and
// the noun in "3 facts".
func (t Tool) Worded(verb, noun string) Tool {
	k := *kit.Of(t)
	k.Verb, k.Noun = verb, noun
	return Tool{kit.Hold(&k)}
}

// Rules returns the tool's rules for [check.Options], to run them in a program of your own.
func (t Tool) Rules(opts sparseflow.Options) (check.Custom, error) {
	k := kit.Of(t)
	if k.Err == nil && k.Find == nil {
		return check.Custom{}, errors.New(k.Lacks["check"])
	}
	return k.Custom(opts, nil), k.Err
}

var isName = regexp.MustCompile(`^[A-Za-z][\w-]*$`).MatchString

// newKit starts the kit of an analysis of type A. It names the rules in full, in a copy.
func newKit[A, S any](name, summary string, analysis A, rules []Rule[S]) (*kit.Kit, []Rule[S]) {
	k := &kit.Kit{
		Name: name, Summary: cmp.Or(summary, "Run the "+name+" analysis"), Lacks: map[string]string{},
		NewSummary: func() kit.Summary { return new(kit.SummaryOf[A]) },
	}
	refuse := func(format string, args ...any) {
		k.Err = errors.Join(k.Err, fmt.Errorf("the tool %q: %s", name, fmt.Sprintf(format, args...)))
	}
	const spelling = "a letter, and then letters, digits, - and _"
	switch {
	case any(analysis) == nil:
		refuse("its analysis is nil")
	case !isName(name):
		refuse("its name must be %s", spelling)
	case len(rules) == 0:
		k.Lacks["check"] = name + " has no rules, and so no findings: give it a tool.Rule"
	case check.IsBuiltIn(name):
		refuse("that is a group of sparseflow's own rules")
	}
	rules = slices.Clone(rules)
	for i, rule := range rules {
		rules[i].Name = name + "/" + rule.Name
		switch {
		case !isName(rule.Name):
			refuse("the name of the rule %q must be %s", rule.Name, spelling)
		case rule.Find == nil:
			refuse("the rule %q has no Find", rule.Name)
		case rule.Severity > check.Critical:
			refuse("the severity of the rule %q is above critical", rule.Name)
		case slices.ContainsFunc(rules[:i], func(earlier Rule[S]) bool { return earlier.Name == rules[i].Name }):
			refuse("it has two rules named %q", rule.Name)
		}
		k.Rules = append(k.Rules, check.Rule{
			Name: rules[i].Name, Summary: cmp.Or(rule.Summary, "A finding of "+name), Page: rule.Help,
			Severity: cmp.Or(rule.Severity, check.Medium), CWE: rule.CWE, Precision: check.High,
		})
	}
	return k, rules
}

// apply asks each rule about a subject. Where says where its findings lie.
func apply[S any](rules []Rule[S], subject S, where func() check.Finding) (found []check.Finding) {
	for _, rule := range rules {
		if message := rule.Find(subject); message != "" {
			f := where()
			f.Rule, f.Message = rule.Name, message
			found = append(found, f)
		}
	}
	return found
}

func findingAt(in ir.Instr, trace []check.Place) check.Finding {
	pos := cmp.Or(in.Pos(), in.Func().Pos)
	return check.Finding{Pos: pos, Place: check.Place{Position: in.Func().Pkg.Position(pos), Func: in.Func().Name()}, Trace: trace}
}

// reportOnConstants is the page of a kind whose facts it cannot show. It has the
// findings, and says what is constant along their traces.
func reportOnConstants(ctx context.Context, prog *sparseflow.Program, opts report.Options) (*report.Page, error) {
	opts.Name, opts.Verb = "const", "="
	return report.New(ctx, prog, constprop.Analysis{}, opts)
}
