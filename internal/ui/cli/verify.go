package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/internal/ui/kit"
	"github.com/sparseflow/sparseflow/internal/ui/output"
	"github.com/sparseflow/sparseflow/pointer"
	"github.com/sparseflow/sparseflow/verify"
)

func callClaims(ctx context.Context, prog *sparseflow.Program, opts sparseflow.Options) (verify.Claims, error) {
	result, err := pointer.Analyze(ctx, prog.Packages, pointer.Options{Models: opts.Models})
	if err != nil {
		return verify.Claims{}, err
	}
	return verify.Calls(result.Calls()), nil
}

type verifyFlags struct {
	valueFlags
	config   verify.Options
	analyses []string
	short    bool
	run      string
}

func verifyCommand(kits []*kit.Kit) *cobra.Command {
	claimers := byName(kits)
	var flags verifyFlags
	cmd := &cobra.Command{
		Use:   "verify [flags] [TARGET...] [-- ARGUMENT...]",
		Short: "Run the targets, and check the facts against the values seen",
		Long: `Run the targets, and check the facts against the values seen.

THIS RUNS THE TARGETS' CODE, with your rights: their tests, or the main function
of a program that has none, which gets the arguments after --. It compiles probes
in through an overlay, and changes none of your files. What the code prints goes
to standard error.

Exit status: 0 if the run succeeded, exercised some fact and broke none; 1 if a
fact broke; 2 if the run failed or exercised nothing. Probes can stop a function
from being inlined, so tests that call testing.AllocsPerRun are skipped.`,
		Example: `  sparseflow verify ./...
  sparseflow verify --short --analysis=const,sign regexp
  sparseflow verify --main ./cmd/tool -- input.txt`,
		RunE: func(cmd *cobra.Command, args []string) error { return runVerify(cmd, claimers, flags, args) },
	}
	if claimers["calls"] != nil {
		cmd.Long += `

For the analysis "calls", a fact is a call seen from a line of the targets to a
function of the targets. It breaks if the call graph lacks it.`
	}
	flags.addFlags(cmd, kits[0])
	analysesFlag(cmd, &flags.analyses, claimers, "the `names` of the analyses to check")
	cmd.Flags().BoolVar(&flags.config.Main, "main", false, "run main functions, and no tests")
	cmd.Flags().BoolVar(&flags.short, "short", false, "tell the tests to be short")
	cmd.Flags().StringVar(&flags.run, "run", "", "run only the tests that match the `regexp`")
	cmd.Flags().StringVar(&flags.config.Skip, "skip", "", "skip the tests that match the `regexp`")
	cmd.Flags().DurationVar(&flags.config.Timeout, "timeout", 10*time.Minute, "the time that each package's tests, or each program, may take")
	return cmd
}

func runVerify(cmd *cobra.Command, claimers map[string]*kit.Kit, flags verifyFlags, args []string) error {
	cfg, patterns := flags.config, args
	cfg.Output = cmd.ErrOrStderr()
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		patterns, cfg.Args = args[:dash], args[dash:]
	}
	cfg.TestFlags = []string{"-short=" + strconv.FormatBool(flags.short), "-run=" + flags.run}
	if err := checkAnalyses(flags.analyses, claimers); err != nil {
		return err
	}

	prog, err := load(cmd, flags.targets, patterns)
	if err != nil {
		return err
	}
	claims := make([]verify.Claims, len(flags.analyses))
	for i, name := range flags.analyses {
		if claims[i], err = claimers[name].Claims(cmd.Context(), prog, flags.options); err != nil {
			return err
		}
	}
	report, err := verify.Run(cmd.Context(), prog, cfg, claims...)
	if err != nil {
		return err
	}

	if len(report.Skipped) > 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "skipped, since probes can add allocations:", strings.Join(report.Skipped, " "))
	}
	var out bytes.Buffer
	if flags.format == "json" {
		output.VerifiedJSON(&out, report)
	} else {
		output.VerifiedText(&out, report)
	}
	_, err = out.WriteTo(cmd.OutOrStdout())
	if len(report.Broken) == 0 {
		return errors.Join(err, report.Err())
	}
	if report.Failure != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), report.Failure)
	}
	return cmp.Or(err, errFound)
}
