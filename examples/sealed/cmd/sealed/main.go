// Command sealed runs the example of that name.
package main

import (
	"github.com/sparseflow/sparseflow/command"
	"github.com/sparseflow/sparseflow/examples/sealed"
)

func main() { command.Main(sealed.Tool) }
