package cli

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/internal/ui/output"
)

func checkCommand() *cobra.Command {
	return findingsCommand(nil, &cobra.Command{
		Use:   "check [flags] [TARGET...]",
		Short: "Find bugs: tainted data, certain panics, and conditions that never vary",
		Long: `Find bugs: tainted data, certain panics, and conditions that never vary.

It keeps quiet about build constants, debug flags and generated files.`,
		Example: `  sparseflow check ./...
  sparseflow check --rules=taint,value/nil --tests ./...
  sparseflow check --format=sarif ./... > sparseflow.sarif`,
	})
}

// findingFlags are the flags of a command that reports findings.
type findingFlags struct {
	targets
	rules, skip    []string
	config, format string
	scope          sparseflow.Scope
	list           bool
}

// findingsCommand completes a command that has every rule but those of the groups in without.
func findingsCommand(without []string, cmd *cobra.Command) *cobra.Command {
	var flags findingFlags
	cmd.Long += `

To silence a finding, put a comment on its line or on the line above:

  //sparseflow:ignore RULE reason

Exit status: 0 no findings; 1 findings; 2 bad usage or input, or not everything
was analysed.`
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cfg, err := flags.configure(without)
		if err != nil {
			return err
		}
		if flags.list {
			return listRules(cmd, cfg.Rules)
		}
		return flags.run(cmd, cfg, args)
	}
	flags.addFlags(cmd)
	flags.addDepsFlag(cmd)
	cmd.Flags().StringSliceVar(&flags.rules, "rules", nil, "run only these `rules` or groups, separated by commas")
	cmd.Flags().StringSliceVar(&flags.skip, "skip", nil, "leave out these `rules` or groups")
	for _, name := range []string{"rules", "skip"} {
		_ = cmd.RegisterFlagCompletionFunc(name, completeRules(without))
	}
	cmd.Flags().BoolVar(&flags.list, "list", false, "list the rules that would run, and stop")
	addConfigFlag(cmd, &flags.config)
	choiceFlag(cmd, &flags.format, "format", "the output format", "text", "json", "sarif")
	if !slices.Contains(without, check.ValueGroup) {
		choiceFlag(cmd, &flags.scope, "scope", "how far the rules about panics follow values", sparseflow.ProgramScope, sparseflow.FuncScope)
	}
	return cmd
}

// completeRules offers rules and their groups, for the last word of a list.
func completeRules(without []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (words []string, _ cobra.ShellCompDirective) {
		cfg, _ := new(findingFlags).configure(without) // a bad file of models leaves nothing to offer
		earlier := typed[:strings.LastIndex(typed, ",")+1]
		for _, rule := range cfg.Rules {
			group, _, _ := strings.Cut(rule.Name, "/")
			words = append(words, earlier+group, earlier+rule.Name)
		}
		slices.Sort(words)
		return slices.Compact(words), cobra.ShellCompDirectiveNoFileComp
	}
}

func (flags *findingFlags) configure(without []string) (cfg check.Options, err error) {
	cfg.Scope = flags.scope
	if cfg.Taint.Models, err = readModels(flags.config); err != nil {
		return cfg, err
	}
	if cfg.Rules, err = check.Select(check.Rules(cfg.Taint.Models), nil, without); err != nil {
		return cfg, err
	}
	cfg.Rules, err = check.Select(cfg.Rules, flags.rules, flags.skip)
	return cfg, err
}

func listRules(cmd *cobra.Command, rules []check.Rule) error {
	var text strings.Builder
	for _, rule := range rules {
		fmt.Fprintf(&text, "%-16s %s\n", rule.Name, rule.Summary)
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), text.String())
	return err
}

func (flags *findingFlags) run(cmd *cobra.Command, cfg check.Options, patterns []string) error {
	prog, failure := load(cmd, flags.targets, patterns)
	report := &check.Result{Rules: cfg.Rules}
	if len(prog.Packages) > 0 {
		var err error
		report, err = check.Run(cmd.Context(), prog, cfg)
		failure = errors.Join(failure, err)
	} else if failure != nil && flags.format != "sarif" { // a workflow still needs a log to upload
		return failure
	}
	if cmd.Context().Err() != nil {
		return failure
	}
	for _, note := range report.Notes {
		cmd.PrintErrf("%s: note: %s\n", output.Path(note.Position.String()), note.Message)
	}

	out := bufio.NewWriter(cmd.OutOrStdout())
	switch flags.format {
	case "json":
		output.FindingsJSON(out, report.Findings)
	case "sarif":
		release, _, _ := strings.Cut(version(), " ")
		failure = errors.Join(failure, output.SARIF(out, report, release, failure))
	default:
		output.FindingsText(out, report, failure)
	}
	if failure = errors.Join(failure, out.Flush()); failure == nil && len(report.Findings) > 0 {
		return errFound
	}
	return failure
}
