package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sparseflow/sparseflow/internal/ui/kit"
)

// MainFor is like [Main] for an executable that has one tool. Without a
// subcommand it prints the facts, or the findings of a kind that has none.
func MainFor(k *kit.Kit) int {
	if k.Err != nil {
		fmt.Fprintln(os.Stderr, k.Err)
		return statusFailed
	}
	kits, rules := []*kit.Kit{k}, ruleSet{tool: k}
	findings := func(use, short string) *cobra.Command {
		return findingsCommand(rules, &cobra.Command{Use: use + " [flags] [TARGET...]", Short: short, Long: short + "."})
	}
	root := findings(k.Name, k.Summary)
	if k.Facts != nil {
		root = factsCommand(k)
	}
	root.Args = cobra.ArbitraryArgs // a word that names no subcommand is a target
	root.Example = strings.ReplaceAll(root.Example, "sparseflow ", "")
	for _, cmd := range []*cobra.Command{
		findings("check", "Report what the rules of "+k.Name+" find"),
		explainCommand(kits), reportCommand(kits, rules), compareCommand(kits), verifyCommand(kits), dumpCommand(),
	} {
		cmd.Example = "" // they show sparseflow's analyses
		if reason, lacks := k.Lacks[cmd.Name()]; lacks {
			cmd = refusal(cmd.Name(), reason)
		}
		root.AddCommand(cmd)
	}
	return execute(root)
}

// refusal stands in for a subcommand that means nothing for a tool, whose name
// would else be taken for a target.
func refusal(name, reason string) *cobra.Command {
	return &cobra.Command{
		Use: name, Long: reason, Hidden: true, DisableFlagParsing: true,
		RunE: func(*cobra.Command, []string) error { return errors.New(reason) },
	}
}
