// Command secrets runs the example of that name.
package main

import (
	"github.com/sparseflow/sparseflow/command"
	"github.com/sparseflow/sparseflow/examples/secrets"
)

func main() { command.Main(secrets.Tool) }
