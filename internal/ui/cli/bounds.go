package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/bounds"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/internal/ui/output"
)

func boundsCommand() *cobra.Command {
	var flags valueFlags
	cmd := &cobra.Command{
		Use:   "bounds [flags] [TARGET...]",
		Short: relations.Summary,
		Long: relations.Summary + `.

It prints a line for each such expression, and then the totals. One that is in
range is so in every race-free run of the build that was analysed. One that is
not proved may still be right. To see why, use explain --analysis=bounds.`,
		Example: `  sparseflow bounds ./...
  sparseflow bounds --format=json strconv`,
		RunE: func(cmd *cobra.Command, args []string) error { return runBounds(cmd, flags, args) },
	}
	flags.addFlags(cmd, relations)
	return cmd
}

func runBounds(cmd *cobra.Command, flags valueFlags, patterns []string) error {
	prog, failure := load(cmd, flags.targets, patterns)
	if len(prog.Packages) == 0 || cmd.Context().Err() != nil {
		return failure
	}
	verdicts, err := verdictsIn(cmd, prog, flags.options)
	failure = errlist.Join(failure, err)
	text, places, safe := output.Bounds(verdicts, flags.format == "json")
	if flags.format != "json" {
		text = fmt.Appendf(text, "%d of %s proved in range%s\n", safe, output.Count(places, "index or slice expression"), output.Incomplete(failure))
	}
	_, err = cmd.OutOrStdout().Write(text)
	return errors.Join(failure, err)
}

func verdictsIn(cmd *cobra.Command, prog *sparseflow.Program, opts sparseflow.Options) (verdicts []bounds.Verdict, failure error) {
	solver, failure := sparseflow.NewSolver(opts.Solver, bounds.Analysis{}, opts.Options)
	if opts.Scope != sparseflow.FuncScope {
		solution, err := sparseflow.SolveProgram(cmd.Context(), prog, bounds.Analysis{}, opts)
		if solution == nil {
			return nil, err
		}
		solver, failure = solution, err
	}
	for fn := range prog.Funcs() {
		result, err := solver.Solve(cmd.Context(), fn)
		if err != nil {
			failure = errlist.Join(failure, err)
			verdicts = append(verdicts, bounds.Unproved(fn)...)
			continue
		}
		verdicts = append(verdicts, bounds.Verdicts(result)...)
	}
	return verdicts, failure
}
