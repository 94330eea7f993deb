// Package command makes a command line of an analysis of any kind, with the
// targets, flags, formats and exit statuses of sparseflow's own.
package command

import (
	"os"

	"github.com/sparseflow/sparseflow/internal/ui/cli"
	"github.com/sparseflow/sparseflow/internal/ui/kit"
	"github.com/sparseflow/sparseflow/tool"
)

// Main runs what the process's arguments ask for, and exits.
//
// Given targets, it prints the facts of a value or a backward analysis, as
// "sparseflow const" does, and the findings of the other two kinds. It also has
// the subcommands check, explain, report, compare, verify and dump. One that means
// nothing for the tool says why.
func Main(t tool.Tool) { os.Exit(cli.MainFor(kit.Of(t))) }
