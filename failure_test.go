package sparseflow_test

import (
	"context"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/explain"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
)

// failsOn panics on an operator, if its first operand is a constant.
type failsOn struct {
	constprop.Analysis
	op ir.Op
}

func (a failsOn) Transfer(in ir.Instr, args []constprop.Fact) constprop.Fact {
	if in.Op() == a.op && args[0] != a.Top() {
		panic("planted")
	}
	return a.Analysis.Transfer(in, args)
}

func factsOf[T any](result *sparseflow.Result[T]) (facts []string) {
	for _, f := range result.Facts {
		facts = append(facts, f.Name+"="+f.Text)
	}
	return facts
}

const oneBadFunction = `package main
var written, kept = 1, 2
func main() {
	returned, fine := bad(), good(5)
	println(returned, fine, written, kept)
	callee(3)
}
func bad() int {
	x := 1
	if x*2 == 0 {
		callee(4)
	}
	written = 1
	return 7
}
func good(y int) int { z := 1; return y + z }
func callee(passed int) { println(passed) }`

func TestFailureSpoilsOnlyWhatDependsOnIt(t *testing.T) {
	prog, a := loadText(t, oneBadFunction), failsOn{op: ir.OpMul}
	for opts, want := range map[sparseflow.Options][]string{
		{Solver: sparseflow.Sparse}:   {"fine=6", "kept=2", "y=5", "z=1"},
		{Solver: sparseflow.DefUse}:   {"fine=6", "kept=2", "y=5", "z=1"},
		{Solver: sparseflow.Dense}:    {"z=1"},
		{Scope: sparseflow.FuncScope}: {"z=1"},
	} {
		result, err := sparseflow.Analyze(t.Context(), prog, a, opts)
		require.ErrorContains(t, err, "main.bad: planted", opts)
		assert.Equal(t, 1, strings.Count(err.Error(), "planted"), opts)
		assert.Equal(t, want, factsOf(result), opts)
		assert.Empty(t, result.Unreachable, opts)
	}
}

func TestFailureOnlyLosesFacts(t *testing.T) {
	seeded.Long(t)
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{Dir: "testdata/cases/values"}, "./...")
	require.NoError(t, err)
	a := constprop.Analysis{}
	full, err := sparseflow.SolveProgram(t.Context(), prog, a, sparseflow.Options{})
	require.NoError(t, err)
	for _, solver := range []sparseflow.SolverName{sparseflow.Sparse, sparseflow.DefUse} {
		for broken := range prog.Funcs() {
			partial, _ := sparseflow.SolveProgram(t.Context(), prog, failsIn{fn: broken}, sparseflow.Options{Solver: solver})
			for fn := range prog.Funcs() {
				want, err := full.Solve(t.Context(), fn)
				require.NoError(t, err)
				if got, err := partial.Solve(t.Context(), fn); err == nil {
					assert.Empty(t, flow.LessPrecise(want, got), "%s, when %s fails", fn.Name(), broken.Name())
				} else {
					assert.Same(t, broken, fn, err)
				}
			}
		}
	}
}

// failsIn panics in one function.
type failsIn struct {
	constprop.Analysis
	fn *ir.Func
}

func (a failsIn) Transfer(in ir.Instr, args []constprop.Fact) constprop.Fact {
	if in.Func() == a.fn {
		panic("planted")
	}
	return a.Analysis.Transfer(in, args)
}

func TestFailureIsExplained(t *testing.T) {
	prog := loadText(t, oneBadFunction)
	explainer, err := explain.New(t.Context(), prog, failsOn{op: ir.OpMul}, sparseflow.Options{})
	require.ErrorContains(t, err, "main.bad: planted")
	steps, err := explainer.At(t.Context(), token.Position{Filename: prog.Files()[0], Line: 5, Column: 10})
	require.NoError(t, err)
	var text []string
	for step := range steps[0].All() {
		text = append(text, step.Text("="))
	}
	assert.Contains(t, text[len(text)-1], "a function that could not be solved")
}

func TestManyFailures(t *testing.T) {
	program := func(body string) *sparseflow.Program {
		text := "package main\nfunc good(y int) { println(y) }\nfunc init() { good(5) }\n"
		for i := range 100 {
			text += fmt.Sprintf("func init() { bad%d(1) }\nfunc bad%[1]d(x int) int { %s }\n", i, body)
		}
		return loadText(t, text+"func main() { z := 1; println(z) }")
	}
	result, err := sparseflow.Analyze(t.Context(), program("return 2 * x"), failsOn{op: ir.OpMul}, sparseflow.Options{})
	assert.Equal(t, 100, strings.Count(err.Error(), "planted"))
	assert.Equal(t, []string{"y=5", "z=1"}, factsOf(result))

	// These fail only at program scope, so each would take a run of its own.
	result, err = sparseflow.Analyze(t.Context(), program("return x * 2"), failsOn{op: ir.OpMul}, sparseflow.Options{})
	require.ErrorContains(t, err, "each function was analysed alone")
	assert.Equal(t, []string{"z=1"}, factsOf(result))
}

func TestDivergenceThroughMemory(t *testing.T) {
	prog := loadText(t, `package main
var count int
func bump() { count++ }
func good(y int) { println(y) }
func main() { bump(); good(5) }`)
	neverWidens := struct {
		flow.Analysis[interval.Interval]
	}{interval.Analysis{}}
	result, err := sparseflow.Analyze(t.Context(), prog, neverWidens, sparseflow.Options{})
	require.ErrorContains(t, err, "in main.bump still changes")
	assert.Contains(t, factsOf(result), "y=[5, 5]")
}

type failsToPrint struct{ constprop.Analysis }

func (failsToPrint) Format(constprop.Fact, ir.Kind) string { panic("planted") }

func TestPanicWhilePrinting(t *testing.T) {
	_, err := sparseflow.Analyze(t.Context(), loadText(t, oneBadFunction), failsToPrint{}, sparseflow.Options{})
	require.ErrorContains(t, err, "planted")
}

// spoil breaks the stores of main.bad, as a bug in lowering might.
func spoil(prog *sparseflow.Program) {
	for fn := range prog.Funcs() {
		for in := range fn.Instrs() {
			if in.Op() == ir.OpStore && fn.Name() == "main.bad" {
				in.Args()[0] = ir.Value(fn.NumValues())
			}
		}
	}
}

func TestFailureOfThePointerAnalysis(t *testing.T) {
	prog := loadText(t, `package main
func bad(p **int) { *p = new(int) }
func main() { z := 1; bad(new(*int)); println(z) }`)
	spoil(prog)
	result, err := sparseflow.Analyze(t.Context(), prog, constprop.Analysis{}, sparseflow.Options{})
	require.ErrorContains(t, err, "main.bad: internal error in the pointer analysis")
	assert.Equal(t, []string{"z=1"}, factsOf(result))
}

func TestFailureInOneBuild(t *testing.T) {
	prog := loadModule(t, map[string]string{
		"m.go":      "package main\nfunc main() { f(1) }\nfunc f(x int) int { println(x); return x }\nvar _ = func() { z := 1; println(z) }",
		"m_test.go": "package main\nfunc init() { f(2) }",
	})
	a := constprop.Analysis{}
	solution, err := sparseflow.SolveProgram(t.Context(), prog, a, sparseflow.Options{})
	require.NoError(t, err)
	result, err := sparseflow.Collect(t.Context(), prog, a, func() flow.Solver[constprop.Fact] { return failsInTests{solution} })
	require.ErrorContains(t, err, "planted")
	assert.Equal(t, []string{"z=1"}, factsOf(result))
}

// failsInTests cannot solve f as it is built for the tests.
type failsInTests struct{ flow.Solver[constprop.Fact] }

func (s failsInTests) Solve(ctx context.Context, fn *ir.Func) (flow.Result[constprop.Fact], error) {
	if strings.HasSuffix(fn.Name(), ".f") && strings.Contains(fn.Pkg.Source.ID, "[") {
		panic("planted")
	}
	return s.Solver.Solve(ctx, fn)
}

// loadModule loads all of a module, with its tests.
func loadModule(t *testing.T, files map[string]string) *sparseflow.Program {
	t.Helper()
	dir, tree := t.TempDir(), fstest.MapFS{"go.mod": {Data: []byte("module m\ngo 1.26")}}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	require.NoError(t, os.CopyFS(dir, tree))
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{Dir: dir, Tests: true, Env: []string{"GOWORK=off"}}, "./...")
	require.NoError(t, err)
	return prog
}

func TestFailureLeavesOtherFindings(t *testing.T) {
	const leak = "package main\nfunc input() string { return \"\" }\nfunc query(string) {}\nfunc init() { query(input()) }\n"
	prog := loadModule(t, map[string]string{
		"a/a.go": leak + "func main() { bad(new(*int)) }\nfunc bad(p **int) { *p = new(int) }",
		"b/b.go": leak + "func main() { n := 0; println(1 / n) }",
	})
	spoil(prog)
	models, err := taint.Models{}.With("", []byte(`{version: 1, sources: {function: "*.input"}, sinks: {kind: sql, function: "*.query"}}`))
	require.NoError(t, err)
	result, err := check.Run(t.Context(), prog, check.Options{Taint: taint.Options{Models: models}})
	require.ErrorContains(t, err, "m/a was left out")
	var found []string
	for _, f := range result.Findings {
		found = append(found, filepath.Base(f.Position.Filename)+" "+f.Rule)
	}
	assert.Equal(t, []string{"b.go taint/sql", "b.go value/divzero"}, found)
}
