package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/internal/ui/compare"
	"github.com/sparseflow/sparseflow/internal/ui/kit"
	"github.com/sparseflow/sparseflow/internal/ui/output"
)

func compareCommand(kits []*kit.Kit) *cobra.Command {
	comparers := byName(kits)
	var flags compareFlags
	cmd := &cobra.Command{
		Use:   "compare [flags] [TARGET...]",
		Short: "Run every solver, and show their work and any mismatch",
		Long: `Run every solver on each function, and show their work and any mismatch.

The sparse and dense solvers must agree at every definition and use. A value
analysis also has a solver over reaching definitions. That may be less precise, but
must agree too when all edges are taken as executable. An analysis that widens is only
counted, since its result depends on the order of work. A mismatch gives exit status 1.

Edges are def-use edges, or control-flow edges for the dense solver. Values are
the facts stored. Transfers are calls of the analysis. Time leaves out loading
and SSA construction.`,
		Example: `  sparseflow compare ./...
  sparseflow compare --analysis=const std
  sparseflow compare --analysis=const --each main.go`,
		RunE: func(cmd *cobra.Command, args []string) error { return runCompare(cmd, comparers, flags, args) },
	}
	flags.addFlags(cmd)
	flags.addDepsFlag(cmd)
	if kits[0].Solves {
		choiceFlag(cmd, &flags.scope, "scope", "how far values are followed", sparseflow.FuncScope, sparseflow.ProgramScope)
	}
	analysesFlag(cmd, &flags.analyses, comparers, "the `names` of the analyses to run")
	cmd.Flags().BoolVar(&flags.each, "each", false, "show the work for each function")
	return cmd
}

type compareFlags struct {
	targets
	analyses []string
	each     bool
	scope    sparseflow.Scope
}

func runCompare(cmd *cobra.Command, comparers map[string]*kit.Kit, flags compareFlags, patterns []string) error {
	if err := checkAnalyses(flags.analyses, comparers); err != nil {
		return err
	}
	all := make([][]compare.Outcome, len(flags.analyses))
	loadErr := inScope(cmd, flags.targets, flags.scope, patterns, func(prog *sparseflow.Program) (byAnalysis [][]compare.Outcome) {
		for _, name := range flags.analyses {
			byAnalysis = append(byAnalysis, comparers[name].Compare(cmd.Context(), prog, flags.scope))
		}
		return byAnalysis
	}, func(_ io.Writer, byAnalysis [][]compare.Outcome) error {
		for i := range all {
			all[i] = append(all[i], byAnalysis[i]...)
		}
		return nil
	})
	if cmd.Context().Err() != nil || loadErr != nil && len(slices.Concat(all...)) == 0 {
		return loadErr
	}

	var out bytes.Buffer
	errs, mismatches := []error{loadErr}, 0
	for i, name := range flags.analyses {
		if i > 0 {
			out.WriteByte('\n')
		}
		n, err := printComparisons(&out, name, all[i], flags.each, loadErr)
		errs, mismatches = append(errs, err), mismatches+n
	}
	_, err := out.WriteTo(cmd.OutOrStdout())
	if err = errlist.Join(append(errs, err)...); err == nil && mismatches > 0 {
		return errFound
	}
	return err
}

func printComparisons(out *bytes.Buffer, analysis string, all []compare.Outcome, each bool, loadErr error) (mismatches int, _ error) {
	rows := [][]string{{analysis, "solver", "edges", "values", "transfers", "time"}}
	total := compare.Outcome{Name: "total"}
	var errs []error
	compared, widened := 0, 0
	for _, c := range all {
		if c.Err != nil {
			errs = append(errs, c.Err)
			continue
		}
		for _, m := range c.Mismatches {
			fmt.Fprintln(out, output.Path(m))
		}
		compared += c.Funcs
		mismatches += len(c.Mismatches)
		if c.Widened {
			widened++
		}
		for i, cost := range c.Costs {
			if i == len(total.Costs) {
				total.Costs = append(total.Costs, compare.Cost{Solver: cost.Solver})
			}
			total.Costs[i].Add(cost.Work)
			total.Costs[i].Time += cost.Time
		}
		if each {
			rows = append(rows, rowsOf(c)...)
		}
	}
	output.Table(out, append(rows, rowsOf(total)...))
	fmt.Fprintf(out, "%s in %s", output.Count(mismatches, "mismatch"), output.Count(compared, "function"))
	if widened > 0 {
		fmt.Fprintf(out, "; widening led to different results in %d", widened)
	}
	failure := errlist.Join(errs...)
	fmt.Fprintln(out, output.Incomplete(cmp.Or(loadErr, failure)))
	return mismatches, failure
}

func rowsOf(c compare.Outcome) (rows [][]string) {
	name := c.Name
	for _, w := range c.Costs {
		rows = append(rows, []string{
			name, string(w.Solver), strconv.Itoa(w.Edges), strconv.Itoa(w.Values), strconv.Itoa(w.Transfers),
			fmt.Sprintf("%.3fms", w.Time.Seconds()*1000),
		})
		name = ""
	}
	return rows
}
