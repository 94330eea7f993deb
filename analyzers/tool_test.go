package analyzers_test

import (
	"go/types"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/analysis/singlechecker"
	"golang.org/x/tools/go/packages"

	"github.com/sparseflow/sparseflow/analyzers"
	"github.com/sparseflow/sparseflow/examples/demandedbits"
	"github.com/sparseflow/sparseflow/examples/parity"
	"github.com/sparseflow/sparseflow/examples/secrets"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/testkit/marks"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/state"
	"github.com/sparseflow/sparseflow/tool"
)

var halves = tool.Value("halves", "", parity.Analysis{}, tool.Rule[tool.Operation[parity.Fact]]{
	Name: "odd", Find: func(op tool.Operation[parity.Fact]) string {
		if op.Op() == ir.OpDiv && op.Operand(0) == (parity.Analysis{}).Of(1) {
			return "an odd number is divided"
		}
		return ""
	},
})

type doors struct{}

func (doors) Moves(call flow.Call) []state.Move {
	switch {
	case strings.HasSuffix(call.Name(), "lib.Open"):
		return []state.Move{{Object: state.Result(0), Starts: true, To: "open"}}
	case strings.HasSuffix(call.Name(), ".Shut"):
		return []state.Move{{Object: state.Arg(0), From: "open", To: "shut"}}
	}
	return nil
}

func (doors) States(t types.Type) []state.State {
	if strings.HasSuffix(t.String(), "lib.Door") {
		return []state.State{"open"}
	}
	return nil
}

var leftOpen = tool.Rule[tool.Ending]{Name: "open", Find: func(e tool.Ending) string {
	if e.State == "open" && !e.Returned {
		return "the door is left open"
	}
	return ""
}}

type shown struct{ secrets.Analysis }

func (shown) Describe(s *label.Site) {
	switch args, _ := s.Args(); s.Name() {
	case "lib.Secret":
		s.Result(0).Fill(s.Apply(label.Rule{Name: "secret"}, "a secret is read"))
	case "lib.Show":
		s.Sink(label.Rule{}, "is shown", s.Contents(args...))
	}
}

// checkAlone runs analyzers on one package, which knows its imports only by their
// facts. The driver encodes and decodes those as a check.
func checkAlone(t *testing.T, dir, pattern string, all ...*analysis.Analyzer) {
	t.Helper()
	pkgs, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.LoadAllSyntax | packages.NeedModule}, pattern)
	require.NoError(t, err)
	graph, err := checker.Analyze(all, pkgs, &checker.Options{SanityCheck: true})
	require.NoError(t, err)
	var got []marks.Finding
	for _, action := range graph.Roots {
		require.NoError(t, action.Err)
		for _, d := range action.Diagnostics {
			got = append(got, marks.Finding{Line: marks.LineOf(pkgs[0].Fset.Position(d.Pos)), Rule: d.Category, Message: d.Message})
		}
	}
	text, err := os.ReadFile(pkgs[0].GoFiles[0])
	require.NoError(t, err)
	assert.Positive(t, marks.CheckFindings(t, marks.Parse(pkgs[0].GoFiles[0], string(text)), "", got))
}

func TestEachKindAcrossPackages(t *testing.T) {
	checkAlone(t, "testdata", "./kinds/user", analyzers.For(halves), analyzers.For(demandedbits.Tool),
		analyzers.For(tool.State("doors", "", doors{}, leftOpen)), analyzers.For(tool.Label("shown", "", shown{})))
}

// This is all of a command that also runs under go vet.
func ExampleFor() {
	singlechecker.Main(analyzers.For(secrets.Tool))
}
