package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/internal/ui/output"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// pointerFlags are the flags of the commands that show the pointer analysis.
type pointerFlags struct {
	targets
	function, format, config string
}

func (f *pointerFlags) addFlags(cmd *cobra.Command, funcUsage string) {
	f.targets.addFlags(cmd)
	f.addDepsFlag(cmd)
	addConfigFlag(cmd, &f.config)
	choiceFlag(cmd, &f.format, "format", "the output format", "text", "json", "dot")
	cmd.Flags().StringVar(&f.function, "func", "", funcUsage+": f, T.m, or the full name")
}

// run analyses the packages that load, and has show print the result. Selected
// holds the functions that --func names, or else those of the targets.
func (f *pointerFlags) run(cmd *cobra.Command, patterns []string, show func(w io.Writer, r *pointer.Result, selected []*ir.Func)) error {
	models, err := readModels(f.config)
	if err != nil {
		return err
	}
	prog, loadErr := load(cmd, f.targets, patterns)
	if len(prog.Packages) == 0 {
		return loadErr
	}
	selected, err := f.selected(prog)
	if err != nil {
		return errors.Join(loadErr, err)
	}
	result, err := pointer.Analyze(cmd.Context(), prog.Packages, pointer.Options{Models: contractsOf(models), EnterUnreached: true})
	if err != nil {
		return errors.Join(loadErr, err)
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	show(out, result, selected)
	return errors.Join(loadErr, out.Flush())
}

func (f *pointerFlags) selected(prog *sparseflow.Program) ([]*ir.Func, error) {
	if f.function == "" {
		return slices.Collect(prog.Funcs()), nil
	}
	var named []*ir.Func
	for _, pkg := range prog.Packages {
		for _, fn := range pkg.Funcs {
			if fn.HasBody() && isNamed(fn, f.function) {
				named = append(named, fn)
			}
		}
	}
	if named == nil {
		return nil, fmt.Errorf("no function named %q has a body in the loaded packages", f.function)
	}
	return named, nil
}

func callgraphCommand() *cobra.Command {
	var flags pointerFlags
	cmd := &cobra.Command{
		Use:   "callgraph [flags] [TARGET...]",
		Short: "Show which functions each call may reach",
		Long: `Show which functions each call may reach.

Calls through interfaces and function values are resolved by pointer analysis.
The callee "outside" is code that was not loaded and whose name is unknown.
Calls that such code makes, as sort.Slice does without --deps, are not shown.`,
		Example: `  sparseflow callgraph ./...
  sparseflow callgraph --deps --format=json ./cmd/server
  sparseflow callgraph --func Reader.Read --format=dot bufio | dot -Tsvg -o calls.svg`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.run(cmd, args, func(w io.Writer, r *pointer.Result, selected []*ir.Func) {
				edges := slices.Collect(r.Calls())
				if flags.function != "" {
					edges = reachedFrom(selected, edges)
				}
				output.Calls(w, flags.format, edges)
			})
		},
	}
	flags.addFlags(cmd, "show only the calls that the function `NAME` leads to")
	return cmd
}

func reachedFrom(roots []*ir.Func, edges []pointer.Edge) (reached []pointer.Edge) {
	unvisited := map[*ir.Func][]pointer.Edge{}
	for _, e := range edges {
		unvisited[e.Site.Func()] = append(unvisited[e.Site.Func()], e)
	}
	visit := func(fn *ir.Func) {
		reached = append(reached, unvisited[fn]...)
		delete(unvisited, fn)
	}
	for _, fn := range roots {
		visit(fn)
	}
	for i := 0; i < len(reached); i++ {
		visit(reached[i].Callee.Func)
	}
	return reached
}
