package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/internal/ui/kit"
	"github.com/sparseflow/sparseflow/report"
)

type reportFlags struct {
	exploreFlags
	file     string
	findings bool
	rules    ruleSet
}

func reportCommand(analyses []*kit.Kit, rules ruleSet) *cobra.Command {
	flags := reportFlags{rules: rules}
	cmd := &cobra.Command{
		Use:   "report -o FILE.html [flags] [TARGET...]",
		Short: "Write a page that shows facts, findings, SSA, graphs and the solvers at work",
		Long: `Write a page that shows facts, findings, SSA, graphs and the solvers at work.

The page is one file, and needs no network. It holds the source of the targets.
Findings do not change the exit status.`,
		Example: `  sparseflow report -o report.html ./...
  sparseflow report -o strconv.html --analysis=interval strconv`,
		RunE: flags.run,
	}
	flags.addFlags(cmd, analyses)
	cmd.Flags().StringVarP(&flags.file, "output", "o", "", "write the page to `FILE`, or with - to standard output")
	_ = cmd.MarkFlagFilename("output", "html")
	cmd.Flags().BoolVar(&flags.findings, "findings", true, "include what the check command finds")
	return cmd
}

func (flags *reportFlags) run(cmd *cobra.Command, patterns []string) error {
	switch {
	case flags.file == "":
		return errors.New("report needs a file to write: add -o report.html")
	case filepath.Ext(flags.file) == ".go":
		return fmt.Errorf("-o %s would write the page over Go source: name an .html file", flags.file)
	case isPrecious(flags.file):
		return fmt.Errorf("-o %s would write the page over a file that is no report: name an .html file", flags.file)
	}
	k := flags.byName[flags.name]
	opts := report.Options{Options: flags.options, Title: strings.Join(patterns, " "), Name: k.Name, Verb: k.Verb}
	if flags.findings && !flags.rules.isEmpty() {
		opts.Check = &check.Options{Scope: flags.options.Scope}
		opts.Check.Taint.Models = flags.models
		flags.rules.addTo(opts.Check, flags.options)
	}
	prog, failure := load(cmd, flags.targets, patterns)
	if len(prog.Packages) == 0 {
		return cmp.Or(failure, errors.New("the targets have no packages"))
	}
	opts.Problem = failure
	page, err := k.Report(cmd.Context(), prog, opts)
	if failure = errors.Join(failure, err); page == nil {
		return failure
	}
	if flags.file == "-" {
		return errors.Join(failure, page.Write(cmd.OutOrStdout()))
	}
	return errors.Join(failure, page.Save(flags.file))
}

// isPrecious reports whether a file holds something other than a page.
func isPrecious(name string) bool {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() == 0 || name == "-" {
		return false
	}
	text, _ := os.ReadFile(name)
	return !strings.EqualFold(filepath.Ext(name), ".html") && !bytes.HasPrefix(text, []byte("<!doctype html>"))
}
