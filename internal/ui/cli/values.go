package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/ui/output"
)

// wording is all that differs between the commands of two value analyses.
type wording struct {
	name  string // of the command
	short string // its line in the help
	verb  string // between a variable and its fact: "x = 1"
	noun  string // what the summary counts: "3 constants"
}

// A valueAnalysis is an analysis with facts about variables.
type valueAnalysis[T any] struct {
	wording
	analysis flow.Analysis[T]
}

func newValueAnalysis[T any](analysis flow.Analysis[T], w wording) valueAnalysis[T] {
	return valueAnalysis[T]{w, analysis}
}

// valueFlags are the flags of a value analysis's command.
type valueFlags struct {
	targets
	engineFlags
	format string
}

func (v valueAnalysis[T]) command() *cobra.Command {
	var flags valueFlags
	cmd := &cobra.Command{
		Use:   v.name + " [flags] [TARGET...]",
		Short: v.short,
		Long: v.short + `.

It prints a line for each read of a variable about which something is known, and
for each run of statements that can never start. Every line holds in every
race-free run of the build that was analysed.`,
		Example: strings.ReplaceAll(`  sparseflow NAME main.go
  sparseflow NAME --tests --tags=integration ./...
  sparseflow NAME --format=source main.go
  GOARCH=386 sparseflow NAME --format=json net/http`, "NAME", v.name),
		RunE: func(cmd *cobra.Command, args []string) error { return v.run(cmd, flags, args) },
	}
	flags.addFlags(cmd, "source")
	return cmd
}

func (flags *valueFlags) addFlags(cmd *cobra.Command, moreFormats ...string) {
	flags.targets.addFlags(cmd)
	flags.addDepsFlag(cmd)
	flags.engineFlags.addFlags(cmd)
	choiceFlag(cmd, &flags.options.Solver, "solver", "the solver", sparseflow.Solvers()...)
	choiceFlag(cmd, &flags.format, "format", "the output format", append([]string{"text", "json"}, moreFormats...)...)
}

// valueReport is the formatted result for some of the targets.
type valueReport struct {
	text                                  []byte
	facts, ranges, reads, funcs, packages int
	err                                   error
}

func (v valueAnalysis[T]) run(cmd *cobra.Command, flags valueFlags, patterns []string) error {
	analyze := func(prog *sparseflow.Program) valueReport {
		result, err := sparseflow.Analyze(cmd.Context(), prog, v.analysis, flags.options)
		report := valueReport{nil, len(result.Facts), len(result.Unreachable), result.Reads, result.Funcs, result.Packages, err}
		switch flags.format {
		case "json":
			report.text = output.ValuesJSON(result)
		case "source":
			var readErr error
			report.text, readErr = output.ValuesSource(prog, result, v.verb, inColour())
			report.err = errors.Join(err, readErr)
		default:
			report.text = output.ValuesText(result, v.verb)
		}
		return report
	}
	var total valueReport
	var errs []error
	err := inScope(cmd, flags.targets, flags.options.Scope, patterns, analyze, func(w io.Writer, r valueReport) error {
		total.facts += r.facts
		total.ranges += r.ranges
		total.reads += r.reads
		total.funcs += r.funcs
		total.packages += r.packages
		errs = append(errs, r.err)
		_, err := w.Write(r.text)
		return err
	})
	err = errors.Join(err, errors.Join(errs...))
	if flags.format != "json" && cmd.Context().Err() == nil && (err == nil || total.packages > 0) {
		_, writeErr := fmt.Fprintf(cmd.OutOrStdout(), "%s in %s, and %s (%s, %s)%s\n",
			output.Count(total.facts, v.noun), output.Count(total.reads, "variable read"), output.Count(total.ranges, "unreachable range"),
			output.Count(total.funcs, "function"), output.Count(total.packages, "package"), output.Incomplete(err))
		err = cmp.Or(err, writeErr)
	}
	return err
}
