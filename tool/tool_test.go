package tool_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/examples/demandedbits"
	"github.com/sparseflow/sparseflow/examples/sealed"
	"github.com/sparseflow/sparseflow/examples/secrets"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/state"
	"github.com/sparseflow/sparseflow/tool"
)

type rule = tool.Rule[tool.Operation[constprop.Fact]]

var settled = rule{Name: "branch", Summary: "A branch always goes one way", Find: func(op tool.Operation[constprop.Fact]) string {
	if op.Op() != ir.OpIf {
		return ""
	}
	if c, known := op.Operand(0).Constant(); known {
		return "this is always " + c.String()
	}
	return ""
}}

func Example() {
	ctx := context.Background()
	prog, err := sparseflow.Load(ctx, sparseflow.Config{}, "../testdata/samples/teaching/conditional/main.ir")
	if err != nil {
		log.Fatal(err)
	}
	rules, err := tool.Value("settled", "Find branches that always go one way", constprop.Analysis{}, settled).Rules(sparseflow.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := check.Run(ctx, prog, check.Options{Custom: rules, Rules: rules.Alone()})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range result.Findings {
		fmt.Printf("%s [%s]\n", f.Message, f.Rule)
	}
	// Output: this is always false [settled/branch]
}

func TestAWrongToolSaysWhy(t *testing.T) {
	a := constprop.Analysis{}
	for want, wrong := range map[string]tool.Tool{
		"is empty":            {},
		"has no rules":        tool.Value("a", "", a),
		"its name must be":    tool.Value("a/b", "", a, settled),
		"sparseflow's own":    tool.Value("taint", "", a, settled),
		`rule "a b" must be`:  tool.Value("a", "", a, rule{Name: "a b", Find: settled.Find}),
		"has no Find":         tool.Value("a", "", a, rule{Name: "b"}),
		"two rules named":     tool.Value("a", "", a, settled, settled),
		"its analysis is nil": tool.State[state.Protocol]("a", "", nil),
	} {
		_, err := wrong.Rules(sparseflow.Options{})
		assert.ErrorContains(t, err, want)
	}
}

func TestEachKindSaysWhatAProgramLacks(t *testing.T) {
	unconverted, err := sparseflow.Load(t.Context(), sparseflow.Config{NoSSA: true}, "../testdata/samples/teaching/conditional/main.ir")
	require.NoError(t, err)
	for _, each := range []tool.Tool{tool.Value("a", "", constprop.Analysis{}, settled), secrets.Tool, sealed.Tool, demandedbits.Tool} {
		rules, err := each.Rules(sparseflow.Options{})
		require.NoError(t, err)
		_, err = rules.Find(t.Context(), unconverted)
		assert.ErrorContains(t, err, "SSA", rules.Rules[0].Name)
		_, err = rules.Find(t.Context(), new(sparseflow.Program))
		assert.ErrorContains(t, err, "no target", rules.Rules[0].Name)
	}
}

func TestARuleThatPanicsIsAnError(t *testing.T) {
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{}, "../examples/sealed/testdata/backup.go")
	require.NoError(t, err)
	for _, each := range []tool.Tool{
		tool.Value("a", "", constprop.Analysis{}, rule{Name: "b", Find: func(tool.Operation[constprop.Fact]) string { panic("slip") }}),
		tool.State("a", "", sealed.Protocol{}, tool.Rule[tool.Ending]{Name: "b", Find: func(tool.Ending) string { panic("slip") }}),
	} {
		rules, err := each.Rules(sparseflow.Options{})
		require.NoError(t, err)
		_, err = check.Run(t.Context(), prog, check.Options{Custom: rules, Rules: rules.Alone()})
		assert.ErrorContains(t, err, "slip")
	}
}
