package sparseflow_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/backward"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/dense"
	"github.com/sparseflow/sparseflow/examples/demandedbits"
	"github.com/sparseflow/sparseflow/examples/sealed"
	"github.com/sparseflow/sparseflow/examples/secrets"
	"github.com/sparseflow/sparseflow/explain"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/pointer"
	"github.com/sparseflow/sparseflow/report"
	"github.com/sparseflow/sparseflow/rewrite"
	"github.com/sparseflow/sparseflow/sparse"
	"github.com/sparseflow/sparseflow/ssa"
	"github.com/sparseflow/sparseflow/state"
	"github.com/sparseflow/sparseflow/verify"
)

func errorOf[T any](_ T, err error) error { return err }

func TestMisuseIsAnError(t *testing.T) {
	const text = "package main; func main() { x := 1; p := &x; println(*p) }"
	ctx, a, prog := t.Context(), constprop.Analysis{}, loadText(t, text)
	raw, err := sparseflow.Load(ctx, sparseflow.Config{Dir: prog.Config.Dir, NoSSA: true}, prog.Patterns...)
	require.NoError(t, err)
	fn := slices.Collect(prog.Funcs())[0]
	builder, err := rewrite.NewBuilder(ir.StartOf(fn))
	require.NoError(t, err)
	empty, unmarked := new(sparseflow.Program), &sparseflow.Program{Packages: []*ir.Package{byHand().Pkg}}
	require.NoError(t, ssa.Convert(unmarked.Packages[0].Funcs[0]))

	for want, errs := range map[string][]error{
		"nil": {
			errorOf(sparseflow.Analyze(ctx, nil, a, sparseflow.Options{})),
			errorOf(sparseflow.Analyze[int](ctx, prog, nil, sparseflow.Options{})),
			sparseflow.Stream[int](ctx, sparseflow.Config{}, nil, nil, nil),
			errorOf(sparse.Solve(ctx, a, nil)),
			errorOf(dense.New(a, flow.Options{}).Solve(ctx, nil)),
			errorOf(check.Run(ctx, nil, check.Options{})),
			errorOf(explain.New(ctx, nil, a, sparseflow.Options{})),
			errorOf(label.Analyze[bool](ctx, prog.Packages, nil, label.Options{})),
			errorOf(state.Analyze(ctx, prog.Packages, nil, state.Options{})),
			errorOf(backward.Analyze[bool](ctx, prog.Packages, nil, backward.Options{})),
			errorOf(report.New(ctx, nil, a, report.Options{})),
		},
		"nil|Unix": {
			errorOf(verify.Run(ctx, nil, verify.Options{})),
			errorOf(verify.Run(ctx, prog, verify.Options{}, verify.Facts("const", a, nil))),
		},
		"no analysis": {
			errorOf(new(sparse.Solver[int]).Solve(ctx, fn)),
			errorOf(new(dense.Solver[int]).Solve(ctx, fn)),
		},
		"SSA": {
			errorOf(sparseflow.Analyze(ctx, raw, a, sparseflow.Options{})),
			errorOf(sparseflow.Analyze(ctx, &sparseflow.Program{Packages: raw.Packages}, a, sparseflow.Options{})),
			errorOf(pointer.Analyze(ctx, raw.Packages, pointer.Options{})),
			errorOf(taint.Analyze(ctx, raw.Packages, taint.Options{Summarize: true})),
			errorOf(label.Analyze(ctx, raw.Packages, secrets.Analysis{}, label.Options{})),
			errorOf(state.Analyze(ctx, raw.Packages, sealed.Protocol{}, state.Options{})),
			errorOf(backward.Analyze(ctx, raw.Packages, demandedbits.Analysis{}, backward.Options{})),
			errorOf(rewrite.AnalyzeMemory(ctx, raw.Packages, rewrite.MemoryOptions{})),
		},
		"no target": {
			errorOf(sparseflow.Analyze(ctx, empty, a, sparseflow.Options{})),
			errorOf(sparseflow.SolveProgram(ctx, empty, a, sparseflow.Options{})),
			errorOf(check.Run(ctx, empty, check.Options{})),
			errorOf(check.Run(ctx, unmarked, check.Options{})),
			errorOf(report.New(ctx, empty, a, report.Options{})),
			errorOf(report.New(ctx, unmarked, a, report.Options{})),
			errorOf(taint.Analyze(ctx, unmarked.Packages, taint.Options{})),
			errorOf(label.Analyze(ctx, unmarked.Packages, secrets.Analysis{}, label.Options{})),
			errorOf(state.Analyze(ctx, unmarked.Packages, sealed.Protocol{}, state.Options{})),
			errorOf(explain.New(ctx, empty, a, sparseflow.Options{})),
		},
		"no package":             {errorOf(backward.Analyze(ctx, nil, demandedbits.Analysis{}, backward.Options{}))},
		"not loaded together":    {errorOf(pointer.Analyze(ctx, slices.Concat(prog.Packages, loadText(t, text).Packages), pointer.Options{}))},
		`unknown solver "quick"`: {errorOf(sparseflow.Analyze(ctx, prog, a, sparseflow.Options{Solver: "quick"}))},
		`unknown scope "world"`: {
			errorOf(sparseflow.Analyze(ctx, prog, a, sparseflow.Options{Scope: "world"})),
			errorOf(check.Run(ctx, prog, check.Options{Scope: "world"})),
		},
		"zero Pass": {builder.Run(ctx, rewrite.Pass{})},
	} {
		for i, err := range errs {
			require.Error(t, err, "%s: call %d", want, i)
			assert.Regexp(t, want, err.Error())
			assert.NotContains(t, err.Error(), "panicked")
		}
	}
}

func TestZeroValuesCanBeRead(t *testing.T) {
	assert.Equal(t, "<no instruction>", ir.Instr{}.String())
	assert.Zero(t, ir.Instr{}.Position())
	assert.Empty(t, flow.Result[int]{}.Unreachable())
}
