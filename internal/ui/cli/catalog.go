package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/sign"
	"github.com/sparseflow/sparseflow/examples/parity"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/verify"
)

// A catalog holds the analyses that an executable can explain, report, compare and verify.
type catalog struct {
	explorables []explorable // the first is the default
	comparers   map[string]comparer
	claimers    map[string]claimer
}

// A claimer finds the facts that a run can check.
type claimer func(context.Context, *sparseflow.Program, sparseflow.Options) (verify.Claims, error)

func (c catalog) commands() []*cobra.Command {
	commands := []*cobra.Command{explainCommand(c.explorables), reportCommand(c.explorables), compareCommand(c.comparers)}
	if len(c.claimers) > 0 {
		commands = append(commands, verifyCommand(c.claimers))
	}
	return commands
}

// builtIn returns the catalog of sparseflow itself.
func builtIn() catalog {
	return catalog{
		explorables: []explorable{constants, signs, intervals, relations},
		comparers: map[string]comparer{
			constants.name: comparerFor(constants.analysis),
			signs.name:     comparerFor(sign.Analysis{}), // without intervals, so that the solvers must agree
			"parity":       comparerFor(parity.Analysis{}),
			intervals.name: comparerFor(intervals.analysis),
		},
		claimers: map[string]claimer{
			constants.name: constants.claims,
			signs.name:     signs.claims,
			intervals.name: intervals.claims,
			"calls":        callClaims,
		},
	}
}

// catalog returns the catalog of an executable that has this analysis alone.
func (v valueAnalysis[T]) catalog() catalog {
	c := catalog{explorables: []explorable{v}, comparers: map[string]comparer{v.name: comparerFor(v.analysis)}}
	if _, ok := v.analysis.(flow.Matcher[T]); ok {
		c.claimers = map[string]claimer{v.name: v.claims}
	}
	return c
}
