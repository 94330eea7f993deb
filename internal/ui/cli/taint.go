package cli

import (
	"github.com/spf13/cobra"

	"github.com/sparseflow/sparseflow/check"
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
