package cli

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/internal/ui/output"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/rewrite"
	"github.com/sparseflow/sparseflow/ssa"
)

type optFlags struct {
	targets
	passes           []string
	function, format string
	trace, summary   bool
	loads, pointers  bool
}

func optCommand() *cobra.Command {
	var flags optFlags
	cmd := &cobra.Command{
		Use:   "opt [flags] [TARGET...]",
		Short: "Fold, prune and hoist, and show the changes",
		Long: `Optimise the intermediate form of each function. Source files are never changed.

  fold  replaces constants and the branches that they decide
  dce   erases unreachable blocks, and unused operations without effects
  licm  moves loop-invariant operations before their loop

It shows each changed function before and after, and counts the edits of each
pass. Every function is verified after every pass.`,
		Example: `  sparseflow opt main.go
  sparseflow opt --passes=licm --trace --func Index strings
  sparseflow opt --summary std`,
		RunE: func(cmd *cobra.Command, args []string) error { return opt(cmd, flags, args) },
	}
	flags.addFlags(cmd)
	flags.addDepsFlag(cmd)
	var names []string
	for _, pass := range rewrite.Passes() {
		names = append(names, pass.String())
	}
	cmd.Flags().StringSliceVar(&flags.passes, "passes", names, "the `passes` to run, in order, separated by commas")
	_ = cmd.RegisterFlagCompletionFunc("passes", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
	cmd.Flags().BoolVar(&flags.trace, "trace", false, "print each edit")
	cmd.Flags().BoolVar(&flags.summary, "summary", false, "leave out the listings")
	cmd.Flags().BoolVar(&flags.loads, "loads", true, "let licm hoist loads")
	cmd.Flags().BoolVar(&flags.pointers, "pointers", false, "hoist a few more loads, by a pointer analysis of libraries as well as commands")
	cmd.Flags().StringVar(&flags.function, "func", "", "optimise only the function `NAME` and its closures: f, T.m, or the full name")
	choiceFlag(cmd, &flags.format, "format", "the output format", "text", "json")
	return cmd
}

// An optimiser runs the passes on one function after another, and reports.
type optimiser struct {
	optFlags
	out            io.Writer
	builder        rewrite.Builder
	pipeline       []rewrite.Pass
	counts         []rewrite.Counts // by place in the pipeline
	funcs, changed int
}

func opt(cmd *cobra.Command, flags optFlags, patterns []string) error {
	out := bufio.NewWriter(cmd.OutOrStdout())
	o := &optimiser{optFlags: flags, out: out, counts: make([]rewrite.Counts, len(flags.passes))}
	known := rewrite.Passes()
	for _, name := range flags.passes {
		i := slices.IndexFunc(known, func(pass rewrite.Pass) bool { return pass.String() == name })
		if i < 0 {
			return fmt.Errorf("there is no pass %q: the passes are %v", name, known)
		}
		o.pipeline = append(o.pipeline, known[i])
	}
	prog, loadErr := load(cmd, flags.targets, patterns)
	if len(prog.Packages) == 0 || cmd.Context().Err() != nil {
		return loadErr
	}
	if flags.loads && slices.Contains(flags.passes, rewrite.LICM.String()) {
		var err error
		if o.builder.Memory, err = rewrite.AnalyzeMemory(cmd.Context(), prog.Packages, rewrite.MemoryOptions{Pointers: flags.pointers}); err != nil {
			return errors.Join(loadErr, fmt.Errorf("%w; --loads=false does without it", err))
		}
	}
	errs := []error{loadErr}
	for fn := range output.DistinctFuncs(prog) {
		if cmd.Context().Err() == nil && (flags.function == "" || isNamed(fn, flags.function)) {
			errs = append(errs, o.optimise(cmd.Context(), fn))
		}
	}
	switch {
	case cmd.Context().Err() != nil:
	case o.funcs == 0 && flags.function != "":
		errs = append(errs, errNoSuchFunc(flags.function))
	case flags.format == "text":
		o.printCounts(errors.Join(errs...))
	}
	return errlist.Join(append(errs, out.Flush())...)
}

func (o *optimiser) optimise(ctx context.Context, fn *ir.Func) error {
	if err := o.builder.Reset(ir.Detached(fn)); err != nil {
		return err
	}
	var before string
	if o.format == "text" && !o.summary {
		before = fn.String()
	}
	var trace bytes.Buffer
	o.funcs++
	for i := range o.pipeline {
		if err := rules.Guard(nil, func() error { return o.runPass(ctx, fn, i, &trace) }); err != nil {
			return fmt.Errorf("%s: %s: %s: %w", fn.Pkg.Position(fn.Pos), fn.Name(), o.pipeline[i], err)
		}
	}
	if !fn.Edited() {
		return nil
	}
	o.changed++
	if before == "" && trace.Len() == 0 {
		return nil
	}
	at := output.EditPosition(fn, fn.Pos)
	fmt.Fprintf(o.out, "%s:%d: %s\n", at.Filename, at.Line, fn.Name())
	if before == "" {
		_, err := fmt.Fprintf(o.out, "%s\n", &trace)
		return err
	}
	_, err := fmt.Fprintf(o.out, "--- before\n%s%s--- after\n%s\n", before, &trace, fn)
	return err
}

func (o *optimiser) runPass(ctx context.Context, fn *ir.Func, i int, trace *bytes.Buffer) error {
	pass, start := o.pipeline[i], trace.Len()
	var counts rewrite.Counts
	defer fn.Listen(&counts)()
	if o.format == "json" {
		defer fn.Listen(output.EditsJSON(o.out, pass.String()))()
	} else if o.trace {
		fmt.Fprintf(trace, "--- %s\n", pass)
		defer fn.Listen(rewrite.Printer(trace))()
	}
	if err := o.builder.Run(ctx, pass); err != nil {
		return err
	}
	if o.counts[i].Add(counts); counts == (rewrite.Counts{}) {
		trace.Truncate(start)
		return nil // with no edit there is nothing new to verify
	}
	return ssa.Verify(fn)
}

func (o *optimiser) printCounts(failure error) {
	const row = "%-6v %8v %8v %8v %8v\n"
	fmt.Fprintf(o.out, row, "pass", ir.Insert, ir.Erase, ir.Update, ir.Replace)
	for i, c := range o.counts {
		fmt.Fprintf(o.out, row, o.pipeline[i], c[ir.Insert], c[ir.Erase], c[ir.Update], c[ir.Replace])
	}
	fmt.Fprintf(o.out, "%d of %s changed%s\n", o.changed, output.Count(o.funcs, "function"), output.Incomplete(failure))
}
