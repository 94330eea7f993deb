package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/sign"
	"github.com/sparseflow/sparseflow/examples/parity"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/output"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
)

// comparers holds the analyses that compare can run.
var comparers = map[string]comparer{
	"const":    comparerFor(constants.analysis),
	"sign":     comparerFor(sign.Analysis{}), // without intervals, so that the solvers must agree
	"parity":   comparerFor(parity.Analysis{}),
	"interval": comparerFor(intervals.analysis),
}

// A comparer runs every solver on each function of a program.
type comparer func(ctx context.Context, prog *sparseflow.Program, scope sparseflow.Scope) []comparison

// A comparison is the outcome for one function, or for a whole program.
type comparison struct {
	name       string
	funcs      int
	costs      [3]cost // in the order of sparseflow.Solvers
	mismatches []string
	widened    bool  // the results differ, as widening allows
	err        error // why it was not compared
}

type cost struct {
	flow.Work
	time time.Duration
}

func compareCommand() *cobra.Command {
	var flags compareFlags
	cmd := &cobra.Command{
		Use:   "compare [flags] [TARGET...]",
		Short: "Run every solver, and show their work and any mismatch",
		Long: `Run every solver on each function, and show their work and any mismatch.

The sparse and dense solvers must agree at every definition and use. The solver
over reaching definitions may be less precise, but must agree too when all edges
are taken as executable. An analysis that widens is only counted, since its
result depends on the order of work. A mismatch gives exit status 1.

Edges are def-use edges, or control-flow edges for the dense solver. Values are
the facts stored. Transfers are calls of the analysis. Time leaves out loading
and SSA construction.`,
		Example: `  sparseflow compare ./...
  sparseflow compare --analysis=const std
  sparseflow compare --analysis=const --each main.go`,
		RunE: func(cmd *cobra.Command, args []string) error { return compare(cmd, flags, args) },
	}
	flags.addFlags(cmd)
	flags.addDepsFlag(cmd)
	choiceFlag(cmd, &flags.scope, "scope", "how far values are followed", sparseflow.FuncScope, sparseflow.ProgramScope)
	names := slices.Sorted(maps.Keys(comparers))
	cmd.Flags().StringSliceVar(&flags.analyses, "analysis", names, "the `names` of the analyses to run")
	_ = cmd.RegisterFlagCompletionFunc("analysis", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
	cmd.Flags().BoolVar(&flags.each, "each", false, "show the work for each function")
	return cmd
}

type compareFlags struct {
	targets
	analyses []string
	each     bool
	scope    sparseflow.Scope
}

func compare(cmd *cobra.Command, flags compareFlags, patterns []string) error {
	for _, name := range flags.analyses {
		if comparers[name] == nil {
			return fmt.Errorf("unknown analysis %q: the choices are %s", name, strings.Join(slices.Sorted(maps.Keys(comparers)), ", "))
		}
	}
	all := make([][]comparison, len(flags.analyses))
	loadErr := inScope(cmd, flags.targets, flags.scope, patterns, func(prog *sparseflow.Program) (byAnalysis [][]comparison) {
		for _, name := range flags.analyses {
			byAnalysis = append(byAnalysis, comparers[name](cmd.Context(), prog, flags.scope))
		}
		return byAnalysis
	}, func(_ io.Writer, byAnalysis [][]comparison) error {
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
		n, err := printComparisons(&out, name, all[i], flags.each)
		errs, mismatches = append(errs, err), mismatches+n
	}
	_, err := out.WriteTo(cmd.OutOrStdout())
	if err = errors.Join(append(errs, err)...); err == nil && mismatches > 0 {
		return errFound
	}
	return err
}

func printComparisons(out *bytes.Buffer, analysis string, all []comparison, each bool) (mismatches int, _ error) {
	rows := [][]string{{analysis, "solver", "edges", "values", "transfers", "time"}}
	total := comparison{name: "total"}
	var errs []error
	compared, widened, skipped := 0, 0, 0
	for _, c := range all {
		if tooLarge, ok := errors.AsType[*flow.TooLargeError](c.err); ok {
			fmt.Fprintf(out, "%s: skipped\n", output.Path(tooLarge.Error()))
			skipped++
			continue
		} else if c.err != nil {
			errs = append(errs, c.err)
			continue
		}
		for _, m := range c.mismatches {
			fmt.Fprintln(out, output.Path(m))
		}
		compared += c.funcs
		mismatches += len(c.mismatches)
		if c.widened {
			widened++
		}
		for i := range c.costs {
			total.costs[i].Add(c.costs[i].Work)
			total.costs[i].time += c.costs[i].time
		}
		if each {
			rows = append(rows, c.rows()...)
		}
	}
	output.Table(out, append(rows, total.rows()...))
	fmt.Fprintf(out, "%s in %s", output.Count(mismatches, "mismatch"), output.Count(compared, "function"))
	if widened > 0 {
		fmt.Fprintf(out, "; widening led to different results in %d", widened)
	}
	if skipped > 0 {
		fmt.Fprintf(out, "; %d skipped", skipped)
	}
	out.WriteByte('\n')
	return mismatches, errors.Join(errs...)
}

func (c comparison) rows() (rows [][]string) {
	name := c.name
	for i, solver := range sparseflow.Solvers() {
		w := c.costs[i]
		rows = append(rows, []string{
			name, string(solver), strconv.Itoa(w.Edges), strconv.Itoa(w.Values), strconv.Itoa(w.Transfers),
			fmt.Sprintf("%.3fms", w.time.Seconds()*1000),
		})
		name = ""
	}
	return rows
}

func comparerFor[T any](a flow.Analysis[T]) comparer {
	_, widens := a.(lattice.Widener[T])
	return func(ctx context.Context, prog *sparseflow.Program, scope sparseflow.Scope) (all []comparison) {
		if scope == sparseflow.ProgramScope {
			return []comparison{compareProgram(ctx, prog, a, widens)}
		}
		conditional, allEdges := newTrio(a, flow.Options{}), newTrio(a, flow.Options{AllEdges: true})
		for fn := range output.DistinctFuncs(prog) {
			c := conditional.compare(ctx, fn, flow.LessPrecise[T], "")
			if widens {
				c.widened, c.mismatches = len(c.mismatches) > 0, nil
			} else if c.err == nil {
				other := allEdges.compare(ctx, fn, flow.Differences[T], ", all edges")
				c.mismatches, c.err = append(c.mismatches, other.mismatches...), other.err
			}
			all = append(all, c)
		}
		return all
	}
}

// compareProgram solves the whole program with each solver.
func compareProgram[T any](ctx context.Context, prog *sparseflow.Program, a flow.Analysis[T], widens bool) comparison {
	c := comparison{name: "program"}
	var solutions trio[T]
	for i, name := range sparseflow.Solvers() {
		start := time.Now()
		solution, err := sparseflow.SolveProgram(ctx, prog, a, sparseflow.Options{Solver: name})
		if err != nil {
			return comparison{err: err}
		}
		solutions[i], c.costs[i] = solution, cost{solution.Work, time.Since(start)}
	}
	for fn := range output.DistinctFuncs(prog) {
		one := solutions.compare(ctx, fn, flow.LessPrecise[T], "")
		c.funcs, c.mismatches, c.err = c.funcs+1, append(c.mismatches, one.mismatches...), cmp.Or(c.err, one.err)
	}
	if widens {
		c.widened, c.mismatches = len(c.mismatches) > 0, nil
	}
	return c
}

// A trio holds the solvers, in the order of sparseflow.Solvers.
type trio[T any] [3]flow.Solver[T]

func newTrio[T any](a flow.Analysis[T], opts flow.Options) (t trio[T]) {
	for i, name := range sparseflow.Solvers() {
		t[i], _ = sparseflow.NewSolver(name, a, opts) // the name is known
	}
	return t
}

func (t trio[T]) compare(ctx context.Context, fn *ir.Func, againstDefUse func(a, b flow.Result[T]) []flow.Mismatch, setting string) comparison {
	c := comparison{name: fn.Name(), funcs: 1}
	var results [3]flow.Result[T]
	for i, solver := range t {
		start := time.Now()
		if results[i], c.err = solver.Solve(ctx, fn); c.err != nil {
			return c
		}
		c.costs[i] = cost{results[i].Work, time.Since(start)}
	}
	for _, m := range againstDefUse(results[0], results[1]) {
		c.mismatches = append(c.mismatches, fmt.Sprintf("%s (sparse against defuse%s)", m, setting))
	}
	for _, m := range flow.Differences(results[0], results[2]) {
		c.mismatches = append(c.mismatches, fmt.Sprintf("%s (sparse against dense%s)", m, setting))
	}
	return c
}
