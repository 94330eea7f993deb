package check

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/model"
)

// The names of the fixed rules, and of the two groups. Each kind of the taint
// models makes one more rule, such as "taint/sql".
const (
	TaintGroup = "taint"
	ValueGroup = "value"

	DivZero   = "value/divzero"
	Bounds    = "value/bounds"
	Nil       = "value/nil"
	Condition = "value/condition"
	Unused    = "value/unused"
	Ignore    = "ignore"

	UnusedIgnore = "ignore/unused"
)

// A Rule is a kind of finding.
type Rule struct {
	Name     string
	Summary  string
	Severity Level // how much harm a true finding does
	CWE      int   // its number in the Common Weakness Enumeration, or 0
	// Precision is how often its findings are true. None has a higher confidence.
	Precision Level
	// Page is the help of a [Custom] rule, in Markdown.
	Page string
}

var fixedRules = []Rule{
	{DivZero, "An integer is divided by zero", High, 369, High, ""},
	{Bounds, "An index is off by one, or it, a slice bound or a size is always out of range", High, 129, High, ""},
	{Nil, "A nil pointer, function or interface is used, or a nil map is written", High, 476, High, ""},
	{Condition, "A condition is always true or always false", Low, 710, High, ""},
	{Unused, "A value is stored and never read", Low, 563, High, ""},
	{Leak, "A file, a connection or another resource is neither released nor handed on", Medium, 772, High, ""},
	{Lock, "A lock is kept by mistake, or taken twice", High, 667, Medium, ""},
	{Ignore, "A sparseflow:ignore comment is malformed", Low, 1116, High, ""},
	{UnusedIgnore, "A sparseflow:ignore comment has no finding to silence", Low, 1164, High, ""},
}

// Rules returns every rule that there is with these models.
func Rules(models taint.Models) []Rule {
	var rules []Rule
	for _, kind := range models.Set().Kinds {
		rules = append(rules, Rule{TaintGroup + "/" + kind.Name, "Untrusted data reaches " + kind.Sink, kind.Severity, kind.CWE, High, ""})
	}
	return append(rules, fixedRules...)
}

// The page of the rule value/nil is help/value/nil.md. It has a heading "Example"
// and a heading "Fix", each with a block of Go that the tests check.
//
//go:embed help
var helpPages embed.FS

// Help returns a short page in Markdown, with an example and its fix. The rules
// that a user's models add share one page.
func (r Rule) Help() string {
	if !IsBuiltIn(r.Name) {
		return strings.TrimSpace(cmp.Or(r.Page, r.Summary+".")) + "\n"
	}
	page, err := helpPages.ReadFile("help/" + r.Name + ".md")
	if err != nil && covers([]string{TaintGroup}, r.Name) {
		page, _ = helpPages.ReadFile("help/taint.md")
	}
	return strings.ReplaceAll(string(page), "\r", "") // a checkout may have added them
}

// Select returns the rules that only names, or all if it is empty, less those
// that skip names. A name is that of a rule or of a group.
func Select(rules []Rule, only, skip []string) ([]Rule, error) {
	if err := checkNames(rules, slices.Concat(only, skip)); err != nil {
		return nil, err
	}
	selected := filter(rules, only, skip)
	if len(selected) == 0 {
		return nil, errors.New("no rule is left to run")
	}
	return selected, nil
}

// Chosen returns those of the rules that the user's models leave on, by their
// keys "rules" and "skip". There may be none. Those keys leave [Custom] rules on.
func Chosen(rules []Rule, models taint.Models) ([]Rule, error) {
	var errs []error
	checked := func(names []model.RuleName) (texts []string) {
		for _, name := range names {
			texts = append(texts, name.Text)
			if err := checkNames(Rules(models), []string{name.Text}); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", name.Origin, err))
			}
		}
		return texts
	}
	choice := models.Set().Choice
	only, skip := checked(choice.Rules), checked(choice.Skip)
	if len(errs) == 0 && len(filter(Rules(models), only, skip)) == 0 {
		return nil, fmt.Errorf("%s: no rule is left to run", choice.Skip[0].Origin)
	}
	for _, rule := range rules {
		if len(only) > 0 && !IsBuiltIn(rule.Name) {
			only = append(only, rule.Name)
		}
	}
	return filter(rules, only, skip), errors.Join(errs...)
}

func filter(rules []Rule, only, skip []string) []Rule {
	return slices.DeleteFunc(slices.Clone(rules), func(r Rule) bool {
		return len(only) > 0 && !covers(only, r.Name) || covers(skip, r.Name)
	})
}

// covers reports whether names holds the rule or its group.
func covers(names []string, rule string) bool {
	return slices.Contains(names, rule) || slices.Contains(names, groupOf(rule))
}

func checkNames(rules []Rule, names []string) error {
	for _, name := range names {
		if slices.ContainsFunc(rules, func(r Rule) bool { return covers([]string{name}, r.Name) }) {
			continue
		}
		var all []string
		for _, r := range rules {
			all = append(all, r.Name)
		}
		return fmt.Errorf("unknown rule %q: the rules are %s", name, strings.Join(all, ", "))
	}
	return nil
}
