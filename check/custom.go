package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/internal/errlist"
)

// Custom adds rules to a run. Their findings get what the others do: ignore
// comments, a baseline, fingerprints and source lines. Package tool makes one of
// an analysis.
type Custom struct {
	// Rules are named "GROUP/RULE", with a group that is not [IsBuiltIn].
	Rules []Rule
	// Find returns what they find, even with an error. An ignore comment on its
	// line accepts a [GapError].
	Find func(context.Context, *sparseflow.Program) ([]Finding, error)
	// Flows says that each finding is the end of its trace, as those of taint are.
	// One in a generated file is then reported at its last handwritten step.
	Flows bool
}

// IsBuiltIn reports whether a rule or a group is in one of this package's groups.
func IsBuiltIn(name string) bool {
	group := []string{groupOf(name)}
	return group[0] == TaintGroup || slices.ContainsFunc(fixedRules, func(r Rule) bool { return covers(group, r.Name) })
}

func groupOf(rule string) string {
	group, _, _ := strings.Cut(rule, "/")
	return group
}

// isForeign reports whether a name is that of a rule of some other tool, which
// may read the same comments.
func isForeign(name string, known []Rule) bool {
	group, rule, _ := strings.Cut(name, "/")
	return group != "" && rule != "" && !IsBuiltIn(group) && !slices.ContainsFunc(known, func(r Rule) bool { return groupOf(r.Name) == group })
}

func (c Custom) names() (names []string) {
	for _, rule := range c.Rules {
		names = append(names, rule.Name)
	}
	return names
}

// flowRules returns the rules and groups whose findings are flows.
func (c Custom) flowRules() []string {
	if c.Flows {
		return append(c.names(), TaintGroup)
	}
	return []string{TaintGroup}
}

func (c Custom) find(ctx context.Context, prog *sparseflow.Program) (found []Finding, _ error) {
	err := rules.Guard(nil, func() (err error) {
		found, err = c.Find(ctx, prog)
		return err
	})
	for _, f := range found {
		if !slices.ContainsFunc(c.Rules, func(r Rule) bool { return r.Name == f.Rule }) {
			err = errlist.Join(err, fmt.Errorf("a finding has the rule %q, which is not among the custom ones", f.Rule))
		}
	}
	return found, err
}

// withoutAccepted leaves out the gaps that a comment accepts.
func (c Custom) withoutAccepted(err error, ig *ignores) error {
	return errlist.Join(slices.DeleteFunc(errlist.Split(err), func(cause error) bool {
		gap, isGap := errors.AsType[*GapError](cause)
		return isGap && slices.ContainsFunc(c.Rules, func(r Rule) bool { return ig.use(gap.Position, r.Name) })
	})...)
}

// Alone returns the rules for a run of these alone: they, and those about ignore comments.
func (c Custom) Alone() []Rule {
	return slices.Concat(c.Rules, filter(fixedRules, []string{Ignore}, nil))
}
