package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/sparseflow/sparseflow"
)

// targets holds the flags that choose a build, and loads it.
type targets struct{ sparseflow.Config }

func (t *targets) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&t.Tags, "tags", nil, "build `tags`, separated by commas")
	cmd.Flags().BoolVar(&t.Tests, "tests", false, "include the targets' tests")
}

func (t *targets) addDepsFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&t.Deps, "deps", false, "look into the code of dependencies too")
}

// load returns the packages that did load, even with an error.
func load(cmd *cobra.Command, t targets, patterns []string) (*sparseflow.Program, error) {
	bar := newProgress()
	defer bar.clear()
	t.Progress = bar.set
	prog, err := sparseflow.Load(cmd.Context(), t.Config, patterns...)
	if t.Dir == "" {
		err = withHints(err, patterns)
	}
	return prog, err
}

// stream runs work on each target as it loads, and passes the results to emit in order.
func stream[R any](cmd *cobra.Command, t targets, patterns []string, work func(*sparseflow.Program) R, emit func(io.Writer, R) error) error {
	bar := newProgress()
	defer bar.clear()
	t.Progress = bar.set
	err := sparseflow.Stream(cmd.Context(), t.Config, patterns, work, func(result R) error {
		return emit(bar.around(cmd.OutOrStdout()), result)
	})
	return withHints(err, patterns)
}

// inScope is stream at function scope. At program scope it runs work once, on all that loads.
func inScope[R any](cmd *cobra.Command, t targets, scope sparseflow.Scope, patterns []string, work func(*sparseflow.Program) R, emit func(io.Writer, R) error) error {
	if scope == sparseflow.FuncScope {
		return stream(cmd, t, patterns, work, emit)
	}
	prog, err := load(cmd, t, patterns)
	if len(prog.Packages) == 0 || cmd.Context().Err() != nil {
		return err
	}
	return errors.Join(err, emit(cmd.OutOrStdout(), work(prog)))
}
