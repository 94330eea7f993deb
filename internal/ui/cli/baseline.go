package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/internal/wholefile"
)

// baselineFlags name the baseline to read, or the one to write.
type baselineFlags struct{ from, to string }

func (flags *baselineFlags) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&flags.from, "baseline", "", "report only the findings that `FILE` does not list")
	cmd.Flags().StringVar(&flags.to, "write-baseline", "", "record today's findings in `FILE`, and report none")
	cmd.MarkFlagsMutuallyExclusive("baseline", "write-baseline")
}

// read also refuses, before any work is done, to write over a file of another kind.
func (flags baselineFlags) read() (check.Baseline, error) {
	if info, err := os.Stat(flags.to); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		// One with the marks of a merge conflict cannot be parsed, but is still a baseline.
		if old, _ := os.ReadFile(flags.to); !bytes.Contains(old, fmt.Appendf(nil, "%q", check.BaselineFormat)) {
			return nil, fmt.Errorf("--write-baseline %s would write over a file that is no baseline", flags.to)
		}
	}
	if flags.from == "" {
		return nil, nil
	}
	text, err := os.ReadFile(flags.from)
	if err != nil {
		return nil, fmt.Errorf("cannot read the baseline: %w", err)
	}
	return check.ParseBaseline(flags.from, text)
}

// write moves the findings to the file, unless code was left out. A limit is no
// obstacle, since the next run meets it too. It returns failure, with any of its own.
func (flags baselineFlags) write(report *check.Result, failure error) error {
	isLoss := func(cause error) bool { return !errors.As(cause, new(*check.GapError)) }
	switch {
	case flags.to == "":
		return failure
	case slices.ContainsFunc(errlist.Split(failure), isLoss):
		return errors.Join(failure, fmt.Errorf("%s was not written, as it would lack findings", flags.to))
	}
	if err := wholefile.Write(flags.to, report.Baseline.Write); err != nil {
		return errors.Join(failure, err)
	}
	report.Findings, report.Known = nil, len(report.Baseline)
	return failure
}
