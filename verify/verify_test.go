//go:build unix

package verify_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/analyses/sign"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
	"github.com/sparseflow/sparseflow/verify"
)

// A target is a loaded program, and how to run it.
type target struct {
	*testing.T
	verify.Options
	program *sparseflow.Program
	scope   sparseflow.Scope
}

func load(t *testing.T, dir string, patterns ...string) *target {
	t.Helper()
	program, err := sparseflow.Load(t.Context(), sparseflow.Config{Dir: dir}, patterns...)
	require.NoError(t, err)
	return &target{t, verify.Options{Output: t.Output()}, program, sparseflow.FuncScope}
}

// loadText loads a file that is in no module.
func loadText(t *testing.T, text string) *target {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "main.go"), []byte(text), 0o600))
	return load(t, dir, "main.go")
}

func claims[T any](t *target, name string, a flow.Analysis[T]) verify.Claims {
	t.Helper()
	result, err := sparseflow.Analyze(t.Context(), t.program, a, sparseflow.Options{Scope: t.scope})
	require.NoError(t, err)
	return verify.Facts(name, a, result)
}

func (t *target) edges() []pointer.Edge {
	t.Helper()
	result, err := pointer.Analyze(t.Context(), t.program.Packages, pointer.Options{})
	require.NoError(t, err)
	return slices.Collect(result.Calls())
}

func (t *target) run(claims ...verify.Claims) *verify.Result {
	t.Helper()
	report, err := verify.Run(t.Context(), t.program, t.Options, claims...)
	require.NoError(t, err)
	return report
}

func messages(report *verify.Result) (all []string) {
	for _, b := range report.Broken {
		all = append(all, b.Message)
	}
	return all
}

// everyRead has a fact, which is always true, about every read.
type everyRead struct{ constprop.Analysis }

func (everyRead) Format(constprop.Fact, ir.Kind) string { return "something" }

func TestProbesChangeNothing(t *testing.T) {
	seeded.Long(t)
	p := load(t, "testdata", "./awkward")
	report := p.run(claims(p, "all", everyRead{}), claims(p, "sign", sign.New()))
	require.NoError(t, report.Err())
	assert.Equal(t, 35, report.Tallies[0].Exercised)
	assert.Equal(t, 3, report.Tallies[0].Unchecked, "the complex number, and x of a type parameter")
}

func TestOldLanguageSavedOnWindows(t *testing.T) {
	seeded.Long(t)
	dir := filepath.Join(t.TempDir(), "my project")
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/old")))
	name := filepath.Join(dir, "main.go")
	text, err := os.ReadFile(name)
	require.NoError(t, err)
	text = append([]byte("\ufeff"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...)
	require.NoError(t, os.WriteFile(name, text, 0o600))

	p := load(t, dir)
	require.NoError(t, p.run(claims(p, "all", everyRead{})).Err())

	after, err := os.ReadFile(name)
	require.NoError(t, err)
	assert.Equal(t, text, after)
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 2)
}

// offByOne takes <= for <.
type offByOne struct{ interval.Analysis }

func (a offByOne) Refine(in ir.Instr, x, y interval.Interval) interval.Interval {
	if in.Relation() == ir.OpLe {
		return x.Where(ir.OpLt, y)
	}
	return a.Analysis.Refine(in, x, y)
}

// zeroArguments takes every parameter to be zero.
type zeroArguments struct{ constprop.Analysis }

func (a zeroArguments) Transfer(in ir.Instr, args []constprop.Fact) constprop.Fact {
	if in.Op() == ir.OpParam {
		return constprop.Of(ir.Constant{Kind: in.Kind()})
	}
	return a.Analysis.Transfer(in, args)
}

func TestPlantedFactsBreak(t *testing.T) {
	p := load(t, "testdata", "./planted")
	report := p.run(claims(p, "loop", offByOne{}), claims(p, "zero", zeroArguments{}), claims(p, "right", interval.Analysis{}))
	require.NoError(t, report.Failure)
	assert.Subset(t, messages(report), []string{
		"i is said to be [0, 2999999], but was 3000000",
		"n is said to be 0, but was 1",
		"this code is said to be unreachable, but ran",
		`text is said to be "", but was "late\n"`,
		"scale is said to be 0, but was 0.1",
		"p is said to be nil, but was non-nil",
		"ok is said to be false, but was true",
	})
	assert.Equal(t, 7, report.Tallies[1].Broken, "two of them are ranges, one entered by its label")
	assert.Zero(t, report.Tallies[2].Broken)
	assert.ErrorContains(t, report.Err(), filepath.Join("planted", "main.go")+":4:")
}

// cannotAdd takes a sum for its first operand.
type cannotAdd struct{ constprop.Analysis }

func (a cannotAdd) Transfer(in ir.Instr, args []constprop.Fact) constprop.Fact {
	if in.Op() == ir.OpAdd {
		return args[0]
	}
	return a.Analysis.Transfer(in, args)
}

func TestSubprocessesThatEndBadly(t *testing.T) {
	seeded.Long(t)
	p := load(t, "testdata", "./exits")
	report := p.run(claims(p, "const", cannotAdd{}))
	require.ErrorContains(t, report.Failure, "the tests failed")
	assert.Equal(t, []string{
		"exited is said to be 1, but was 2", "panicked is said to be 1, but was 2", "killed is said to be 1, but was 2",
	}, messages(report))
	assert.Equal(t, []verify.Tally{{Name: "const", Facts: 12, Exercised: 9, Broken: 3}}, report.Tallies)
}

func TestMissingCallEdges(t *testing.T) {
	seeded.Long(t)
	p := load(t, "testdata", "./calls")
	dropped := slices.DeleteFunc(p.edges(), func(e pointer.Edge) bool {
		return e.Callee.Name() == "main.rarely" && e.Site.Op() == ir.OpCallValue || e.Callee.Name() == "main.cleanUp"
	})
	report := p.run(verify.Calls(slices.Values(p.edges())), verify.Calls(slices.Values(dropped)))
	require.NoError(t, report.Failure)
	assert.Equal(t, verify.Tally{Name: "calls", Facts: 11, Exercised: 11}, report.Tallies[0])
	assert.Equal(t, []string{
		"this line called main.rarely, but the call graph has no such edge",
		"this line called main.cleanUp, but the call graph has no such edge",
	}, messages(report))
}

// Package high imports low, and low's tests import high, which is then compiled anew.
func TestCallsIntoAnotherBuild(t *testing.T) {
	seeded.Long(t)
	p := &target{T: t}
	var err error
	p.program, err = sparseflow.Load(t.Context(), sparseflow.Config{Dir: "testdata", Tests: true}, "./low", "./high")
	require.NoError(t, err)
	report := p.run(verify.Calls(slices.Values(p.edges())))
	require.NoError(t, report.Err())
	assert.Equal(t, 3, report.Tallies[0].Exercised)
}

func TestWhatIsNoPass(t *testing.T) {
	seeded.Long(t)
	for want, text := range map[string]string{
		"main.go failed: exit status 2": "package main; func main() { x := 1; panic(x) }",
		"did not end within":            "package main; func main() { for x := 1; x > 0; {} }",
		"exercised no fact":             "package main; func main() {}; func f() { x := 1; println(x) }",
		"nothing was verified":          "package main; func main() {}",
		"no tests and no main":          "package p; func F() { x := 1; println(x) }",
	} {
		p := loadText(t, text)
		if strings.Contains(want, "within") {
			p.Timeout = 100 * time.Millisecond
		}
		assert.ErrorContains(t, p.run(claims(p, "const", constprop.Analysis{})).Err(), want)
	}
}

// onWrite calls itself whenever it is written to.
type onWrite func(text []byte)

func (f onWrite) Write(text []byte) (int, error) { f(text); return len(text), nil }

func TestCancellingEndsTheTests(t *testing.T) {
	seeded.Long(t)
	p := load(t, "testdata/exits")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	pid := 0
	p.TestFlags, p.Output = []string{"-v", "-run=Subprocesses", "-end=never"}, onWrite(func(text []byte) {
		if _, rest, found := strings.Cut(string(text), "pid "); found {
			_, _ = fmt.Sscan(rest, &pid)
			cancel()
		}
	})
	_, err := verify.Run(ctx, p.program, p.Options, claims(p, "const", constprop.Analysis{}))
	require.ErrorIs(t, err, context.Canceled)
	require.Positive(t, pid)
	assert.ErrorIs(t, syscall.Kill(pid, 0), syscall.ESRCH)
}

func TestRefusals(t *testing.T) {
	p := loadText(t, "package main; func main() { x := 1; println(x) }")
	noMatcher := struct{ flow.Analysis[constprop.Fact] }{constprop.Analysis{}}
	_, err := verify.Run(t.Context(), p.program, p.Options, claims(p, "mine", noMatcher))
	require.ErrorContains(t, err, "mine cannot be verified: it has no Contains method")

	require.NoError(t, os.WriteFile(filepath.Join(p.program.Config.Dir, "main.go"), []byte("package main; func main() {}"), 0o600))
	_, err = verify.Run(t.Context(), p.program, p.Options, claims(p, "const", constprop.Analysis{}))
	require.ErrorContains(t, err, "the file changed after it was analysed")
}
