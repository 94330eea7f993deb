// Command demandedbits runs the example of that name.
package main

import (
	"github.com/sparseflow/sparseflow/command"
	"github.com/sparseflow/sparseflow/examples/demandedbits"
)

func main() { command.Main(demandedbits.Tool) }
