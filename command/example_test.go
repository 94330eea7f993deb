package command_test

import (
	"github.com/sparseflow/sparseflow/command"
	"github.com/sparseflow/sparseflow/examples/parity"
)

// This is all of a main function. Since it exits, the example has no output to compare.
func Example() {
	command.Main("parity", parity.Analysis{})
}
