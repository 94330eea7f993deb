package marks

import (
	"regexp"
	"slices"
	"strings"
)

// A Finding is what a mark can expect of one.
type Finding struct {
	Line
	Rule, Message string
	Trace         string // shown if no mark expects it
}

var (
	ruleName   = regexp.MustCompile(`^[\w-]+$`)
	falseAlarm = regexp.MustCompile(`^\(false alarm: ([\w-]+)\)$`)
)

// Finding returns the rule that a mark expects, and some words of the message.
// These all expect "taint/sql", if group is "taint":
//
//	// bug: taint/sql reaches a query
//	// want: taint/sql
//	// taint: sql
//	// clean (false alarm: sql)
//
// A mark that ends in "(missed)" records a bug that is not found, and expects nothing.
func (m Mark) Finding(group string) (rule, words string, expects bool) {
	rule, words, _ = strings.Cut(m.Text, " ")
	switch alarm := falseAlarm.FindStringSubmatch(m.Text); {
	case m.Name != "" || strings.HasSuffix(m.Text, "(missed)"):
	case m.Key == "bug" && rule != "", m.Key == "want" && strings.HasPrefix(rule, group+"/"):
		return rule, words, true
	case m.Key == group && ruleName.MatchString(m.Text):
		return group + "/" + m.Text, "", true
	case m.Key == "clean" && alarm != nil:
		return group + "/" + alarm[1], "", true
	}
	return "", "", false
}

// CheckFindings fails the test unless each finding has a mark of its own, and
// each mark a finding. It returns how many marks expect one.
func CheckFindings(t TB, all []Mark, group string, findings []Finding) (expected int) {
	t.Helper()
	left := slices.Clone(findings)
	for _, m := range all {
		rule, words, expects := m.Finding(group)
		if !expects {
			continue
		}
		expected++
		at := slices.IndexFunc(left, func(f Finding) bool { return f.Line == m.Line && f.Rule == rule && strings.Contains(f.Message, words) })
		if at < 0 {
			t.Errorf("%s: missed: %s %s", m.Line, rule, words)
			continue
		}
		left = slices.Delete(left, at, at+1)
	}
	for _, f := range left {
		t.Errorf("%s: no comment expects: %s [%s]\n%s", f.Line, f.Message, f.Rule, f.Trace)
	}
	return expected
}
