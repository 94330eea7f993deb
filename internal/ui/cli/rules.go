package cli

import (
	"slices"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/internal/ui/kit"
)

// A ruleSet says which rules a command has: those of a tool, or else sparseflow's.
type ruleSet struct {
	tool    *kit.Kit
	without []string // groups
}

func (s ruleSet) isEmpty() bool { return s.tool != nil && s.tool.Find == nil }

func (s ruleSet) followsValues() bool {
	if s.tool != nil {
		return s.tool.Solves
	}
	return !slices.Contains(s.without, check.ValueGroup)
}

// all does not yet leave out any group.
func (s ruleSet) all(models taint.Models) []check.Rule {
	if s.tool != nil {
		return check.Custom{Rules: s.tool.Rules}.Alone()
	}
	return check.Rules(models)
}

// addTo makes a run one of the tool's rules, if there is a tool.
func (s ruleSet) addTo(cfg *check.Options, engine sparseflow.Options) {
	if s.tool != nil {
		cfg.Custom = s.tool.Custom(engine, nil)
		cfg.Rules = cfg.Custom.Alone()
	}
}
