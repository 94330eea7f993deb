// Command sparseflow finds facts about Go programs by sparse dataflow analysis.
// Run "sparseflow help" for its commands.
package main

import (
	"os"

	"github.com/sparseflow/sparseflow/internal/ui/cli"
)

func main() { os.Exit(cli.Main()) }
