package output

import (
	"fmt"
	"strings"

	"github.com/sparseflow/sparseflow/check"
)

// RuleList returns a line for each rule.
func RuleList(rules []check.Rule) string {
	var text strings.Builder
	for _, rule := range rules {
		fmt.Fprintf(&text, "%-16s %s\n", rule.Name, rule.Summary)
	}
	return text.String()
}

// PlainHelp returns the help of a rule for a terminal, with its code indented.
func PlainHelp(rule check.Rule) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s severity, %s precision%s\n\n", rule.Name, rule.Severity, rule.Precision, weakness(rule.CWE))
	inCode := false
	for line := range strings.Lines(rule.Help()) {
		switch heading, isHeading := strings.CutPrefix(line, "## "); {
		case strings.HasPrefix(line, "```"):
			inCode = !inCode
		case inCode && line != "\n":
			text.WriteString(strings.ReplaceAll("\t"+line, "\t", "    "))
		case isHeading:
			text.WriteString(strings.TrimSpace(heading) + ":\n")
		default:
			text.WriteString(line)
		}
	}
	return text.String()
}
