package cli

import (
	"context"
	"go/token"

	"github.com/spf13/cobra"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/explain"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/internal/ui/kit"
)

func taintCommand() *cobra.Command {
	return findingsCommand(ruleSet{without: []string{check.ValueGroup, check.ResourceGroup}}, &cobra.Command{
		Use:   "taint [flags] [TARGET...]",
		Short: "Find untrusted data that reaches a query, a command, a path, a URL or a page",
		Long: `Find untrusted data that reaches a query, a command, a path, a URL or a page.

Each finding has a trace from the source to the sink. Add sources, sinks and
sanitisers of your own in .sparseflow.yaml.`,
		Example: `  sparseflow taint ./...
  sparseflow taint --rules=taint/sql --config=models.yaml ./...`,
	})
}

// explainTaint shows the findings whose traces pass a line.
func explainTaint(ctx context.Context, prog *sparseflow.Program, opts sparseflow.Options, at token.Position) ([]*explain.Step, error) {
	cfg := check.Options{Taint: taint.Options{Models: taint.ModelsOf(opts.Models)}}
	rules, err := check.Select(check.Rules(cfg.Taint.Models), []string{check.TaintGroup}, nil)
	if err != nil {
		return nil, err
	}
	cfg.Rules = rules
	result, failures := check.Run(ctx, prog, cfg)
	var traces [][]check.Place
	for _, f := range result.Findings {
		traces = append(traces, f.Trace)
	}
	steps, err := kit.Passing(prog, traces, at, "no finding of taint analysis has a step on that line")
	return steps, errlist.Join(failures, err)
}
