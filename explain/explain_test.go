package explain_test

import (
	"context"
	"fmt"
	"go/token"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/dense"
	"github.com/sparseflow/sparseflow/examples/parity"
	"github.com/sparseflow/sparseflow/explain"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/gen"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/internal/ui/caption"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/sparse"
)

func Example() {
	ctx := context.Background()
	prog, err := sparseflow.Load(ctx, sparseflow.Config{}, "../testdata/samples/explain")
	if err != nil {
		log.Fatal(err)
	}
	explainer, err := explain.New(ctx, prog, parity.Analysis{}, sparseflow.Options{})
	if err != nil {
		log.Fatal(err)
	}
	file := "../testdata/samples/explain/main.go"
	steps, err := explainer.At(ctx, token.Position{Filename: file, Line: 29, Column: 12})
	if err != nil {
		log.Fatal(err)
	}
	for step := range steps[0].All() {
		fmt.Println(step.Position.Line, step.Text("is"))
	}
	// Output:
	// 29 step is unknown: odd from line 23 meets even from line 25
	// 23 step is odd: assigned 1
	// 25 step is even: assigned 2
}

func program(t *testing.T, src string) *sparseflow.Program {
	pkg, err := source.Build(src)
	require.NoError(t, err)
	pkg.Source.Target = true
	return &sparseflow.Program{Packages: []*ir.Package{pkg}}
}

func generated(t *testing.T, each func(*sparseflow.Program)) {
	for seed := range uint64(40) {
		each(program(t, gen.New(gen.Config{}, seed).Source()))
	}
}

// TestEveryValue holds explanations to the facts of Analyze, and to ending in causes.
func TestEveryValue(t *testing.T) {
	seeded.Long(t)
	check := func(prog *sparseflow.Program) {
		for _, scope := range []sparseflow.Scope{sparseflow.ProgramScope, sparseflow.FuncScope} {
			checkProgram(t, prog, constprop.Analysis{}, scope)
			checkProgram(t, prog, interval.Analysis{}, scope)
		}
	}
	generated(t, check)
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{}, "bufio", "container/list", "../testdata/samples/...")
	require.NoError(t, err)
	check(prog)
}

func checkProgram[T any](t *testing.T, prog *sparseflow.Program, a flow.Analysis[T], scope sparseflow.Scope) {
	ctx, opts := t.Context(), sparseflow.Options{Scope: scope}
	want, err := sparseflow.Analyze(ctx, prog, a, opts)
	require.NoError(t, err)
	explainer, err := explain.New(ctx, prog, a, opts)
	require.NoError(t, err)
	got, err := explainer.Result(ctx)
	require.NoError(t, err)
	require.Equal(t, want.Unreachable, got.Unreachable)
	require.True(t, slices.EqualFunc(want.Facts, got.Facts, func(x, y sparseflow.Fact[T]) bool { return x.Read == y.Read && x.Text == y.Text }))

	for fn := range prog.Funcs() {
		result, err := explainer.Solve(ctx, fn)
		require.NoError(t, err)
		for in := range fn.Instrs() {
			root, err := explainer.Why(ctx, in)
			require.NoError(t, err)
			fact := result.Fact(in.Value())
			if text := flow.Format(a, fact, in.Kind()); text != "" && !a.Equal(fact, a.Bottom()) && caption.Shorten(text, in.Kind()) != root.Fact {
				t.Fatalf("%s: %s has the fact %s, and the step %q", in.Position(), in, text, root.Text("is"))
			}
			hasCause, texts := false, ""
			for step := range root.All() {
				texts += fmt.Sprintln(step.Position, step.Text("is"))
				if hasCause = len(step.Because) == 0 && step.Reason != ""; hasCause {
					break
				}
			}
			if !hasCause && in.IsRead() {
				t.Fatalf("%s: no cause at %s scope among\n%s", in.Position(), scope, texts)
			}
		}
	}
}

// TestEvents replays what each solver tells its observer.
func TestEvents(t *testing.T) {
	a := interval.Analysis{}
	var events []flow.Event[interval.Interval]
	sparseSolver, denseSolver := sparse.New(a, flow.Options{}), dense.New(a, flow.Options{})
	sparseSolver.Observer = func(e flow.Event[interval.Interval]) { events = append(events, e) }
	denseSolver.Observer = sparseSolver.Observer
	generated(t, func(prog *sparseflow.Program) {
		for fn := range prog.Funcs() {
			for _, solver := range []flow.Solver[interval.Interval]{sparseSolver, denseSolver} {
				events = nil
				result, err := solver.Solve(t.Context(), fn)
				require.NoError(t, err)
				facts, worklist := slices.Repeat([]interval.Interval{a.Bottom()}, fn.NumValues()), map[[2]int32]bool{}
				for _, e := range events {
					switch task := [2]int32{e.Block, e.Node}; e.Kind {
					case flow.Queued:
						worklist[task] = true
					case flow.Started:
						delete(worklist, task)
					case flow.Evaluated:
						facts[e.Node] = e.Fact
					}
				}
				require.Empty(t, worklist)
				require.True(t, slices.EqualFunc(result.Facts, facts, a.Equal), fn)
				if len(events) > 0 {
					require.Equal(t, result.Work.Transfers, events[len(events)-1].Work.Transfers)
				}
			}
		}
	})
}

// TestSize checks that the steps of all values together grow as the function does.
func TestSize(t *testing.T) {
	count := func(n int) int {
		prog := program(t, "package main\nvar c bool\nfunc main() {\nx, y := 1, 1\np := &x\nif c { p = &y }\nz := 1\n"+
			strings.Repeat("*p = 1\nif len(make([]int, z)) > 0 { z = 1 }\nprintln(x, z)\n", n)+"c = true\n}")
		explainer, err := explain.New(t.Context(), prog, constprop.Analysis{}, sparseflow.Options{})
		require.NoError(t, err)
		seen := map[*explain.Step]bool{}
		links := 0
		for fn := range prog.Funcs() {
			for in := range fn.Instrs() {
				root, err := explainer.Why(t.Context(), in)
				require.NoError(t, err)
				for queue := []*explain.Step{root}; len(queue) > 0; queue = queue[1:] {
					if links++; !seen[queue[0]] {
						seen[queue[0]], queue = true, append(queue, queue[0].Because...)
					}
				}
			}
		}
		return links
	}
	assert.Less(t, count(1000), 11*count(100))
}
