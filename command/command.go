// Package command makes a command line of a value analysis, with the targets,
// flags, formats and exit statuses of sparseflow's own.
package command

import (
	"os"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/ui/cli"
)

// Main runs what the process's arguments ask for, and exits. The name is that of
// the executable.
//
// Given targets, it prints the facts as "sparseflow const" does. It also has the
// subcommands explain, report, compare and dump, and verify if the analysis is a
// [flow.Matcher].
func Main[T any](name string, analysis flow.Analysis[T]) {
	os.Exit(cli.MainFor(name, analysis))
}
