package command_test

import (
	"flag"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sparseflow/sparseflow/command"
	"github.com/sparseflow/sparseflow/examples/demandedbits"
	"github.com/sparseflow/sparseflow/examples/parity"
	"github.com/sparseflow/sparseflow/examples/sealed"
	"github.com/sparseflow/sparseflow/examples/secrets"
	"github.com/sparseflow/sparseflow/internal/testkit/script"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/tool"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

var halved = tool.Rule[tool.Operation[parity.Fact]]{
	Name: "halved", Summary: "An odd number is divided", Help: "Round it first.",
	Find: func(op tool.Operation[parity.Fact]) string {
		if op.Op() == ir.OpDiv && op.Operand(0) == (parity.Analysis{}).Of(1) {
			return "an odd number is divided"
		}
		return ""
	},
}

func TestMain(m *testing.M) {
	commands := map[string]func(){}
	for name, t := range map[string]tool.Tool{
		"parity": tool.Value("parity", "", parity.Analysis{}, halved), "plain": tool.Value("plain", "", parity.Analysis{}),
		"secrets": secrets.Tool, "sealed": sealed.Tool, "demandedbits": demandedbits.Tool, "empty": {},
	} {
		commands[name] = func() { command.Main(t) }
	}
	testscript.Main(m, commands)
}

func TestScripts(t *testing.T) { script.Run(t, "..", "testdata", *update) }
