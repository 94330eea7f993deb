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
	"github.com/sparseflow/sparseflow/internal/engine/driver"
	"github.com/sparseflow/sparseflow/internal/ui/output"
	"github.com/sparseflow/sparseflow/model"
)

func checkCommand() *cobra.Command {
	return findingsCommand(ruleSet{}, &cobra.Command{
		Use:   "check [flags] [TARGET...]",
		Short: "Find bugs: tainted data, certain panics, and conditions that never vary",
		Long: `Find bugs: tainted data, certain panics, and conditions that never vary.

It keeps quiet about build constants, debug flags and generated files.`,
		Example: `  sparseflow check ./...
  sparseflow check --rules=taint,value/nil --tests ./...
  sparseflow check --baseline=baseline.json --fail-on=medium ./...
  sparseflow check --explain=taint/sql
  sparseflow check --format=sarif ./... > sparseflow.sarif`,
	})
}

// findingFlags are the flags of a command that reports findings.
type findingFlags struct {
	targets
	set            ruleSet
	rules, skip    []string
	sources        model.Inputs
	config, format string
	scope          sparseflow.Scope
	list, notes    bool
	explain, trace string
	failOn         failLevel
	baseline       baselineFlags
}

// A failLevel is the name of a severity, or "never".
type failLevel string

func (l failLevel) fails(f check.Finding) bool {
	for level := f.Severity; level >= check.Low; level-- {
		if level.String() == string(l) {
			return true
		}
	}
	return false
}

// findingsCommand completes a command that has some rules.
func findingsCommand(set ruleSet, cmd *cobra.Command) *cobra.Command {
	flags := findingFlags{set: set}
	cmd.Long += `

To silence a finding, put a comment on its line or on the line above:

  //sparseflow:ignore RULE reason

To start on a project that has findings, record them with --write-baseline, and
from then on pass --baseline.

Exit status: 0 no findings; 1 findings, of the severity --fail-on or worse; 2 bad
usage or input, or not everything was analysed.`
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cfg, err := flags.configure()
		if err != nil {
			return err
		}
		if flags.list || flags.explain != "" {
			return flags.describe(cmd, cfg)
		}
		if cfg.Baseline, err = flags.baseline.read(); err != nil {
			return err
		}
		return flags.run(cmd, cfg, args)
	}
	flags.addFlags(cmd)
	flags.addDepsFlag(cmd)
	cmd.Flags().StringSliceVar(&flags.rules, "rules", nil, "run only these `rules` or groups, separated by commas")
	cmd.Flags().StringSliceVar(&flags.skip, "skip", nil, "leave out these `rules` or groups")
	cmd.Flags().StringVar(&flags.explain, "explain", "", "print the help of a `rule` or group, and stop")
	for _, name := range []string{"rules", "skip", "explain"} {
		_ = cmd.RegisterFlagCompletionFunc(name, completeRules(set))
	}
	cmd.Flags().BoolVar(&flags.list, "list", false, "list the rules that would run, and stop")
	if set.tool == nil {
		cmd.Flags().Var(&flags.sources, "sources", model.InputsUsage)
	}
	addConfigFlag(cmd, &flags.config)
	flags.baseline.addFlags(cmd)
	choiceFlag(cmd, &flags.failOn, "fail-on", "the least severity that gives status 1", "low", "medium", "high", "critical", "never")
	choiceFlag(cmd, &flags.trace, "trace", "how much of a long trace the text shows", "short", "full")
	cmd.Flags().BoolVar(&flags.notes, "notes", false, "list each limit that the analysis met")
	choiceFlag(cmd, &flags.format, "format", "the output format", "text", "json", "sarif", "source")
	if set.followsValues() {
		choiceFlag(cmd, &flags.scope, "scope", "how far the rules about values follow them", sparseflow.ProgramScope, sparseflow.FuncScope)
	}
	return cmd
}

// completeRules offers rules and their groups, for the last word of a list.
func completeRules(set ruleSet) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (words []string, _ cobra.ShellCompDirective) {
		models, _ := readModels("") // a bad file adds nothing
		rules, _ := check.Select(set.all(models), nil, set.without)
		earlier := typed[:strings.LastIndex(typed, ",")+1]
		for _, rule := range rules {
			group, _, _ := strings.Cut(rule.Name, "/")
			words = append(words, earlier+group, earlier+rule.Name)
		}
		slices.Sort(words)
		return slices.Compact(words), cobra.ShellCompDirectiveNoFileComp
	}
}

func (flags *findingFlags) configure() (cfg check.Options, err error) {
	cfg.Scope, cfg.Taint.Sources = flags.scope, flags.sources
	if cfg.Taint.Models, err = readModels(flags.config); err != nil {
		return cfg, err
	}
	flags.set.addTo(&cfg, sparseflow.Options{Scope: flags.scope, Models: contractsOf(cfg.Taint.Models)})
	if cfg.Rules, err = check.Select(flags.set.all(cfg.Taint.Models), nil, flags.set.without); err != nil {
		return cfg, err
	}
	if cfg.Rules, err = check.Select(cfg.Rules, flags.rules, flags.skip); err != nil {
		return cfg, err
	}
	chosen, err := check.Chosen(cfg.Rules, cfg.Taint.Models)
	if err != nil || len(flags.rules) > 0 { // the flag takes the place of the file's choice
		return cfg, err
	}
	cfg.Rules, err = check.Select(chosen, nil, nil)
	return cfg, err
}

// describe lists the rules that would run, or gives the help of any.
func (flags *findingFlags) describe(cmd *cobra.Command, cfg check.Options) error {
	text := output.RuleList(cfg.Rules)
	if flags.explain != "" {
		rules, err := check.Select(flags.set.all(cfg.Taint.Models), strings.Split(flags.explain, ","), nil)
		if err != nil {
			return err
		}
		var pages []string
		for _, rule := range rules {
			pages = append(pages, output.PlainHelp(rule))
		}
		text = strings.Join(pages, "\n")
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), text)
	return err
}

func (flags *findingFlags) run(cmd *cobra.Command, cfg check.Options, patterns []string) error {
	prog, failure := load(cmd, flags.targets, patterns)
	report := &check.Result{Rules: cfg.Rules}
	if len(prog.Packages) > 0 {
		driver.Of(prog).KeepNothing()
		var err error
		report, err = check.Run(cmd.Context(), prog, cfg)
		failure = errors.Join(failure, err)
	} else if failure != nil && flags.format != "sarif" { // a workflow still needs a log to upload
		return failure
	}
	if cmd.Context().Err() != nil {
		return failure
	}
	if failure != nil {
		report.Fixed = nil // they may lie in what did not load
	}
	failure = flags.baseline.write(report, failure)
	output.Notes(cmd.ErrOrStderr(), report, flags.notes)
	slices.SortStableFunc(report.Findings, check.WorstFirst)

	out := bufio.NewWriter(cmd.OutOrStdout())
	switch flags.format {
	case "json":
		output.FindingsJSON(out, report.Findings)
	case "sarif":
		release, _, _ := strings.Cut(version(), " ")
		failure = errors.Join(failure, output.SARIF(out, report, cmd.Root().Name(), release, failure))
	case "source":
		failure = errors.Join(failure, output.FindingsSource(out, report, prog.Overlay(), inColour(), failure))
	default:
		output.FindingsText(out, report, flags.trace == "full", failure)
	}
	if failure = errors.Join(failure, out.Flush()); failure == nil && slices.ContainsFunc(report.Findings, flags.failOn.fails) {
		return errFound
	}
	return failure
}
