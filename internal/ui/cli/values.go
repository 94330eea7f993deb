package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/internal/ui/kit"
	"github.com/sparseflow/sparseflow/internal/ui/output"
)

// valueFlags are the flags of a value analysis's command.
type valueFlags struct {
	targets
	engineFlags
	format string
}

// factsCommand prints the facts of a tool.
func factsCommand(k *kit.Kit) *cobra.Command {
	var flags valueFlags
	cmd := &cobra.Command{
		Use:   k.Name + " [flags] [TARGET...]",
		Short: k.Summary,
		Long:  k.Summary + ".\n\n" + k.Lines,
		Example: strings.ReplaceAll(`  sparseflow NAME main.go
  sparseflow NAME --tests --tags=integration ./...
  sparseflow NAME --format=source main.go
  GOARCH=386 sparseflow NAME --format=json net/http`, "NAME", k.Name),
		RunE: func(cmd *cobra.Command, args []string) error { return printFacts(cmd, k, flags, args) },
	}
	flags.addFlags(cmd, k, "source")
	return cmd
}

func (flags *valueFlags) addFlags(cmd *cobra.Command, k *kit.Kit, moreFormats ...string) {
	flags.targets.addFlags(cmd)
	flags.addDepsFlag(cmd)
	flags.addFlagsFor(cmd, k)
	if k.Solves {
		choiceFlag(cmd, &flags.options.Solver, "solver", "the solver", sparseflow.Solvers()...)
	}
	choiceFlag(cmd, &flags.format, "format", "the output format", append([]string{"text", "json"}, moreFormats...)...)
}

// valueReport is the formatted result for some of the targets.
type valueReport struct {
	text                                  []byte
	facts, ranges, reads, funcs, packages int
	err                                   error
}

func printFacts(cmd *cobra.Command, k *kit.Kit, flags valueFlags, patterns []string) error {
	analyze := func(prog *sparseflow.Program) valueReport {
		result, err := k.Facts(cmd.Context(), prog, flags.options)
		report := valueReport{nil, len(result.Facts), len(result.Unreachable), result.Reads, result.Funcs, result.Packages, err}
		switch flags.format {
		case "json":
			report.text = output.ValuesJSON(result)
		case "source":
			var readErr error
			report.text, readErr = output.ValuesSource(prog, result, k.Verb, inColour())
			report.err = errors.Join(err, readErr)
		default:
			report.text = output.ValuesText(result, k.Verb)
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
			output.Count(total.facts, k.Noun), output.Count(total.reads, k.Place), output.Count(total.ranges, "unreachable range"),
			output.Count(total.funcs, "function"), output.Count(total.packages, "package"), output.Incomplete(err))
		err = cmp.Or(err, writeErr)
	}
	return err
}
