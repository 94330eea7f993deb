package command_test

import (
	"github.com/sparseflow/sparseflow/command"
	"github.com/sparseflow/sparseflow/examples/parity"
	"github.com/sparseflow/sparseflow/tool"
)

// This is all of a main function. Since it exits, the example has no output to compare.
func Example() {
	command.Main(tool.Value("parity", "Find whether each integer is even or odd", parity.Analysis{}))
}
