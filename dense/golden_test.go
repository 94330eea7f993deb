package dense_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/dense"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/testkit/golden"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/sparse"
	"github.com/sparseflow/sparseflow/ssa"
)

// A section is named by an analysis and then by the solvers that must find its facts.
func TestGolden(t *testing.T) {
	golden.Run(t, func(t *testing.T, section string, pkg *ir.Package) string {
		fn, words := pkg.Funcs[0], strings.Fields(section)
		require.NoError(t, ssa.Convert(fn))
		if words[0] == "interval" {
			return agreedFacts(t, interval.Analysis{}, words[1:], fn)
		}
		return agreedFacts(t, constprop.Analysis{}, words[1:], fn)
	})
}

func agreedFacts[T any](t *testing.T, a flow.Analysis[T], names []string, fn *ir.Func) string {
	solvers := map[string]flow.Solver[T]{
		"sparse": sparse.New(a, flow.Options{}), "defuse": sparse.NewReaching(a, flow.Options{}), "dense": dense.New(a, flow.Options{}),
	}
	var texts []string
	for _, name := range names {
		var text strings.Builder
		result := solve(t, solvers[name], fn)
		for read, fact := range result.Known() {
			fmt.Fprintf(&text, "%d: %s %s\n", read.Position().Line, read.VarName(), fact)
		}
		for _, dead := range result.Unreachable() {
			fmt.Fprintf(&text, "%d: unreachable\n", fn.Pkg.Position(dead.Pos).Line)
		}
		texts = append(texts, text.String())
		require.Equal(t, texts[0], text.String(), "%s against %s", name, names[0])
	}
	return texts[0]
}
